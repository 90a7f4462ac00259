"""A table's comparison, made again after controls."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from evenhand_warehouse.errors import joined, listing
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.controls import doubts, left_out, means, rates
from evenhand_warehouse.groups.controls.adjustment import Adjustment, Fit
from evenhand_warehouse.groups.controls.overlap import Overlap
from evenhand_warehouse.groups.controls.sample import Omitted, Sample, sample_of
from evenhand_warehouse.groups.controls.terms import Control
from evenhand_warehouse.groups.estimates import ENDS, plain
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.measures import comparison
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.adjusted_pairs import WithBlanks
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.tally import Floats, Integers, divide

ADJUSTERS: dict[Form, Callable[[Sample, Compared], Adjustment]] = {
    Form.MEAN: means.adjust,
    Form.RATE: rates.adjust,
}


class SamePeople(NamedTuple):
    """What the adjusted figures would be with no controls: of the same rows, and of logs if those are."""

    ratio: Floats
    difference: Floats


@dataclass(frozen=True)
class Controlled:
    """The groups of a comparison against its reference, after controls. It holds no rows.

    Attributes:
        compared: The comparison after controls. `same_people`, `outside` and `further` follow its groups.
        log: Whether the fit is of logs.
        sizes: How many rows of each row of the cells it rests on.
        omitted: The others, by reason.
        rests_on: Their sum in words, which tells of no fewer than a report may.
        outside: How many of a group's rows are unlike any of the reference's on some control.
        warnings_of_the_fit: Those of `warnings` on overlap, or on too little to fit, by what each is about.
        fit: How well the controls fit, unless no groups are compared.
        dropped: The controls that added nothing to the others.
        no_figure: By a group's place, why it has no figure, as that follows "since".
        further: Figures that only a rate's regression, or a mean's, has.
        method: What the figures are.
        weaknesses: Why little would follow if no gap were left, each as it follows "since".
    """

    compared: Compared
    controls: tuple[Control, ...]
    log: bool
    sizes: Integers
    omitted: tuple[Omitted, ...]
    rests_on: str
    same_people: SamePeople
    outside: Integers
    warnings: list[str]
    warnings_of_the_fit: dict[Hashable, str] = field(default_factory=dict)
    fit: Fit | None = None
    dropped: list[str] = field(default_factory=list)
    no_figure: dict[int, str] = field(default_factory=dict)
    further: dict[Measure, Estimate] = field(default_factory=dict)
    method: str = ""
    weaknesses: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        """The controls as the option takes them."""
        return [term for control in self.controls for term in control.terms]

    @property
    def words(self) -> str:
        """The controls within a sentence, as in "grade, site and tenure"."""
        return joined(control.name for control in self.controls)

    @property
    def rows(self) -> int:
        return int(self.sizes.sum())

    @property
    def basis(self) -> list[str]:
        """Sentences on what is held constant, whom the figures rest on, and how well the controls fit."""
        controls = listing([control.description for control in self.controls], len(self.controls))
        opening = "The control is" if len(self.controls) == 1 else "The controls are"
        sentences = [f"{opening} {controls}.", f"The fit rests on {self.rests_on}."]
        if self.fit:
            sentences.append(self.fit.sentence)
        return sentences

    @property
    def measures(self) -> list[Measure]:
        """Its columns for people: the ratio, the difference, their test, and then any further ones."""
        difference = comparison.difference_after_controls_in(self.compared.measure)
        return [comparison.RATIO_AFTER_CONTROLS, difference, comparison.P_VALUE_AFTER_CONTROLS, *self.further]

    def left_out_of(self, place: int) -> int:
        """Returns how many rows of a group and of the reference are left out."""
        sides = left_out.sides_of(self.compared)[[place, -1]]
        return sum(int(omitted.by_group[sides].sum()) for omitted in self.omitted)

    def columns(self) -> dict[str, list[Any]]:
        """Returns its fields of the group table."""
        compared = self.compared
        columns = {
            **compared.columns(comparison.RATIO_AFTER_CONTROLS.name, comparison.ADJUSTED_DIFFERENCE),
            comparison.P_VALUE_AFTER_CONTROLS.name: compared.column(compared.contrast.p_adjusted),
        }
        for measure, estimate in self.further.items():
            parity = 1 if measure.form is Form.RATIO else np.nan
            for end, figures in zip(ENDS, estimate, strict=True):
                columns[measure.name + end] = compared.column(figures, of_the_reference=parity)
        outside = compared.column(self.outside.astype(float))
        return columns | {
            "adjusted_size": plain(self.sizes, whole=True),
            "outside_reference": [None if count is None else int(count) for count in outside],
            "same_people_ratio": compared.column(self.same_people.ratio, of_the_reference=1),
            "same_people_difference": compared.column(self.same_people.difference, of_the_reference=0),
        }

    def as_dict(self) -> dict[str, Any]:
        """Returns what belongs to no one group, for programs."""
        figures = {
            "names": self.names,
            "categorical": [control.name for control in self.controls if control.partition],
            "log": self.log,
            "size": self.rows,
            "left_out": [{"reason": each.reason, "size": each.rows} for each in self.omitted],
            "dropped": self.dropped,
        }
        if self.fit:
            [figures[self.fit.name]] = plain([self.fit.value])
        return figures | {"sentences": self.basis}


def controlled(outcomes: Observations, compared: Compared) -> Controlled | None:
    """Makes a comparison again after the question's controls. Returns None if it has none."""
    if not outcomes.question.controls:
        return None
    key = (
        "controlled",
        outcomes.identity,
        outcomes.question,
        compared.cells.partitions,
        compared.measure,
        compared.reference,
        compared.family,
    )
    return outcomes.run.remember(key, lambda: _fitted(outcomes, compared))


def _fitted(outcomes: Observations, compared: Compared) -> Controlled:
    with_every_control = sample_of(outcomes, compared.cells, compared.measure)
    sample = with_every_control
    is_a_rate = compared.measure.form is Form.RATE
    if is_a_rate:
        sample = rates.comparable(sample, compared, private_under=outcomes.question.private_under)
    unfitted = Controlled(
        compared=compared,
        controls=sample.controls,
        log=sample.log,
        sizes=np.bincount(sample.group, minlength=len(compared.cells.sizes)),
        omitted=sample.omitted,
        rests_on=left_out.rests_on(outcomes, sample),
        same_people=_same_people(outcomes, sample, compared),
        outside=np.zeros(0, np.int64),
        warnings=left_out.warnings(outcomes, sample, compared),
        further=rates.no_odds_ratios(compared) if is_a_rate else {},
    )
    if not len(compared.groups):
        return unfitted

    overlap = Overlap(outcomes, with_every_control, compared)
    of_the_overlap = overlap.warnings()
    warnings = [
        *unfitted.warnings,
        *doubts.about_the_controls(outcomes, with_every_control),
        *of_the_overlap.values(),
    ]
    unfitted = replace(unfitted, outside=overlap.outside, warnings=warnings, no_figure=overlap.no_figure)
    if not unfitted.sizes[compared.reference]:
        return replace(unfitted, compared=_remade(compared, _blanked(compared, unfitted.no_figure)))

    adjustment = ADJUSTERS[compared.measure.form](sample, compared)
    if is_a_rate:  # a control that sets some apart is the same for all the rest, and yet was not idle
        adjustment = replace(adjustment, dropped=rates.collinear(with_every_control))
    no_figure = adjustment.no_figure | overlap.no_figure
    pair = _blanked(replace(compared, pair=adjustment.pair), no_figure)
    return replace(
        unfitted,
        compared=_remade(compared, pair),
        warnings=[*warnings, *_of_the_dropped(adjustment.dropped), *adjustment.warnings.values()],
        warnings_of_the_fit=of_the_overlap | adjustment.warnings,
        fit=adjustment.fit,
        dropped=adjustment.dropped,
        no_figure=no_figure,
        further={measure: pair.without(estimate) for measure, estimate in adjustment.further.items()},
        method=adjustment.method,
        weaknesses=_weaknesses(sample, overlap),
    )


def _weaknesses(sample: Sample, overlap: Overlap) -> list[str]:
    weaknesses = [f"{name} all but restates the outcome" for name in doubts.restating(sample)]
    if overlap.is_thin:
        weaknesses.append("the controls all but give away who is in which group")
    return weaknesses


def _blanked(compared: Compared, no_figure: dict[int, str]) -> WithBlanks:
    return WithBlanks(compared.pair, np.isin(np.arange(len(compared.groups)), list(no_figure)))


def _remade(compared: Compared, pair: WithBlanks) -> Compared:
    return compared.remade(pair, pair.test())


def _of_the_dropped(dropped: list[str]) -> list[str]:
    if not dropped:
        return []
    return [
        f"Dropped as collinear, which changes no gap: {listing(dropped)}. Such a control follows from the"
        " others, or is the same for everyone."
    ]


def _same_people(outcomes: Observations, sample: Sample, compared: Compared) -> SamePeople:
    if not len(compared.groups):
        return SamePeople(np.zeros(0), np.zeros(0))
    groups = len(compared.cells.sizes)
    weights = np.bincount(sample.group, sample.weights, groups)
    amounts = divide(np.bincount(sample.group, sample.weights * sample.amounts, groups), weights)
    for omitted in sample.omitted:  # beside the table's own figures, these would tell of those few
        members = omitted.members_by_group
        amounts[(members > 0) & (members < outcomes.question.private_under)] = np.nan
    own, other = amounts[compared.groups], amounts[compared.reference]
    if not sample.log:
        has_a_ratio = (own >= 0) & (other > 0) & (not compared.measure.signed)
        return SamePeople(np.where(has_a_ratio, divide(own, other), np.nan), own - other)

    logs = divide(np.bincount(sample.group, sample.weights * sample.outcome, groups), weights)
    ratio = np.where(np.isnan(own + other), np.nan, np.exp(logs[compared.groups] - logs[compared.reference]))
    return SamePeople(ratio, own - own / ratio)
