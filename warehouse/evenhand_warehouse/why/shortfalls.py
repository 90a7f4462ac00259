"""The people whose amounts are furthest, on the harmful side, from what the controls predict."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from evenhand_warehouse.groups.cells import distinct_rows
from evenhand_warehouse.groups.controls.sample import Sample
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.table import GroupTable, flatten
from evenhand_warehouse.persons import PERSON_ID
from evenhand_warehouse.statistics.jackknife import FULL_LEVERAGE
from evenhand_warehouse.statistics.least_squares import LeastSquares
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, divide

MAX_LISTED = 20
ROUNDING = 1e-9  # as a share of the largest amount
CAUTION = (
    "This list is where to look, and not a finding about anyone. The controls leave out much that can rightly"
    " set an amount, and some are this far from the prediction even where all are treated alike."
)


@dataclass(frozen=True)
class Shortfalls:
    """The rows on the harmful side of their prediction, the furthest first.

    Attributes:
        rows: Those that were asked for. Each has `id`, any `person`, `group`, `actual`, `predicted`,
            `shortfall`, `shortfall_share`, `reference_peers` if any control has categories, and the controls.
        count: How many there are in all.
        unpredictable: How many rows have no prediction, as when nobody else has their job.
        one_for_each: Whether someone with several such rows is listed by the furthest alone.
    """

    outcomes: Outcomes
    log: bool
    rows: pa.Table
    count: int
    unpredictable: int
    one_for_each: bool

    def records(self) -> list[dict[str, Any]]:
        records: list[dict[str, Any]] = self.rows.to_pylist()
        return records


def shortfalls(table: GroupTable, sample: Sample, most: int | None = MAX_LISTED) -> Shortfalls | None:
    """Sets everyone, in any group, against what a member of the reference with their controls would get.

    It returns None if the reference has nobody in the sample.
    """
    reference = table.compared.reference
    if reference is None or not (sample.group == reference).any():
        return None
    fit = sample.fit_with_groups(reference, len(table.rows))
    is_predictable = _has_a_prediction(sample, fit, reference)
    predicted = _on_the_terms_of(reference, sample, fit, is_predictable)

    shortfall = sample.amounts - predicted if table.outcomes.adverse else predicted - sample.amounts
    share = divide(shortfall, np.maximum(predicted, 0))
    short = np.flatnonzero(is_predictable & (shortfall > ROUNDING * np.abs(sample.amounts).max()))
    distance = share if sample.log else shortfall
    listed = short[np.argsort(-distance[short], kind="stable")]
    one_for_each = False
    if most is not None and sample.person is not None:  # or two people's months would fill the list
        _, firsts = np.unique(sample.person[listed], return_index=True)
        one_for_each = len(firsts) < len(listed)
        listed = listed[np.sort(firsts)]
    listed = listed[:most]

    figures: dict[str, Floats | Integers] = {
        "actual": sample.amounts,
        "predicted": predicted,
        "shortfall": shortfall,
        "shortfall_share": share,
    }
    if any(control.partition for control in sample.controls):
        figures["reference_peers"] = _peers(sample, reference)
    columns = {name: pa.array(values[listed], from_pandas=True) for name, values in figures.items()}
    return Shortfalls(
        outcomes=table.outcomes,
        log=sample.log,
        rows=_with_who_they_are(columns, table, sample, listed),
        count=len(short),
        unpredictable=int((~is_predictable).sum()),
        one_for_each=one_for_each,
    )


def _has_a_prediction(sample: Sample, fit: LeastSquares, reference: int) -> Flags:
    """A fit gives someone who is alone in a category their own amount back, which predicts nothing."""
    has_a_term = fit.equations.is_identified[fit.design.columns_of(-1)]
    is_predictable: Flags = has_a_term[sample.group] | (sample.group == reference)
    is_a_whole_group = np.bincount(sample.group)[sample.group] == 1  # then it is the term that fits them
    is_predictable &= (fit.equations.leverage < FULL_LEVERAGE) | is_a_whole_group
    for codes in _categories(sample):
        is_predictable &= _people_who_share(codes, sample, np.ones(sample.rows, bool)) > 1
    return is_predictable


def _on_the_terms_of(reference: int, sample: Sample, fit: LeastSquares, is_predictable: Flags) -> Floats:
    coefficients = fit.coefficients.copy()
    coefficients[fit.design.columns_of(-1)] = 0
    predicted = fit.design.times(coefficients)
    if not sample.log:
        return predicted
    # The exponential of a mean of logs is under the mean. Duan's (1983) smearing puts that right.
    rows = (sample.group == reference) & is_predictable
    smearing = np.average(np.exp(fit.residuals[rows]), weights=sample.weights[rows]) if rows.any() else 1
    return np.asarray(np.exp(predicted) * smearing)


def _categories(sample: Sample) -> list[Integers]:
    pairs = zip(sample.controls, sample.values, strict=True)
    return [codes.astype(np.int64) for control, codes in pairs if control.partition]


def _people_who_share(codes: Integers, sample: Sample, among: Flags) -> Integers:
    """Returns for each row how many people, in the chosen rows, have its code."""
    held = codes[among]
    if sample.person is not None:
        pairs, _ = distinct_rows(np.column_stack([held, sample.person[among]]))
        held = pairs[:, 0]
    return np.bincount(held, minlength=codes.max() + 1)[codes]


def _peers(sample: Sample, reference: int) -> Integers:
    """Returns for each row how many others in the reference share all its categories."""
    _, alike = distinct_rows(np.column_stack(_categories(sample)))
    in_reference = sample.group == reference
    return np.asarray(_people_who_share(alike, sample, in_reference) - in_reference)


def _with_who_they_are(
    figures: dict[str, pa.Array], table: GroupTable, sample: Sample, listed: Integers
) -> pa.Table:
    outcomes = table.outcomes
    identifiers = ["id", f"{PERSON_ID} AS person"] if outcomes.unit else ["id"]
    stored = [control.attribute.column for control in sample.controls if not control.outcomes_sql]
    rows = outcomes.select(", ".join([*identifiers, *stored])).take(sample.position[listed])

    columns = {name: rows[name] for name in rows.column_names[: len(identifiers)]}
    groups = pa.array([row.group.conditions for row in table.rows])
    columns |= {"group": groups.take(sample.group[listed]), **figures}
    controls = {}
    for control, values in zip(sample.controls, sample.values, strict=True):
        is_an_outcome = bool(control.outcomes_sql)  # which the subjects' rows do not have
        controls[control.name] = pa.array(values[listed]) if is_an_outcome else rows[control.attribute.column]
    return pa.table(columns | flatten(controls, columns))
