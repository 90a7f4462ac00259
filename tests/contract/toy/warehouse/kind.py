"""Waiting times, in minutes, under one or more ways of running a queue."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from evenhand_warehouse import quoting
from evenhand_warehouse.kind import Kind, MainView
from evenhand_warehouse.question import Question

from .options import WaitingQuestion

if TYPE_CHECKING:
    from evenhand_warehouse.groups.outcomes import Outcomes
    from evenhand_warehouse.store.manifest import Manifest
    from evenhand_warehouse.store.run import Run


class Waiting(Kind):
    what = "a queue"
    question = WaitingQuestion
    main_view = MainView("waits", "minutes", "avg(waits.minutes) AS mean_minutes")

    def outcomes(self, run: Run, question: Question) -> Outcomes:
        from .outcomes import Waits

        return Waits(run, question)

    def views(self, manifest: Manifest, scan: Callable[[str], str]) -> dict[str, str]:
        ids = f"(SELECT id FROM {scan('subjects')})"
        of_each_model = [
            f"SELECT {quoting.text(model.label)} AS model, id, minutes"
            f" FROM {ids} POSITIONAL JOIN {scan(model.file)}"
            for model in manifest.models
        ]
        return {"waits": " UNION ALL ".join(of_each_model)}


KIND = Waiting()
