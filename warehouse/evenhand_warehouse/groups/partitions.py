"""How one attribute divides the subjects, once bins and merges are applied."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_warehouse import quoting
from evenhand_warehouse.errors import EvenhandError, find
from evenhand_warehouse.groups.bins import NO_BINS, bin_labels, edges_for
from evenhand_warehouse.groups.ordering import in_order_shown
from evenhand_warehouse.groups.values import (
    MAX_GROUPS,
    MAX_STRATA,
    MISSING,
    Value,
    choose_value,
    distinct_values,
    find_value,
    label_of,
    split_names,
    split_option,
    split_values,
)
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.statistics.tally import Integers
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import exact

MAX_UNBINNED_VALUES = 20


class Level(NamedTuple):
    """One value of an attribute as groups see it: a value as stored, a bin, or several joined.

    Attributes:
        label: Its name. None is missing.
        keys: What `Partition.key_sql` gives for its members.
    """

    label: str | None
    keys: tuple[Value, ...]


MISSING_LEVEL = Level(None, ())


@dataclass(frozen=True)
class Partition:
    """An attribute's levels. A level's place among them is its code.

    Attributes:
        levels: In order, with missing last.
        edges: Where it is cut, if it has bins. A key is then the number of a bin, and else a stored value.
        note: Any warning on how it was divided.
        first_codes: If the levels were put in another order, the code that each had before.
    """

    attribute: Attribute
    levels: tuple[Level, ...]
    edges: tuple[float, ...] | None = None
    note: str | None = None
    first_codes: tuple[int, ...] | None = None

    @property
    def labels(self) -> list[str]:
        """The names of the levels, without missing."""
        return [level.label for level in self.levels if level.label is not None]

    @property
    def missing_code(self) -> int:
        return len(self.levels) - 1

    @property
    def key_sql(self) -> str:
        """SQL for each subject's key, which is null where the value is missing."""
        column = self.attribute.column
        if self.edges is None:
            return column
        zero_or_null = f"({column} * 0)::INT"
        edges_passed = [f"({column} >= {quoting.number(edge)})::INT" for edge in self.edges]
        return " + ".join([zero_or_null, *edges_passed])

    @property
    def level_sql(self) -> str:
        """Like `key_sql`, but the same for all the members of a level that joins several keys."""
        joined = [
            f"WHEN {self.holds_sql(code)} THEN {_literal(level.keys[0])}"
            for code, level in enumerate(self.levels)
            if len(level.keys) > 1
        ]
        if not joined:
            return self.key_sql
        return f"cast_to_type(CASE {' '.join(joined)} ELSE {self.key_sql} END, {self.key_sql})"

    def labels_joined_in(self, level: Level) -> list[str]:
        """Returns the labels of a level's stored values or bins, as they were before any merge."""
        if self.edges is None:
            return [label_of(key) for key in level.keys]
        of_bins = bin_labels(list(self.edges))
        return [of_bins[int(key)] for key in level.keys]

    def starting_with(self, codes: Iterable[int]) -> Self:
        """Returns the same levels, with these first and the others after them as they were."""
        order = list(dict.fromkeys([*codes, *range(len(self.levels))]))
        if order == sorted(order):
            return self
        first_codes = self.first_codes or range(len(self.levels))
        return replace(
            self,
            levels=tuple(self.levels[code] for code in order),
            first_codes=tuple(first_codes[code] for code in order),
        )

    def codes(self, keys: pa.ChunkedArray) -> Integers:
        """Returns the code of each key that `key_sql` gave."""
        known_keys: list[Value] = []
        known_codes: list[int] = []
        for code, level in enumerate(self.levels):
            known_keys += level.keys
            known_codes += [code] * len(level.keys)
        places = pc.index_in(keys, pa.array(known_keys, keys.type)).fill_null(len(known_keys))
        codes: Integers = np.array([*known_codes, self.missing_code])[places.to_numpy()]
        return codes

    def holds_sql(self, code: int) -> str:
        """Returns SQL that is true of the subjects at a level."""
        keys = self.levels[code].keys
        if code == self.missing_code:
            return f"{self.attribute.column} IS NULL"
        if not keys:  # the rest, where one against the rest has named every value
            return "false"
        return f"({self.key_sql}) IN ({', '.join(map(_literal, keys))})"

    def conditions(self, code: int) -> list[str]:
        """Returns the conditions of a filter that keeps exactly this level."""
        name = self.attribute.name
        level = self.levels[code]
        if level.label is None:
            return [f"{name}={MISSING}"]
        if self.edges is None:
            return [f"{name}={'+'.join(map(label_of, level.keys))}"]

        first_bin = int(min(level.keys))
        last_bin = int(max(level.keys))
        if last_bin - first_bin + 1 != len(level.keys):
            raise EvenhandError(f'"{level.label}" joins bins that do not touch. Filter on {name} by hand.')
        bounds = []
        if first_bin > 0:
            bounds.append(f"{name}>={exact(self.edges[first_bin - 1])}")
        if last_bin < len(self.edges):
            bounds.append(f"{name}<{exact(self.edges[last_bin])}")
        if not bounds:
            return [f"{name}!={MISSING}"]
        return bounds


class Grouping:
    """A question's `bin`, `merge`, `binary` and `order`, checked against a run and applied in turn."""

    def __init__(self, run: Run, question: Question) -> None:
        self._run = run
        self._custom: dict[str, Partition] = {}
        for rule in question.bin:
            place = option("bin", rule)
            attribute, cuts = split_option(run, place, rule, "age=25,45 or age=q4 or age=none")
            if attribute.name in self._custom:
                raise EvenhandError(f"{place}: {attribute.name} has bins already. Give it one rule.")
            self._custom[attribute.name] = _cut(run, attribute, cuts)
        for rule in question.merge:
            place = option("merge", rule)
            attribute, text = split_option(run, place, rule, "race=Asian+Other or sex=2:Female")
            self._custom[attribute.name] = _merge(self.of(attribute), text, place)
        self._against_the_rest: set[str] = set()
        for rule in question.binary:
            place = option("binary", rule)
            attribute, text = split_option(run, place, rule, "race=White")
            self._custom[attribute.name] = _binary(self.of(attribute), text, place)
            self._against_the_rest.add(attribute.name)
        self._orders: dict[str, tuple[str, str]] = {}
        for rule in question.order:
            place = option("order", rule)
            attribute, text = split_option(run, place, rule, "grade=junior+senior")
            if attribute.name in self._orders:
                raise EvenhandError(f"{place}: {attribute.name} has an order already. Give it one rule.")
            self._orders[attribute.name] = text, place
            self.in_order(attribute)  # refuses a value that it does not have

    def regrouped(self, attribute: Attribute) -> Partition | None:
        """Returns an attribute's partition if the question gives it bins or joins its values."""
        return self._custom.get(attribute.name)

    def in_order(self, attribute: Attribute, *, bin_unasked: bool = True) -> Partition:
        """Like `of`, with the levels in the order in which people read them.

        What draws at random from groups, such as a search, uses `of`, so that no order can change it.
        """
        partition = self.of(attribute, bin_unasked=bin_unasked)
        has_no_order = not attribute.numeric and attribute.order is None
        if has_no_order and attribute.name not in self._against_the_rest:
            partition = _as_its_text_shows(self._run, partition)
        is_as_grouped = bin_unasked or attribute.name in self._custom or not _has_many_amounts(attribute)
        if attribute.name in self._orders and is_as_grouped:
            partition = _as_asked(partition, *self._orders[attribute.name])
        return partition

    def as_strata(self, attribute: Attribute) -> Partition:
        """Like `in_order`, for an attribute that is held alike. It may have far more values than groups.

        Wide bins would leave unlike people in one stratum, so only the user may choose them.
        """
        if attribute.distinct <= MAX_GROUPS or attribute.name in self._custom:
            return self.in_order(attribute, bin_unasked=False)
        return self._run.remember(
            ("strata", attribute.column), lambda: _uncut(self._run, attribute, limit=MAX_STRATA)
        )

    def of(self, attribute: Attribute, *, bin_unasked: bool = True) -> Partition:
        """Returns an attribute's partition. With `bin_unasked`, a number with many values gets quartiles."""
        if attribute.name in self._custom:
            return self._custom[attribute.name]
        if not (bin_unasked and _has_many_amounts(attribute)):
            return _uncut(self._run, attribute)
        note = (
            f"{attribute.name} has {attribute.distinct:,} values and no bins, so it is cut at its quartiles."
        )
        return replace(_cut(self._run, attribute, "q4"), note=note)


def _has_many_amounts(attribute: Attribute) -> bool:
    return attribute.is_amount and attribute.distinct > MAX_UNBINNED_VALUES


def _as_its_text_shows(run: Run, partition: Partition) -> Partition:
    """Orders the levels by their stored values. One that joins several stands where the first would."""
    attribute = partition.attribute
    stored = [label_of(value) for value in distinct_values(run, attribute)]
    ordered = run.remember(("order", attribute.column), lambda: in_order_shown(stored))
    if ordered == stored:
        return partition
    codes = _codes_by_label(partition)
    return partition.starting_with(codes[label] for label in ordered)


def _as_asked(partition: Partition, text: str, place: str) -> Partition:
    """Puts the levels that a rule names first. A list with commas is taken too, if it can be nothing else."""
    codes = _codes_by_label(partition)
    names = split_names(text.split("+"), codes)
    with_commas = split_names(text.split(","), codes, ",")
    if not _are_all_known(names, list(codes)) and _are_all_known(with_commas, list(codes)):
        names = with_commas
    labels = [choose_value(name, codes, what="value", place=place) for name in names]
    return partition.starting_with(codes[label] for label in labels)


def _are_all_known(names: Iterable[str], labels: Sequence[str]) -> bool:
    return all(find_value(name, labels) is not None for name in names)


def _codes_by_label(partition: Partition) -> dict[str, int]:
    """Returns each level's code by its label, and by that of each value in it, which comes first."""
    codes = {label: code for code, label in enumerate(partition.labels)}
    for code, level in enumerate(partition.levels):
        codes |= dict.fromkeys(partition.labels_joined_in(level), code)
    return codes


def _literal(key: Value) -> str:
    if isinstance(key, str):
        return quoting.text(key)
    return quoting.number(key)


def _uncut(run: Run, attribute: Attribute, *, limit: int = MAX_GROUPS) -> Partition:
    levels = [Level(label_of(value), (value,)) for value in distinct_values(run, attribute, limit=limit)]
    return Partition(attribute, (*levels, MISSING_LEVEL))


def _cut(run: Run, attribute: Attribute, cuts: str) -> Partition:
    if cuts.lower() == NO_BINS:
        return _uncut(run, attribute)
    edges = edges_for(run, attribute, cuts)
    levels = [Level(label, (number,)) for number, label in enumerate(bin_labels(edges))]
    return Partition(attribute, (*levels, MISSING_LEVEL), tuple(edges))


def _joined(partition: Partition, labels: list[str], name: str) -> Level:
    keys: list[Value] = []
    for level in partition.levels:
        if level.label in labels:
            keys += level.keys
    return Level(name, tuple(keys))


def _values_and_name(text: str, labels: list[str]) -> tuple[str, str]:
    """Takes `a+b:Name` apart. The name is empty if there is none."""
    values, colon, name = text.rpartition(":")
    colon_is_in_a_value = any(find(text[start:], labels) for start in range(len(values)))
    if not colon or colon_is_in_a_value:
        return text, ""
    return values, name.strip()


def _merge(partition: Partition, text: str, place: str) -> Partition:
    """Joins some levels into one, which stands where the first of them stood."""
    labels = partition.labels
    values, name = _values_and_name(text, labels)
    chosen = split_values(values, labels, place)
    if not name:
        name = "+".join(chosen)
    if name == MISSING or (name in labels and name not in chosen):
        raise EvenhandError(f'{place}: "{name}" is another value. Join it too, or choose another name.')
    levels = [level for level in partition.levels if level.label not in chosen]
    levels.insert(min(map(labels.index, chosen)), _joined(partition, chosen, name))
    return replace(partition, levels=tuple(levels))


def _binary(partition: Partition, text: str, place: str) -> Partition:
    """Sets some levels against all the others."""
    chosen = split_values(text, partition.labels, place)
    others = [label for label in partition.labels if label not in chosen]
    name = "+".join(chosen)
    levels = (_joined(partition, chosen, name), _joined(partition, others, f"not {name}"), MISSING_LEVEL)
    return replace(partition, levels=levels)
