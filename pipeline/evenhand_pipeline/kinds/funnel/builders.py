"""What builds an audit of stages."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evenhand_pipeline.builder import Builder, Demo
from evenhand_pipeline.kinds.funnel.request import FunnelRequest

if TYPE_CHECKING:
    from evenhand_pipeline.destination import Destination


class Funnel(Builder[FunnelRequest]):
    """Audit decisions that are made in stages, such as hiring: each stage, and the whole."""

    verb = "funnel"
    kind = "funnel"
    request = FunnelRequest
    title = "Hiring stages"

    def build(self, request: FunnelRequest, destination: Destination) -> None:
        from evenhand_pipeline.kinds.funnel.audit import draft_funnel

        destination.publish(draft_funnel(request))

    def demo(self) -> Demo:
        data = {
            "sex": ["woman"] * 400 + ["man"] * 400,
            "test": ["yes"] * 120 + ["no"] * 280 + ["yes"] * 240 + ["no"] * 160,
            "offer": ["yes", "no"] * 60 + [""] * 280 + ["yes", "no", "no", "no"] * 60 + [""] * 160,
        }
        origin = "Generated data: 800 applicants. Women were made to pass the test half as often."
        return Demo("demo_hiring", origin, {"data": data, "stages": ["test", "offer"], "sensitive": "sex"})


BUILDERS = (Funnel(),)
