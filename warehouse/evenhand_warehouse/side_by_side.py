"""Every model's gaps on the same groups, with no choice among the models.

That is all that can be said of amounts such as a wage and a bonus, and of any gaps after controls.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups import across_stages, estimates
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.comparison import of_the_whole_alone
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import written
from evenhand_warehouse.groups.reference_gaps import (
    ReferenceGaps,
    controls_in_words,
    field_names,
    gap_measures,
)
from evenhand_warehouse.groups.table import COMPARED_WITH, asked_cells, flatten
from evenhand_warehouse.groups.table_warnings import about_single_groups, about_the_groups
from evenhand_warehouse.measures.declaration import Measure


class Line(NamedTuple):
    """One group under one model.

    Attributes:
        measure: The model's own measure, which says how its values read.
        fields: The group's `size` and `value`, the `reference_value`, and the gaps.
        no_figure: Why it has none after controls, if that is known.
    """

    model: str
    group: Group
    measure: Measure
    fields: dict[str, Any]
    no_figure: str = ""


@dataclass(frozen=True)
class SideBySide:
    """A line for each model and each group that is compared with the reference.

    Attributes:
        noun: What one model is called.
        controls: A sentence on them, if there are any.
    """

    heading: str
    noun: str
    reference: Group
    lines: list[Line]
    controls: str
    warnings: list[str]

    @property
    def has_ratios(self) -> bool:
        return any(line.fields["ratio"] is not None for line in self.lines)

    def gaps(self, line: Line, *, as_ratios: bool) -> list[Measure]:
        """Returns a line's unadjusted gap as a column, and then any after controls."""
        return gap_measures(line.measure, as_ratios=as_ratios, with_controls=bool(self.controls))

    def flat_rows(self) -> list[dict[str, Any]]:
        """Returns the lines with their attributes as columns."""
        rows = []
        for line in self.lines:
            fields = {"model": line.model, COMPARED_WITH: written(self.reference), **line.fields}
            rows.append({"model": line.model} | flatten(line.group.as_dict(), fields))
        return rows


def side_by_side(models: dict[str, Outcomes]) -> SideBySide:
    """Compares each model's groups with one reference: the named one, or the best off under the usual model.

    A model that cannot answer is named in a warning, unless none can.
    """
    usual_label = next(iter(models.values())).run.manifest.usual_model.label
    reference = None
    lines: dict[str, list[Line]] = {}
    warnings: dict[str, list[str]] = {}
    failures = []
    for label in sorted(models, key=lambda label: label != usual_label):
        outcomes = models[label]
        try:
            cells = asked_cells(outcomes)
            gaps = ReferenceGaps.unadjusted(outcomes, cells, reference).after_controls(outcomes)
        except EvenhandError as error:
            failures.append(error)
            warnings[label] = [" ".join(["It is not shown.", *error.lines])]
            continue
        reference = reference or gaps.reference
        lines[label] = _lines(label, gaps)
        warnings[label] = [*_about_the_groups(outcomes, gaps), *of_the_whole_alone(outcomes)]
        if gaps.controlled:
            warnings[label] += gaps.controlled.warnings
        if not lines[label]:
            warnings[label].append("It is not shown, since no two groups can be compared on it.")
    if not lines:
        raise failures[0]
    if reference is None or not any(lines.values()):
        raise EvenhandError(
            "There is no gap to set side by side. Choose attributes that make two large groups."
        )

    outcomes = models[next(iter(lines))]
    heading = f"{outcomes.run.entry.reference}: each group against {reference.conditions}"
    if across_stages.has_stages(outcomes):
        heading += f", {across_stages.where([outcomes.stage], outcomes.came_from)}"
    if harm := outcomes.tested.harm:
        heading += f", where {'higher' if harm == 'high' else 'lower'} is worse"
    in_order = []
    for label in models:
        in_order += lines.get(label, [])
    return SideBySide(
        heading=heading,
        noun=outcomes.model_noun,
        reference=reference,
        lines=in_order,
        controls=controls_in_words(outcomes.question, each=outcomes.model_noun),
        warnings=_said_once(warnings),
    )


def _lines(model: str, gaps: ReferenceGaps) -> list[Line]:
    compared = gaps.compared
    if not len(compared.groups):
        return []
    values = np.array(estimator_of(compared.cells, compared.measure).estimate())
    names = field_names(with_controls=gaps.controlled is not None)
    no_figure = gaps.controlled.no_figure if gaps.controlled else {}
    lines = []
    for place, (group, of_the_gaps) in enumerate(gaps.fields().items()):
        row = compared.groups[place]
        fields = {
            "size": int(compared.cells.sizes[row]),
            **estimates.with_limits("value", values[:, row]),
            **estimates.with_limits("reference_value", values[:, compared.reference]),
            **{name: of_the_gaps[name] for name in names},
        }
        lines.append(Line(model, group, compared.measure, fields, no_figure.get(place, "")))
    return lines


def _about_the_groups(outcomes: Outcomes, gaps: ReferenceGaps) -> list[str]:
    """A group table shows the groups that it does not compare, and warns of them so. Here they are named."""
    cells = gaps.compared.cells
    of_a_table = about_single_groups(outcomes, cells)
    warnings = [warning for warning in about_the_groups(outcomes, cells) if warning not in of_a_table]
    shown = {*gaps.compared.groups.tolist(), gaps.compared.reference}
    if others := [cells.group(row).label for row in range(len(cells.sizes)) if row not in shown]:
        warnings.append(f"Not shown, having too few who count or a missing value: {listing(others, 5)}.")
    return warnings


def _said_once(warnings: dict[str, list[str]]) -> list[str]:
    """A warning that holds for only some of the models says which, unless it names them itself."""
    models_of: dict[str, list[str]] = {}
    for model, of_the_model in warnings.items():
        for warning in dict.fromkeys(of_the_model):
            models_of.setdefault(warning, []).append(model)
    return [
        warning
        if len(models) == len(warnings) or all(f"“{model}”" in warning for model in models)
        else f"{listing(models)}: {warning}"
        for warning, models in models_of.items()
    ]
