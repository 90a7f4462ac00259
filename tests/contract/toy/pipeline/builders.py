"""What builds an audit of waiting times."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING

from evenhand_pipeline.builder import Builder, Demo

from .request import WaitsRequest

if TYPE_CHECKING:
    from evenhand_pipeline.destination import Destination


class Waits(Builder[WaitsRequest]):
    """Audit how long people wait."""

    verb = "waits"
    kind = "waiting"
    request = WaitsRequest
    title = "Waits"

    def build(self, request: WaitsRequest, destination: Destination) -> None:
        from .audit import draft_waits

        destination.publish(draft_waits(request))

    def demo(self) -> Demo:
        chance = random.Random(0)
        areas = ["city", "country"] * 200
        before = [chance.expovariate(1 / {"city": 20, "country": 40}[area]) for area in areas]
        data = {"area": areas, "before": before, "after": [minutes * 0.9 for minutes in before]}
        origin = "Generated data: 400 callers. Those in the country were made to wait twice as long."
        return Demo("demo_waits", origin, {"data": data, "minutes": ["before", "after"], "sensitive": "area"})


BUILDERS = (Waits(),)
