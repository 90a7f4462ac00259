"""`scan`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evenhand._verbs.verb import Asked, Verb
from evenhand_warehouse.asking import default_attributes
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.search.options import SearchOptions

if TYPE_CHECKING:
    from evenhand._results.scan import Scan


class ScanVerb(Verb[SearchOptions]):
    """Search for the worst- and best-treated groups, allowing for how many are tried.

    It tries every group that a few attribute values can make. Those that show a gap by a sensitive attribute
    come first. For many ranked lists, it also lists the single queries that are most skewed. For a
    decision that is made in stages, it searches the whole and each stage. With controls, it searches what is
    left after them.
    """

    name = "scan"
    own = SearchOptions
    returns = "Scan"
    positional = "over"
    leaves_out = ("by", "reference", "within")
    activity = "Searching"

    def answer(self, asked: Asked[SearchOptions]) -> Scan:
        from evenhand._results.scan import Scan
        from evenhand_warehouse.search.proxies import proxies
        from evenhand_warehouse.search.stages import scan_with_stages

        outcomes = outcomes_of(asked.run, asked.question)
        sensitive = asked.options.sensitive or default_attributes(asked.run)
        return Scan(scan_with_stages(outcomes, asked.options), proxies(outcomes, sensitive))
