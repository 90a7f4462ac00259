"""What builds an audit of amounts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from evenhand_pipeline.builder import Builder, Demo, Generator
from evenhand_pipeline.kinds.amounts.recipe import PayrollRecipe
from evenhand_pipeline.kinds.amounts.request import AmountsRequest
from evenhand_warehouse.requests.request import Request

if TYPE_CHECKING:
    import pyarrow as pa

    from evenhand_pipeline.destination import Destination


class Amounts(Builder[AmountsRequest]):
    """Audit amounts that people are given or charged, such as pay or a rate of interest."""

    verb = "amounts"
    kind = "amounts"
    request = AmountsRequest
    title = "Pay and prices"

    def build(self, request: AmountsRequest, destination: Destination) -> None:
        from evenhand_pipeline.kinds.amounts.audit import draft_amounts

        destination.publish(draft_amounts(request))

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
