"""The panels that every kind of audit has: findings, and the group table."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.palette import Swatch, key_of
from evenhand_dashboard.pages import contrast
from evenhand_dashboard.pages.panels import GRID_ROWS, Drawn, Panel
from evenhand_dashboard.state import Changes
from evenhand_warehouse.disclosure import four_fifths
from evenhand_warehouse.disclosure.hiring import where_ratios_differ
from evenhand_warehouse.disclosure.margins import impact_ratio_among
from evenhand_warehouse.groups import columns
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.strength import Finding, Strength, Topic
from evenhand_warehouse.groups.table import GroupRow, GroupTable
from evenhand_warehouse.measures import comparison
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.wording import counted

FINDINGS_HELP = (
    "A finding compares one group with the reference group, and has the same figures as its row in the table."
    " evenhand also tries each attribute alone, and the other measures. Those findings allow for all that was"
    " tried, so their intervals are wider than in a table of their own.",
    "A finding shows a gap. It does not show its cause, and no finding does not show that groups are treated"
    " alike. Small groups, and groups with a missing value, never make one.",
)
MAX_IN_VIEW = 2  # findings on each topic; the others are a click away
FINDING_FIGURES = ("size", "value", "other_side", "p_adjusted", "comparisons")
GROUPS_HELP = (
    "Click a row, or press Enter on it, to follow that group in the other views. Pin groups to choose which"
    " are coloured. Headings sort, and their menus filter. Grey figures are 95% intervals.",
)


def findings_panel(
    name: str, help: Sequence[str], remarks: Callable[[Analysis], list[Any]] = lambda _: []
) -> Panel:
    """`remarks` are a kind's own items, which follow the findings."""

    def draw(analysis: Analysis) -> Drawn:
        outcomes, in_view, folded = analysis.outcomes, list[Any](), list[Any]()
        for topic in Topic:
            for place, finding in enumerate(each for each in analysis.findings if each.topic is topic):
                # A remark is the answer for the groups that were asked about, so it is never folded.
                is_in_view = place < MAX_IN_VIEW or finding.strength is Strength.REMARK
                (in_view if is_in_view else folded).append(_item(analysis, finding))
        figures = [
            html.Span(
                [f"{m.title} ", html.B(m.show(analysis.summary[m.name]))],
                title=f"{m.meaning} {m.show_with_limits(analysis.summary)}",
            )
            for m in outcomes.summary_measures
            if m.name in outcomes.trade_off and outcomes.worth_showing(m)
        ]
        listed: list[Any] = [html.Ul([*in_view, *remarks(analysis)], className="findings")]
        if folded:
            more = html.Summary(counted(len(folded), "more finding"))
            listed.append(html.Details([more, html.Ul(folded, className="findings")], className="more"))
        body = html.Div([html.Div(listed), html.Div(figures, className="figures")], className="split")
        return Drawn(body, warning_notes(analysis.table.warnings))

    return Panel(name, "Findings", [*FINDINGS_HELP, *help], draw, _finding_numbers, "content")


def _item(analysis: Analysis, finding: Finding) -> Any:
    content: list[Any] = [unbroken(finding.sentence)]
    if finding.group and finding.measure:
        link = evidence_link(analysis, finding.group, finding.measure) + "#groups"
        content += [" ", html.A("See the evidence", href=link)]
    return html.Li(content, className=finding.strength.name.lower())


def unbroken(sentence: str) -> str:
    """Keeps "(p < 0.001)" on one line."""
    return re.sub(r"\(p (.) ", "(p\u00a0\\1\u00a0", sentence)


def evidence_link(analysis: Analysis, group: Group, measure: Measure) -> str:
    """Explore, following that group."""
    changes: Changes = {"tab": None, "by": group.attributes, "group": key_of(group), "measure": measure.name}
    if group.attributes != analysis.question.by:
        changes |= {"reference": None, "pin": None}
    return analysis.view.changed(changes).link


def warning_notes(warnings: Sequence[str]) -> list[Any]:
    return [html.P(warning, className="warning") for warning in warnings]


def _finding_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    return [
        {
            "group": finding.group.description,
            "measure": finding.measure.name,
            **{name: finding.figures.get(name) for name in FINDING_FIGURES},
            "finding": finding.sentence,
        }
        for finding in analysis.findings
        if finding.group and finding.measure
    ]


def badge(swatch: Swatch) -> Any:
    return html.Span(
        swatch.letter, className="badge", style={"background": swatch.colour, "color": swatch.ink}
    )


def legend(analysis: Analysis) -> list[Any]:
    """Each entry follows its group, or lets it go."""
    palette = analysis.palette
    entries: list[Any] = []
    for swatch, groups in palette.series():
        content = [badge(swatch), html.Span(swatch.label, title=swatch.label)]
        if len(groups) > 1:
            entries.append(html.Span(content, className="entry"))
            continue
        followed = groups[0] == palette.followed
        link = analysis.view.changed(
            {"group": None if followed else key_of(analysis.table.rows[groups[0]].group)}
        ).link
        state = " followed" if followed else " faded" if swatch.faded else ""
        entries.append(html.A(content, href=link, className=f"entry{state}"))
    return entries


def groups_card(measures: Sequence[Measure], *above: Any) -> Any:
    comparing = (comparison.RATIO, comparison.P_VALUE, comparison.ADJUSTED_RATIO)
    meanings = [f"{measure.title}: {measure.meaning}" for measure in (*comparing, *measures)]
    if impact_ratio_among(measures):
        meanings.append(four_fifths.METHOD)
    return replace(GROUPS, help=[*GROUPS_HELP, contrast.HELP, *meanings]).card(above=above)


def _draw_groups(analysis: Analysis) -> Drawn:
    table, palette = analysis.table, analysis.palette
    measures, pinned = columns.shown(table), analysis.view.texts("pin")
    headings = [
        {"field": "pinned", "headerName": "Pin", "cellRenderer": "Pin", "width": 30, "pinned": "left"},
        {
            "field": "label",
            "headerName": " · ".join(table.cells.attributes) or "Group",
            "cellRenderer": "GroupName",
        }
        | {"filter": "agTextColumnFilter", "tooltipField": "label", "flex": 3.5, "minWidth": 116},
        _number_column("size", "Size", "Members of the group.", 50),
        *(_number_column(m.name, m.title, m.meaning, _width(m, table)) for m in measures),
    ]
    rows = [
        {
            "key": key_of(row.group),
            "label": row.group.label,
            "badge": {
                "letter": swatch.letter,
                "colour": swatch.colour,
                "ink": replace(swatch, faded=False).ink,
            },
            "pinned": key_of(row.group) in pinned,
            "followed": index == palette.followed,
            "undefined": row.undefined,
            "shown": _shown(table, row, measures),
            **row.fields,
        }
        for index, (row, swatch) in enumerate(zip(table.rows, palette.swatches, strict=True))
    ]
    how = counted(len(rows), "group") + ("; scroll the table for more." if len(rows) > GRID_ROWS else ".")
    verdicts = four_fifths.verdicts(table, table.cells)
    notes = [f"{how} {columns.explanation(table)}", *where_ratios_differ(table), *verdicts]
    return Drawn((headings, rows), [html.P(note) for note in notes])


def _width(measure: Measure, table: GroupTable) -> int:
    """Room for the longest figure and interval in the column, and for the longest word of its heading."""
    cells = [_cell(table, row, measure) for row in table.rows[:200]]
    figures, intervals = (max(map(len, lines)) for lines in zip(*cells, strict=True))
    return round(max(6 * figures, 5.2 * intervals, 5.8 * max(map(len, measure.title.split()))) + 8)


def _cell(table: GroupTable, row: GroupRow, measure: Measure) -> list[str]:
    figure, limits = columns.cell(table, row, measure)
    return [figure, short_interval(measure, row.fields) if limits else ""]


def short_interval(measure: Measure, fields: dict[str, Any]) -> str:
    low, high = (fields.get(measure.name + end) for end in ("_low", "_high"))
    if low is None or high is None or measure.signed:
        return measure.show_limits(low, high)
    return f"{measure.show_bare(low).removesuffix('%')}–{measure.show_bare(high)}"


def _number_column(field: str, title: str, meaning: str, width: int) -> dict[str, Any]:
    return {
        "field": field,
        "headerName": title,
        "headerTooltip": meaning,
        "cellRenderer": "Figure",
        "cellDataType": False,
        "type": "rightAligned",
        "filter": "agNumberColumnFilter",
        "wrapHeaderText": True,
        "flex": width / 76,
        "minWidth": width,
    }


def _shown(table: GroupTable, row: GroupRow, measures: Sequence[Measure]) -> dict[str, list[str]]:
    """For each column, its figure and the line below it."""
    size = [f"{row.fields['size']:,}", "small" if row.fields["small"] else ""]
    return {"size": size} | {measure.name: _cell(table, row, measure) for measure in measures}


GROUPS = Panel(
    "groups", "Groups", GROUPS_HELP, _draw_groups, lambda analysis: analysis.table.flat_rows(), "grid"
)
