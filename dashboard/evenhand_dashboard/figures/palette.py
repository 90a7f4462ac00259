"""One colour and one letter for each group, the same in every view."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from evenhand_dashboard.figures.theme import GREY, wrapped
from evenhand_warehouse.groups.cells import Group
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
FADED = 0.2
MAX_ROWS = 60


def ink_on(colour: str) -> str:
    return "white" if colour in DARK else "black"


@dataclass(frozen=True)
class Swatch:
    """How one group is drawn. A group with no letter is grey."""

    label: str
    colour: str = GREY
    letter: str = ""
    faded: bool = False  # another group is being followed

    @property
    def ink(self) -> str:
        """The colour of text on it."""
        if self.faded:
            return "black"
        return ink_on(self.colour)

    @property
    def opacity(self) -> float:
        return FADED if self.faded else 1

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
    notable: tuple[int, ...] = ()  # the reference, then the rows that differ from it, the worst off first

    @classmethod
    def of(cls, table: GroupTable, pinned: Collection[str] = (), followed: str | None = None) -> Self:
        """Colours the pinned groups, or else the largest ten, and always the one followed.

        Args:
            table: The groups.
            pinned: The groups that the reader has pinned, as `key_of` names them.
            followed: The group that the reader follows, named likewise. The others fade.
        """
        keys = [key_of(row.group) for row in table.rows]
        followed_row = None
        if followed in keys:
            followed_row = keys.index(followed)
        pinned_rows = [index for index, key in enumerate(keys) if key in pinned]
        slots = _colour_slots(table, pinned_rows, followed_row)
        swatches = []
        for index, row in enumerate(table.rows):
            faded = followed_row is not None and index != followed_row
            if index in slots:
                slot = slots[index]
                swatches.append(Swatch(row.group.label, COLOURS[slot], LETTERS[slot], faded=faded))
            else:
                swatches.append(Swatch(row.group.label, faded=faded))
        return cls(swatches, followed_row, _notable_rows(table))

    def series(self) -> list[tuple[Swatch, list[int]]]:
        """Returns each coloured group with its row, and then all the grey ones as one, with their rows."""
        series = [(self.swatches[index], [index]) for index in self.coloured()]
        grey = [index for index, swatch in enumerate(self.swatches) if not swatch.letter]
        if grey:
            label = f"{len(grey):,} other groups"
            if len(grey) == 1:
                label = self.swatches[grey[0]].label
            series.append((Swatch(label, faded=self.followed is not None), grey))
        return series

    def coloured(self) -> list[int]:
        return [index for index, swatch in enumerate(self.swatches) if swatch.letter]

    def by_group(self, table: GroupTable) -> dict[Group, Swatch]:
        return {row.group: swatch for row, swatch in zip(table.rows, self.swatches, strict=True)}

    def rows(self, most: int = MAX_ROWS) -> list[int]:
        """Returns the groups that get a row in a chart: all, or if over `most`, the coloured and notable."""
        if len(self.swatches) <= most:
            return list(range(len(self.swatches)))
        return sorted({*self.coloured(), *self.notable[: len(COLOURS)]})


def _colour_slots(table: GroupTable, pinned: list[int], followed: int | None) -> dict[int, int]:
    """Returns, for each row that gets a colour, that colour's place in `COLOURS`."""
    chosen = pinned
    if not pinned:
        sizes = [row.fields["size"] for row in table.rows]
        chosen = sorted(range(len(sizes)), key=lambda index: -sizes[index])
    chosen = chosen[: len(COLOURS)]
    if followed is not None and followed not in chosen:
        chosen = [*chosen[: len(COLOURS) - 1], followed]
    if len(table.rows) <= len(COLOURS):  # with few groups, pinning changes nobody's colour
        return {index: index for index in chosen}
    return {index: slot for slot, index in enumerate(sorted(chosen))}


def _notable_rows(table: GroupTable) -> tuple[int, ...]:
    compared = table.compared
    beyond_chance = [place for place in compared.surest_harm_first() if compared.contrast.significant[place]]
    rows = compared.groups[beyond_chance].tolist()
    if compared.reference is not None:
        rows.insert(0, compared.reference)
    return tuple(rows)


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:.2f})"
