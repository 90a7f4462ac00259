"""The document's comparisons of like with like: pooled, and in the worst strata."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from evenhand_dashboard.report.adverse_impact.analysis import Look
from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.words import (
    capitalised,
    group_name,
    those,
)
from evenhand_warehouse.groups import sentences
from evenhand_warehouse.groups.each_stratum import EachStratum
from evenhand_warehouse.groups.table import flatten
from evenhand_warehouse.measures.comparison import ADJUSTED_P_VALUE, ADJUSTED_RATIO, RATIO
from evenhand_warehouse.tables.adverse_impact import format_tests_within
from evenhand_warehouse.tables.strata import format_strata, rows_for_people
from evenhand_warehouse.tables.table import Column, Medium, Table, estimate_cell

MAX_STRATA = 10
STRATA_NOT_LISTED = "These strata are not listed: with the other tables, they could tell how a few fared."
# What a workbook has of the pooled figures, by the start of each field's name.
POOLED = ("adjusted_", "within_odds_ratio", "within_shortfall", "mantel_", "within_homogeneity")


def like_with_like(look: Look, *, lists_strata: bool) -> list[Section]:
    """Returns the pooled figures, and the strata in which the shortfall is largest."""
    pooled = format_tests_within(look.table)
    strata = EachStratum.of(look.table)
    if pooled is None or strata is None or look.reference is None:
        return []
    rows = [look.table.rows[index] for index in look.table.compared.groups]
    _, *measured = pooled.on(Medium.PRINT).columns
    columns = [
        Column("group", capitalised(look.attribute), [group_name(row.group) for row in rows]),
        Column(ADJUSTED_RATIO.name, RATIO.title, [estimate_cell(ADJUSTED_RATIO, row.fields) for row in rows]),
        Column(
            ADJUSTED_P_VALUE.name, "Adjusted p", [estimate_cell(ADJUSTED_P_VALUE, row.fields) for row in rows]
        ),
        *measured,
    ]
    same = sentences.the_same(*strata.stratified.attributes)
    lead = f"Like with like: each group against {those(look.outcomes, look.reference.group)} with {same}."
    is_tested = [row in look.tested_rows for row in rows]
    section = Section("", [lead], tables=[_only(Table(columns), is_tested)], records=_records(look))
    if not lists_strata:
        return [replace(section, notes=[STRATA_NOT_LISTED])]
    return [section, _worst_strata(look, strata)]


def _records(look: Look) -> list[dict[str, Any]]:
    records = []
    for row in look.tested_rows:
        figures = {name: value for name, value in row.flat_fields.items() if name.startswith(POOLED)}
        records.append(flatten(row.group.as_dict(), figures))
    return records


def _worst_strata(look: Look, strata: EachStratum) -> Section:
    worst = format_strata(strata, MAX_STRATA * (1 + len(look.without_an_answer)))
    assert worst
    is_known = [cell.value not in look.without_an_answer for cell in worst.column("group").cells]
    table = _only(worst, is_known, MAX_STRATA)
    if not table.rows:
        return Section("", [sentences.paragraph(list(worst.conclusions))])
    lead = "The strata, with the largest shortfall first."
    if len(table.rows) < (in_all := len(rows_for_people(strata))):
        lead = f"The first {len(table.rows)} of {in_all:,} rows, with the largest shortfall first."
    return Section(
        "",
        paragraphs=[sentences.paragraph([lead, *worst.conclusions])],
        tables=[table],
        records=strata.to_arrow().to_pylist(),
    )


def _only(table: Table, kept: Sequence[bool], max_rows: int | None = None) -> Table:
    rows = [row for row, is_kept in enumerate(kept) if is_kept][:max_rows]
    return Table([replace(column, cells=[column.cells[row] for row in rows]) for column in table.columns])
