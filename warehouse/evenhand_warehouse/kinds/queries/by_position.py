"""Who holds the places at each position of the lists, against who would if every list were shuffled."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.kinds.queries.places import Places
from evenhand_warehouse.statistics.tally import Floats

MAX_SINGLE_POSITIONS = 20  # lists up to this long need no bands
SINGLES_BEFORE_BANDS = 10


class Band(NamedTuple):
    """A run of positions, from 1."""

    first: int
    last: int

    def overlap(self, first: Floats | int, last: Floats) -> Floats:
        """Returns how many of the positions from each `first` to each `last` are in the band."""
        inside: Floats = np.maximum(np.minimum(last, self.last) - np.maximum(first, self.first) + 1, 0)
        return inside


def bands_of(length: int, *, singles: int, top: int | None) -> list[Band]:
    """Divides a list into single positions, and then bands that end at 20, 50, 100, 200 and so on.

    Args:
        length: Its number of positions.
        singles: How many of the first stand alone.
        top: A position at which a band must end, if any.
    """
    ends = {*range(singles + 1), top or 0, length}
    for power in range(1, len(str(length))):
        ends |= {factor * 10**power for factor in (2, 5, 10)}
    inside = sorted(end for end in ends if end <= length)
    return [Band(before + 1, last) for before, last in pairwise(inside)]


@dataclass(frozen=True)
class ByPosition:
    """The places in each band, in all the lists of which the question keeps anybody.

    Attributes:
        lists: How many lists reach each band.
        places: How many places those have in it.
        in_top: How many of these are in their list's top.
        held: For each group and band, the places that it holds. Candidates who tie share theirs.
        by_chance: The same, if each place went to a member of its pool at random.
    """

    bands: list[Band]
    lists: Floats
    places: Floats
    in_top: Floats
    held: Floats
    by_chance: Floats

    @classmethod
    def of(cls, results: Places, cells: Cells) -> Self:
        lengths = results.select("ranked, places, count(DISTINCT pool) AS lists", "GROUP BY ALL")
        length, top, lists = (np.asarray(column, float) for column in lengths.columns)
        bands = _bands(length, lists, top=results.top if isinstance(results.top, int) else None)
        return cls(
            bands=bands,
            lists=np.array([lists[length >= band.first].sum() for band in bands]),
            places=np.array([lists @ band.overlap(1, length) for band in bands]),
            in_top=np.array([lists @ band.overlap(1, top) for band in bands]),
            held=_spread(results, cells, bands, first="first", positions="tied", among="tied"),
            by_chance=_spread(results, cells, bands, first="1", positions="ranked", among="pool_size"),
        )


def _bands(length: Floats, lists: Floats, *, top: int | None) -> list[Band]:
    """Returns the bands for so many `lists` of each `length`."""
    longest = int(length.max())
    singles = longest if longest <= MAX_SINGLE_POSITIONS else SINGLES_BEFORE_BANDS
    bands = bands_of(longest, singles=singles, top=top)
    # A depth that few lists reach would be all noise, and the tallest bar of the chart.
    while len(bands) > 1 and bands[-2].last != top and lists @ bands[-1].overlap(1, length) < lists.sum() / 2:
        bands[-2:] = [Band(bands[-2].first, bands[-1].last)]
    return bands


def _spread(
    results: Places, cells: Cells, bands: list[Band], *, first: str, positions: str, among: str
) -> Floats:
    """Returns each group's places in each band, where a candidate has an equal part of a run of positions.

    Args:
        results: The candidates.
        cells: Their groups.
        bands: What to add up by.
        first: SQL for where a candidate's run starts, which is null if they have none.
        positions: SQL for its length.
        among: SQL for how many candidates share it.
    """
    runs = results.select(
        f"{key_columns(cells.partitions)}, coalesce({first}, 1) AS run_start,"
        f" coalesce({positions}, 0) AS run_length, coalesce(sum(1 / {among}), 0) AS part",
        "GROUP BY ALL",
    )
    groups = cells.locate(runs)
    start, length, part = (np.asarray(runs[name], float) for name in ("run_start", "run_length", "part"))
    places = np.zeros((len(cells.sizes), len(bands)))
    for column, band in enumerate(bands):
        places[:, column] = np.bincount(groups, part * band.overlap(start, start + length - 1), len(places))
    return places
