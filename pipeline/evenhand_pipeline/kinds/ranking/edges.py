"""Finds the sources, targets and weights in an edge list, with or without a header."""

import re
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Floats

SOURCES = (
    "source",
    "src",
    "from",
    "source_id",
    "from_id",
    "fromnodeid",
    "node_1",
    "node1",
    "follower",
    "follower_id",
)
TARGETS = (
    "target",
    "dst",
    "to",
    "target_id",
    "to_id",
    "tonodeid",
    "node_2",
    "node2",
    "followee",
    "followee_id",
    "followed_id",
    "following_id",
)
WEIGHTS = ("weight", "weights")


@dataclass(frozen=True)
class EdgeColumns:
    """The columns that the user chose."""

    source: str | None = None
    target: str | None = None
    weight: str | None = None


@dataclass(frozen=True)
class Edges:
    table: Table
    sources: pa.Array
    targets: pa.Array
    weights: Floats | None


def read_edges(table: Table, chosen: EdgeColumns, known_ids: pa.Array, notes: Notes) -> Edges:
    if len(table.names) < 2:
        raise EvenhandError(
            f"{table.name} has one column, and an edge needs a source and a target. Separate them with a"
            " comma or a tab."
        )
    source = table.column(chosen.source, "source") if chosen.source else table.usual_column(SOURCES)
    target = table.column(chosen.target, "target") if chosen.target else table.usual_column(TARGETS)
    weight = table.column(chosen.weight, "weight") if chosen.weight else table.usual_column(WEIGHTS)
    if source is None and target is None:
        if weight is None and table.untyped and _starts_with_an_edge(table, known_ids):
            table, weight = _without_header(table, notes)
        source, target = _first_two(table, weight, notes)
    if source is None or target is None or source.index == target.index:
        lacking = "source" if source is None else "target"
        raise EvenhandError(
            f"{table.name}: it has no {lacking} column of its own. Name the two ends with {option('source')} and"
            f" {option('target')}, from: {listing(filter(None, table.names))}."
        )
    if not len(table):
        raise EvenhandError(f"{table.name} has a header and no edges. Give it at least one.")
    unused = [c.name for c in table.columns if c.name and c.index not in (source.index, target.index)]
    if weight is None and unused:
        notes.add(
            f"{table.name}: every edge has weight 1. To weigh them by a column ({listing(unused, 5)}), name"
            f" it with {option('weight')}."
        )
    ends = casts.as_ids(source, "source"), casts.as_ids(target, "target")
    _refuse_stray_header(table, source, target)
    return Edges(table, *ends, casts.as_weights(weight) if weight else None)


def _starts_with_an_edge(table: Table, known_ids: pa.Array) -> bool:
    """Whether a first line without usual names is data. Where nothing tells, the user is asked."""
    ends = table.names[:2]
    if not all(ends):
        return False
    if any(re.match(NUMBER, name) for name in table.names):
        return True
    if any(pc.is_in(ids, pa.array(ends)).true_count for ids in (*table.values[:2], known_ids)):
        return True
    shapes = {re.sub(r"[0-9]+", "0", end) for ids in table.values[:2] for end in ids[:1000].to_pylist()}
    if all(re.sub(r"[0-9]+", "0", end) in shapes for end in ends):
        return True
    if len(known_ids) or len(shapes) == 1:
        return False
    raise table.fault(
        -1,
        f'"{ends[0]}" and "{ends[1]}" may be a header or an edge. If they are a header, name them with'
        f' {option("source")} and {option("target")}; if not, add the header "source,target".',
    )


def _without_header(table: Table, notes: Notes) -> tuple[Table, Column | None]:
    if table.names[:2] == ["0", "1"] and table.names[2:] in ([], ["2"]):
        notes.add(
            f'{table.name}: if "0" and "1" on its first line are a header, add {option("source", 0)} {option("target", 1)}.'
        )
    table = table.headless()
    weighted = len(table.names) == 3
    notes.add(f"{table.name} has no header{', so column 3 is taken for the weight' if weighted else ''}.")
    return table, table.columns[2] if weighted else None


def _first_two(table: Table, weight: Column | None, notes: Notes) -> tuple[Column | None, Column | None]:
    others = [c for c in table.columns if c.name and (weight is None or c.index != weight.index)]
    headless = table.names[0] == "column 1"
    if len(others) < 2 or (len(others) > 2 and not headless):
        return None, None
    notes.add(f'{table.name}: edges were taken to run from "{others[0].name}" to "{others[1].name}".')
    return others[0], others[1]


def _refuse_stray_header(table: Table, source: Column, target: Column) -> None:
    """A header below a title, or repeated where two files were joined, would become an edge."""
    if not table.untyped or re.match(NUMBER, source.name):
        return
    starts = zip(*(pc.utf8_lower(values[:20]).to_pylist() for values in table.values), strict=True)
    rows = [
        row for row, cells in enumerate(starts) if set(cells) & set(SOURCES) and set(cells) & set(TARGETS)
    ]
    repeats = pc.and_(pc.equal(source.values, source.name), pc.equal(target.values, target.name))
    if rows or repeats.true_count:
        row = rows[0] if rows else casts.first(repeats)
        raise table.fault(row, "this looks like a header. Keep one header, on the first line.")
