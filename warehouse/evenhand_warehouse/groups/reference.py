"""`--reference`: the group that the others are compared with."""

import re

from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.question import Question


def written(group: Group) -> str:
    """A group as `--reference` takes it."""
    return ",".join(f"{name}={value}" for name, value in group.as_dict().items())


def named_reference(cells: Cells, question: Question) -> int | None:
    if question.reference is None:
        return None
    place = f'--reference "{question.reference}"'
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
            " another, or lower --min-size."
        )
    return int(found[0])
