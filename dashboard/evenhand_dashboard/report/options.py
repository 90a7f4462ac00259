"""The options of a report."""

from pathlib import PurePath
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.gate.options import Against, Best, ModelRules
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.option import Option
from evenhand_warehouse.requests.request import Request
from evenhand_warehouse.requests.shapes import FilePath

DEFAULT_SUPPRESS = 5
BEYOND_THE_LAW = ("why", "best", "require", "against")  # options that the hiring template has no place for


class ReportOptions(Request):
    """What a report holds and hides, and where it is written."""

    template: Annotated[
        Literal["standard", "hiring"],
        Option("Template", "hiring gives the tables of New York's Local Law 144."),
    ] = "standard"
    suppress: Annotated[
        int,
        Field(ge=0),
        Option("Suppress", "Hide the outcomes of groups with fewer people than this; 0 hides none."),
    ] = DEFAULT_SUPPRESS
    individuals: Annotated[bool, Option("Individuals", "Add a row for each person.")] = False
    why: Annotated[
        bool, Option("Why", "Add what the gap of the worst-off group goes with, as the Why tab says it.")
    ] = False
    all_categories: Annotated[
        bool,
        Option("All categories", "For hiring: switch the 2% rule off, so that every category has a ratio."),
    ] = False
    best: Best = None
    require: ModelRules = ()
    against: Against = None
    output: Annotated[FilePath, Option("File", "The file to write, whose name ends in .html or .xlsx.")]

    @property
    def suffix(self) -> str:
        """The form to write it in: ".html" or ".xlsx"."""
        return PurePath(self.output or "").suffix.lower()

    @model_validator(mode="after")
    def _go_together(self) -> Self:
        hiring = option("template", "hiring")
        if self.suffix not in (".html", ".xlsx"):
            raise EvenhandError(f"{option('output', self.output)}: give a name that ends in .html or .xlsx.")
        if self.template == "hiring" and self.individuals:
            raise EvenhandError(
                f"{hiring} is for publishing, so it takes no {option('individuals')}. Leave one out."
            )
        for name in BEYOND_THE_LAW:
            if self.template == "hiring" and getattr(self, name):
                raise EvenhandError(f"{hiring} holds only the law's tables, so it takes no {option(name)}.")
        if self.template != "hiring" and self.all_categories:
            raise EvenhandError(f"{option('all_categories')} is for {hiring}. Add that, or leave it out.")
        return self
