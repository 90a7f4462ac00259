"""A million generated applications in 20,000 requisitions: the table within them, against the plain one."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import evenhand
from benchmarks.timing import Line, command
from evenhand_pipeline.kinds.funnel.generator import generate_applications
from evenhand_pipeline.kinds.funnel.recipe import ApplicationsRecipe

ROWS = 1_000_000
REQUISITIONS = 20_000
MAX_TIMES_AS_LONG = 10
# Each audit, what it is, and how often it is timed. The first round of several is a warm-up.
AUDITS = (("decisions", "one decision", 8), ("stages", "five stages, with repeat applicants", 1))
STEPS = ("the result", "and printed", "and as JSON, with every stratum")


def run(scratch: Path) -> Iterator[Line]:
    build(scratch)
    for name, words, rounds in AUDITS:
        yield Line(f"{ROWS:,} applications in {REQUISITIONS:,} requisitions: {words}", "")
        # The two take turns, so that a busy spell slows them alike.
        times = [[_seconds(scratch, name), _seconds(scratch, name, "requisition")] for _ in range(rounds)]
        of_plain, of_within = np.median(times[1:] or times, axis=0)
        for step, plain, within in zip(STEPS, of_plain, of_within, strict=True):
            yield _line(f"in Python, {step}", plain=plain, within=within)
        asked = ["groups", name, "--by", "race", "--format", "json", "--warehouse", scratch]
        plain, _ = command(*asked)
        within, _ = command(*asked, "--within", "requisition")
        yield _line("the whole command, as JSON", plain=plain, within=within)


def build(folder: Path) -> None:
    recipe = ApplicationsRecipe(rows=ROWS, requisitions=REQUISITIONS)
    applications = generate_applications(recipe)["applications"]
    warehouse = evenhand.open(folder)
    warehouse.funnel("stages", data=applications, **recipe.audit_options)
    screened = applications.select(["requisition", "race", "sex", "screen"])
    warehouse.classify(
        "decisions", data=screened, prediction="screen", exclude=recipe.audit_options["exclude"]
    )


def _seconds(folder: Path, name: str, *within: str) -> list[float]:
    """The time from the question to the end of each of the steps."""
    audit = evenhand.open(folder)[name]
    audit._run.forget()  # or a later round would be answered from memory
    start = time.perf_counter()
    result = audit.groups("race", within=within)
    ends = [time.perf_counter()]
    for step in (result.__str__, result.to_json):
        step()
        ends.append(time.perf_counter())
    return [end - start for end in ends]


def _line(work: str, *, plain: float, within: float) -> Line:
    result = f"{within / plain:.1f}× ({within:.3g} s; the plain table {plain:.3g} s)"
    return Line(f"  {work}", result, f"{MAX_TIMES_AS_LONG}×", within <= MAX_TIMES_AS_LONG * plain)
