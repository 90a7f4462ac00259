"""A search of the whole of a decision and of each stage, so that a group that fails at only one is found.

Each search allows for all the others already, so their results are only gathered here.
"""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import replace

from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.search import progress
from evenhand_warehouse.search.listing import Found
from evenhand_warehouse.search.options import SearchOptions
from evenhand_warehouse.search.scan import SIDES, NoGroupsError, Scan, scan


def scan_with_stages(outcomes: Outcomes, options: SearchOptions) -> Scan:
    """Searches as `scan` does, and then each stage, if the question is about several."""
    if not across_stages.covers_stages(outcomes):
        return scan(outcomes, options)
    searches = 1 + len(outcomes.stages)
    progress.begin_part(progress.Part(0, searches, outcomes.stage_words))
    parts = [scan(outcomes, options)]
    for number, stage in enumerate(outcomes.stages, start=1):
        progress.begin_part(progress.Part(number, searches, stage.stage_words))
        try:
            parts.append(scan(stage, options))
        except NoGroupsError:  # the sentences say which stages were too thin to search
            continue
    return _gathered(parts, options.limit)


def _gathered(parts: list[Scan], limit: int) -> Scan:
    whole = parts[0]
    side = SIDES[whole.measure.harm]
    strongest = _strongest((part.strongest for part in parts), side)
    every_row = _in_order([part.worst for part in parts], side)
    worst = _cut(every_row, limit, needed=[strongest, *(part.finding for part in parts)])

    unlisted = sum(part.unlisted for part in parts)
    for row in every_row:
        if row not in worst:
            unlisted += row.fields["significant"] + len(row.echoes)
    summary = whole.summary | {
        "searched": sum(part.summary["searched"] for part in parts),
        "method": "; ".join(dict.fromkeys(part.summary["method"] for part in parts)),
        "strongest": strongest.as_dict() if strongest else None,
        "stages": [{across_stages.STAGE: part.outcomes.stage, **part.summary} for part in parts],
    }
    cautions = {part.outcomes.stage: part.cautions for part in parts}
    return replace(
        whole,
        worst=worst,
        best=_in_order([part.best for part in parts], -side)[:limit],
        strongest=strongest,
        strongest_known=_strongest((part.strongest_known for part in parts), side),
        summary=summary,
        cautions=across_stages.warnings_of(whole.outcomes, cautions),
        unlisted=unlisted,
        parts=tuple(parts),
    )


def _evidence(row: Found, side: int) -> float:
    z = float(row.fields["z"])
    return z * side if side else abs(z)


def _strongest(rows: Iterable[Found | None], side: int) -> Found | None:
    return max((row for row in rows if row), key=lambda row: _evidence(row, side), default=None)


def _in_order(listings: Sequence[list[Found]], side: int) -> list[Found]:
    """Interleaves the searches' rows, and keeps each one's own order.

    Gaps by a sensitive attribute come first, then other flagged groups, and then unflagged ones.
    """

    def rank(row: Found) -> tuple[int, bool, float]:
        if row.leads and row.alike:
            return 0, row.alike.unidentified, row.alike.p_adjusted
        return 1, not row.fields["significant"], -_evidence(row, side)

    return list(heapq.merge(*listings, key=rank))


def _cut(rows: list[Found], limit: int, *, needed: Sequence[Found | None]) -> list[Found]:
    """Returns the first rows. The very first and the needed come before any others, as far as there is room.

    Otherwise one stage with many flagged groups could crowd out another's only one.
    """
    named = {(row.group, row.stage) for row in (rows[0], *needed) if row}
    places = sorted(range(len(rows)), key=lambda place: (rows[place].group, rows[place].stage) not in named)
    return [rows[place] for place in sorted(places[:limit])]
