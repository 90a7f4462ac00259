"""The panels that every kind of audit has: findings, and the group table."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.palette import Swatch, key_of
from evenhand_dashboard.pages import contrast
from evenhand_dashboard.pages.control_names import in_the_pages_words
from evenhand_dashboard.pages.panels import GRID_ROWS, Drawn, Panel
from evenhand_dashboard.report import four_fifths
from evenhand_dashboard.state import Changes
from evenhand_warehouse.disclosure.margins import impact_ratio_among, impact_ratios
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.table import GroupRow, GroupTable
from evenhand_warehouse.groups.within import WITHIN_RATIO
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.wording import counted, probability

FINDINGS_HELP = (
    "A finding sets one group against the rest. evenhand tries the groups that you chose and each attribute"
    " alone, and corrects the p-value for all of those tries, so it can be larger than in the table.",
    "A finding shows a gap. It does not show its cause, and no finding does not show that groups are treated"
    " alike. Small groups, and groups with a missing value, never make one.",
)
GROUPS_HELP = (
    "Click a row, or press Enter on it, to follow that group in the other views. Pin groups to choose which"
    " are coloured. Headings sort, and their menus filter. Grey figures are 95% intervals.",
)


def findings_panel(
    name: str, help: Sequence[str], remarks: Callable[[Analysis], list[Any]] = lambda _: []
) -> Panel:
    """`remarks` are a kind's own items, which follow the findings."""

    def draw(analysis: Analysis) -> Drawn:
        findings, outcomes = analysis.findings, analysis.outcomes
        extra = [html.Li(unbroken(sentence)) for sentence in findings.like_with_like]
        extra += remarks(analysis)
        items = [
            html.Li(
                [
                    unbroken(findings.sentence(f)),
                    " ",
                    html.A("See the evidence", href=evidence_link(analysis, f.group, f.measure) + "#groups"),
                ],
                className=f.strength.name.lower(),
            )
            for f in findings.found[: 2 if extra else 3]
        ]
        figures = [
            html.Span(
                [f"{m.title} ", html.B(m.show(analysis.summary[m.name]))],
                title=f"{m.meaning} {m.show_with_limits(analysis.summary)}",
            )
            for m in outcomes.summary_measures
            if m.name in outcomes.trade_off and outcomes.worth_showing(m)
        ]
        listed = html.Ul([*(items or [html.Li(findings.otherwise)]), *extra], className="findings")
        body = html.Div([listed, html.Div(figures, className="figures")], className="split")
        return Drawn(body, warning_notes(analysis.table.warnings))

    return Panel(name, "Findings", [*FINDINGS_HELP, *help], draw, _finding_numbers, "content")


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
    return [html.P(in_the_pages_words(warning), className="warning") for warning in warnings]


def _finding_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    return [
        {
            "group": finding.group.description,
            "measure": finding.measure.name,
            "size": float(finding.own.count),
            "value": float(finding.own.mean),
            "other_side": float(finding.other.mean),
            "p_adjusted": finding.p_adjusted,
            "comparisons": analysis.findings.comparisons,
            "finding": analysis.findings.sentence(finding),
        }
        for finding in analysis.findings.found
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
    meanings = [f"{measure.title}: {measure.meaning}" for measure in (*measures, WITHIN_RATIO)]
    meanings += [four_fifths.METHOD] * bool(impact_ratio_among(measures))
    return replace(GROUPS, help=[*GROUPS_HELP, contrast.HELP, *meanings]).card(above=above)


def _draw_groups(analysis: Analysis) -> Drawn:
    table, palette = analysis.table, analysis.palette
    measures, pinned = table.shown_measures, analysis.view.texts("pin")
    tested = f"{table.tested.title} against {'everyone else' if table.reference is None else 'the reference'}"
    right = {"pinned": "right", "width": 58, "flex": 0}  # in view however many columns there are
    columns = [
        {"field": "pinned", "headerName": "Pin", "cellRenderer": "Pin", "width": 30, "pinned": "left"},
        {
            "field": "label",
            "headerName": " · ".join(table.cells.attributes) or "Group",
            "cellRenderer": "GroupName",
        }
        | {"filter": "agTextColumnFilter", "tooltipField": "label", "flex": 3.5, "minWidth": 116},
        _number_column("size", "Size", "Members of the group.", 50),
        *(_number_column(m.name, m.title, m.meaning, _width(m, table)) for m in measures),
        *(
            [_number_column("within_p_adjusted", "Its adjusted p", "The like-with-like test.", 62) | right]
            if table.stratified
            else []
        ),
        _number_column("p_value", "p", f"{tested}.", 56) | right,
        _number_column("p_adjusted", "Adjusted p", f"{tested}, allowing for the number of groups.", 58)
        | right,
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
            "shown": _shown(row, measures),
            **row.fields,
        }
        for index, (row, swatch) in enumerate(zip(table.rows, palette.swatches, strict=True))
    ]
    how = f"{counted(len(rows), 'group')}{'; scroll the table for more' * (len(rows) > GRID_ROWS)}."
    verdicts = four_fifths.under_four_fifths(impact_ratios(table, table.cells))
    return Drawn((columns, rows), [html.P(line) for line in (f"{how} {table.comparisons}", *verdicts)])


def _width(measure: Measure, table: GroupTable) -> int:
    """Room for the longest interval in the column, and for the longest word of its heading."""
    longest = max(len(short_interval(measure, row.fields)) for row in table.rows[:200])
    return round(max(5.2 * longest, 5.8 * max(map(len, measure.title.split()))) + 12)


def short_interval(measure: Measure, fields: dict[str, Any]) -> str:
    low, high = (fields.get(measure.name + end) for end in ("_low", "_high"))
    if low is None:
        return ""
    return measure.show(low).removesuffix("%") + (" to " if measure.signed else "–") + measure.show(high)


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


def _shown(row: GroupRow, measures: Sequence[Measure]) -> dict[str, list[str]]:
    """For each column, its figure and the line below it."""
    fields = row.fields
    shown = {"size": [f"{fields['size']:,}", "small" if fields["small"] else ""]}
    for measure in measures:
        shown[measure.name] = [measure.show(fields[measure.name]), short_interval(measure, fields)]
    return shown | {
        p: ["–" if fields[p] is None else probability(fields[p]), ""]
        for p in ("p_value", "p_adjusted", "within_p_adjusted")
        if p in fields
    }


GROUPS = Panel(
    "groups", "Groups", GROUPS_HELP, _draw_groups, lambda analysis: analysis.table.flat_rows(), "grid"
)
