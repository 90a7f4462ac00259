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
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.question import Question
from evenhand_warehouse.statistics.tally import Flags, Integers
from evenhand_warehouse.store.preview import Preview

POOL = "(small groups)"


@dataclass(frozen=True)
class Groups:
    """The groups of a data set: one for each combination of its sensitive values.

    Attributes:
        codes: Each row's group.
        names: An array of text, by code.
        complete: By code, whether none of the group's values is missing.
        attributes: The attributes that make them, on which the audit opens.
        regrouped: Those of them that a rule made, with their values.
    """

    codes: Integers
    names: Any
    complete: Flags
    attributes: list[str]
    regrouped: dict[str, pa.Array]

    def for_learning(self, training: Integers, min_size: int, needs: Needs) -> Any:
        """Returns, by code, the name of the group that a remedy sees.

        Small groups are pooled. If even the pool is small, or the remedy takes only two groups, they count
        with the largest.

        Args:
            training: The rows that it learns from.
            min_size: The fewest of those rows that a group needs to stand alone.
            needs: What the remedy asks of the groups.
        """
        if needs.groups == "any":
            return self.names
        takes_two = needs.groups == "two"
        sizes = self._sizes(training)
        small = sizes < min_size
        if takes_two:
            small |= ~self.complete
        if takes_two or sizes[small].sum() < min_size:
            largest = self.names[np.where(self.complete, sizes, 0).argmax()]
            pooled = np.where(small, largest, self.names)
        else:
            pooled = np.where(small, POOL, self.names)

        seen = np.unique(pooled[sizes > 0])
        if len(seen) < 2:
            remedy = f"Lower {option('min_size')}, or train on more rows"
        elif takes_two and len(seen) > 2:
            remedy = f"Make two with {option('binary')}"
        else:
            return pooled
        wanted = "exactly two" if takes_two else "two"
        raise EvenhandError(
            f"It needs {wanted} groups with {min_size} training rows each, and has {len(seen)}:"
            f" {listing(seen, 6)}. {remedy}."
        )

    def may_set_a_gap(self, rows: Integers, min_size: int) -> Flags:
        """Returns, by code, whether a group is complete and has enough of these rows."""
        return self.complete & (self._sizes(rows) >= min_size)

    def _sizes(self, rows: Integers) -> Integers:
        return np.bincount(self.codes[rows], minlength=len(self.names))


def make_groups(
    attributes: dict[str, pa.Array],
    sensitive: list[str],
    *,
    options: DataOptions,
    training_size: int,
    notes: Notes,
) -> Groups:
    """Makes the groups.

    Args:
        attributes: Every row's, the test table's last.
        sensitive: The names of those that make the groups.
        options: With the rules that bin and merge them.
        training_size: The number of rows that are not the test table's.
        notes: Is told of bins, and of the attributes that are added.
    """
    training_attributes = {name: values[:training_size] for name, values in attributes.items()}
    with (
        Preview.of_attributes(attributes) as everyone,
        Preview.of_attributes(training_attributes) as training,
    ):
        _require_sensitive_rules(options, sensitive, everyone)
        bins = _with_fixed_edges(options.bin, sensitive, training=training, notes=notes)
        grouping = Grouping(everyone, Question(bin=bins, merge=options.merge, binary=options.binary))
        partitions = [grouping.of(everyone.attribute(name, option("sensitive"))) for name in sensitive]
        level_codes = []
        for partition in partitions:
            keys = everyone.query(f"SELECT {partition.key_sql} AS key FROM subjects")["key"]
            level_codes.append(partition.codes(keys))

    combinations, codes = distinct_rows(np.column_stack(level_codes))
    if len(combinations) > MAX_GROUPS:
        raise TooLargeError(
            f"{option('sensitive')} makes {len(combinations):,} groups, and the limit is {MAX_GROUPS:,}. Use"
            f" {option('bin')} or {option('merge')}."
        )
    names = []
    complete = []
    for combination in combinations:
        labels = [part.levels[code].label for part, code in zip(partitions, combination, strict=True)]
        names.append(" · ".join(label or MISSING for label in labels))
        complete.append(None not in labels)

    attribute_names = []
    regrouped = {}
    for partition, levels in zip(partitions, level_codes, strict=True):
        name = partition.attribute.name
        if _is_regrouped(partition):
            while find(name, attributes):
                name += "_group"
            regrouped[name] = _as_attribute(partition, levels)
            notes.add(f"The groups of {partition.attribute.name} are kept as the attribute {name}.")
        attribute_names.append(name)
    return Groups(
        codes=codes,
        names=np.array(names),
        complete=np.array(complete),
        attributes=attribute_names,
        regrouped=regrouped,
    )


def _require_sensitive_rules(options: DataOptions, sensitive: list[str], everyone: Preview) -> None:
    """Refuses a rule for an attribute that makes no group, since it would do nothing."""
    rules_by_option = {"bin": options.bin, "merge": options.merge, "binary": options.binary}
    for option_name, rules in rules_by_option.items():
        for rule in rules:
            attribute, _ = split_option(everyone, option(option_name, rule), rule, "race=White")
            if attribute.name not in sensitive:
                raise EvenhandError(
                    f"{option(option_name, rule)}: {attribute.name} is not sensitive. Add it to"
                    f" {option('sensitive')}."
                )


def _with_fixed_edges(
    rules: tuple[str, ...], sensitive: list[str], *, training: Preview, notes: Notes
) -> tuple[str, ...]:
    """Returns the rules for bins with quantiles worked out, so that a test table moves no edge."""
    grouping = Grouping(training, Question(bin=rules))
    fixed = {}
    for name in sensitive:
        partition = grouping.of(training.attribute(name, option("sensitive")))
        if partition.edges:
            fixed[name] = f"{name}={','.join(map(repr, partition.edges))}"
            if partition.note:
                notes.add(partition.note)
    others = [rule for rule in rules if not find(rule.partition("=")[0].strip(), fixed)]
    return (*fixed.values(), *others)


def _is_regrouped(partition: Partition) -> bool:
    """Returns whether its levels are other than the attribute's own values."""
    if partition.edges is not None:
        return True
    for level in partition.levels:
        own_labels = [label_of(key) for key in level.keys]
        if level.label is not None and own_labels != [level.label]:
            return True
    return False


def _as_attribute(partition: Partition, levels: Integers) -> pa.Array:
    labels = pa.array([level.label for level in partition.levels], pa.string())
    if partition.attribute.order is None:
        return labels.take(levels)
    return as_categories(labels.take(levels), order=labels)
