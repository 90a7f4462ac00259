"""One colour and one letter for each group, the same in every view."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from evenhand_dashboard.figures.theme import GREY, wrapped
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.table import GroupTable

# Okabe and Ito's colours, with three of Paul Tol's: both sets are made for colour-blind readers.
COLOURS = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#332288",
    "#999933",
    "#882255",
    "#f0e442",
)
DARK = {"#0072b2", "#332288", "#882255"}
LETTERS = "ABCDEFGHIJ"
MAX_ROWS = 60


def ink_on(colour: str) -> str:
    return "white" if colour in DARK else "black"


@dataclass(frozen=True)
class Swatch:
    """How one group is drawn. A group with no letter is grey. What stands for several groups has no key."""

    label: str
    colour: str = GREY
    letter: str = ""
    key: str | None = None

    @property
    def ink(self) -> str:
        """The colour of text on it."""
        return ink_on(self.colour)

    @property
    def style(self) -> dict[str, str]:
        """Its colours, for the style sheet."""
        return {"--colour": self.colour, "--on-colour": self.ink}

    @property
    def meta(self) -> dict[str, str]:
        """What lets a Plotly trace or point be followed as this group."""
        if self.key is None:
            return {}
        return {"group": self.key}

    @property
    def tick(self) -> str:
        """Its label on an axis."""
        if not self.letter:
            return wrapped(self.label)
        return f"{wrapped(self.label)}  <b>{self.letter}</b>"


def key_of(group: Group) -> str:
    """Returns a group's name in a link."""
    return json.dumps(group.values, ensure_ascii=False, separators=(",", ":"))


@dataclass(frozen=True)
class Palette:
    """How every group of a table is drawn."""

    swatches: list[Swatch]  # one for each row of the group table
    followed: int | None = None
    notable: tuple[int, ...] = ()  # the reference, then those beyond chance, then the worst of the rest

    @classmethod
    def of(
        cls,
        table: GroupTable,
        pinned: Collection[str] = (),
        followed: str | None = None,
        unfiltered: Cells | None = None,
    ) -> Self:
        """Colours the pinned groups, or else the largest ten.

        Args:
            table: The groups.
            pinned: The groups that the reader has pinned, as `key_of` names them.
            followed: The group that the reader follows, named likewise. Charts give it a mark of its own.
            unfiltered: The same groups before any filter, whose colours they keep.
        """
        keys = [key_of(row.group) for row in table.rows]
        followed_row = None
        if followed in keys:
            followed_row = keys.index(followed)
        chosen = [key for key in keys if key in pinned][: len(COLOURS)]
        slots = _colour_slots(chosen or _largest(table.cells), usual=_largest(unfiltered or table.cells))
        swatches = []
        for key, row in zip(keys, table.rows, strict=True):
            if key in slots:
                swatches.append(Swatch(row.group.label, COLOURS[slots[key]], LETTERS[slots[key]], key))
            else:
                swatches.append(Swatch(row.group.label, key=key))
        return cls(swatches, followed_row, _notable_rows(table))

    def series(self, singly: Sequence[int] | None = None) -> list[tuple[Swatch, list[int]]]:
        """Returns each of some groups with its row, and then all the others as one, with their rows.

        Args:
            singly: The rows of the groups that stand alone. By default, those of the coloured ones.
        """
        if singly is None:
            singly = self.coloured()
        series = [(self.swatches[index], [index]) for index in singly]
        rest = sorted(set(range(len(self.swatches))) - set(singly))
        if len(rest) == 1:
            series.append((self.swatches[rest[0]], rest))
        elif rest:
            series.append((Swatch(f"{len(rest):,} other groups"), rest))
        return series

    def coloured(self) -> list[int]:
        return [index for index, swatch in enumerate(self.swatches) if swatch.letter]

    def by_group(self, table: GroupTable) -> dict[Group, Swatch]:
        return {row.group: swatch for row, swatch in zip(table.rows, self.swatches, strict=True)}

    def rows(self, most: int = MAX_ROWS) -> list[int]:
        """Returns the groups that get a row in a chart: all, or if over `most`, the coloured and notable."""
        if len(self.swatches) <= most:
            return list(range(len(self.swatches)))
        shown = {*self.coloured(), *self.notable[: len(COLOURS)]}
        if self.followed is not None:
            shown.add(self.followed)
        return sorted(shown)

    @property
    def partial(self) -> tuple[str, ...]:
        """For `Drawn`: whether a chart of `rows` leaves some groups out."""
        if len(self.rows()) < len(self.swatches):
            return ("group",)
        return ()


def _largest(cells: Cells) -> list[str]:
    """Returns the keys of as many of the largest groups as there are colours, in the groups' own order."""
    largest_first = np.argsort(-cells.sizes, kind="stable")
    return [key_of(cells.group(int(index))) for index in sorted(largest_first[: len(COLOURS)])]


def _colour_slots(chosen: Sequence[str], *, usual: Sequence[str]) -> dict[str, int]:
    """Returns each chosen group's place in `COLOURS`. One of the `usual` keeps its place among those."""
    slots = {key: usual.index(key) for key in chosen if key in usual}
    free = [slot for slot in range(len(COLOURS)) if slot not in slots.values()]
    newcomers = [key for key in chosen if key not in slots]
    return slots | dict(zip(newcomers, free, strict=False))


def _notable_rows(table: GroupTable) -> tuple[int, ...]:
    compared = table.compared
    worst_first = list(compared.surest_harm_first())
    places = [place for place in worst_first if compared.contrast.significant[place]]
    places += [place for place in worst_first[: len(COLOURS)] if place not in places]
    rows = compared.groups[places].tolist()
    if compared.reference is not None:
        rows.insert(0, compared.reference)
    return tuple(rows)


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:.2f})"
