"""A million generated applications in 20,000 requisitions: the table within them, against the plain one."""

from collections.abc import Callable, Iterator
from pathlib import Path

import evenhand
from benchmarks.timing import Line, command, seconds
from evenhand_pipeline.kinds.funnel.generator import generate_applications
from evenhand_pipeline.kinds.funnel.recipe import ApplicationsRecipe

ROWS = 1_000_000
REQUISITIONS = 20_000
MAX_TIMES_AS_LONG = 10
ROUNDS = 3
FORMS: dict[str, Callable[[evenhand.Groups], object]] = {
    "the result": lambda result: result,
    "printed": str,
    "as JSON, with every stratum": evenhand.Groups.to_json,
}


def run(scratch: Path) -> Iterator[Line]:
    build(scratch)
    for name, words in (("decisions", "one decision"), ("stages", "five stages, with repeat applicants")):
        yield Line(f"{ROWS:,} applications in {REQUISITIONS:,} requisitions: {words}", "")
        for form, finish in FORMS.items():
            yield _in_python(scratch, name, form=form, finish=finish)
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


def _in_python(folder: Path, name: str, *, form: str, finish: Callable[[evenhand.Groups], object]) -> Line:
    def answer(*within: str) -> None:
        audit = evenhand.open(folder)[name]
        audit._run.forget()  # or the second round would be answered from memory
        finish(audit.groups("race", within=within))

    plain, within = seconds(answer, lambda: answer("requisition"), rounds=ROUNDS)
    return _line(f"in Python, {form}", plain=plain, within=within)


def _line(work: str, *, plain: float, within: float) -> Line:
    result = f"{within / plain:.1f}× ({within:.3g} s; the plain table {plain:.3g} s)"
    return Line(f"  {work}", result, f"{MAX_TIMES_AS_LONG}×", within <= MAX_TIMES_AS_LONG * plain)
