"""What builds an audit of stages."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from evenhand_pipeline.builder import Builder, Demo, Generator
from evenhand_pipeline.kinds.funnel.recipe import ApplicationsRecipe
from evenhand_pipeline.kinds.funnel.request import FunnelRequest
from evenhand_warehouse.requests.request import Request

if TYPE_CHECKING:
    import pyarrow as pa

    from evenhand_pipeline.destination import Destination
    from evenhand_pipeline.interview import Interview, Suitability
    from evenhand_warehouse.requests.prompts import Census
    from evenhand_warehouse.store.folder import Store


class Funnel(Builder[FunnelRequest]):
    """Audit decisions that are made in stages, such as hiring: each stage, and the whole."""

    verb = "funnel"
    kind = "funnel"
    request = FunnelRequest
    title = "Hiring stages"

    def build(self, request: FunnelRequest, destination: Destination) -> None:
        from evenhand_pipeline.kinds.funnel.audit import draft_funnel

        draft, _ = draft_funnel(request)
        destination.publish(draft)

    def suitability(self, interview: Interview) -> Suitability:
        from evenhand_pipeline.kinds.funnel.interview import suitability

        return suitability(interview)

    def interview(self, interview: Interview) -> None:
        from evenhand_pipeline.kinds.funnel.interview import interview_on_stages

        interview_on_stages(interview)

    def rehearse(self, request: FunnelRequest, store: Store) -> Census:
        from evenhand_pipeline.kinds.funnel.rehearsal import census_of_stages

        return census_of_stages(request)

    def demo(self) -> Demo:
        recipe = ApplicationsRecipe()
        origin = (
            "Generated data: 12,000 job applications. Black applicants were made to pass the assessment less"
            " often, and the other stages to make up for it."
        )
        data = ApplicationsGenerator().generate(recipe)["applications"]
        return Demo("demo_hiring", origin, {"data": data, **recipe.audit_options})


class ApplicationsGenerator(Generator[ApplicationsRecipe]):
    """Generate job applications in five stages, whose even bottom line hides an uneven assessment."""

    name = "applications"
    recipe = ApplicationsRecipe
    title = "Job applications"
    roles: ClassVar[Mapping[str, str]] = {"applications": "data"}

    def generate(self, recipe: ApplicationsRecipe) -> dict[str, pa.Table]:
        from evenhand_pipeline.kinds.funnel.generator import generate_applications

        return generate_applications(recipe)

    def audited_by(self, recipe: ApplicationsRecipe) -> tuple[str, Request]:
        return Funnel.verb, FunnelRequest.model_construct(**recipe.audit_options)  # with no file yet


BUILDERS = (Funnel(),)
GENERATORS = (ApplicationsGenerator(),)
