"""The options that generate a payroll."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Seed
from evenhand_warehouse.requests.option import Box, Option
from evenhand_warehouse.requests.request import Request


class PayrollRecipe(Request):
    """The size of a generated payroll, and the gap between women and men who are alike."""

    rows: Annotated[
        int,
        Field(ge=10, le=20_000_000),
        Option("Rows", "The number of employees.", box=Box(max_value=2_000_000)),
    ] = 2_400
    titles: Annotated[
        int, Field(ge=2, le=100_000), Option("Job titles", "How many job titles they hold.")
    ] = 24
    gap: Annotated[
        float,
        Field(ge=0, le=0.3),
        Option(
            "Gap",
            "The share by which women's base pay is lower, on average, than that of men with the same job"
            " title, grade, location and tenure, 0 to 0.3.",
        ),
    ] = 0.03
    uniform: Annotated[
        bool,
        Option("Uniform gap", "Make the gap the same in every department, not three times as wide in Sales."),
    ] = False
    seed: Seed = 1

    @property
    def audit_options(self) -> dict[str, Any]:
        """The options with which `amounts` reads the generated file."""
        return {
            "amount": ("base_pay", "bonus"),
            "variable": ("bonus",),
            "id": "employee_id",
            "sensitive": ("sex",),
        }

    @model_validator(mode="after")
    def _has_an_employee_for_each_title(self) -> Self:
        if self.titles > self.rows:
            raise EvenhandError(
                f"{self.rows:,} employees cannot hold {self.titles:,} job titles. Raise {option('rows')}, or"
                f" lower {option('titles')}."
            )
        return self
