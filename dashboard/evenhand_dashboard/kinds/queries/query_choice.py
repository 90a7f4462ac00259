"""Which query is open: the one that the link names, or else the most skewed. Links lead on to others."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.kinds.queries import answers
from evenhand_warehouse.kinds.queries import by_query, most_skewed, one_query
from evenhand_warehouse.statistics.tally import Integers
from evenhand_warehouse.wording import counted

PARAMETER = "query"
MAX_SUGGESTED = 12


@dataclass(frozen=True)
class Choice:
    """The open query, among the others.

    Attributes:
        pool: Its number, or None if no query has the name that was asked for.
        order: The queries that the question keeps, the most skewed first.
    """

    analysis: Analysis
    pool: int | None
    order: Integers

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        order = analysis.remember("most skewed first", lambda: _most_skewed_first(analysis))
        name = analysis.view.text(PARAMETER)
        pool = int(order[0]) if name is None else one_query.pool_named(analysis.run, name)
        return cls(analysis, pool, order)

    def name_of(self, pool: int) -> str:
        [name] = by_query.names(self.analysis.run, [pool])
        return name

    def stepper(self) -> Element:
        """Returns where the query stands by its skew, between links to its neighbours."""
        first, back, on = "Open the most skewed", "‹ More skewed", "Less skewed ›"
        by = ", by strength of evidence"
        if answers.skews(self.analysis).ndkl_is_fixed:  # no list is more skewed than another
            first, back, on, by = "Open the first query", "‹ Previous", "Next ›", ""
        places = np.flatnonzero(self.order == self.pool).tolist()
        if not places:
            return tag("div", self._step(first, 0), classes="stepper")
        [place] = places
        standing = tag("span", f"{place + 1:,} of {len(self.order):,}{by}")
        steps = [self._step(back, place - 1), standing, self._step(on, place + 1)]
        return tag("div", steps, classes="stepper")

    def suggestions(self) -> list[Any]:
        """Says that no query has the name, and offers those whose names hold it."""
        typed = self.analysis.view.text(PARAMETER) or ""
        names, matches = one_query.names_holding(self.analysis.run, typed, MAX_SUGGESTED)
        if not names:
            return [tag("p", f"No query's name is or holds “{typed}”. Check it, or type only a part of it.")]
        words = f"No query is called just “{typed}”. {counted(matches, 'name holds', 'names hold')} it"
        if matches > len(names):
            words += f", of which these are the shortest {len(names)}"
        links = [tag("li", tag("a", name, href=self._link(name))) for name in names]
        return [tag("p", f"{words}:"), tag("ul", links, classes="suggested")]

    def _step(self, words: str, place: int) -> Element:
        if not 0 <= place < len(self.order):
            # It stays a link that can be focused, or the keyboard would lose its place at either end.
            return tag("a", words, role="link", tabindex=0, aria_disabled="true")
        return tag("a", words, href=self._link(self.name_of(int(self.order[place]))))

    def _link(self, name: str) -> str:
        return self.analysis.view.changed({PARAMETER: name}).link


def _most_skewed_first(analysis: Analysis) -> Integers:
    """Returns the queries in the order of a search. Those that it cannot test follow, by their NDKL."""
    skews = answers.skews(analysis)
    excess = (skews.ndkl - skews.ndkl_by_chance).round(9)  # or rounding would order lists that are alike
    order = np.argsort(-excess, kind="stable")  # any with no figure come last
    order = order[skews.size[order] > 0]
    partitions = analysis.table.cells.partitions
    if not partitions:
        return order
    tested = most_skewed.by_evidence(answers.results(analysis), partitions)
    return np.concatenate([tested, order[~np.isin(order, tested)]])
