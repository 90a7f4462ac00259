"""The group that the others are compared with: the one that the user names, or else the best off."""

import re

import numpy as np

from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.no_answer import unanswered
from evenhand_warehouse.question import Question
from evenhand_warehouse.statistics import intervals
from evenhand_warehouse.statistics.families import all_pairs_tail
from evenhand_warehouse.statistics.tally import Flags


def written(group: Group) -> str:
    """A group as `--reference` takes it."""
    return ",".join(f"{name}={value}" for name, value in group.as_dict().items())


def named_reference(cells: Cells, question: Question) -> int | None:
    if question.reference is None:
        return None
    place = option("reference", question.reference)
    # Split before known names only, since a value may hold a comma.
    names = "|".join(map(re.escape, sorted(cells.attributes, key=len, reverse=True)))
    start, *parts = re.split(rf"(?:^|,)\s*({names})\s*=", question.reference, flags=re.I)
    given = [choose(name, cells.attributes, what="attribute", place=place) for name in parts[::2]]
    if start or sorted(given) != sorted(cells.attributes):
        example = written(cells.group(int((cells.sizes * ~cells.incomplete).argmax())))
        raise EvenhandError(
            f'{place}: give one value for each attribute that makes a group, like "{example}".'
        )
    values, codes = dict(zip(given, parts[1::2], strict=True)), []
    for partition in cells.partitions:
        name, labels = partition.attribute.name, [level.label or "" for level in partition.levels[:-1]]
        codes.append(labels.index(choose(values[name].strip(), labels, what=name, place=place)))
    [found] = (cells.codes == codes).all(axis=1).nonzero()
    size = int(cells.sizes[found].sum())
    if size < question.min_size:
        raise EvenhandError(
            f"{place}: that group has {size:,} members, and a reference needs {question.min_size:,}. Choose"
            f" another, or lower {option('min_size')}."
        )
    return int(found[0])


def unidentified(cells: Cells) -> Flags:
    """The groups with a value such as "Unknown". They are tested, but are the reference only if named."""
    found = np.zeros(len(cells.sizes), bool)
    for position, partition in enumerate(cells.partitions):
        levels = np.array(unanswered([level.label or "" for level in partition.levels]))
        found |= levels[cells.codes[:, position]]
    return found & ~cells.incomplete


def possible_references(cells: Cells, min_size: int) -> Flags:
    return cells.eligible(min_size) & ~unidentified(cells)


def comparable(cells: Cells, measure: Measure, min_size: int) -> Flags:
    """The eligible groups whose value has an interval. A mean needs two members for one."""
    tally = cells[measure]
    has_an_interval = (tally.weight > 0) & ((tally.effective > 1) | (measure.form is Form.RATE))
    return np.asarray(cells.eligible(min_size) & has_an_interval)


def best_off(cells: Cells, measure: Measure, among: Flags) -> int | None:
    """The group whose value is best even at the worse end of its interval.

    That interval allows for the number of groups, or among several small ones some lucky one would be chosen,
    and nobody could be shown to differ from it. Of equals, and where no end is better, it is the largest.
    """
    groups = np.flatnonzero(among & ~unidentified(cells))
    if not len(groups):
        return None
    own, tail = cells[measure][groups], all_pairs_tail(int(among.sum()))
    limits = intervals.near_mid_p if measure.form is Form.RATE else intervals.student
    _, low, high = limits(own, tail)
    assured = {"low": low, "high": -high, None: np.zeros(len(groups))}[measure.harm]
    return int(groups[np.lexsort((-own.count, -assured))[0]])
