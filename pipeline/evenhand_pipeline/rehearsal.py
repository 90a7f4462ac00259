"""What a job would find in its files, told before the job is queued."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NoReturn

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.destination import Destination
from evenhand_pipeline.reading.casts import is_numeric
from evenhand_warehouse.categories import without_categories
from evenhand_warehouse.errors import listing
from evenhand_warehouse.messages import Message
from evenhand_warehouse.persons import PersonFacts
from evenhand_warehouse.requests.prompts import Census
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.repeated import Repeated
from evenhand_warehouse.store.writing import Draft
from evenhand_warehouse.wording import counted, exact

MAX_GROUPS_NAMED = 8


class Drafted(Exception):
    """Ends a build at its first draft."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft


class Nowhere(Destination):
    """A destination that stores nothing, and raises `Drafted` instead."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, "rehearsal", command=())

    def publish(self, draft: Draft, name: str | None = None) -> NoReturn:
        raise Drafted(draft)


def census_of(
    counts: Iterable[tuple[int, str]],
    *,
    attributes: Mapping[str, pa.Array | Repeated],
    sensitive: Sequence[str],
    notes: Iterable[Message],
    remarks: Iterable[str] = (),
) -> Census:
    """Returns a builder's counts, with the sizes of the groups that its audit will open on."""
    return Census(
        counts=tuple(counts),
        groups=tuple((name, _group_sizes(attributes[name][:])) for name in sensitive),
        remarks=tuple(remarks),
        notes=tuple(f"{note.text} {note.advice}".rstrip() for note in notes),
    )


def counts_of_people(rows: int, persons: PersonFacts | None) -> list[tuple[int, str]]:
    """Returns the first of a census's counts: the people, and then their rows if some have several."""
    if persons is None or persons.people == rows:
        return [(rows, "people are audited")]
    return [(persons.people, "people are audited"), (rows, "rows in all")]


def _group_sizes(values: pa.Array) -> str:
    values = without_categories(values)
    distinct, sizes = values.drop_null().value_counts().flatten()
    if is_numeric(values.type) and len(distinct) > MAX_GROUPS_NAMED:
        least, most = pc.min(distinct).as_py(), pc.max(distinct).as_py()
        parts = [f"{len(values) - values.null_count:,} from {exact(least)} to {exact(most)}"]
    else:
        largest = pc.array_sort_indices(sizes, order="descending")[:MAX_GROUPS_NAMED].to_pylist()
        parts = [f"{distinct[index]} ({sizes[index].as_py():,})" for index in largest]
        if unnamed := len(distinct) - len(largest):
            parts.append(counted(unnamed, "other value"))
    if values.null_count:
        parts.append(f"missing ({values.null_count:,})")
    return listing(parts)
