"""The group table: every measure for every group, with intervals and tests."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells, Group, count_cells
from evenhand_warehouse.groups.estimates import ENDS, plain
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.groups.reference import named_reference
from evenhand_warehouse.groups.within import WITHIN_RATIO, Adjusted, Stratified, stratify, within_difference
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.significance import holm
from evenhand_warehouse.wording import counted

UNTESTED = "it is the reference, or one side has too few values"


@dataclass(frozen=True)
class GroupRow:
    group: Group
    fields: dict[str, Any]  # None is undefined
    undefined: dict[str, str]  # why, by measure


@dataclass(frozen=True)
class GroupTable:
    outcomes: Outcomes
    cells: Cells
    rows: list[GroupRow]
    reference: int | None  # the row that the user named
    stratified: Stratified | None
    warnings: list[str]

    @property
    def tested(self) -> Measure:
        return self.outcomes.tested

    @property
    def shown_measures(self) -> list[Measure]:
        shown = [m for m in self.outcomes.measures if m == self.tested or self.outcomes.worth_showing(m)]
        if not self.stratified:
            return shown
        # Beside like with like, only the columns that it is to be read against.
        counts = [m for m in shown if m == self.tested or m.form in (Form.COUNT, Form.RATIO)]
        return [*counts, WITHIN_RATIO if self.tested.form is Form.RATE else within_difference(self.tested)]

    @property
    def comparisons(self) -> str:
        """Whom each column compares with."""
        named = None if self.reference is None else self.rows[self.reference].group.label
        said = []
        for measure in self.outcomes.measures:
            if measure.form is Form.RATIO:
                best = estimates.highest(
                    self.cells[measure], self.cells.eligible(self.outcomes.question.min_size)
                )
                highest = "the most favoured" + ("" if best is None else f" ({self.rows[best].group.label})")
                said.append(f"The {measure.title.lower()} compares a group with {named or highest}.")
        said.append(
            f"The p-value compares its {self.tested.words} with that of {named or 'everyone else'}, and the"
            " adjusted one allows for the number of groups."
        )
        if self.stratified:
            said.append(
                f"Like with like compares it with {named or 'everyone else'} among those alike in"
                f" {listing(self.stratified.attributes)}."
            )
        return " ".join([*said, "Intervals are 95%."])

    def flat_rows(self) -> list[dict[str, Any]]:
        return [flatten(row.group.as_dict(), row.fields) for row in self.rows]


def flatten(values: dict[str, str | None], fields: dict[str, Any]) -> dict[str, Any]:
    """With attributes as columns, for CSV and Arrow. One that clashes with a field is renamed."""
    flat: dict[str, Any] = {}
    for attribute, value in values.items():
        name = attribute
        while name.casefold() in fields or (name != attribute and name in values):
            name += "_attribute"
        flat[name] = value
    return flat | fields


def asked_cells(outcomes: Outcomes) -> Cells:
    """With no attributes in the question, everyone is one group."""
    grouping = Grouping(outcomes.run, outcomes.question)
    by = dict.fromkeys(outcomes.run.attribute(name, "--by") for name in outcomes.question.by)
    return count_cells(
        outcomes, [grouping.of(a) for a in by], [*outcomes.measures, *outcomes.finding_measures]
    )


def group_table(outcomes: Outcomes) -> GroupTable:
    question, tested, cells = outcomes.question, outcomes.tested, asked_cells(outcomes)
    reference, stratified = named_reference(cells, question), stratify(outcomes, cells)
    fields = {"size": plain(cells.sizes, whole=True), "small": (cells.sizes < question.min_size).tolist()}
    reasons = {"p_value": UNTESTED}
    for measure in outcomes.measures:
        reasons[measure.name] = measure.undefined
        if measure.form is Form.RATIO:
            figures: Any = estimates.ratios(cells[measure], cells.eligible(question.min_size), reference)
        else:
            figures = estimates.estimate(outcomes, cells, measure)
        for end, values in zip(ENDS, figures, strict=False):
            fields[measure.name + end] = plain(values, whole=measure.form is Form.COUNT)

    tally = cells[tested]
    p_values = estimates.p_values(
        tested, tally, tally.everyone_else() if reference is None else tally[[reference]]
    )
    if reference is not None:
        p_values[reference] = np.nan
    fields |= {"p_value": plain(p_values), "p_adjusted": plain(holm(p_values))}
    warnings = cell_warnings(outcomes, cells)
    if stratified:
        adjusted = stratified.adjusted(reference, np.ones(len(cells.sizes), bool))
        fields |= _within_fields(adjusted)
        reasons |= {WITHIN_RATIO.name: WITHIN_RATIO.undefined, "within_p_value": UNTESTED}
        warnings += _within_warnings(outcomes, cells, stratified, adjusted)

    rows = []
    for index in range(len(cells.sizes)):
        own = {name: values[index] for name, values in fields.items()}
        rows.append(
            GroupRow(cells.group(index), own, {n: why for n, why in reasons.items() if own[n] is None})
        )
    return GroupTable(outcomes, cells, rows, reference, stratified, warnings)


def cell_warnings(outcomes: Outcomes, cells: Cells) -> list[str]:
    least = outcomes.question.min_size
    kinds = {f"fewer than {least} members": cells.sizes < least, "a missing value": cells.incomplete}
    set_aside = [
        f"{counted(int(groups.sum()), 'group has', 'groups have')} {kind}"
        f" ({counted(int(cells.sizes[groups].sum()), outcomes.noun, outcomes.nouns)}): shown, but never the"
        " reference, a headline gap or a finding."
        for kind, groups in kinds.items()
        if groups.any()
    ]
    thin = [
        f"The {measure.words} rests on fewer than {least} {outcomes.nouns} in"
        f" {listing((cells.group(int(index)).label for index in groups), 3)}, so go by its interval."
        for measure in outcomes.finding_measures
        for counts in [cells[measure].count]
        if measure.form is Form.RATE
        and len(groups := np.flatnonzero(cells.eligible(least) & (counts > 0) & (counts < least)))
    ]
    caveats = outcomes.caveats([part.attribute for part in cells.partitions])
    return [
        *outcomes.warnings,
        *caveats,
        *(part.note for part in cells.partitions if part.note),
        *set_aside,
        *thin,
    ]


def _within_fields(adjusted: Adjusted) -> dict[str, list[Any]]:
    return {
        **{WITHIN_RATIO.name + end: plain(values) for end, values in zip(ENDS, adjusted.ratio, strict=True)},
        "within_difference": plain(adjusted.difference),
        "within_p_value": plain(adjusted.p_value),
        "within_p_adjusted": plain(holm(adjusted.p_value)),
        "within_unmatched": plain(adjusted.unmatched, whole=True),
        "within_reversed": adjusted.reversed.tolist(),
    }


def _within_warnings(
    outcomes: Outcomes, cells: Cells, stratified: Stratified, adjusted: Adjusted
) -> list[str]:
    alike, warnings = listing(stratified.attributes), []
    if unmatched := int(adjusted.unmatched.sum()):
        warnings.append(
            f"{counted(unmatched, f'{outcomes.noun} has', f'{outcomes.nouns} have')} nobody of the same"
            f" {alike} to compare with, and the like-with-like figures leave them out."
        )
    turned = np.flatnonzero(adjusted.reversed & cells.eligible(outcomes.question.min_size))
    if len(turned):
        groups = listing((cells.group(int(index)).label for index in turned), 5)
        warnings.append(f"Among those alike in {alike} the gap reverses for: {groups}.")
    return warnings
