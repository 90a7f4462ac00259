"""How one attribute divides the subjects, once bins and merges are applied."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_warehouse import quoting
from evenhand_warehouse.errors import EvenhandError, find
from evenhand_warehouse.groups.bins import edges_for
from evenhand_warehouse.groups.values import (
    MISSING,
    Value,
    distinct_values,
    label_of,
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


@dataclass(frozen=True)
class Level:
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
    """

    attribute: Attribute
    levels: tuple[Level, ...]
    edges: tuple[float, ...] | None = None
    note: str | None = None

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
        if not keys:
            return f"{self.attribute.column} IS NULL"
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
    """A question's `bin`, `merge` and `binary`, checked against a run and applied in that order."""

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
        for rule in question.binary:
            place = option("binary", rule)
            attribute, text = split_option(run, place, rule, "race=White")
            self._custom[attribute.name] = _binary(self.of(attribute), text, place)

    def of(self, attribute: Attribute, *, bin_unasked: bool = True) -> Partition:
        """Returns an attribute's partition. With `bin_unasked`, a number with many values gets quartiles."""
        if attribute.name in self._custom:
            return self._custom[attribute.name]
        if not (bin_unasked and attribute.is_amount and attribute.distinct > MAX_UNBINNED_VALUES):
            return _uncut(self._run, attribute)
        note = (
            f"{attribute.name} has {attribute.distinct:,} values and no bins, so it is cut at its quartiles."
        )
        return replace(_cut(self._run, attribute, "q4"), note=note)


def _literal(key: Value) -> str:
    if isinstance(key, str):
        return quoting.text(key)
    return quoting.number(key)


def _uncut(run: Run, attribute: Attribute) -> Partition:
    levels = [Level(label_of(value), (value,)) for value in distinct_values(run, attribute)]
    return Partition(attribute, (*levels, MISSING_LEVEL))


def _cut(run: Run, attribute: Attribute, cuts: str) -> Partition:
    if cuts.lower() == "none":
        return _uncut(run, attribute)
    edges = edges_for(run, attribute, cuts)
    levels = [Level(label, (number,)) for number, label in enumerate(_bin_labels(edges))]
    return Partition(attribute, (*levels, MISSING_LEVEL), tuple(edges))


def _bin_labels(edges: list[float]) -> list[str]:
    if not edges:
        return ["all"]
    between = [f"{exact(low)} to under {exact(high)}" for low, high in pairwise(edges)]
    return [f"under {exact(edges[0])}", *between, f"{exact(edges[-1])} and over"]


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
