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


@dataclass(frozen=True)
class Swatch:
    label: str
    colour: str = GREY
    letter: str = ""
    faded: bool = False  # another group is being followed

    @property
    def ink(self) -> str:
        return "white" if self.colour in DARK and not self.faded else "black"

    @property
    def opacity(self) -> float:
        return FADED if self.faded else 1

    @property
    def tick(self) -> str:
        return wrapped(self.label) + (f"  <b>{self.letter}</b>" if self.letter else "")


def key_of(group: Group) -> str:
    """A group's name in a link."""
    return json.dumps(group.values, ensure_ascii=False, separators=(",", ":"))


@dataclass(frozen=True)
class Palette:
    swatches: list[Swatch]  # one for each row of the group table
    followed: int | None = None
    notable: tuple[int, ...] = ()  # the reference, then the rows that differ from it, the worst off first

    @classmethod
    def of(cls, table: GroupTable, pinned: Collection[str] = (), followed: str | None = None) -> Self:
        """Colours the pinned groups, or else the largest ten, and always the one followed."""
        keys = [key_of(row.group) for row in table.rows]
        focus = keys.index(followed) if followed in keys else None
        pins = [index for index, key in enumerate(keys) if key in pinned]
        chosen = (pins or sorted(range(len(keys)), key=lambda index: -table.rows[index].fields["size"]))[
            : len(COLOURS)
        ]
        if focus is not None and focus not in chosen:
            chosen = [*chosen[: len(COLOURS) - 1], focus]
        # With few groups, pinning changes nobody's colour.
        slots = {
            index: index if len(keys) <= len(COLOURS) else slot for slot, index in enumerate(sorted(chosen))
        }
        swatches = [
            Swatch(
                row.group.label,
                *((COLOURS[slots[index]], LETTERS[slots[index]]) if index in slots else (GREY, "")),
                faded=focus not in (None, index),
            )
            for index, row in enumerate(table.rows)
        ]
        compared = table.compared
        real = [place for place in compared.surest_harm_first() if compared.contrast.significant[place]]
        reference = [] if compared.reference is None else [compared.reference]
        return cls(swatches, focus, (*reference, *compared.groups[real].tolist()))

    def series(self) -> list[tuple[Swatch, list[int]]]:
        """Each coloured group, then all the grey ones as one."""
        coloured = [(swatch, [index]) for index, swatch in enumerate(self.swatches) if swatch.letter]
        grey = [index for index, swatch in enumerate(self.swatches) if not swatch.letter]
        if not grey:
            return coloured
        label = self.swatches[grey[0]].label if len(grey) == 1 else f"{len(grey):,} other groups"
        return [*coloured, (Swatch(label, faded=self.followed is not None), grey)]

    def coloured(self) -> list[int]:
        return [index for index, swatch in enumerate(self.swatches) if swatch.letter]

    def by_group(self, table: GroupTable) -> dict[Group, Swatch]:
        return {row.group: swatch for row, swatch in zip(table.rows, self.swatches, strict=True)}

    def rows(self, most: int = MAX_ROWS) -> list[int]:
        """The groups that get a row in a chart: all, or if too many, the coloured and the most notable."""
        few, notable = len(self.swatches) <= most, self.notable[: len(COLOURS)]
        return [n for n, swatch in enumerate(self.swatches) if few or swatch.letter or n in notable]


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:.2f})"
