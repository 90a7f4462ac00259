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
    """One value of an attribute as groups see it: a value as stored, a bin, or several joined."""

    label: str | None  # None is missing
    keys: tuple[Value, ...]


@dataclass(frozen=True)
class Partition:
    attribute: Attribute
    levels: tuple[Level, ...]  # in order, with missing last
    edges: tuple[float, ...] | None = None  # when binned, a key is the number of a bin
    note: str | None = None

    @property
    def key_sql(self) -> str:
        column = self.attribute.column
        if self.edges is None:
            return column
        return " + ".join(
            [f"({column} * 0)::INT", *(f"({column} >= {quoting.number(e)})::INT" for e in self.edges)]
        )

    def codes(self, keys: pa.ChunkedArray) -> Integers:
        """The place in `levels` of each key that `key_sql` gave."""
        known = [(key, code) for code, level in enumerate(self.levels) for key in level.keys]
        found = pc.index_in(keys, pa.array([key for key, _ in known], keys.type)).fill_null(len(known))
        codes: Integers = np.array([*(code for _, code in known), len(self.levels) - 1])[found.to_numpy()]
        return codes

    def holds_sql(self, code: int) -> str:
        """True of the subjects at a level."""
        keys = [
            quoting.text(key) if isinstance(key, str) else quoting.number(key)
            for key in self.levels[code].keys
        ]
        return f"({self.key_sql}) IN ({', '.join(keys)})" if keys else f"{self.attribute.column} IS NULL"

    def conditions(self, code: int) -> list[str]:
        """The `--where` conditions that keep exactly this level."""
        name, level = self.attribute.name, self.levels[code]
        if level.label is None:
            return [f"{name}={MISSING}"]
        if self.edges is None:
            return [f"{name}={'+'.join(map(label_of, level.keys))}"]
        first, last = int(min(level.keys)), int(max(level.keys))
        if last - first + 1 != len(level.keys):
            raise EvenhandError(f'"{level.label}" joins bins that do not touch. Filter on {name} by hand.')
        above = [f"{name}>={exact(self.edges[first - 1])}"] if first else []
        below = [f"{name}<{exact(self.edges[last])}"] if last < len(self.edges) else []
        return above + below or [f"{name}!={MISSING}"]


class Grouping:
    """The question's `--bin`, `--merge` and `--binary`, checked against a run."""

    def __init__(self, run: Run, question: Question) -> None:
        self._run = run
        self._custom: dict[str, Partition] = {}
        for written in question.bin:
            attribute, rule = split_option(run, option("bin"), written, "age=25,45 or age=q4 or age=none")
            if attribute.name in self._custom:
                raise EvenhandError(
                    f"{option('bin', written)}: {attribute.name} has bins already. Give it one rule."
                )
            self._custom[attribute.name] = _cut(run, attribute, rule)
        for written in question.merge:
            attribute, text = split_option(run, option("merge"), written, "race=Asian+Other or sex=2:Female")
            self._custom[attribute.name] = _merge(self.of(attribute), text, option("merge", written))
        for written in question.binary:
            attribute, text = split_option(run, option("binary"), written, "race=White")
            self._custom[attribute.name] = _binary(self.of(attribute), text, option("binary", written))

    def of(self, attribute: Attribute, *, bin_unasked: bool = True) -> Partition:
        if attribute.name in self._custom:
            return self._custom[attribute.name]
        if not (attribute.is_amount and bin_unasked) or attribute.distinct <= MAX_UNBINNED_VALUES:
            return _cut(self._run, attribute, "none")
        note = (
            f"{attribute.name} has {attribute.distinct:,} values and no bins, so it is cut at its quartiles."
        )
        return replace(_cut(self._run, attribute, "q4"), note=note)


def _cut(run: Run, attribute: Attribute, rule: str) -> Partition:
    missing = Level(None, ())
    if rule.lower() == "none":
        levels = [Level(label_of(value), (value,)) for value in distinct_values(run, attribute)]
        return Partition(attribute, (*levels, missing))
    edges = edges_for(run, attribute, rule)
    words = [exact(edge) for edge in edges]
    between = [f"{low} to under {high}" for low, high in pairwise(words)]
    labels = [f"under {words[0]}", *between, f"{words[-1]} and over"] if words else ["all"]
    levels = [Level(label, (number,)) for number, label in enumerate(labels)]
    return Partition(attribute, (*levels, missing), tuple(edges))


def _labels(partition: Partition) -> list[str]:
    return [level.label for level in partition.levels if level.label is not None]


def _joined(partition: Partition, labels: list[str], name: str) -> Level:
    return Level(
        name, tuple(key for level in partition.levels if level.label in labels for key in level.keys)
    )


def _merge(partition: Partition, text: str, place: str) -> Partition:
    known = _labels(partition)
    values, colon, name = text.rpartition(":")
    if not colon or any(find(text[start:], known) for start in range(len(values))):  # the colon is a value's
        values, name = text, ""
    chosen = split_values(values, known, place)
    name = name.strip() or "+".join(chosen)
    if name == MISSING or (name in known and name not in chosen):
        raise EvenhandError(f'{place}: "{name}" is another value. Join it too, or choose another name.')
    first = next(label for label in known if label in chosen)
    levels = [
        _joined(partition, chosen, name) if level.label == first else level
        for level in partition.levels
        if level.label == first or level.label not in chosen
    ]
    return replace(partition, levels=tuple(levels))


def _binary(partition: Partition, text: str, place: str) -> Partition:
    known = _labels(partition)
    chosen = split_values(text, known, place)
    name = "+".join(chosen)
    others = _joined(partition, [label for label in known if label not in chosen], f"not {name}")
    return replace(partition, levels=(_joined(partition, chosen, name), others, partition.levels[-1]))
