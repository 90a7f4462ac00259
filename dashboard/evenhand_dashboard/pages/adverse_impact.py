"""The panels under a table of decisions: the adverse-impact tests, and those of each stratum."""

import math
from collections.abc import Sequence
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages.controls import label_of
from evenhand_dashboard.pages.group_panels import warning_notes
from evenhand_dashboard.pages.panels import Drawn, Panel, aria
from evenhand_dashboard.pages.tables import notes_on_screen, result_table
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.each_stratum import EachStratum
from evenhand_warehouse.measures import adverse_impact as declared
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.tables import adverse_impact, stage_tests, strata
from evenhand_warehouse.tables.table import Medium, Table

PAGE = "strata_page"
STRATA_ON_A_PAGE = 50
MAX_GROUPS_SHOWN = 200
CAUTIONS_IN_VIEW = 3
TAKEN_ALONE = (
    "These tests take one pair of groups alone, as other tools do. The group table and the findings also"
    " allow for the number of groups and stages, so they can be more cautious. A sentence says so wherever"
    " the two differ."
)


def cards() -> list[Any]:
    """Returns the cards. Each takes no room unless the view has what it shows."""
    return [panel.card() for panel in PANELS]


def _meanings(measures: Sequence[Measure]) -> list[str]:
    return [f"{measure.title}: {measure.meaning}" for measure in measures]


def _drawn(table: Table | None) -> Drawn:
    if table is None:
        return Drawn(None)
    notes = [*notes_on_screen(table), *_why_the_dashes(table)]
    if len(table.rows) > MAX_GROUPS_SHOWN:
        notes.insert(0, f"The first {MAX_GROUPS_SHOWN} of {len(table.rows):,} groups. The CSV has all.")
    below = [*_cautions(table.conclusions), *(html.P(note) for note in notes)]
    return Drawn(_laid_out(table.first(MAX_GROUPS_SHOWN)), below)


def _cautions(sentences: Sequence[str]) -> list[Any]:
    """Many groups at many stages can have dozens, which would bury the table."""
    notes = warning_notes(sentences)
    in_view, folded = notes[:CAUTIONS_IN_VIEW], notes[CAUTIONS_IN_VIEW:]
    if len(folded) < 2:
        return notes
    return [*in_view, html.Details([html.Summary(f"{len(folded):,} more notes"), *folded], className="more")]


def _laid_out(table: Table) -> Any:
    """The names of groups stand to the left, and wrap, in whichever column they are."""
    table = table.on(Medium.SCREEN)
    names = {}
    for column in table.columns:
        if isinstance(column.cells[0].value, Group):
            names[column.name] = [html.Span(cell.text, className="group-name") for cell in column.cells]
    return result_table(table, names)


def _why_the_dashes(table: Table) -> list[str]:
    sentences = []
    for column in table.columns:
        for reason in dict.fromkeys(cell.why_undefined for cell in column.cells if cell.why_undefined):
            sentences.append(f"A dash under “{column.title}” means that {reason}.")
    return sentences


def _strata_of(analysis: Analysis) -> EachStratum | None:
    return analysis.remember("each stratum", lambda: EachStratum.of(analysis.table))


def _draw_strata(analysis: Analysis) -> Drawn:
    every_stratum = _strata_of(analysis)
    if every_stratum is None or analysis.table.adverse_impact is None:
        return Drawn(None)
    rows = len(strata.rows_for_people(every_stratum))
    last_page = max(math.ceil(rows / STRATA_ON_A_PAGE), 1)
    page = min(analysis.view.whole(PAGE, 1) or 1, last_page)
    first_row = (page - 1) * STRATA_ON_A_PAGE
    table = strata.format_strata(every_stratum, STRATA_ON_A_PAGE, first_row=first_row)
    if table is None:
        return Drawn(None)
    notes = [html.P(note) for note in (*table.conclusions, *notes_on_screen(table))]
    if not rows:
        return Drawn(None, notes)
    if last_page > 1:
        position = f"Rows {first_row + 1:,} to {first_row + len(table.rows):,} of {rows:,}. The CSV has all."
        notes.insert(0, _pager(analysis, position, page=page, last_page=last_page))
    return Drawn(_laid_out(table), notes)


def _pager(analysis: Analysis, position: str, *, page: int, last_page: int) -> Any:
    pages: dict[str, int] = {}
    if page > 1:
        pages |= {"First": 1, "Previous": page - 1}
    if page < last_page:
        pages |= {"Next": page + 1, "Last": last_page}
    links = [html.A(words, href=analysis.view.changed({PAGE: str(to)}).link) for words, to in pages.items()]
    return html.Nav([html.Span(position), *links], className="strata-pages", **aria(label="Pages of strata"))


def _strata_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    every_stratum = _strata_of(analysis)
    if every_stratum is None:
        return []
    records: list[dict[str, Any]] = every_stratum.to_arrow().to_pylist()
    return records


TESTS = Panel(
    "adverse-impact",
    adverse_impact.TITLE,
    [
        *_meanings(declared.OVERALL),
        TAKEN_ALONE,
        "A sentence also says when one person changing sides would turn a verdict. Question 21 on the Uniform"
        " Guidelines cautions against relying on numbers so small that one selection would reverse the gap.",
        f"To make the tests inside each requisition or job, choose it under {label_of('within')}.",
    ],
    draw=lambda analysis: _drawn(stage_tests.format_tests(analysis.table, gaps_first=True)),
    numbers=lambda analysis: stage_tests.records(analysis.table, declared.OVERALL),
    form="content",
)
WITHIN = Panel(
    "adverse-impact-within",
    adverse_impact.WITHIN_TITLE,
    [
        *_meanings(declared.WITHIN),
        f"Strata that count: {adverse_impact.COUNTED_MEANING}",
        f"Do the strata agree? {adverse_impact.AGREEMENT_MEANING}",
    ],
    draw=lambda analysis: _drawn(stage_tests.format_tests_within(analysis.table, gaps_first=True)),
    numbers=lambda analysis: stage_tests.records(analysis.table, declared.WITHIN),
    form="content",
)
STRATA = Panel(
    "every-stratum",
    strata.TITLE,
    [
        "Each group beside the reference group in each stratum that has both, with the largest shortfall"
        " first. The CSV also has the groups that have nobody to be compared with there.",
        "Among hundreds of strata, the worst will look bad even if everyone is treated alike. So the exact"
        " test of one row is no finding.",
        f"Allowing for all the strata: {strata.VERDICT_MEANING}",
    ],
    draw=_draw_strata,
    numbers=_strata_numbers,
    form="content",
)
PANELS = (TESTS, WITHIN, STRATA)
