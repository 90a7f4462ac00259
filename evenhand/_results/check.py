"""The answer to `check`."""

from collections import Counter
from typing import Any

from evenhand._results.rows import Rows, from_records
from evenhand_warehouse.errors import listing
from evenhand_warehouse.exporting import strict
from evenhand_warehouse.gate.verdicts import Judged, Verdict
from evenhand_warehouse.gate.words import what_was_judged, why_it_passed
from evenhand_warehouse.messages import option, worded
from evenhand_warehouse.wording import counted

SHOWN_OF_A_SEARCH = 20
WORST_FIRST = ("breach", "inconclusive", "pass", "skipped")


def _too_few(judged: Judged, fail_on: str) -> list[str]:
    if not judged.too_few or fail_on != "breach":
        return []
    groups = listing([f"({group.conditions})" if group else "everyone" for group in judged.too_few], 3)
    return [
        f"{judged.verdicts[0].requirement.text} cannot protect {counted(len(judged.too_few), 'group')},"
        f" for whom even a fall to 0 could be chance: {groups}. Try fewer groups, more data or a longer"
        f" {option('top')}, or {option('fail_on', 'inconclusive')}."
    ]


class Check(Rows):
    """A verdict for each rule and group. `passed` is False if the gate fails, and `answer` says why."""

    def __init__(self, judged: list[Judged], fail_on: str) -> None:
        self._fail_on = fail_on
        self._blind = {id(verdict) for each in judged if each.blind for verdict in each.verdicts}
        self._verdicts: list[Verdict] = []
        self._shown: list[Verdict] = []
        for each in judged:
            verdicts = sorted(each.verdicts, key=self._worst_first) if each.searched else each.verdicts
            self._verdicts += verdicts
            self._shown += verdicts[: SHOWN_OF_A_SEARCH if each.searched else None]
        self._headings = list(dict.fromkeys(each.heading for each in judged))
        records = [
            self._record(verdict) | {"group": verdict.group and verdict.group.conditions}
            for verdict in self._verdicts
        ]
        warnings = [warning for each in judged for warning in (*each.warnings, *_too_few(each, fail_on))]
        super().__init__(from_records(records), list(dict.fromkeys(warnings)))
        failing = dict.fromkeys(v.requirement.text for v in self._verdicts if v.fails(fail_on))
        faults = [f"{rule} is not {'shown to be ' * (fail_on == 'inconclusive')}met" for rule in failing]
        faults += [
            f"{each.verdicts[0].requirement.text} could not be judged" for each in judged if each.blind
        ]
        counts = Counter(verdict.verdict for verdict in self._verdicts)
        tally = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.items())
        self.passed: bool = not faults
        lead = f"Failed: {'; '.join(faults)}." if faults else why_it_passed(self._verdicts)
        self.answer: str = f"{lead} Of {counted(len(records), 'verdict')}: {tally}."

    def _worst_first(self, verdict: Verdict) -> tuple[bool, int, float]:
        """Last by the interval's kinder end, which is the strength of the evidence of harm."""
        place = not verdict.fails(self._fail_on), WORST_FIRST.index(verdict.verdict)
        if verdict.verdict == "skipped" or verdict.figure is None:
            return *place, not verdict.lost
        value, low, high = verdict.figure
        if verdict.requirement.rule.sign.startswith(">"):
            return *place, value if high is None else high
        return *place, -(value if low is None else low)

    def __bool__(self) -> bool:
        """So that `assert audit.check(...)` is a gate, and no count of rows."""
        return self.passed

    def _record(self, verdict: Verdict) -> dict[str, Any]:
        value, low, high = strict(list(verdict.figure or (None,) * 3))
        return {
            "rule": verdict.requirement.text,
            "model": verdict.model,
            "group": verdict.group and verdict.group.as_dict(),
            **{"size": verdict.size, "value": value, "value_low": low, "value_high": high},
            **{"before": verdict.before, "after": verdict.after, "verdict": verdict.verdict},
            "fails": verdict.fails(self._fail_on) or id(verdict) in self._blind,
            "reason": verdict.reason and worded(verdict.reason),
        }

    @property
    def _exit_status(self) -> int:
        return 0 if self.passed else 1

    def _asides(self, form: str) -> list[str]:
        if form == "table":  # it ends with the answer
            return super()._asides(form)
        return [*super()._asides(form), self.answer]

    def _json(self) -> Any:
        return [self._record(verdict) for verdict in self._verdicts]

    def _cells(self, most: int | None) -> tuple[list[str], list[list[str]]]:
        rows = []
        for verdict in self._shown[:most]:
            record, figure = self._record(verdict), what_was_judged(verdict)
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
