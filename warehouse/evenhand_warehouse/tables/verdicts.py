"""Formats the gate's verdicts."""

from collections.abc import Sequence
from typing import NamedTuple

from evenhand_warehouse.gate.verdicts import Verdict, came_from
from evenhand_warehouse.gate.words import what_was_judged
from evenhand_warehouse.tables.stage_column import stage_column
from evenhand_warehouse.tables.table import Cell, Column, Table, text_cell


class Ruling(NamedTuple):
    """A verdict, and whether it fails the gate."""

    verdict: Verdict
    fails: bool


def format_verdicts(rulings: Sequence[Ruling], *, has_stages: bool = False, noun: str = "model") -> Table:
    """Returns a row for each rule and group: the figure that was judged, the verdict, and any reason."""
    verdicts = [ruling.verdict for ruling in rulings]
    figures = [Cell(verdict.figure, what_was_judged(verdict)) for verdict in verdicts]
    stages = (
        [stage_column([verdict.stage for verdict in verdicts], came_from(verdicts))] if has_stages else []
    )
    models = []
    if len({verdict.model for verdict in verdicts}) > 1:
        models.append(Column(noun, noun.capitalize(), [text_cell(verdict.model) for verdict in verdicts]))
    references = []
    if any(verdict.compared_with for verdict in verdicts):
        references.append(Column("compared_with", "Compared with", [_reference(each) for each in verdicts]))
    unadjusted = []
    if any(verdict.unadjusted is not None for verdict in verdicts):
        unadjusted.append(Column("unadjusted", "Unadjusted", [_unadjusted(each) for each in verdicts]))
    return Table(
        [
            Column("rule", "Rule", [text_cell(verdict.requirement.text) for verdict in verdicts]),
            *models,
            *stages,
            Column("group", "Group", [_group(verdict) for verdict in verdicts]),
            *references,
            *unadjusted,
            Column("value", "Value", figures),
            Column("verdict", "Verdict", [text_cell(verdict.verdict) for verdict in verdicts]),
            Column("note", "Note", [_note(ruling) for ruling in rulings]),
        ]
    )


def _group(verdict: Verdict) -> Cell:
    if verdict.group is None:
        return Cell(None, "every group" if verdict.requirement.of_groups else "overall")
    return Cell(verdict.group, verdict.group.conditions)


def _reference(verdict: Verdict) -> Cell:
    return Cell(verdict.compared_with, verdict.compared_with.conditions if verdict.compared_with else "")


def _unadjusted(verdict: Verdict) -> Cell:
    if verdict.unadjusted is None:
        return Cell(None, "")
    return Cell(verdict.unadjusted, verdict.requirement.rule.measure.show(verdict.unadjusted))


def _note(ruling: Ruling) -> Cell:
    parts = []
    if ruling.fails:
        parts.append("FAILS")
    if ruling.verdict.reason:
        parts.append(ruling.verdict.reason)
    return text_cell(": ".join(parts))
