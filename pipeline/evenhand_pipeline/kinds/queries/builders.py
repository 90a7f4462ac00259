"""What builds an audit of many ranked lists."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING

from evenhand_pipeline.builder import Builder, Demo
from evenhand_pipeline.kinds.queries.request import QueriesRequest

if TYPE_CHECKING:
    from evenhand_pipeline.destination import Destination


class Queries(Builder[QueriesRequest]):
    """Audit search results or feeds: many ranked lists, each against its own pool of candidates."""

    verb = "queries"
    kind = "queries"
    request = QueriesRequest
    title = "Search results"

    def build(self, request: QueriesRequest, destination: Destination) -> None:
        from evenhand_pipeline.kinds.queries.audit import draft_queries

        destination.publish(draft_queries(request))

    def demo(self) -> Demo:
        chance = random.Random(0)
        rows = []
        for query in range(200):
            for person in chance.sample(range(600), 30):
                gender = "woman" if person % 3 == 0 else "man"
                merit = chance.gauss(0, 1)
                live = merit - 0.4 * (gender == "woman")
                job = ("nurse", "driver")[query % 2]
                rows.append(
                    {"query": query, "id": person, "gender": gender, "job": job, "live": live, "new": merit}
                )
        origin = "Generated data: 200 searches. The live ranker was made to mark women down."
        return Demo("demo_search", origin, {"results": rows, "score": ["live", "new"], "sensitive": "gender"})


BUILDERS = (Queries(),)
