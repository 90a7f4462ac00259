"""How one query's candidates are drawn: their colours, and what is said of each."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from evenhand_dashboard.figures.palette import COLOURS, Palette, Swatch
from evenhand_warehouse.kinds.queries.one_query import LEFT_OUT, Listing, Pool
from evenhand_warehouse.statistics.tally import Flags
from evenhand_warehouse.wording import counted, rounded

FILTERED_OUT = Swatch("Filtered out", colour="#dde2e8")
MAX_PARTS = len(COLOURS) + 2


@dataclass(frozen=True)
class Part:
    """Those of a pool who are of one group, or of all its rarer groups together."""

    swatch: Swatch
    members: Flags

    @property
    def size(self) -> int:
        return int(self.members.sum())

    def places_in(self, listing: Listing) -> float:
        return float(listing.selected[self.members].sum())


@dataclass(frozen=True)
class Candidates:
    """A pool, with the lists that are drawn of it: any base's, and then the model's."""

    pool: Pool
    listings: list[Listing]
    palette: Palette

    @cached_property
    def parts(self) -> list[Part]:
        """The pool's groups in order. Of many, the followed, the coloured and the largest stand alone."""
        group_of = self.pool.group
        swatches = self.palette.swatches
        sizes = np.bincount(group_of[group_of != LEFT_OUT], minlength=len(swatches))
        present = np.flatnonzero(sizes).tolist()

        def precedence(group: int) -> tuple[bool, bool, int]:
            return group != self.palette.followed, not swatches[group].letter, -sizes[group]

        present.sort(key=precedence)
        alone = present if len(present) <= MAX_PARTS else present[: MAX_PARTS - 1]
        parts = [Part(swatches[group], group_of == group) for group in sorted(alone)]
        if rest := present[len(alone) :]:
            parts.append(Part(Swatch(counted(len(rest), "other group")), np.isin(group_of, rest)))
        if (group_of == LEFT_OUT).any():
            parts.append(Part(FILTERED_OUT, group_of == LEFT_OUT))
        return parts

    def swatch(self, candidate: int) -> Swatch:
        group = int(self.pool.group[candidate])
        if group == LEFT_OUT:
            return FILTERED_OUT
        return self.palette.swatches[group]

    def relevance(self, candidate: int) -> str:
        """Returns a candidate's relevance as text, or nothing if they were not judged."""
        relevance = self.pool.relevance[candidate]
        if np.isnan(relevance):
            return ""
        return rounded(relevance)

    def mark(self, candidate: int) -> dict[str, Any]:
        """Returns, for `tag`, what makes an element stand for a candidate."""
        swatch = self.swatch(candidate)
        name = f"Candidate {self.pool.id_of(candidate)}"
        tip = [name, swatch.label, *(_standing(listing, candidate) for listing in self.listings)]
        if relevance := self.relevance(candidate):
            tip.append(f"Relevance: {relevance}")
        return {
            "style": swatch.style,
            "tip": tip,
            "data_candidate": self.pool.id_of(candidate),
            "data_name": name,
            "data_group": swatch.key,
        }


def _standing(listing: Listing, candidate: int) -> str:
    if np.isnan(listing.rank[candidate]):
        return f"{listing.label}: not ranked"
    words = f"{listing.label}: rank {listing.first[candidate]:,.0f}"
    if others := int(listing.tied[candidate]) - 1:
        words += f", tied with {counted(others, 'other')}"
    if not np.isnan(listing.score[candidate]):
        words += f", score {rounded(listing.score[candidate], 4)}"
    return words
