"""The panels that every kind of audit has: findings, and the group table."""

import re
from collections.abc import Sequence
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.palette import Swatch, key_of
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.state import Changes
from evenhand_warehouse.groups.findings import Finding
from evenhand_warehouse.groups.table import GroupRow
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.wording import counted, probability

FINDINGS_HELP = (
    "A finding sets one group against the rest. evenhand tries the groups that you chose and each"
    " attribute alone, and corrects the p-value for all of those tries, so it can be larger than in the"
    " table.",
    "A finding shows a gap. It does not show its cause, and no finding does not show that groups are treated"
    " alike. Small groups, and groups with a missing value, never make one.",
)
GROUPS_HELP = (
    "Click a row, or press Enter on it, to follow that group in the other views. Pin groups to choose which"
    " are coloured. Headings sort, and their menus filter. Grey figures are 95% intervals.",
)


def finding_items(analysis: Analysis, most: int) -> list[Any]:
    findings = analysis.findings
    items = [
        html.Li(
            [
                _unbroken(findings.sentence(finding)),
                " ",
                html.A("See the evidence", href=_evidence(analysis, finding)),
            ],
            className=finding.strength.name.lower(),
        )
        for finding in findings.found[:most]
    ]
    return items or [html.Li(findings.otherwise)]


def _unbroken(sentence: str) -> str:
    """Keeps "(p < 0.001)" on one line."""
    return re.sub(r"\(p (.) ", "(p\u00a0\\1\u00a0", sentence)


def _evidence(analysis: Analysis, finding: Finding) -> str:
    changes: Changes = {
        "by": finding.group.attributes,
        "group": key_of(finding.group),
        "measure": finding.measure.name,
    }
    return analysis.view.changed(changes).link + "#groups"


def warnings(analysis: Analysis) -> list[Any]:
    return [html.P(warning, className="warning") for warning in analysis.table.warnings]


def finding_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    return [
        {
            "group": finding.group.description,
            "measure": finding.measure.name,
            "size": float(finding.own.count),
            "value": float(finding.own.mean),
            "everyone_else": float(finding.other.mean),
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


def groups_panel(name: str, measures: Sequence[Measure]) -> Panel:
    meanings = [f"{measure.title}: {measure.meaning}" for measure in measures]
    return Panel(
        name, "Groups", [*GROUPS_HELP, *meanings], _draw_groups, lambda a: a.table.flat_rows(), "grid"
    )


def _draw_groups(analysis: Analysis) -> Drawn:
    table, palette = analysis.table, analysis.palette
    measures, pinned = table.shown_measures, analysis.view.texts("pin")
    tested = f"{table.tested.title} against everyone else's"
    right = {"pinned": "right", "width": 66, "flex": 0}  # in view however many columns there are
    columns = [
        {"field": "pinned", "headerName": "Pin", "cellRenderer": "Pin", "width": 36, "pinned": "left"},
        {
            "field": "label",
            "headerName": " · ".join(table.cells.attributes) or "Group",
            "cellRenderer": "GroupName",
        }
        | {"filter": "agTextColumnFilter", "tooltipField": "label", "flex": 3.5, "minWidth": 165},
        _number_column("size", "Size", "Members of the group.", 56),
        *(
            _number_column(m.name, m.title, m.meaning, 98 if f"{m.name}_low" in table.rows[0].fields else 68)
            for m in measures
        ),
        _number_column("p_value", "p", f"{tested}.", 60) | right,
        _number_column("p_adjusted", "Adjusted p", f"{tested}, allowing for the number of groups.", 70)
        | right,
    ]
    rows = [
        {
            "key": key_of(row.group),
            "label": row.group.label,
            "badge": {"letter": swatch.letter, "colour": swatch.colour, "ink": swatch.ink},
            "pinned": key_of(row.group) in pinned,
            "followed": index == palette.followed,
            "undefined": row.undefined,
            "shown": _shown(row, measures),
            **row.fields,
        }
        for index, (row, swatch) in enumerate(zip(table.rows, palette.swatches, strict=True))
    ]
    return Drawn((columns, rows), f"{counted(len(rows), 'group')}. {table.comparisons}")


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
        low, high = fields.get(f"{measure.name}_low"), fields.get(f"{measure.name}_high")
        interval = "" if low is None else f"{measure.show(low)} to {measure.show(high)}"
        shown[measure.name] = [measure.show(fields[measure.name]), interval]
    return shown | {
        p: ["–" if fields[p] is None else probability(fields[p]), ""] for p in ("p_value", "p_adjusted")
    }
