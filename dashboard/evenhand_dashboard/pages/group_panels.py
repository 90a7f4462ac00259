"""The panels that every kind of audit has: findings, and the group table."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.palette import key_of
from evenhand_dashboard.figures.rows import group_entry
from evenhand_dashboard.pages import contrast
from evenhand_dashboard.pages.group_grid import grid_columns, grid_rows
from evenhand_dashboard.pages.panels import GRID_ROWS, Drawn, Panel
from evenhand_dashboard.pages.tables import notes_on_screen
from evenhand_dashboard.state import Changes
from evenhand_warehouse.disclosure import four_fifths
from evenhand_warehouse.disclosure.margins import impact_ratio_among
from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.stages import warnings_with_stages
from evenhand_warehouse.groups.strength import Finding, Strength, Topic
from evenhand_warehouse.measures import comparison
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import worded
from evenhand_warehouse.tables.groups import format_groups
from evenhand_warehouse.tables.summary import summary_figures
from evenhand_warehouse.wording import counted

FINDINGS_HELP = (
    "A finding compares one group with the reference group, and has the same figures as its row in the table."
    " evenhand also tries each attribute alone, and the other measures. Those findings allow for all that was"
    " tried, so their intervals are wider than in a table of their own.",
    "A finding shows a gap. It does not show its cause, and no finding does not show that groups are treated"
    " alike. Small groups, and groups with a missing value, never make one.",
)
VERDICTS = {
    Strength.HEADLINE: ("More than chance", "failure"),
    Strength.SMALL: ("Small gap", "warning"),
    Strength.UNCLEAR: ("Could be chance", ""),
}
FINDING_FIGURES = ("size", "value", "other_side", "p_adjusted", "comparisons")
GROUPS_HELP = (
    "Click a row, or press Enter on it, to follow that group in the other views. Pin groups to choose which"
    " are coloured. Headings sort, and their menus filter. Grey figures are 95% intervals.",
)


def findings_panel(
    name: str,
    help: Sequence[str],
    remarks: Callable[[Analysis], list[Any]] = lambda _: [],
    figures: Callable[[Analysis], list[Any]] | None = None,
) -> Panel:
    """Returns the panel of findings, with the summary's main figures beside them.

    Args:
        name: The panel's id.
        help: Paragraphs to follow the help that every kind has.
        remarks: Gives a kind's own list items, which follow the findings.
        figures: Gives the figures, if they are not the summary's usual two.
    """

    def draw(analysis: Analysis) -> Drawn:
        in_view, folded = _finding_items(analysis)
        lists: list[Any] = [html.Ul([*in_view, *remarks(analysis)], className="findings")]
        if folded:
            more = html.Summary(counted(len(folded), "more finding"))
            lists.append(html.Details([more, html.Ul(folded, className="findings")], className="more"))
        beside = html.Div((figures or _main_figures)(analysis), className="figures")
        body = html.Div([html.Div(lists), beside], className="answer")
        return Drawn(body, warning_notes(warnings_with_stages(analysis.table)))

    return Panel(
        name,
        "Findings",
        [*FINDINGS_HELP, *help],
        draw,
        numbers=_finding_numbers,
        form="content",
        role="leading",
    )


def _finding_items(analysis: Analysis) -> tuple[list[Any], list[Any]]:
    """Returns the findings that are in view, which are the first on each topic, and those folded away."""
    in_view = []
    folded = []
    for topic in _topics_in_order(analysis.findings):
        findings = [finding for finding in analysis.findings if finding.topic is topic]
        for position, finding in enumerate(findings):
            # A remark is the answer for the groups that were asked about, so it is never folded.
            if position == 0 or finding.strength is Strength.REMARK:
                in_view.append(_finding_item(analysis, finding))
            else:
                folded.append(_finding_item(analysis, finding))
    return in_view, folded


def _topics_in_order(findings: Sequence[Finding]) -> list[Topic]:
    """A gap that shows only after controls leads, or the largest words would say that there is none."""
    with_a_gap = {finding.topic for finding in findings if finding.strength <= Strength.SMALL}
    if Topic.AFTER_CONTROLS in with_a_gap and Topic.GAP not in with_a_gap:
        return sorted(Topic, key=lambda topic: topic is not Topic.AFTER_CONTROLS)
    return list(Topic)


def _finding_item(analysis: Analysis, finding: Finding) -> Any:
    content: list[Any] = [unbroken(finding.sentence)]
    is_after_controls = finding.topic is Topic.AFTER_CONTROLS and finding.strength <= Strength.SMALL
    if is_after_controls or (finding.topic is Topic.GAP and finding.strength in VERDICTS):
        words, tone = VERDICTS[finding.strength]
        content = [html.Span(words, className=f"tag {tone}"), " ", *content]
    if finding.group and finding.measure:
        link = evidence_link(analysis, finding.group, finding.measure, stage=finding.stage) + "#groups"
        content += [" ", html.A("See the evidence", href=link)]
    return html.Li(content, className=finding.strength.name.lower())


def _main_figures(analysis: Analysis) -> list[Any]:
    """Returns the summary's usual measures of quality and of fairness."""
    _, fairness = analysis.outcomes.trade_off
    figures = []
    for measure, _, cell in summary_figures(analysis.outcomes, analysis.summary):
        if measure.name in analysis.outcomes.trade_off:
            parts: list[Any] = [html.Span(f"{measure.title} "), html.B(cell.text)]
            if measure.name == fairness:  # or it would pass for the gap that the finding is about
                parts.append(html.Small(f"Over all groups by {listing(analysis.table.cells.attributes)}"))
            figures.append(html.Span(parts, title=worded(f"{measure.meaning} {cell.with_interval}")))
    return figures


def _finding_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    records = []
    for finding in analysis.findings:
        if finding.group and finding.measure:
            subject = {"group": finding.group.description, "measure": finding.measure.name}
            if analysis.outcomes.stage_names:
                subject["stage"] = finding.stage or ""
            figures = {name: finding.figures.get(name) for name in FINDING_FIGURES}
            records.append({**subject, **figures, "finding": finding.sentence})
    return records


def unbroken(sentence: str) -> str:
    """Returns a sentence with spaces that keep "(p < 0.001)" on one line."""
    return re.sub(r"\(p (.) ", "(p\u00a0\\1\u00a0", sentence)


def evidence_link(
    analysis: Analysis, group: Group, measure: Measure, *, stage: str | None = None, tab: str | None = None
) -> str:
    """Returns a link that follows the group and tests the measure, at any stage, on Explore or a `tab`."""
    changes: Changes = {"tab": tab, "by": group.attributes, "group": key_of(group), "measure": measure.name}
    if stage is not None:
        changes["stage"] = stage
    if group.attributes != analysis.question.by:
        changes |= {"reference": None, "pin": None}
    return analysis.view.changed(changes).link


def warning_notes(warnings: Sequence[str]) -> list[Any]:
    return [html.P(warning, className="warning") for warning in warnings]


def legend(analysis: Analysis) -> Element:
    """Returns an entry for each colour. A click on that of one group follows it, or lets it go."""
    return tag("div", [group_entry(swatch) for swatch, _ in analysis.palette.series()], classes="legend")


def groups_card(measures: Sequence[Measure], *above: Any) -> Any:
    """Returns the card of the group table.

    Args:
        measures: Those that the table can have, for its help to explain.
        above: Any controls to put above the table.
    """
    comparing = (comparison.RATIO, comparison.P_VALUE, comparison.ADJUSTED_RATIO)
    meanings = [f"{measure.title}: {measure.meaning}" for measure in (*comparing, *measures)]
    if impact_ratio_among(measures):
        meanings.append(four_fifths.METHOD)
    return replace(GROUPS, help=[*GROUPS_HELP, contrast.HELP, *meanings]).card(above=above)


def _draw_groups(analysis: Analysis) -> Drawn:
    table = format_groups(analysis.table)
    rows = grid_rows(table, analysis.palette, analysis.view.texts("pin"))
    count = counted(len(rows), "group")
    if analysis.outcomes.stage_words:
        count = f"{analysis.outcomes.stage_words}: {count}"
    if len(rows) > GRID_ROWS:
        count += "; scroll the table for more"
    first_note, *other_notes = notes_on_screen(table)
    notes = [f"{count}. {first_note}", *other_notes, *table.conclusions]
    columns = grid_columns(table, leading=(analysis.table.tested.name, comparison.RATIO.name))
    return Drawn((columns, rows), [html.P(note) for note in notes])


def _group_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    return analysis.table.flat_rows()


GROUPS = Panel("groups", "Groups", GROUPS_HELP, _draw_groups, numbers=_group_numbers, form="grid")
