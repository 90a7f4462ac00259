"""What builds an audit of amounts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from evenhand_pipeline.builder import Builder, Demo, Generator, builders
from evenhand_pipeline.kinds.amounts.recipe import PayrollRecipe
from evenhand_pipeline.kinds.amounts.request import AmountsRequest
from evenhand_warehouse.requests.request import Request

if TYPE_CHECKING:
    import pyarrow as pa

    from evenhand_pipeline.destination import Destination
    from evenhand_pipeline.interview import Interview, Suitability
    from evenhand_warehouse.requests.prompts import Census
    from evenhand_warehouse.store.folder import Store


class Amounts(Builder[AmountsRequest]):
    """Audit amounts that people are given or charged, such as pay or a rate of interest."""

    verb = "amounts"
    kind = "amounts"
    request = AmountsRequest
    title = "Pay and prices"

    def build(self, request: AmountsRequest, destination: Destination) -> None:
        from evenhand_pipeline.kinds.amounts.audit import draft_amounts

        destination.publish(draft_amounts(request))

    def suitability(self, interview: Interview) -> Suitability:
        from evenhand_pipeline.kinds.amounts.clues import suitability

        return suitability(interview, rivals=[each for each in builders().values() if each.verb != self.verb])

    def interview(self, interview: Interview) -> None:
        from evenhand_pipeline.kinds.amounts.interview import interview_on_amounts

        interview_on_amounts(interview)

    def rehearse(self, request: AmountsRequest, store: Store) -> Census:
        from evenhand_pipeline.kinds.amounts.rehearsal import census_of_amounts

        return census_of_amounts(self.draft(request, store))

    def demo(self) -> Demo:
        recipe = PayrollRecipe()
        origin = (
            "Generated data: 2,400 employees. Their jobs account for most of the gap. Women were also made to"
            " earn 3% less than men like them, and 9% less in Sales."
        )
        data = PayrollGenerator().generate(recipe)["payroll"]
        return Demo("demo_pay", origin, {"data": data, **recipe.audit_options})


class PayrollGenerator(Generator[PayrollRecipe]):
    """Generate a payroll in which jobs account for most of the gap between women and men, but not all."""

    name = "payroll"
    recipe = PayrollRecipe
    title = "A payroll"
    roles: ClassVar[Mapping[str, str]] = {"payroll": "data"}

    def generate(self, recipe: PayrollRecipe) -> dict[str, pa.Table]:
        from evenhand_pipeline.kinds.amounts.generator import generate_payroll

        return generate_payroll(recipe)

    def audited_by(self, recipe: PayrollRecipe) -> tuple[str, Request]:
        return Amounts.verb, AmountsRequest.model_construct(**recipe.audit_options)  # with no file yet


BUILDERS = (Amounts(),)
GENERATORS = (PayrollGenerator(),)
