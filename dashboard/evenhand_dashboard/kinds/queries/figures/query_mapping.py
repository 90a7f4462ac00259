"""One query in the rank mapping: a model's list beside another's, or beside the make-up of its pool."""

from collections.abc import Sequence

import numpy as np

from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.mapping_layout import Stack, column_title, side_by_side
from evenhand_dashboard.figures.ribbons import ribbon
from evenhand_dashboard.figures.rows import group_entry
from evenhand_dashboard.kinds.queries.figures.candidates import Candidates, Part
from evenhand_dashboard.kinds.queries.figures.list_column import GAP, ListColumn
from evenhand_warehouse.kinds.queries.measures import SELECTED, SELECTION_RATE
from evenhand_warehouse.kinds.queries.one_query import Listing
from evenhand_warehouse.wording import counted, rounded

PART_HEIGHT = 42  # in pixels


def between_models(candidates: Candidates) -> Element:
    """Returns two lists. A candidate who has a row in either gets a link, in their group's colour."""
    base, model = (ListColumn.of(candidates, listing) for listing in candidates.listings)
    boxes = np.column_stack([base.box_of, model.box_of])
    pairs, firsts, counts = np.unique(boxes, axis=0, return_index=True, return_counts=True)
    links = []
    for (left, right), first, count in zip(pairs.tolist(), firsts.tolist(), counts.tolist(), strict=True):
        ends = base.stack.next_link(left, count), model.stack.next_link(right, count)
        if base.boxes[left].is_a_row or model.boxes[right].is_a_row:
            links.append(ribbon(*ends, classes="of-a-group", **candidates.mark(first)))
        else:
            tip = [counted(count, "candidate"), f"from {base.boxes[left].name} to {model.boxes[right].name}"]
            links.append(ribbon(*ends, tip=tip))
    titles = [column_title("Base", base.listing.label), column_title("Model", model.listing.label)]
    height = max(base.stack.height, model.stack.height)
    return side_by_side(titles, [base.drawn(), model.drawn()], links, height=height, gap=GAP)


def beside_its_pool(candidates: Candidates) -> Element:
    """Returns a box for each group of the pool, joined to its members who have a row or are in the top."""
    [listing] = candidates.listings
    column = ListColumn.of(candidates, listing)
    parts = candidates.parts
    has_a_row = np.array([box.is_a_row for box in column.boxes])[column.box_of]
    linked = has_a_row | (listing.rank <= listing.places)
    stack = Stack([PART_HEIGHT] * len(parts), [int(linked[part.members].sum()) for part in parts], GAP)
    links = []
    for left, part in enumerate(parts):
        boxes, counts = np.unique(column.box_of[part.members & linked], return_counts=True)
        for right, count in zip(boxes.tolist(), counts.tolist(), strict=True):
            link = ribbon(
                stack.next_link(left, count),
                column.stack.next_link(right, count),
                classes="of-a-group",
                style=part.swatch.style,
                tip=[part.swatch.label, f"{counted(count, 'candidate')} at {column.boxes[right].name}"],
                data_group=part.swatch.key,
            )
            links.append(link)
    groups = tag("div", [_part_box(candidates, part, listing) for part in parts], classes="boxes")
    titles = [
        column_title("Pool", counted(len(candidates.pool), "candidate")),
        column_title("Model", listing.label),
    ]
    return side_by_side(
        titles, [groups, column.drawn()], links, height=max(stack.height, column.stack.height), gap=GAP
    )


def _part_box(candidates: Candidates, part: Part, listing: Listing) -> Element:
    size = tag("span", _size(candidates, part))
    by_chance = candidates.pool.by_chance(part.size, listing)
    places = tag(
        "p", tag("b", SELECTED.show(part.places_in(listing))), f" in the top, {_places(by_chance)} by chance"
    )
    return tag(
        "div",
        tag("div", group_entry(part.swatch), size, classes="split"),
        places,
        classes="box part",
        style={"height": f"{PART_HEIGHT}px"},
    )


def places_table(candidates: Candidates) -> Element:
    """Returns each group's places in the top of both lists, beside those that its share of the pool gives."""
    base, model = candidates.listings
    # Where one model ranks too few to fill the top, chance would give it fewer places too.
    by_chance = {"By chance": model}
    if base.places != model.places:
        by_chance = {"By chance, base": base, "By chance, model": model}
    headings = ["Group", "In the pool", "Top, base", "Top, model", *by_chance]
    body = []
    for part in candidates.parts:
        figures = [
            _size(candidates, part),
            *(SELECTED.show(part.places_in(listing)) for listing in (base, model)),
            *(_places(candidates.pool.by_chance(part.size, listing)) for listing in by_chance.values()),
        ]
        body.append(tag("tr", tag("th", group_entry(part.swatch), scope="row"), _cells(figures)))
    head = tag("tr", [tag("th", heading, scope="col") for heading in headings])
    return tag("table", tag("thead", head), tag("tbody", body), classes="plain-table")


def _size(candidates: Candidates, part: Part) -> str:
    return f"{part.size:,} ({SELECTION_RATE.show(part.size / len(candidates.pool))})"


def _cells(texts: Sequence[str]) -> list[Element]:
    return [tag("td", text) for text in texts]


def _places(by_chance: float) -> str:
    """Returns places by chance, which are often under one and are never rounded to none."""
    if 0 < by_chance < 1:
        return rounded(by_chance)
    return SELECTED.show(by_chance)
