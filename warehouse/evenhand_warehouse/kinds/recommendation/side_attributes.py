"""Items and providers as subjects: who they are, and the attributes by which they can be grouped."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_warehouse.categories import as_categories
from evenhand_warehouse.groups.values import natural_order
from evenhand_warehouse.kinds.recommendation.facets import CATEGORY, POPULARITY, PROVIDER, TIERS, tiers_of
from evenhand_warehouse.kinds.recommendation.facts import RunFacts
from evenhand_warehouse.statistics.tally import Floats, Integers
from evenhand_warehouse.store.run import Run

NOBODY = -1
MAX_CATEGORY_FLAGS = 30
# With fewer providers, a test that goes by them could show next to nothing.
ENOUGH_PROVIDERS = 40
INTERACTIONS = "interactions"
ITEMS = "items"
PROVIDER_ITEMS = "provider_items"
PROVIDER_INTERACTIONS = "provider_interactions"


@dataclass(frozen=True)
class Parts:
    """How the catalogue is divided among the subjects. Each array has an entry for each part of an item.

    Attributes:
        items: The item's row in the catalogue.
        subjects: The row of the subject that has the part, or `NOBODY`.
        sizes: How much of the item it is. An item's parts add up to 1.
    """

    items: Integers
    subjects: Integers
    sizes: Floats

    def totals(self, of_each_item: Floats) -> Floats:
        """Returns each subject's sum of some amount."""
        owned = self.subjects != NOBODY
        return np.bincount(self.subjects[owned], (of_each_item[self.items] * self.sizes)[owned]).astype(float)


@dataclass(frozen=True, kw_only=True)
class Subjects:
    """The rows of one side.

    Attributes:
        derived: The attributes that are not tried unasked, mostly since a gap by them is no news.
        of_whole_providers: Those attributes of items that are the same for all of a provider's.
        providers: A number for each row's provider. An item that has none has a number to itself.
    """

    ids: pa.Array
    attributes: dict[str, pa.Array]
    derived: frozenset[str]
    of_whole_providers: frozenset[str] = frozenset()
    providers: Integers
    parts: Parts


class Catalogue:
    """A stored run's items."""

    def __init__(self, run: Run) -> None:
        facts = RunFacts.of(run.manifest)
        table = run.query(f"FROM {run.scan('items')} WHERE item_row < {facts.items} ORDER BY item_row")
        self._ids = table["item"].combine_chunks()
        self._interactions = np.asarray(table[INTERACTIONS])
        self._facets = {}
        for name, column in facts.facets.items():
            values = table[column].combine_chunks()
            if order := run.manifest.orders.get(f"items.{column}"):
                values = as_categories(values, pa.array(order))
            self._facets[name] = values

        self._categories = self._facets.get(CATEGORY)
        self.has_several_categories = False
        if self._categories is not None:
            self.has_several_categories = bool(_lengths(self._categories).max() > 1)
            if self.has_several_categories:
                del self._facets[CATEGORY]
            else:
                self._facets[CATEGORY] = _one_by_one(self._categories)[1]

        names = self._facets.get(PROVIDER, pa.nulls(len(table), pa.string()))
        self.providers = pa.array(
            sorted(pc.unique(names).drop_null().to_pylist(), key=natural_order), names.type
        )
        self._provider_rows = pc.index_in(names, self.providers).fill_null(NOBODY).to_numpy().astype(np.int64)
        self._by_provider = Parts(np.arange(len(table)), self._provider_rows, np.ones(len(table)))

    def items(self) -> Subjects:
        """Returns a row for each item. If some have several categories, each category is a yes or a no."""
        flags = {}
        if self.has_several_categories:
            flags = _category_flags(self._categories)
        return self._as_items(np.arange(len(self._ids)), later=flags)

    def items_in_each_category(self) -> Subjects:
        """Returns a row for each category of each item, which has an even part of the item."""
        rows, categories = _one_by_one(self._categories)
        return self._as_items(rows, later={CATEGORY: categories})

    def as_providers(self) -> Subjects:
        """Returns a row for each provider, with the columns in which none has items that differ."""
        items, interactions = self._provider_totals()
        ours = {
            POPULARITY: pa.array(TIERS).take(tiers_of(interactions.astype(float))),
            ITEMS: pa.array(items),
            INTERACTIONS: pa.array(interactions),
        }
        count = len(self.providers)
        return Subjects(
            ids=self.providers,
            attributes=_joined(ours, self._columns_of_providers()),
            derived=frozenset({POPULARITY, INTERACTIONS, PROVIDER}),
            providers=np.arange(count),
            parts=self._by_provider,
        )

    def _as_items(self, rows: Integers, *, later: dict[str, pa.Array]) -> Subjects:
        """Returns these rows of the catalogue. `later` has more attributes, with a value for each row."""
        facets = dict(self._facets)
        ours = {POPULARITY: facets.pop(POPULARITY), INTERACTIONS: pa.array(self._interactions)}
        derived = {POPULARITY, INTERACTIONS, PROVIDER_INTERACTIONS}
        of_whole_providers: set[str] = set()
        has_no_provider = self._provider_rows == NOBODY
        if len(self.providers):
            provider_rows = pa.array(self._provider_rows, mask=has_no_provider)
            items, interactions = self._provider_totals()
            ours[PROVIDER_ITEMS] = pa.array(items).take(provider_rows)
            ours[PROVIDER_INTERACTIONS] = pa.array(interactions).take(provider_rows)
            of_whole_providers = {PROVIDER_ITEMS, PROVIDER_INTERACTIONS, *self._columns_of_providers()}
            of_whole_providers.remove(PROVIDER)
        if len(self.providers) < ENOUGH_PROVIDERS:  # items are then the sample, and such a gap would mislead
            derived |= of_whole_providers

        attributes = {name: values.take(rows) for name, values in _joined(ours, facets).items()}
        providers = np.where(
            has_no_provider, len(self.providers) + np.arange(len(self._ids)), self._provider_rows
        )
        return Subjects(
            ids=self._ids.take(rows),
            attributes=_joined(attributes, later),
            derived=frozenset(derived),
            of_whole_providers=frozenset(of_whole_providers),
            providers=providers[rows],
            parts=Parts(rows, np.arange(len(rows)), 1 / np.bincount(rows)[rows]),
        )

    def _provider_totals(self) -> tuple[Integers, Integers]:
        """Returns each provider's number of items, and of interactions."""
        items = self._by_provider.totals(np.ones(len(self._ids)))
        interactions = self._by_provider.totals(self._interactions)
        return items.astype(np.int64), interactions.astype(np.int64)

    def _columns_of_providers(self) -> dict[str, pa.Array]:
        """Returns each provider's value in the columns where its items agree. A blank agrees with any."""
        columns = {}
        for name, values in self._facets.items():
            if name == POPULARITY:
                continue
            known = np.flatnonzero(np.asarray(values.is_valid()) & (self._provider_rows != NOBODY))
            owners = self._provider_rows[known]
            an_item = np.full(len(self.providers), NOBODY)
            an_item[owners] = known
            if len(known) and values.take(known).equals(values.take(an_item[owners])):
                columns[name] = values.take(pa.array(an_item, mask=an_item == NOBODY))
        return columns


def _joined(first: dict[str, pa.Array], others: dict[str, pa.Array]) -> dict[str, pa.Array]:
    """Returns both sets of attributes. One of the others whose name is taken is renamed."""
    attributes = dict(first)
    for name, values in others.items():
        taken = {known.casefold() for known in attributes}
        while name.casefold() in taken:
            name += "_attribute"
        attributes[name] = values
    return attributes


def _lengths(lists: pa.Array) -> Integers:
    return np.asarray(pc.list_value_length(lists).fill_null(0))


def _one_by_one(lists: pa.Array) -> tuple[Integers, pa.Array]:
    """Returns each entry's row and value. A row with no entries has one that is null."""
    lengths = _lengths(lists)
    rows = np.repeat(np.arange(len(lists)), np.maximum(lengths, 1))
    is_empty = lengths[rows] == 0
    return rows, pc.list_flatten(lists).take(pa.array(np.cumsum(~is_empty) - 1, mask=is_empty))


def _category_flags(lists: pa.Array) -> dict[str, pa.Array]:
    """Returns whether each item is in each of the largest categories. It is unknown for one that has none."""
    rows, categories = _one_by_one(lists)
    counts = pc.value_counts(categories.drop_null()).to_pylist()
    largest = sorted(counts, key=lambda entry: (-entry["counts"], entry["values"]))[:MAX_CATEGORY_FLAGS]
    flags = {}
    for entry in largest:
        is_in = np.zeros(len(lists), np.int8)
        is_in[rows[np.asarray(pc.equal(categories, entry["values"]).fill_null(False))]] = 1
        answers = pa.array(["no", "yes"]).take(pa.array(is_in, mask=_lengths(lists) == 0))
        flags[f"in_{entry['values']}"] = answers
    return flags
