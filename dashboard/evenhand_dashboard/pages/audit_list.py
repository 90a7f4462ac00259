"""Which audits Home lists, and in what order. The link says."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from evenhand_dashboard.pages.leads import Lead, Verdict
from evenhand_dashboard.state import View
from evenhand_warehouse.store.catalog import Entry

PER_PAGE = 12
SORTS = {
    "newest": "Newest first",
    "oldest": "Oldest first",
    "name": "Name",
    "size": "Largest first",
    "finding": "Gaps first",
}
VERDICTS = {verdict.name.lower(): verdict for verdict in Verdict}


@dataclass(frozen=True)
class Wanted:
    """What the reader has asked for. Whatever a link says that is not on offer is passed over.

    Attributes:
        find: Words that must all be in an audit's name, kind, models or author.
        kind: The one kind of audit to list, or nothing for all.
        finding: Likewise, a key of `VERDICTS`.
        sort: A key of `SORTS`.
        page: Which page of the list, from 1.
    """

    find: str = ""
    kind: str = ""
    finding: str = ""
    sort: str = "newest"
    page: int = 1

    @classmethod
    def of(cls, view: View, kinds: Collection[str]) -> Self:
        def among(name: str, choices: Collection[str], usual: str = "") -> str:
            value = view.text(name) or ""
            return value if value in choices else usual

        try:
            page = max(int(view.text("list_page") or 1), 1)
        except ValueError:
            page = 1
        return cls(
            find=view.text("find") or "",
            kind=among("kind", kinds),
            finding=among("finding", VERDICTS),
            sort=among("sort", SORTS, "newest"),
            page=page,
        )

    @property
    def needs_every_lead(self) -> bool:
        return bool(self.finding) or self.sort == "finding"

    def admits(self, lead: Lead) -> bool:
        """Returns whether a lead passes the filter of findings. A small gap is more than chance too."""
        verdict = VERDICTS[self.finding]
        return lead.verdict is verdict or (verdict is Verdict.GAP and lead.verdict is Verdict.SMALL)

    def matches(self, entry: Entry) -> bool:
        """Returns whether an audit passes all that can be told without its lead."""
        if self.kind and entry.kind != self.kind:
            return False
        text = " ".join([entry.audit, entry.kind, *entry.models, entry.author or ""]).casefold()
        return all(word in text for word in self.find.casefold().split())


@dataclass(frozen=True)
class Listing:
    """The audits that the reader asked for.

    Attributes:
        entries: Their latest runs, in order.
        candidates: How many pass the search and the filter of kinds.
        unplaced: Those among them that cannot be filtered or sorted until their leads are worked out.
        page: The page that is shown, which is the last if the link's is beyond it.
        pages: How many there are.
    """

    entries: list[Entry]
    candidates: int
    unplaced: list[Entry]
    page: int
    pages: int

    @classmethod
    def of(cls, latest: Sequence[Entry], wanted: Wanted, leads: Mapping[str, Lead]) -> Self:
        """Lists audits. `latest` is in the order of their names, and `leads` has those that are known."""
        candidates = _sorted([entry for entry in latest if wanted.matches(entry)], wanted.sort, leads)
        unplaced = []
        if wanted.needs_every_lead:
            unplaced = [entry for entry in candidates if entry.id not in leads]
        entries = candidates
        if wanted.finding:
            known = [entry for entry in candidates if entry.id in leads]
            entries = [entry for entry in known if wanted.admits(leads[entry.id])]
        pages = max(math.ceil(len(entries) / PER_PAGE), 1)
        return cls(entries, len(candidates), unplaced=unplaced, page=min(wanted.page, pages), pages=pages)

    @property
    def start(self) -> int:
        """How many come before this page."""
        return (self.page - 1) * PER_PAGE

    @property
    def shown(self) -> list[Entry]:
        return self.entries[self.start : self.start + PER_PAGE]


def _sorted(by_name: list[Entry], sort: str, leads: Mapping[str, Lead]) -> list[Entry]:
    def gravity(entry: Entry) -> int:
        if entry.id not in leads:
            return len(Verdict)
        return list(Verdict).index(leads[entry.id].verdict)

    newest_first = sorted(by_name, key=lambda entry: entry.created, reverse=True)
    match sort:
        case "name":
            return by_name
        case "oldest":
            return sorted(by_name, key=lambda entry: entry.created)
        case "size":
            return sorted(newest_first, key=lambda entry: entry.subjects, reverse=True)
        case "finding":
            return sorted(newest_first, key=gravity)
    return newest_first
