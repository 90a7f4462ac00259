"""The sensitive attributes, binned and merged as a question would have them, and joined into one group."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.classification.experiments.models.learner import Needs
from evenhand_pipeline.kinds.classification.experiments.plan import DataOptions
from evenhand_warehouse.categories import as_categories
from evenhand_warehouse.errors import EvenhandError, TooLargeError, find, listing
from evenhand_warehouse.groups.cells import distinct_rows
from evenhand_warehouse.groups.partitions import Grouping, Partition
from evenhand_warehouse.groups.values import MAX_GROUPS, MISSING, label_of, split_option
from evenhand_warehouse.messages import Message, Notes, option
from evenhand_warehouse.question import Question
from evenhand_warehouse.statistics.tally import Flags, Integers
from evenhand_warehouse.store.preview import Preview

POOL = "(small groups)"


@dataclass(frozen=True)
class Groups:
    codes: Integers  # of each row
    names: Any  # an array of text, by code
    complete: Flags  # by code: none of its values is missing
    attributes: list[str]  # those that the audit opens on
    regrouped: dict[str, pa.Array]  # the ones among them that a rule made

    def for_learning(self, training: Integers, least: int, needs: Needs) -> Any:
        """By code, the group that a mitigation sees. Too few to pool, and they count with the largest."""
        if needs.groups == "any":
            return self.names
        sizes, two = np.bincount(self.codes[training], minlength=len(self.names)), needs.groups == "two"
        small = (sizes < least) | (~self.complete & two)
        largest = self.names[(sizes * self.complete).argmax()]
        pooled = np.where(small, POOL if sizes[small].sum() >= least and not two else largest, self.names)
        found = np.unique(pooled[sizes > 0])
        if len(found) < 2 or (two and len(found) > 2):
            remedy = (
                f"Make two with {option('binary')}"
                if len(found) > 2
                else f"Lower {option('min_size')}, or train on more rows"
            )
            raise EvenhandError(
                f"It needs {'exactly ' * two}two groups with {least} training rows each, and has"
                f" {len(found)}: {listing(found, 6)}. {remedy}."
            )
        return pooled

    def large(self, rows: Integers, least: int) -> Flags:
        """By code, the groups that may set a gap among some rows."""
        return self.complete & (np.bincount(self.codes[rows], minlength=len(self.names)) >= least)


def make_groups(
    attributes: dict[str, pa.Array],
    sensitive: list[str],
    options: DataOptions,
    training: int,
    notes: Notes,
) -> Groups:
    question = Question(bin=options.bin, merge=options.merge, binary=options.binary)
    of_data = {name: values[:training] for name, values in attributes.items()}
    with Preview.of_attributes(attributes) as everyone, Preview.of_attributes(of_data) as learned_from:
        for flag in ("bin", "merge", "binary"):
            for rule in getattr(options, flag):
                if (
                    name := split_option(everyone, option(flag), rule, "race=White")[0].name
                ) not in sensitive:
                    raise EvenhandError(
                        f"{option(flag, rule)}: {name} is not sensitive. Add it to {option('sensitive')}."
                    )
        # Quantiles are those of --data, so that a test file moves no edge.
        cut = (
            Grouping(learned_from, Question(bin=options.bin)).of(learned_from.attribute(n, ""))
            for n in sensitive
        )
        binned = [part for part in cut if part.edges]
        notes.extend(Message(part.note) for part in binned if part.note)
        fixed = [f"{part.attribute.name}={','.join(map(repr, part.edges or ()))}" for part in binned]
        others = [
            r
            for r in options.bin
            if not find(r.partition("=")[0].strip(), (p.attribute.name for p in binned))
        ]
        grouping = Grouping(everyone, question.but(bin=(*fixed, *others)))
        parts = [grouping.of(everyone.attribute(name, "")) for name in sensitive]
        columns = [
            part.codes(everyone.query(f"SELECT {part.key_sql} AS key FROM subjects")["key"]) for part in parts
        ]

    combinations, codes = distinct_rows(np.column_stack(columns))
    if len(combinations) > MAX_GROUPS:
        raise TooLargeError(
            f"{option('sensitive')} makes {len(combinations):,} groups, and the limit is {MAX_GROUPS:,}. Use {option('bin')} or"
            f" {option('merge')}."
        )
    values = [
        [part.levels[code].label for part, code in zip(parts, row, strict=True)] for row in combinations
    ]
    names, regrouped = [], {}
    for part, column in zip(parts, columns, strict=True):
        name = part.attribute.name
        if _changed(part):
            while find(name, attributes):
                name += "_group"
            labels = pa.array([level.label for level in part.levels], pa.string())
            regrouped[name] = labels.take(column)
            if part.attribute.order is not None:
                regrouped[name] = as_categories(regrouped[name], order=labels)
            notes.add(f"The groups of {part.attribute.name} are kept as the attribute {name}.")
        names.append(name)
    joined = np.array([" · ".join(value or MISSING for value in row) for row in values])
    return Groups(codes, joined, np.array([None not in row for row in values]), names, regrouped)


def _changed(part: Partition) -> bool:
    return part.edges is not None or any(
        [level.label] != list(map(label_of, level.keys)) for level in part.levels if level.label is not None
    )
