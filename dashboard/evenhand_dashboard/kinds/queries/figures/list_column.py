"""One model's list as a column of the rank mapping: a row for each of the first, and boxes for the rest."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evenhand_dashboard.figures.elements import Element, per_cent, tag
from evenhand_dashboard.figures.mapping_layout import Stack, box_height, ranks_in_words
from evenhand_dashboard.figures.rows import badge
from evenhand_dashboard.kinds.queries.figures.candidates import Candidates
from evenhand_warehouse.kinds.queries.by_position import bands_of
from evenhand_warehouse.kinds.queries.one_query import Listing
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.statistics.tally import Integers
from evenhand_warehouse.wording import counted, percent

USUAL_ROWS = 10
MAX_ROWS = 20
MAX_SQUARES = 30  # a larger box becomes a bar of its groups' shares
# In pixels.
GAP = 2
ROW_HEIGHT = 22
CAPTION_HEIGHT = 16


@dataclass(frozen=True)
class Box:
    """Some candidates who stand together. With none, it is a caption."""

    name: str
    members: Integers
    is_a_row: bool = False

    @property
    def height(self) -> int:
        if not len(self.members):
            return CAPTION_HEIGHT
        if self.is_a_row:
            return ROW_HEIGHT
        if len(self.members) > MAX_SQUARES:
            return box_height()
        return box_height(len(self.members))


@dataclass(frozen=True)
class ListColumn:
    """A list's boxes. `box_of` says which of them each candidate is in."""

    candidates: Candidates
    listing: Listing
    boxes: list[Box]
    stack: Stack
    box_of: Integers

    @classmethod
    def of(cls, candidates: Candidates, listing: Listing) -> Self:
        boxes = _boxes(listing)
        box_of = np.zeros(len(listing.rank), np.int64)
        for number, box in enumerate(boxes):
            box_of[box.members] = number
        stack = Stack([box.height for box in boxes], [len(box.members) for box in boxes], GAP)
        return cls(candidates, listing, boxes, stack, box_of)

    def drawn(self) -> Element:
        return tag("div", [self._drawn(box) for box in self.boxes], classes="boxes")

    def _drawn(self, box: Box) -> Element:
        height = {"height": f"{box.height}px"}
        if not len(box.members):
            return tag("p", box.name, classes="top-edge", style=height)
        if box.is_a_row:
            return self._row(int(box.members[0]))
        heading = tag("p", tag("b", box.name))
        content = self._shares(box) if len(box.members) > MAX_SQUARES else self._squares(box)
        return tag("div", heading, content, classes="box", style=height)

    def _row(self, candidate: int) -> Element:
        candidates = self.candidates
        listing = self.listing
        swatch = candidates.swatch(candidate)
        rank = f"{listing.first[candidate]:,.0f}"
        if listing.tied[candidate] > 1:
            rank += "="
        name = shortened(candidates.pool.id_of(candidate))
        if name.isdigit():  # or it would pass for a rank
            name = f"id {name}"
        in_top = listing.rank[candidate] <= listing.places
        return tag(
            "button",
            tag("b", rank),
            badge(swatch),
            tag("span", name, " ", tag("small", swatch.label)),
            tag("span", candidates.relevance(candidate)),
            classes="candidate in-top" if in_top else "candidate",
            type="button",
            **candidates.mark(candidate),
        )

    def _squares(self, box: Box) -> Element:
        squares = []
        for candidate in box.members.tolist():
            letter = self.candidates.swatch(candidate).letter
            squares.append(tag("span", letter, classes="node", **self.candidates.mark(candidate)))
        return tag("div", squares, classes="nodes")

    def _shares(self, box: Box) -> Element:
        bars = []
        for part in self.candidates.parts:
            count = int(part.members[box.members].sum())
            if not count:
                continue
            share = count / len(box.members)
            bar = tag(
                "div",
                tag("span", part.swatch.letter, tag("span", f" {percent(share)}")),
                classes="share",
                style=part.swatch.style | {"width": per_cent(share)},
                tip=[part.swatch.label, f"{count:,} of {counted(len(box.members), 'candidate')}"],
                data_group=part.swatch.key,
            )
            bars.append(bar)
        return tag("div", bars, classes="shares")


def _boxes(listing: Listing) -> list[Box]:
    rows = USUAL_ROWS
    if listing.length <= MAX_ROWS:
        rows = listing.length
    elif USUAL_ROWS < listing.places <= MAX_ROWS:
        rows = listing.places
    order = listing.order
    boxes = []
    for band in bands_of(listing.length, singles=rows, top=listing.places):
        boxes.append(
            Box(ranks_in_words(*band), order[band.first - 1 : band.last], is_a_row=band.last <= rows)
        )
        if band.last == listing.places:
            boxes.append(Box(f"end of the top {listing.places:,}", order[:0]))
    if listing.length < len(order):
        boxes.append(Box("not ranked", order[listing.length :]))
    return boxes
