"""The answer to `check`, and its rules as a file gives them."""

import os
from collections import Counter
from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError

from evenhand._api.rows import Rows, from_records
from evenhand_pipeline.reading.files import read_toml
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.exporting import strict
from evenhand_warehouse.gate.verdicts import FAIL_ON, Judged, Verdict
from evenhand_warehouse.wording import counted

SHOWN_OF_A_SEARCH = 20

Texts = str | list[str]
Rules = Texts | dict[str, Any]
OPTIONS: dict[str, Any] = (
    dict.fromkeys(("require", "by", "over", "within", "where"), Texts)
    | dict.fromkeys(("reference", "bin", "merge", "binary"), Rules)
    | dict.fromkeys(("model", "measure", "base", "ranks", "cohort"), str)
    | {"depth": int, "min_size": int, "top": int, "threshold": float}
)


def read_checks(
    given: Mapping[str, Any], spec: str | os.PathLike[str] | None
) -> tuple[list[dict[str, Any]], Any]:
    """Each block of options, and the file's `fail_on`. A flag overrides the top of the file, and no block."""
    written = {} if spec is None else read_toml(spec, "--spec")
    fail_on, blocks = written.pop("fail_on", FAIL_ON[0]), written.pop("check", [])
    if not isinstance(blocks, list) or not all(isinstance(block, dict) for block in blocks):
        raise EvenhandError(f"{spec}: start each block of rules with [[check]].")
    for key, value in (pair for block in (written, *blocks) for pair in block.items()):
        if key == "fail_on":
            raise EvenhandError(f"{spec}: fail_on is for the whole gate. Move it to the top.")
        if (meant := choose(key, OPTIONS, what="option", place=str(spec))) != key:
            raise EvenhandError(f"{spec}: {key} is spelled {meant}.")
        try:
            TypeAdapter(OPTIONS[key]).validate_python(value, strict=True)
        except ValidationError as error:
            wanted = {int: "a whole number", float: "a number"}.get(
                OPTIONS[key], "text in quotes, as for its flag"
            )
            raise EvenhandError(f"{spec}: {key} cannot be {value!r}. Give {wanted}.") from error
    if any(not block.get("require") for block in blocks):
        raise EvenhandError(f"{spec}: a [[check]] has no rules. Give it require = [...].")
    top = _overridden(written, {key: value for key, value in given.items() if key != "require"})
    checks = [_overridden(top, block) for block in ({}, *blocks, {"require": given.get("require")})]
    if not (checks := [check for check in checks if check.get("require")]):
        raise EvenhandError(
            'There is nothing to check. Give a rule, like --require "impact_ratio>=0.8", or --spec.'
        )
    return checks, fail_on


def _overridden(usual: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """`by` and `over` are two ways to name the groups, so each replaces the other."""
    replaced = ("over", "depth") * ("by" in own) + ("by",) * ("over" in own)
    return {key: value for key, value in usual.items() if key not in replaced} | own


class Check(Rows):
    """A verdict for each rule and group. `passed` is False if the gate fails, and `answer` says why."""

    def __init__(self, judged: list[Judged], fail_on: str) -> None:
        self._verdicts = [verdict for each in judged for verdict in each.verdicts]
        self._shown = [
            v for each in judged for v in each.verdicts[: SHOWN_OF_A_SEARCH if each.searched else None]
        ]
        self._fail_on = fail_on
        self._headings = list(dict.fromkeys(each.heading for each in judged))
        records = [
            self._record(verdict) | {"group": verdict.group and verdict.group.conditions}
            for verdict in self._verdicts
        ]
        super().__init__(
            from_records(records), list(dict.fromkeys(w for each in judged for w in each.warnings))
        )
        failing = dict.fromkeys(v.requirement.text for v in self._verdicts if v.fails(fail_on))
        faults = [f"{rule} is not {'shown to be ' * (fail_on == 'inconclusive')}met" for rule in failing]
        faults += [
            f"{each.verdicts[0].requirement.text} could not be judged" for each in judged if each.blind
        ]
        counts = ", ".join(
            f"{count:,} {verdict}" for verdict, count in Counter(v.verdict for v in self._verdicts).items()
        )
        self.passed: bool = not faults
        lead = f"Failed: {'; '.join(faults)}" if faults else "Passed"
        self.answer: str = f"{lead}. Of {counted(len(records), 'verdict')}: {counts}."

    def __bool__(self) -> bool:
        """So that `assert audit.check(...)` is a gate, and no count of rows."""
        return self.passed

    def _record(self, verdict: Verdict) -> dict[str, Any]:
        value, low, high = strict(list(verdict.figure or (None,) * 3))
        return {
            "rule": verdict.requirement.text,
            "model": verdict.model,
            "group": verdict.group and verdict.group.as_dict(),
            **{"value": value, "value_low": low, "value_high": high, "before": verdict.before},
            **{"verdict": verdict.verdict, "fails": verdict.fails(self._fail_on), "reason": verdict.reason},
        }

    def _json(self) -> Any:
        return [self._record(verdict) for verdict in self._verdicts]

    def _cells(self, most: int | None) -> tuple[list[str], list[list[str]]]:
        rows = []
        for verdict in self._shown[:most]:
            measure, record = verdict.requirement.rule.measure, self._record(verdict)
            figure = measure.show_with_limits(record, "value")
            if verdict.before is not None and verdict.figure:
                factor = verdict.requirement.factor
                start = f"{factor:g} × " * (factor != 1) + measure.show(verdict.before)
                figure = f"from {start}, by {figure.replace('%', ' points', 1).replace('%', '')}"
            group = verdict.group.conditions if verdict.group else "overall"
            remark = ": ".join(filter(None, ["FAILS" * record["fails"], verdict.reason]))
            rows.append([record["rule"], group, figure, verdict.verdict, remark])
        return ["rule", "group", "value", "verdict", "note"], rows

    def _cut(self, most: int | None) -> list[str]:
        shown = len(self._shown[:most])
        return [f"{cut}, which CSV and JSON have" for cut in super()._cut(shown)]

    def _above(self) -> list[str]:
        return [*self._headings, ""]

    def _below(self) -> list[str]:
        return ["", self.answer]
