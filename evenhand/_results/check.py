"""The answer to `check`."""

from collections import Counter
from typing import Any

from evenhand._results.printing import Printout
from evenhand._results.rows import FormattedRows, from_records
from evenhand_warehouse.errors import listing
from evenhand_warehouse.exporting import strict
from evenhand_warehouse.gate.idle import warnings_of_rules_that_face_away
from evenhand_warehouse.gate.verdicts import Judged, Verdict
from evenhand_warehouse.gate.words import (
    left_unjudged,
    where_it_fails,
    which_were_judged,
    whom_it_owes,
    why_it_passed,
)
from evenhand_warehouse.groups.across_stages import STAGE
from evenhand_warehouse.groups.table import COMPARED_WITH
from evenhand_warehouse.messages import option, worded
from evenhand_warehouse.tables.verdicts import Ruling, format_verdicts
from evenhand_warehouse.wording import counted

MAX_PRINTED_OF_A_SEARCH = 20
WORST_FIRST = ("breach", "inconclusive", "pass", "skipped")


class Check(FormattedRows):
    """A row for each rule and group, with its verdict. It is true if the gate passes.

    `Audit.check` returns it. Where a decision is made in stages, each row has its `stage`, which is None for
    the whole. Where a rule is on a ratio or a difference, rows have `compared_with`, and `unadjusted` has the
    figure that an adjusted one stands beside.

    Attributes:
        passed: Whether the gate passes.
        answer: Why it passed or failed, and how many verdicts there are of each sort.
        warnings: What to know before relying on the verdicts.
    """

    def __init__(self, judged: list[Judged], fail_on: str) -> None:
        self._rulings: list[Ruling] = []
        self._printed: list[Ruling] = []
        warnings = []
        for rule in judged:
            # A rule that judged nobody fails, or it would pass whatever the model did.
            is_blind = rule.blind and not whom_it_owes(rule)
            rulings = [Ruling(verdict, verdict.fails(fail_on) or is_blind) for verdict in rule.verdicts]
            if rule.searched:
                rulings.sort(key=lambda ruling: _worst_first(ruling, fail_on))
                self._printed += rulings[:MAX_PRINTED_OF_A_SEARCH]
            else:
                self._printed += rulings
            self._rulings += rulings
            warnings += [*rule.warnings, *_unprotected(rule, fail_on)]
        self._has_stages = any(rule.has_stages for rule in judged)
        self._compares = any(rule.requirement.compares for rule in judged)
        self._noun = judged[0].one_of_several or "model"
        records = [_flat(self._record(ruling), ruling.verdict) for ruling in self._rulings]
        super().__init__(from_records(records), list(dict.fromkeys(warnings)))
        headings = [rule.heading for rule in judged] + [rule.basis for rule in judged if rule.basis]
        self._headings = list(dict.fromkeys(headings))

        faults = _faults(judged, fail_on)
        self.passed: bool = not faults
        self.answer: str = worded(_answer(judged, self._rulings, faults))

    def __bool__(self) -> bool:
        """Returns `passed`, so that `assert audit.check(...)` is a gate and no count of rows."""
        return self.passed

    @property
    def _exit_status(self) -> int:
        return 0 if self.passed else 1

    def _asides(self, form: str) -> list[str]:
        if form == "table":  # it ends with the answer
            return super()._asides(form)
        return [*super()._asides(form), self.answer]

    def _json(self) -> Any:
        return [self._record(ruling) for ruling in self._rulings]

    def _record(self, ruling: Ruling) -> dict[str, Any]:
        return _record(ruling, has_stages=self._has_stages, compares=self._compares)

    def _format(self) -> Printout:
        table = format_verdicts(self._printed, has_stages=self._has_stages, noun=self._noun)
        return Printout(above=[*self._headings, ""], table=table, below=["", self.answer])

    def _rows_left_out(self, max_rows: int | None) -> list[str]:
        printed = len(self._printed[:max_rows])
        return [f"{line}, which CSV and JSON have" for line in super()._rows_left_out(printed)]


def _worst_first(ruling: Ruling, fail_on: str) -> tuple[bool, int, float]:
    """Returns a key that sorts by failure, then by verdict, and then by the strength of the evidence."""
    verdict = ruling.verdict
    passes = not verdict.fails(fail_on)
    severity = WORST_FIRST.index(verdict.verdict)
    if verdict.verdict == "skipped" or verdict.figure is None:
        return passes, severity, not verdict.lost
    # The evidence of harm is strongest where even the kinder end of the interval is bad.
    value, low, high = verdict.figure
    if verdict.requirement.rule.sign.startswith(">"):
        kinder_end = value if high is None else high
        return passes, severity, kinder_end
    kinder_end = value if low is None else low
    return passes, severity, -kinder_end


def _unprotected(rule: Judged, fail_on: str) -> list[str]:
    """Returns a warning of the groups that are too small ever to breach the rule, if there are any."""
    if not rule.too_few or fail_on != "breach":
        return []
    names = [f"({group.conditions})" if group else "everyone" for group in rule.too_few]
    remedies = "fewer groups or more data"
    if rule.quota_option:
        remedies = f"fewer groups, more data or a longer {option(rule.quota_option)}"
    return [
        f"{rule.requirement.text} cannot protect {counted(len(names), 'group')}, for whom even a fall to 0"
        f" could be chance: {listing(names, 3)}. Try {remedies}, or {option('fail_on', 'inconclusive')}."
    ]


def _faults(judged: list[Judged], fail_on: str) -> list[str]:
    """Returns each reason why the gate fails."""
    unmet = "is not shown to be met" if fail_on == "inconclusive" else "is not met"
    several = len({rule.verdicts[0].model for rule in judged}) > 1
    faults = []
    unjudged = []
    for rule in judged:
        name = rule.requirement.text
        if several:
            name += f" on {rule.verdicts[0].model}"
        if any(verdict.fails(fail_on) and not verdict.is_owed for verdict in rule.verdicts):
            faults.append(f"{name} {unmet}{where_it_fails(rule, fail_on)}")
        if owed := whom_it_owes(rule):
            unjudged.append(f"{name} could not be judged for {owed}")
        elif rule.blind:
            unjudged.append(f"{name} could not be judged")
    return [*dict.fromkeys(faults), *unjudged]


def _answer(judged: list[Judged], rulings: list[Ruling], faults: list[str]) -> str:
    verdicts = [ruling.verdict for ruling in rulings]
    counts = Counter(verdict.verdict for verdict in verdicts)
    tally = ", ".join(f"{count:,} {name}" for name, count in counts.items())
    lead = f"Failed: {'; '.join(faults)}." if faults else why_it_passed(verdicts)
    sentences = [lead, *which_were_judged(judged), *warnings_of_rules_that_face_away(judged)]
    for rule in judged:
        sentences += left_unjudged(rule)
    return " ".join([*dict.fromkeys(sentences), f"Of {counted(len(verdicts), 'verdict')}: {tally}."])


def _record(ruling: Ruling, *, has_stages: bool, compares: bool) -> dict[str, Any]:
    verdict = ruling.verdict
    value, low, high = strict(verdict.figure or (None, None, None))  # an open end is None too
    stage = {STAGE: verdict.stage} if has_stages else {}
    comparison = {}
    if compares:
        reference = verdict.compared_with.as_dict() if verdict.compared_with else None
        comparison = {COMPARED_WITH: reference, "unadjusted": strict(verdict.unadjusted)}
    return {
        "rule": verdict.requirement.text,
        "model": verdict.model,
        **stage,
        "group": verdict.group.as_dict() if verdict.group else None,
        "size": verdict.size,
        **comparison,
        "value": value,
        "value_low": low,
        "value_high": high,
        "before": verdict.before,
        "after": verdict.after,
        "verdict": verdict.verdict,
        "fails": ruling.fails,
        "reason": strict(verdict.reason),
    }


def _flat(record: dict[str, Any], verdict: Verdict) -> dict[str, Any]:
    """Returns a verdict's record with its groups as text, for CSV and Arrow."""
    for name, group in (("group", verdict.group), (COMPARED_WITH, verdict.compared_with)):
        if group:
            record[name] = group.conditions
    return record
