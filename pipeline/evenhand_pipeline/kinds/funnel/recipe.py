"""The options that generate applications for jobs."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Seed
from evenhand_warehouse.requests.option import Box, Option
from evenhand_warehouse.requests.request import Request

APPLICATIONS_PER_REQUISITION = 50

# The words of the generated file, which its audit must name.
STAGES = ("screen", "assessment", "interview", "references", "offer")
LAST_STAGES = (
    "Applied",
    "Passed screen",
    "Passed assessment",
    "Passed interview",
    "Passed references",
    "Hired",
)
WITHDREW = "Withdrew"
OPEN = "In progress"


class ApplicationsRecipe(Request):
    """The size and layout of generated applications, and how uneven their assessment is."""

    rows: Annotated[
        int,
        Field(ge=10, le=20_000_000),
        Option("Rows", "The number of applications.", box=Box(max_value=2_000_000)),
    ] = 12_000
    requisitions: Annotated[
        int | None,
        Field(ge=1, le=20_000_000),
        Option(
            "Requisitions",
            "How many requisitions they are to. By default, one for every fifty applications.",
            box=Box(max_value=2_000_000),
        ),
    ] = None
    disparity: Annotated[
        float,
        Field(ge=0, le=0.9),
        Option(
            "Disparity",
            "The share by which Black applicants' pass rate at the assessment is lower, 0 to 0.9. The other"
            " stages make up for it. At 0 every stage is even.",
        ),
    ] = 0.35
    layout: Annotated[
        Literal["columns", "reached"],
        Option("Layout", "A column for each stage, or the last stage reached and a status."),
    ] = "columns"
    seed: Seed = 48  # with which the demo's smallest groups, too, are even on the whole

    @property
    def openings(self) -> int:
        """The number of requisitions."""
        return self.requisitions or max(self.rows // APPLICATIONS_PER_REQUISITION, 1)

    @property
    def audit_options(self) -> dict[str, Any]:
        """The options with which `funnel` reads the generated file."""
        options = {
            "id": "application_id",
            "exclude": (WITHDREW, OPEN),
            "person": "applicant_id",
            "sensitive": ("race",),
        }
        if self.layout == "columns":
            return {"stages": STAGES, **options}
        return {"stages": LAST_STAGES, "reached": "last_stage", "status": "status", **options}

    @model_validator(mode="after")
    def _has_an_application_for_each_requisition(self) -> Self:
        if self.openings > self.rows:
            raise EvenhandError(
                f"{self.rows:,} applications cannot be to {self.openings:,} requisitions. Raise"
                f" {option('rows')}, or lower {option('requisitions')}."
            )
        return self
