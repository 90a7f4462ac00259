"""The options that build an audit of amounts."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from evenhand_pipeline.options import AttributesSheet, Person, sensitive_among
from evenhand_pipeline.reading.conventions import Conventions
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.option import RARE, Box, Option
from evenhand_warehouse.requests.shapes import Column, Columns, Names, Table

OF_THE_DATA = Box(of=("data",))
NONE = "(none)"


class AmountsRequest(Conventions):
    """The options of an audit of what people are given or charged."""

    data: Annotated[Table, Option("Table of people", "A row for each person: attributes and amounts.")]
    attributes: Annotated[
        Table, Option("More attributes", "Any second table of attributes, joined by id or by person.")
    ] = None
    amount: Annotated[
        Columns, Option("Amounts", "A column of amounts, such as base pay or a bonus.", box=OF_THE_DATA)
    ] = ()
    variable: Annotated[
        Columns,
        Option(
            "Variable pay",
            "An amount that some do not get, so that a blank is 0. Without this, names such as bonus tell,"
            f" and {NONE} says that there is none.",
            box=OF_THE_DATA,
        ),
    ] = ()
    total: Annotated[
        bool, Option("Add the amounts up", "Audit their sum too, as total. They must be for the same period.")
    ] = False
    hours: Annotated[
        Column, Option("Hours", "The column of hours paid, to compare amounts per hour.", box=OF_THE_DATA)
    ] = None
    fte: Annotated[
        Column,
        Option(
            "Share of full time",
            "The column of shares of full time, as 0.8 or 80, to compare amounts for full time.",
            box=OF_THE_DATA,
        ),
    ] = None
    weeks: Annotated[
        float | None,
        Field(gt=0),
        Option(
            "Weeks",
            f"If {option('hours')} are for a week, the weeks that an amount is for: 52.18 in a year.",
            box=RARE,
        ),
    ] = None
    full_time_hours: Annotated[
        float | None,
        Field(gt=0),
        Option(
            "Hours of full time",
            f"Turns {option('hours')} into a share of full time, for those who have none: 173.33 for a month"
            " of 40-hour weeks.",
            box=RARE,
        ),
    ] = None
    only_positive: Annotated[
        bool,
        Option(
            "Leave out amounts of 0 or less",
            "For people on unpaid leave, and corrections. Variable pay keeps its zeros.",
            box=RARE,
        ),
    ] = False
    adverse: Annotated[
        bool, Option("Higher is worse", "A higher amount harms the person, as a rate of interest does.")
    ] = False
    sensitive: Annotated[Names, sensitive_among("data", "attributes")] = ()
    person: Person = None
    id: Annotated[
        Column, Option("Id", "The column of ids. Without one, rows are numbered.", box=OF_THE_DATA)
    ] = None
    weight: Annotated[
        Column, Option("Weight", "A column of survey weights.", box=Box(of=("data",), rare=True))
    ] = None
    attributes_sheet: AttributesSheet = None

    @model_validator(mode="after")
    def _working_time_is_clear(self) -> Self:
        for name in ("weeks", "full_time_hours"):
            if getattr(self, name) and not self.hours:
                raise EvenhandError(f"{option(name)} needs {option('hours')}. Give that, or leave it out.")
        if self.weeks and self.full_time_hours:
            raise EvenhandError(
                f"{option('weeks')} is for amounts per hour. Leave it out, and give"
                f" {option('full_time_hours')} for the same period as {option('hours')}."
            )
        if self.hours and self.fte and not self.full_time_hours:
            raise EvenhandError(
                f"Give {option('hours')} for amounts per hour, or {option('fte')} for full time. If some"
                f" people have only hours, give both with {option('full_time_hours')}."
            )
        return self
