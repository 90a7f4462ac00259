"""The gate's verdicts: one for each rule and group."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.gate import comparisons
from evenhand_warehouse.gate.changes import Change, Changes
from evenhand_warehouse.gate.earlier import against_a_run, against_the_base
from evenhand_warehouse.gate.figures import Figure, Reading
from evenhand_warehouse.gate.readings import readings
from evenhand_warehouse.gate.requirements import Requirement
from evenhand_warehouse.groups import across_stages, impact_ratio
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.rules import Rule
from evenhand_warehouse.groups.table import GroupTable, group_table
from evenhand_warehouse.groups.table_warnings import MIN_MIXING
from evenhand_warehouse.kind import kind_of, model_noun, outcomes_of
from evenhand_warehouse.measures.common import GAP
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import plural_of

UNEVEN = "an average of gaps that differ between strata"
DILUTED = "groups are often set against their own members, so a gap may be larger than it looks"

Ruling = Literal["pass", "breach", "inconclusive", "skipped"]


@dataclass(frozen=True)
class Verdict:
    """How one group stands under one rule.

    Attributes:
        model: The label of the model that is checked.
        group: None is the summary, or all the groups of a stage that could not be judged.
        figure: What was judged: the measure, or its change.
        before: For a change, the earlier value.
        after: For a change, the later value.
        reason: Why it was skipped, or what else to know of it.
        lost: Whether it could be judged before, and cannot be now.
        size: The number of the group's members.
        uneven: Whether the figure is an average over strata that disagree.
        stage: The stage that it is of. None is the whole.
        came_from: If its rate is of the step into that stage, the stage that the step leaves.
        compared_with: For a ratio or a difference, the group on its other side.
        unadjusted: For an adjusted one, the same figure without the adjustment.
        is_owed: Whether it was skipped though the rule must judge it, which fails any gate.
        is_doubted: Whether it would have passed, but for the doubt that `reason` gives.
    """

    requirement: Requirement
    model: str
    group: Group | None
    verdict: Ruling
    figure: Figure | None = None
    before: float | None = None
    after: float | None = None
    reason: str | None = None
    lost: bool = False
    size: int | None = None
    uneven: bool = False
    stage: str | None = None
    came_from: str | None = None
    compared_with: Group | None = None
    unadjusted: float | None = None
    is_owed: bool = False
    is_doubted: bool = False

    @property
    def beyond_the_limit(self) -> bool:
        """Whether it was judged, and its bare estimate breaks the rule."""
        if self.verdict == "skipped" or self.figure is None:
            return False
        return not self.requirement.rule.allows(self.figure.value)

    def fails(self, fail_on: str) -> bool:
        """Returns whether it fails a gate with that setting of the option `fail_on`."""
        if self.is_owed:
            return True
        if fail_on == "inconclusive":
            return self.lost or self.verdict in ("breach", "inconclusive")
        if fail_on == "estimate":
            return self.beyond_the_limit
        return self.verdict == "breach"


@dataclass(frozen=True)
class Judged:
    """One rule's verdicts.

    Attributes:
        heading: What was measured.
        noun: What one subject is called.
        nouns: What several are called.
        cuts_a_tie: Whether the order of tied subjects decides an outcome, on either side.
        settles_a_tie: Whether a re-ranker on either side has ordered a tie that cannot be shared out.
        searched: Whether the groups are those of a search, and not those that were named.
        unprovable: The groups for which even a fall to 0 would be no breach.
        quota_option: Any option that would give them more places.
        has_stages: Whether the decision is made in stages, so that each verdict must say which it is of.
        basis: A line on what the rule's figure is, if its name does not say.
        one_of_several: Where a run's models are no rivals but different things, what one is called.
    """

    verdicts: list[Verdict]
    warnings: list[str]
    heading: str
    noun: str
    nouns: str
    cuts_a_tie: bool
    settles_a_tie: bool = False
    searched: bool = False
    unprovable: frozenset[Group | None] = frozenset()
    quota_option: str = ""
    has_stages: bool = False
    basis: str = ""
    one_of_several: str = ""

    @property
    def requirement(self) -> Requirement:
        return self.verdicts[0].requirement

    @property
    def too_few(self) -> list[Group | None]:
        """The groups that are inconclusive, and that the rule could never have protected."""
        inconclusive = [verdict.group for verdict in self.verdicts if verdict.verdict == "inconclusive"]
        return [group for group in inconclusive if group in self.unprovable]

    @property
    def blind(self) -> bool:
        """Whether the rule could judge nothing."""
        return all(verdict.verdict == "skipped" for verdict in self.verdicts)


def candidate(run: Run, question: Question) -> Outcomes:
    """Returns the outcomes of the model that is being checked, which must be named if there are several."""
    if question.model is None and len(run.manifest.models) > 1:
        nouns = plural_of(_one_of_several(run) or "model")
        raise EvenhandError(
            f"{run.entry.audit} has {len(run.manifest.models)} {nouns}. Say which is to be checked with"
            f" {option('model')}, from: {listing(run.entry.models)}."
        )
    if question.base:
        run.model(question.base, option("base"))  # refuses an unknown base, even if no rule uses it
    if not kind_of(run).measures_against_a_base:
        question = question.but(base=None)
    return outcomes_of(run, question)


def _one_of_several(run: Run) -> str:
    if kind_of(run).models_are_rivals or len(run.manifest.models) < 2:
        return ""
    return model_noun(run)


def _basis(requirement: Requirement, outcomes: Outcomes) -> str:
    return comparisons.in_words(requirement.rule.measure, outcomes) if requirement.compares else ""


def judge(store: Store, run: Run, question: Question, rules: Sequence[str]) -> list[Judged]:
    """Judges each rule on the groups that a question names. Earlier runs come from `store`."""
    outcomes = candidate(run, question)
    requirements = [Requirement.parse(text, outcomes) for text in rules]
    table = None  # only rules against a number need it, and they share it
    judged = []
    for requirement in requirements:
        if requirement.since is None:
            if table is None:
                table = group_table(outcomes)
            judged.append(against_a_number(requirement, table))
            continue
        if requirement.against_the_base:
            tables = against_the_base(outcomes, requirement, question.base)
        else:
            tables = against_a_run(store, outcomes, requirement)
        changes = Changes(requirement, tables)
        judged.append(of_the_changes(changes, among=changes.comparable))
    return judged


def of_the_changes(changes: Changes, *, among: int) -> Judged:
    """Judges a rule against a run or a model, with intervals that hold for `among` groups at once."""
    tables = changes.tables
    outcomes = tables.after.outcomes
    each_change = changes.of_each_group(among=among)
    verdicts = [_of_a_change(changes.requirement, change, outcomes) for change in each_change]
    return Judged(
        verdicts=verdicts,
        warnings=tables.warnings,
        heading=outcomes.heading,
        noun=outcomes.noun,
        nouns=outcomes.nouns,
        cuts_a_tie=tables.cuts_a_tie,
        settles_a_tie=tables.settles_a_tie,
        unprovable=frozenset(change.group for change in each_change if change.unprovable),
        quota_option=outcomes.quota_option,
        has_stages=across_stages.has_stages(outcomes),
        basis=_basis(changes.requirement, outcomes),
        one_of_several=_one_of_several(outcomes.run),
    )


def _of_a_change(requirement: Requirement, change: Change, outcomes: Outcomes) -> Verdict:
    ruling = _ruling(requirement.rule, change.figure, change.obstacle)
    reason = change.obstacle
    mixing = min(change.before.mixing, change.after.mixing)
    if ruling == "pass" and _may_hide_a_breach(requirement, change.figure, mixing):
        ruling = "inconclusive"
        reason = DILUTED
    verdict = Verdict(
        requirement=requirement,
        model=outcomes.model.label,
        group=change.group,
        verdict=ruling,
        figure=change.figure,
        before=_value(change.before),
        after=_value(change.after),
        reason=reason,
        lost=change.lost,
        size=change.after.size,
        stage=outcomes.stage,
        came_from=outcomes.came_from.get(outcomes.stage or ""),
    )
    return _with_its_reading(verdict, replace(change.after, doubt=change.after.doubt or change.before.doubt))


def _with_its_reading(verdict: Verdict, reading: Reading) -> Verdict:
    """Adds what the reading of a comparison knows beside its figure."""
    verdict = replace(
        verdict, compared_with=reading.compared_with, unadjusted=reading.unadjusted, is_owed=reading.is_owed
    )
    if verdict.verdict == "pass" and reading.doubt:
        return replace(verdict, verdict="inconclusive", reason=reading.doubt, is_doubted=True)
    return replace(verdict, reason=verdict.reason or reading.doubt)


def came_from(verdicts: Sequence[Verdict]) -> dict[str, str]:
    """Returns what `Outcomes.came_from` has for the stages of these verdicts."""
    return {verdict.stage: verdict.came_from for verdict in verdicts if verdict.stage and verdict.came_from}


def against_a_number(requirement: Requirement, table: GroupTable) -> Judged:
    """Judges a rule whose limit is a plain number."""
    outcomes = table.outcomes
    verdicts = []
    for group, reading in readings(requirement, table).items():
        ruling = _ruling(requirement.rule, reading.figure, reading.obstacle)
        reason = UNEVEN if reading.uneven else reading.obstacle
        if ruling == "pass" and _may_hide_a_breach(requirement, reading.figure, reading.mixing):
            ruling = "inconclusive"
            reason = DILUTED
        verdict = Verdict(
            requirement=requirement,
            model=outcomes.model.label,
            group=group,
            verdict=ruling,
            figure=reading.figure,
            reason=reason,
            size=reading.size,
            uneven=reading.uneven,
            stage=outcomes.stage,
            came_from=outcomes.came_from.get(outcomes.stage or ""),
        )
        verdicts.append(_with_its_reading(verdict, reading))
    measure = requirement.rule.measure
    warnings = requirement.warnings_of(table)
    if measure.form is Form.RATIO and measure in outcomes.measures:
        warnings += impact_ratio.cautions(table, measure)
    return Judged(
        verdicts=verdicts,
        warnings=warnings,
        heading=outcomes.heading,
        noun=outcomes.noun,
        nouns=outcomes.nouns,
        cuts_a_tie=outcomes.shares_ties,
        has_stages=across_stages.has_stages(outcomes),
        basis=_basis(requirement, outcomes),
        one_of_several=_one_of_several(outcomes.run),
    )


def _may_hide_a_breach(requirement: Requirement, figure: Figure | None, mixing: float) -> bool:
    """Returns whether a figure that passes would not, were it as far from parity as its dilution allows."""
    if figure is None or mixing >= MIN_MIXING:
        return False
    parity = 0.0 if requirement.rule.measure.name == GAP.name or requirement.rule.measure.signed else 1.0
    if requirement.since is not None:  # the figure is the later value less a factor times the earlier
        parity -= requirement.factor * parity
    return _ruling(requirement.rule, figure.undiluted(mixing, parity=parity), None) != "pass"


def _ruling(rule: Rule, figure: Figure | None, obstacle: str | None) -> Ruling:
    """Goes by both limits of a figure, or by its value if it is exact."""
    if obstacle or figure is None:
        return "skipped"
    if figure.low is None:
        allowed = [rule.allows(figure.value)]
    else:
        allowed = [rule.allows(figure.low), rule.allows(figure.high)]
    if all(allowed):
        return "pass"
    if any(allowed):
        return "inconclusive"
    return "breach"


def _value(reading: Reading) -> float | None:
    if reading.figure is None:
        return None
    return reading.figure.value
