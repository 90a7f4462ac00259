"""A gap in a rate after controls: each group's rate, against what a fit to the reference expects of it."""

import math
from collections.abc import Hashable

import numpy as np

from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.controls import company
from evenhand_warehouse.groups.controls.adjustment import Adjustment, Fit, closeness_in_words
from evenhand_warehouse.groups.controls.left_out import sides_of
from evenhand_warehouse.groups.controls.means import dropped_terms
from evenhand_warehouse.groups.controls.sample import Sample
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.measures.comparison import ODDS_RATIO_AFTER_CONTROLS
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.statistics.logistic import Logistic, covers
from evenhand_warehouse.statistics.normal_equations import NormalEquations
from evenhand_warehouse.statistics.odds_ratios import Rows, odds_ratios
from evenhand_warehouse.statistics.peters_belson import AgainstExpected, Members, Rate, Standard
from evenhand_warehouse.statistics.tally import Floats, divide
from evenhand_warehouse.wording import counted, percent

MIN_ROWS_FOR_EACH_TERM = 2
FEW_OUTCOMES_FOR_EACH_TERM = 5
CLOSE_FIT = 0.85
POOR_FIT = 0.65
NO_RATE = Rate(0, 1)  # it holds the place of a figure that will be blank

NOT_COMPARED = "their group is too small to be compared"
UNLIKE = "nobody in the reference group is like them in the controls, so they have no expected rate"
NOBODY_ALIKE = "too few of its members have anyone alike in the reference group"
UNSETTLED = "the fit to the reference group does not settle on an answer"
METHOD = (
    "After controls, a group's rate is set against the rate expected of its members by a logistic fit to the"
    " reference group alone."
)


def comparable(sample: Sample, compared: Compared, *, private_under: int) -> Sample:
    """Leaves out, and counts, those of whom a fit to the reference can say nothing."""
    if not len(compared.groups) or not (sample.group == compared.reference).any():
        return sample
    groups = len(compared.cells.sizes)
    sample = sample.leaving_out(~np.isin(sample.group, sides_of(compared)), NOT_COMPARED, groups=groups)
    is_reference = sample.group == compared.reference
    covered = is_reference | covers(sample.design.only(is_reference), sample.design)

    more = company.company_for(
        ~covered, kept=covered, group=sample.group, person=sample.person, people=private_under
    )
    for row in np.unique(sample.group[~covered]):
        the_rest = covered & ~more & (sample.group == row)
        if sample.members(the_rest) < private_under:
            more |= the_rest
    sample = sample.leaving_out(~covered, UNLIKE, groups=groups)
    return sample.leaving_out(more[covered], company.REASON, groups=groups)


def adjust(sample: Sample, compared: Compared) -> Adjustment:
    """Compares the groups of a sample that `comparable` has returned."""
    assert compared.reference is not None
    design_effects = _design_effects(compared)

    def members(row: int) -> Members:
        rows = sample.group == row
        return Members(
            design=sample.design.only(rows),
            outcome=sample.outcome[rows],
            weights=sample.weights[rows],
            person=None if sample.person is None else sample.person[rows],
            design_effect=float(design_effects[row]),
        )

    standard = Standard(members(compared.reference))
    places = range(len(compared.groups))
    if obstacle := _obstacle(standard):
        nothing = [NO_RATE for _ in places]
        return Adjustment(
            pair=AgainstExpected.of(nothing, nothing),
            fit=Fit("auc", math.nan, f"No fit is given, since {obstacle}."),
            no_figure=dict.fromkeys(places, obstacle),
            further=no_odds_ratios(compared),
        )

    observed = []
    expected = []
    no_figure = {}
    for place, row in enumerate(compared.groups):
        group = members(row)
        if not group.design.rows:
            no_figure[place] = NOBODY_ALIKE
        observed.append(standard.observed(group) if group.design.rows else NO_RATE)
        expected.append(standard.expected(group) if group.design.rows else NO_RATE)
    return Adjustment(
        pair=AgainstExpected.of(observed, expected),
        fit=_goodness(standard.fit),
        no_figure=no_figure,
        further={ODDS_RATIO_AFTER_CONTROLS: _odds_ratios(sample, compared)},
        warnings=_of_rare_outcomes(standard.fit),
        method=METHOD,
    )


def collinear(sample: Sample) -> list[str]:
    """Names the controls that add nothing to the others."""
    return dropped_terms(sample, NormalEquations(sample.design, sample.weights).kept)


def no_odds_ratios(compared: Compared) -> dict[Measure, Estimate]:
    """Returns them undefined, so that a table has the same fields where nothing can be fitted."""
    return {ODDS_RATIO_AFTER_CONTROLS: Estimate(*np.full((3, len(compared.groups)), np.nan))}


def _design_effects(compared: Compared) -> Floats:
    """Returns how many times more each group's rate varies because its people recur."""
    cells = compared.cells
    if_independent = cells[compared.measure].effective
    return np.fmax(divide(if_independent, estimator_of(cells, compared.measure).tally.effective), 1)


def _obstacle(standard: Standard) -> str:
    """Says why there can be no fit to the reference, as that follows "since"."""
    design = standard.reference.design
    terms = NormalEquations(design, np.ones(design.rows)).rank
    if design.rows < MIN_ROWS_FOR_EACH_TERM * terms:
        return (
            f"the reference group is too small for so many controls: it has {counted(design.rows, 'row')} to"
            f" fit {counted(terms, 'term')}, and needs {MIN_ROWS_FOR_EACH_TERM} for each. Choose fewer"
            f" controls, or compare inside small categories with {option('within')}"
        )
    return "" if standard.fit.converged else UNSETTLED


def _odds_ratios(sample: Sample, compared: Compared) -> Estimate:
    assert compared.reference is not None
    design = sample.design.with_block(sample.terms_for_groups(compared.reference, len(compared.cells.sizes)))
    ratios = odds_ratios(Rows(design, sample.outcome, sample.weights, sample.person), compared.family.tail)
    return Estimate(*(figures[compared.groups] for figures in ratios))


def _goodness(fit: Logistic) -> Fit:
    auc = fit.auc
    if math.isnan(auc):
        return Fit(
            "auc", auc, "Everyone in the reference group has the same outcome, so that is expected of all."
        )
    if _has_few_outcomes(fit):
        words = "a figure that flatters them, since it rests on few outcomes"
    else:
        words = closeness_in_words(auc, close=CLOSE_FIT, poor=POOR_FIT)
    sentence = (
        f"Of two people in the reference group whose outcomes differ, the controls tell which is which"
        f" {percent(auc)} of the time (AUC), where a coin would get 50%: {words}."
    )
    return Fit("auc", auc, sentence)


def _rarer_outcomes(fit: Logistic) -> int:
    yeses = int(fit.outcome.sum())
    return min(yeses, fit.design.rows - yeses)


def _has_few_outcomes(fit: Logistic) -> bool:
    return 0 < _rarer_outcomes(fit) < FEW_OUTCOMES_FOR_EACH_TERM * fit.equations.rank


def _of_rare_outcomes(fit: Logistic) -> dict[Hashable, str]:
    if not _has_few_outcomes(fit):
        return {}
    warning = (
        f"In the reference group the rarer outcome occurs {counted(_rarer_outcomes(fit), 'time')}, which is"
        f" few for a fit of {counted(fit.equations.rank, 'term')}. The intervals of the ratio and the"
        " difference after controls allow for that, and so can miss a real gap. The odds ratio does not, and"
        " may be too far from 1."
    )
    return {"rare outcomes": warning}
