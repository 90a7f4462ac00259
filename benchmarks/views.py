"""The dashboard's views at ten million subjects: the server's time, and the size of what it sends."""

from collections.abc import Callable, Iterator
from pathlib import Path

import duckdb
import numpy as np
from plotly.io.json import to_json_plotly

import evenhand
from benchmarks import data
from benchmarks.timing import Line, seconds
from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages.tabs import PANELS
from evenhand_dashboard.state import View
from evenhand_warehouse.store.folder import Store

ROWS = 10_000_000
BY = "by=sex&by=race&by=age"
DECISIONS, RANKS = ("label, prediction", "truth", "model0"), ("rank <= 50, sum(score)", "model0")
ADDITIVE = dict.fromkeys(
    ("groups", "dots", "confusion", "attribute-gaps", "outcome-findings"), "decisions"
) | {"group-proportion": "ranking"}
WHOLE = {"roc": "scores", "findings": "ranking", "rank-mapping": "ranking", "cut-offs": "ranking"}


def run(scratch: Path) -> Iterator[Line]:
    for rows in (ROWS // 100, ROWS):
        people, warehouse = data.people(rows, 3), evenhand.open(scratch)
        scores = {name: np.random.default_rng(seed).random(rows) for seed, name in enumerate("st")}
        columns = {name: people[name] for name in ("sex", "race", "age")}
        warehouse.classify("decisions", data=people)
        warehouse.classify(
            "scores", data=columns | {"label": people["label"], "score": scores["s"]}, threshold=0.5
        )
        warehouse.rank("ranking", scores=columns | scores, score=list(scores))

    def drawing(panel: str, audit: str) -> Callable[[], str]:
        """A store that is opened anew has nothing cached, and checks its files' hashes again."""
        return lambda: to_json_plotly(
            PANELS[panel].draw(Analysis(Store(scratch), View.from_query(f"audit={audit}&{BY}"))).body
        )

    def bare(audit: str) -> Callable[[], object]:
        run, (outcomes, *files) = Store(scratch).run(audit), RANKS if audit == "ranking" else DECISIONS
        joined = " POSITIONAL JOIN ".join(run.scan(name) for name in ("subjects", *files))
        return lambda: duckdb.sql(
            f"SELECT a0, a1, a2, {outcomes}, count(*) FROM {joined} GROUP BY ALL"
        ).fetchall()

    for panel, audit in ADDITIVE.items():
        ours, theirs = seconds(drawing(panel, audit), bare(audit), rounds=3)
        result = f"{ours / theirs:.1f}× its time ({ours:.2f} s; bare GROUP BY {theirs:.2f} s)"
        yield Line(
            f"View of {ROWS:,} subjects, uncached: {PANELS[panel].title}", result, "3×", ours <= 3 * theirs
        )
    for panel, audit in WHOLE.items():
        yield Line(
            f"  of whole columns, in the {audit} audit: {PANELS[panel].title}",
            f"{seconds(drawing(panel, audit), rounds=1)[0]:.1f} s",
        )
    audits = ADDITIVE | WHOLE
    small, large = (
        sum(len(drawing(panel, f"{audit}@{run}")()) for panel, audit in audits.items()) for run in (1, 2)
    )
    yield Line(
        f"  what they send, at {ROWS // 100:,} subjects and at {ROWS:,}",
        f"{small / 1e3:.0f} kB, {large / 1e3:.0f} kB",
        "no growth",
        large < 1.2 * small,
    )
