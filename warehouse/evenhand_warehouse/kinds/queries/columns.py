"""Tells the columns of a log that say nothing of who a candidate is, by their names and values."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from evenhand_warehouse.kinds.queries.facts import RunFacts

if TYPE_CHECKING:
    from evenhand_warehouse.store.manifest import Attribute, Manifest

# Where a candidate stood.
OF_THE_LISTING = re.compile(r"(\b|_)(shown|position|slot|order|page|rank)(\b|_)", re.IGNORECASE)
# How a candidate was judged, or what came of being shown.
LIKE_AN_OUTCOME = re.compile(
    r"(?:.*[_ -])?(relevance|relevant|click(s|ed)?)([_ -].*)?"
    r"|((is|was)[_ ])?(rel|grade|label|judge?ment|score|viewed|applied|contacted|shortlisted|hired|purchased"
    r"|booked|converted|dwell([_ ]time)?)",
    re.IGNORECASE,
)
LIKE_A_TIME = re.compile(r"(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})([T ].*)?|\d\d?:\d\d(:\d\d)?")


def reason_to_pass_over(manifest: Manifest, attribute: Attribute) -> str | None:
    """Returns why no groups are made of an attribute unless a question names it, if there is a reason."""
    if attribute.name in manifest.sensitive:
        return None
    if attribute.values and all(LIKE_A_TIME.fullmatch(str(value)) for value in attribute.values):
        return "dates or times"
    facts = RunFacts.of(manifest)
    # A grade that stays with a person from query to query is theirs, such as a pay grade.
    is_a_persons = facts.people < manifest.subjects and attribute.name in facts.of_people
    if (
        LIKE_AN_OUTCOME.fullmatch(attribute.name)
        and not is_a_persons
        and attribute.name not in facts.of_queries
    ):
        return "named like an outcome"
    return None
