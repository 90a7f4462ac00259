"""The part of the pay report on the gap after controls, which no statute asks for."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evenhand_dashboard.report.controls_method import after_controls as method_of
from evenhand_dashboard.report.controls_sections import controls_sections
from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.group_sections import Breakdown
from evenhand_dashboard.report.options import ReportOptions
from evenhand_dashboard.report.pay.scope import PayAnalysis
from evenhand_warehouse.disclosure.across_tables import members_sql
from evenhand_warehouse.groups import after_controls, sentences
from evenhand_warehouse.groups.reference import written
from evenhand_warehouse.groups.table import GroupTable, asked_cells, group_table
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.messages import option
from evenhand_warehouse.pay.figures import PAY
from evenhand_warehouse.pay.words import amount_words, those

TITLE = "Beyond the statutory figures: the gap after controls"
APART = (
    "Neither the UK's rules nor the EU's indicators include this part. It does not replace any figure above,"
    " and does not by itself justify a gap. It is an estimate, so it has intervals. Its tables give the group"
    " less the reference, or over it: here, a difference below 0 or a ratio below 1 means lower pay."
)


class AdjustedPart(NamedTuple):
    """Its sections, and any sentence on it for the summary."""

    sections: list[Section]
    in_brief: str = ""


def adjusted_part(analysis: PayAnalysis, options: ReportOptions) -> AdjustedPart:
    """Returns nothing without controls. Too few people for a fit never cost the report its other figures."""
    if not analysis.asked.controls:
        return AdjustedPart([])
    if reason := _why_there_is_none(analysis):
        return AdjustedPart([Section(TITLE, [reason])], reason)
    table = _table_of_the_shown(analysis)
    findings = [finding.sentence for finding in after_controls.find(table)]
    parts = controls_sections(Breakdown(table, asked_cells(analysis.outcomes)), options)
    sections = [
        Section(TITLE, [APART], bullets=findings, new_page=True),
        *(replace(part, level=part.level + 1) for part in parts),
        Section("How the gap after controls was made", method_of(table.outcomes), level=2),
    ]
    return AdjustedPart(sections, _in_brief(analysis, table))


def _why_there_is_none(analysis: PayAnalysis) -> str:
    figures = analysis.figures
    min_size = analysis.asked.min_size
    if all(group.means[PAY].gap.hidden for group in figures.main):
        return "The gap after controls is hidden too."
    if figures.reference.people < min_size or all(group.people < min_size for group in figures.main):
        return (
            f"The gap after controls was not estimated, since that needs {min_size:,} people on each side."
            f" For an estimate from fewer, lower {option('min_size')}."
        )
    return ""


def _table_of_the_shown(analysis: PayAnalysis) -> GroupTable:
    """Those of no known group are left out, as they are of every other figure."""
    figures = analysis.figures
    shown = [row for row, group in figures.groups.items() if not group.means[PAY].hidden]
    others = np.delete(figures.cells.codes, shown, axis=0)
    question = analysis.outcomes.question.but(
        reference=written(figures.reference.group), withheld=members_sql(figures.cells.partitions, others)
    )
    return group_table(outcomes_of(analysis.outcomes.run, question))


def _in_brief(analysis: PayAnalysis, table: GroupTable) -> str:
    figures = analysis.figures
    assert table.controlled
    compared = table.controlled.compared
    if len(figures.main) == 1:
        [row] = figures.sides.main
        for place in map(int, np.flatnonzero(compared.tested)):
            gap = sentences.in_per_cent(*sentences.at(compared.ratio, place))
            if gap and compared.group(place) == figures.groups[row].group:
                chance = "" if compared.contrast.significant[place] else ", which could be chance"
                return (
                    f"After controls for {table.controlled.words}, the {amount_words(figures, PAY)} of"
                    f" {those(figures, row)} is {gap}{chance}. That is not a statutory figure. It has a part"
                    " of its own below, with its cautions."
                )
    return "The gaps after controls are not statutory figures. They have a part of their own below."
