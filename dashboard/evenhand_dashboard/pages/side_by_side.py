"""Compare, for models that are no rivals or for gaps after controls: each one's gaps, and no choice."""

from dataclasses import replace
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.side_by_side import KEY, MAX_LINES, gaps_side_by_side
from evenhand_dashboard.pages import contrast
from evenhand_dashboard.pages.group_panels import warning_notes
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tab import Cards
from evenhand_dashboard.pages.tables import notes_on_screen, result_table
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kind import each_model, kind_of, model_noun
from evenhand_warehouse.side_by_side import SideBySide, side_by_side
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.tables.side_by_side import format_side_by_side

MAX_ROWS = 200
ABOUT = (
    "Each row sets one group against the reference group, which is the same in every row. The figures are"
    " those of Explore.",
    "With Controls in the sidebar, each gap is also given after them. What is left does not show its cause.",
)


def _is_wanted(analysis: Analysis) -> bool:
    return bool(analysis.question.controls) or not kind_of(analysis.run).models_are_rivals


def _sides(analysis: Analysis) -> SideBySide:
    question = analysis.question.but(within=())
    return analysis.remember("side by side", lambda: side_by_side(each_model(analysis.run, question)))


def _draw_table(analysis: Analysis) -> Drawn:
    if not _is_wanted(analysis):
        return Drawn(None)
    sides = _sides(analysis)
    shown = replace(sides, lines=sides.lines[:MAX_ROWS])
    table = format_side_by_side(shown)
    links = []
    for line in shown.lines:
        view = analysis.view.changed({"model": line.model, "tab": None})
        links.append(html.A(line.model, href=view.link, title=f"Open {line.model} in Explore"))
    notes = notes_on_screen(table)
    if analysis.question.within:
        notes.append("These gaps are over everyone, and not within strata.")
    if len(sides.lines) > MAX_ROWS:
        notes.insert(0, f"The first {MAX_ROWS} rows are shown, and the CSV has all.")
    return Drawn(
        result_table(table, {sides.noun: links}), [html.P(" ".join(notes)), *warning_notes(sides.warnings)]
    )


def _draw_chart(analysis: Analysis) -> Drawn:
    try:
        sides = _sides(analysis)
    except EvenhandError:  # the table's card says why
        return Drawn(None)
    notes = [f"The reference group is {sides.reference.label}.", KEY]
    if sides.has_ratios and any(line.fields["ratio"] is None for line in sides.lines):
        notes.append("A gap that has no ratio is only in the table.")
    if len(sides.lines) > MAX_LINES:
        notes.append(f"Only the first {MAX_LINES} rows of the table are drawn.")
    return Drawn(gaps_side_by_side(sides), " ".join(notes))


def _numbers(analysis: Analysis) -> list[dict[str, Any]]:
    return _sides(analysis).flat_rows() if _is_wanted(analysis) else []


TABLE = Panel(
    "side-by-side", "Gaps after controls", ABOUT, draw=_draw_table, numbers=_numbers, form="content"
)
CHART = Panel("gaps-side-by-side", "The gaps on one axis", [*ABOUT, KEY], draw=_draw_chart, numbers=_numbers)
PANELS = (TABLE, CHART)


def layout(run: Run) -> Cards:
    table = replace(TABLE, title=f"The gap in each {model_noun(run)}", holds_controls=True)
    return [table.card(above=[contrast.toolbar(with_strata=False)]), CHART.card()], []
