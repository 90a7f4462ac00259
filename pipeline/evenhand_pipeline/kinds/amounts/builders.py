"""What builds an audit of amounts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evenhand_pipeline.builder import Builder, Demo
from evenhand_pipeline.kinds.amounts.request import AmountsRequest

if TYPE_CHECKING:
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
        import numpy as np

        random = np.random.default_rng(0)
        data = {
            "sex": random.choice(["female", "male"], 2000),
            "base_pay": random.lognormal(10.5, 0.4, 2000).round(),
            "bonus": random.lognormal(7, 1, 2000).round(),
        }
        options = {"data": data, "amount": ["base_pay", "bonus"], "sensitive": ["sex"]}
        return Demo("demo_pay", "Generated data: 2,000 employees, with no gap planted.", options)


BUILDERS = (Amounts(),)
