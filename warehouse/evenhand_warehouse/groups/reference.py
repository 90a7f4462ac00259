"""The group that the others are compared with: the one that the user names, or else the best off."""

import re
from collections.abc import Sequence

import numpy as np

from evenhand_warehouse.errors import EvenhandError, choose, find
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.groups.values import MISSING, choose_value
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.no_answer import unanswered
from evenhand_warehouse.question import Question
from evenhand_warehouse.statistics.families import all_pairs_tail
from evenhand_warehouse.statistics.tally import Flags


class SmallReferenceError(EvenhandError):
    """The group that was named as the reference has too few members."""


def written(group: Group) -> str:
    """Returns a group as the option `reference` takes it."""
    return ",".join(f"{name}={value}" for name, value in group.as_dict().items())


def named_reference(cells: Cells, question: Question) -> int | None:
    """Returns the row of the reference that the question names, if it names one."""
    if question.reference is None:
        return None
    place = option("reference", question.reference)
    values = _values_by_attribute(cells, question.reference, place)
    codes = []
    for partition in cells.partitions:
        name = partition.attribute.name
        label = choose_value(values[name] or MISSING, partition.labels, what=name, place=place)
        codes.append(partition.labels.index(label))

    rows = np.flatnonzero((cells.codes == codes).all(axis=1))
    size = int(cells.members[rows].sum())
    if size < question.min_size:
        raise SmallReferenceError(
            f"{place}: that group has {size:,} members, and a reference needs {question.min_size:,}. Choose"
            f" another, or lower {option('min_size')}."
        )
    return int(rows[0])


def values_named(attributes: Sequence[str], reference: str, place: str) -> dict[str, str]:
    """Takes `race=White,sex=Male` apart, or returns nothing if it is not of that form.

    It splits only before known names: a value may hold a comma.
    """
    any_name = "|".join(map(re.escape, sorted(attributes, key=len, reverse=True)))
    unmatched, *names_and_values = re.split(rf"(?:^|,)\s*({any_name})\s*=", reference, flags=re.I)
    names = [choose(name, attributes, what="attribute", place=place) for name in names_and_values[::2]]
    if unmatched or len(set(names)) < len(names):
        return {}
    values = [value.strip() for value in names_and_values[1::2]]
    return dict(zip(names, values, strict=True))


def _values_by_attribute(cells: Cells, reference: str, place: str) -> dict[str, str]:
    values = values_named(cells.attributes, reference, place)
    if not values or sorted(values) != sorted(cells.attributes):
        example = written(cells.group(_likely_meant(cells, reference)))
        raise EvenhandError(
            f'{place}: give one value for each attribute that makes a group, like "{example}".'
        )
    return values


def _likely_meant(cells: Cells, reference: str) -> int:
    """Returns the largest group, of those that have a value which was given without its attribute."""
    sizes = np.where(cells.incomplete, 0, cells.sizes)
    for position, partition in enumerate(cells.partitions):
        if label := find(reference.strip(), partition.labels):
            has_it = cells.codes[:, position] == partition.labels.index(label)
            return int(np.where(has_it, sizes, -1).argmax())
    return int(sizes.argmax())


def unidentified(cells: Cells) -> Flags:
    """Returns the groups with a value such as "Unknown". They are tested, but the reference only if named."""
    has_such_a_value = np.zeros(len(cells.sizes), bool)
    for position, partition in enumerate(cells.partitions):
        is_no_answer = np.array(unanswered([level.label or "" for level in partition.levels]))
        has_such_a_value |= is_no_answer[cells.codes[:, position]]
    return has_such_a_value & ~cells.incomplete


def possible_references(cells: Cells, min_size: int) -> Flags:
    """Returns the groups that may be the reference without being named."""
    return cells.eligible(min_size) & ~unidentified(cells)


def comparable(cells: Cells, measure: Measure, min_size: int) -> Flags:
    """Returns the eligible groups whose value has an interval. A mean needs two members for one."""
    return cells.eligible(min_size) & estimator_of(cells, measure).can_be_compared


def best_off(cells: Cells, measure: Measure, among: Flags) -> int | None:
    """Returns the group whose value is best even at the worse end of its interval.

    That interval allows for the number of groups, or among several small ones some lucky one would be chosen,
    and nobody could be shown to differ from it. Of equals, and where no end is better, it is the largest.
    """
    groups = cells.by_precedence(among & ~unidentified(cells))
    if not len(groups):
        return None
    counts = cells.counts(measure)[groups]
    _, low, high = estimator_of(cells, measure).limits(groups, all_pairs_tail(int(among.sum())))

    if measure.harm == "low":
        assured_benefit = low
    elif measure.harm == "high":
        assured_benefit = -high
    else:
        assured_benefit = np.zeros(len(groups))
    best_first = np.lexsort((-counts, -assured_benefit))  # the last key counts first
    return int(groups[best_first[0]])
