"""The two ends of an edge in a table: their usual names, and whether a first line is a header."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.subjects import row_numbers
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Notes, option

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
ROWS_SAMPLED_FOR_IDS = 1000
ROWS_SEARCHED_FOR_A_HEADER = 20


def starts_with_an_edge(table: Table, known_ids: pa.Array) -> bool:
    """Returns whether a first line without usual names is data. Where nothing tells, the user is asked."""
    ends = table.names[:2]
    if not all(ends):
        return False
    if any(re.match(NUMBER, name) for name in table.names):
        return True
    for ids in (*table.values[:2], known_ids):
        if pc.is_in(ids, pa.array(ends)).true_count:
            return True
    patterns: set[str] = set()
    for ids in table.values[:2]:
        patterns.update(_pattern_of(node) for node in ids[:ROWS_SAMPLED_FOR_IDS].to_pylist())
    if all(_pattern_of(end) in patterns for end in ends):
        return True
    if len(known_ids) or len(patterns) == 1:
        return False
    raise table.fault(
        -1,
        f'"{ends[0]}" and "{ends[1]}" may be a header or an edge. If they are a header, name them with'
        f' {option("source")} and {option("target")}; if not, add the header "source,target".',
    )


def _pattern_of(node: str) -> str:
    """Returns an id with its numbers blanked, so that u17 and u204 are alike."""
    return re.sub(r"[0-9]+", "0", node)


def with_first_line(table: Table, notes: Notes) -> Table:
    """Returns the table with its first line as a row."""
    if table.names in (["0", "1"], ["0", "1", "2"]):  # pandas writes this header for unnamed columns
        notes.add(
            f'{table.name}: "0" and "1" on its first line were taken for an edge.',
            advice=f"If they are a header, name them with {option('source')} and {option('target')}.",
        )
    return table.headless()


def refuse_stray_header(table: Table, source: Column, target: Column) -> None:
    """Refuses a header below a title, or repeated where two files were joined. It would become an edge."""
    if not table.untyped or re.match(NUMBER, source.name):
        return
    remedy = "this looks like a header. Keep one header, on the first line."
    first_cells = [pc.utf8_lower(values[:ROWS_SEARCHED_FOR_A_HEADER]).to_pylist() for values in table.values]
    for row, cells in enumerate(zip(*first_cells, strict=True)):
        if set(cells) & set(SOURCES) and set(cells) & set(TARGETS):
            raise table.fault(row, remedy)
    repeats = pc.and_(pc.equal(source.values, source.name), pc.equal(target.values, target.name))
    if repeats.true_count:
        raise table.fault(casts.first(repeats), remedy)


def refuse_ids_off_by_one(name: str, ids: pa.Array, known_ids: pa.Array, role: str) -> None:
    """Refuses a graph numbered from 1, where the table that the option `role` gave is numbered from 0.

    All but one of the ids would match, and each node would get the attributes of the next.
    """
    count = len(ids)
    if len(known_ids) != count or not ids.equals(row_numbers(count)):
        return
    if pc.is_in(known_ids, row_numbers(count, start=0)).true_count == count:
        raise EvenhandError(
            f"{name} numbers its nodes 1 to {count:,}, and the ids of {option(role)} are 0 to"
            f" {count - 1:,}. If they are the same nodes in the same order, add 1 to each of those ids."
        )
