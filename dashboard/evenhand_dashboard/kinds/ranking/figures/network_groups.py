"""The groups on a ring, with an arrow for what each brings to the selected nodes of another."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.palette import Palette, Swatch
from evenhand_dashboard.kinds.ranking.figures.network_layout import HEIGHT
from evenhand_dashboard.kinds.ranking.figures.network_nodes import clipped, frame
from evenhand_warehouse.kinds.ranking.network.inflows import Carried, GroupInflows
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.wording import counted, percent, rounded

FILTERED_OUT = Swatch("Filtered out")
MAX_ARROWS = 16
LONGEST_CAPTION = 22
MAX_FIGURES = 6  # arrows with their share written on them

# In the picture's units. A point is a complex number, so that to multiply by 1j is to turn a right angle.
RING_WIDTH = 124  # from the centre
RING_HEIGHT = 82
MIN_RADIUS = 9
MAX_RADIUS = 22
MAX_THICKNESS = 11
LOOP_RADIUS = 13
FIGURE_WIDTH = 30
FIGURE_HEIGHT = 13
BEND = 0.16  # as a share of an arrow's length


def amount_in_words(amount: float, carried: Carried) -> str:
    if carried is Carried.LINKS:
        return counted(round(amount), "link")
    return f"a {carried.value} of {rounded(amount)}"


@dataclass(frozen=True, kw_only=True)
class Ring:
    """The circles of the picture, and the flows between them.

    Attributes:
        swatches: Each coloured group, then any others as one, then any nodes that the filter leaves out.
        selected: How many selected nodes each has.
        flows: A row for each as a source, and a column for each as a target.
        carried: What flows.
    """

    swatches: list[Swatch]
    selected: Floats
    flows: Floats
    carried: Carried

    @classmethod
    def of(cls, inflows: GroupInflows, selected: Floats, palette: Palette) -> Self:
        """Joins the groups that have no colour. `selected` has a count for every group."""
        series = palette.series()
        swatches = [swatch for swatch, _ in series]
        circle_of = np.full(len(selected) + 1, len(series))
        for circle, (_, groups) in enumerate(series):
            circle_of[groups] = circle
        between = inflows.between.tocoo()
        if (between.row == len(selected)).any():
            swatches.append(FILTERED_OUT)
        flows = np.zeros((len(swatches), len(swatches)))
        np.add.at(flows, (circle_of[between.row], circle_of[between.col]), between.data)
        counts = np.bincount(circle_of[:-1], selected, len(swatches)).astype(float)
        return cls(swatches=swatches, selected=counts, flows=flows, carried=inflows.carried)

    @property
    def largest(self) -> list[tuple[int, int]]:
        """The source and the target of each flow that is drawn, the largest first."""
        ends = [(source, target) for source, target in np.argwhere(self.flows > 0).tolist()]
        return sorted(ends, key=lambda pair: -self.flows[pair])[:MAX_ARROWS]

    def share(self, source: int, target: int) -> float:
        return float(self.flows[source, target] / self.flows.sum())

    def place(self, circle: int) -> complex:
        """Returns a circle's centre. They run clockwise from the left."""
        if len(self.swatches) == 1:
            return 0j
        angle = 2 * math.pi * circle / len(self.swatches)
        return complex(-RING_WIDTH * math.cos(angle), -RING_HEIGHT * math.sin(angle))

    def radius(self, circle: int) -> float:
        share = self.selected[circle] / self.selected.max()
        return math.sqrt(MIN_RADIUS**2 + share * (MAX_RADIUS**2 - MIN_RADIUS**2))


def network_groups(ring: Ring) -> Element:
    arrows = []
    figures: dict[complex, Element] = {}
    for number, (source, target) in enumerate(ring.largest):
        thickness = max(MAX_THICKNESS * ring.flows[source, target] / ring.flows.max(), 0.8)
        if source == target:
            shapes, middle = _loop(ring, source, thickness)
        else:
            shapes, middle = _arrow(ring, source, target, thickness=thickness)
        swatch = ring.swatches[source]
        share = percent(ring.share(source, target))
        tip = [
            f"From {swatch.label}",
            f"to the selected nodes of {ring.swatches[target].label}",
            f"{share} of all: {amount_in_words(ring.flows[source, target], ring.carried)}",
        ]
        arrows.append(tag("g", shapes, classes="flow", style=swatch.style, tip=tip, data_group=swatch.key))
        if number < MAX_FIGURES and all(_stand_apart(middle, other) for other in figures):
            figures[middle] = tag("text", share, transform=f"translate({_xy(middle)})", data_group=swatch.key)
    return frame(
        arrows,
        [_circle(ring, circle) for circle in range(len(ring.swatches))],
        tag("g", list(figures.values()), classes="flow-figures"),
        classes="of-groups",
        label="The groups, and what each brings to the selected nodes of another. The CSV lists the flows.",
    )


def _xy(point: complex) -> str:
    return f"{point.real:z.1f} {point.imag:z.1f}"


def _stand_apart(first: complex, second: complex) -> bool:
    offset = first - second
    return abs(offset.real) > FIGURE_WIDTH or abs(offset.imag) > FIGURE_HEIGHT


def _towards(start: complex, end: complex) -> complex:
    """Returns a step of length 1."""
    return (end - start) / abs(end - start)


def _circle(ring: Ring, circle: int) -> Element:
    swatch = ring.swatches[circle]
    radius = ring.radius(circle)
    selected = int(ring.selected[circle])
    brings = percent(float(ring.flows[circle].sum() / ring.flows.sum()))
    receives = percent(float(ring.flows[:, circle].sum() / ring.flows.sum()))
    caption = None
    if not swatch.letter or len(ring.swatches) <= 2:  # with two, there is room to name them
        caption = tag(
            "text", clipped(swatch.label, LONGEST_CAPTION), classes="caption", y=f"{radius + 10:.1f}"
        )
    return tag(
        "g",
        tag("circle", r=f"{radius:.1f}"),
        caption,
        tag("text", swatch.letter, font_size=f"{radius * 0.4 + 7:.1f}"),
        classes="vertex" if selected else "vertex neighbour",
        style=swatch.style,
        transform=f"translate({_xy(ring.place(circle))})",
        tip=[swatch.label, f"{selected:,} selected", f"Brings {brings} of all, and receives {receives}"],
        data_group=swatch.key,
    )


def _arrow(ring: Ring, source: int, target: int, *, thickness: float) -> tuple[list[Element], complex]:
    """Returns an arrow and its middle. It bends to its left, and so clears the one that comes back."""
    start = ring.place(source)
    end = ring.place(target)
    control = (start + end) / 2 - 1j * BEND * (end - start)
    heading = _towards(control, end)
    head_length = 5 + 0.7 * thickness
    tail = start + _towards(start, control) * (ring.radius(source) - 1)
    point = end - heading * (ring.radius(target) + 2)
    neck = point - heading * head_length
    barb = 1j * heading * (2.5 + 0.7 * thickness)
    shaft = tag("path", d=f"M{_xy(tail)}Q{_xy(control)} {_xy(neck)}", stroke_width=f"{thickness:.1f}")
    head = tag("polygon", points=f"{_xy(point)} {_xy(neck + barb)} {_xy(neck - barb)}")
    return [shaft, head], (tail + 2 * control + neck) / 4


def _loop(ring: Ring, circle: int, thickness: float) -> tuple[list[Element], complex]:
    """Returns a loop on the outer side of a circle, and the place for its figure."""
    centre = ring.place(circle)
    outward = _towards(0j, centre) if centre else -1j
    middle = centre + outward * (ring.radius(circle) + LOOP_RADIUS / 3)
    loop = tag(
        "circle", r=LOOP_RADIUS, transform=f"translate({_xy(middle)})", stroke_width=f"{thickness:.1f}"
    )
    rim = middle + outward * (LOOP_RADIUS + thickness / 2)
    beyond = rim + complex(outward.real * FIGURE_WIDTH, outward.imag * FIGURE_HEIGHT) / 2
    if abs(beyond.imag) > (HEIGHT - FIGURE_HEIGHT) / 2:  # no room above or below, so it stands at the side
        beyond = middle + LOOP_RADIUS + (thickness + FIGURE_WIDTH) / 2
    return [loop], beyond
