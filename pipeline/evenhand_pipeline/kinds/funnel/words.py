"""What the words of applicant trackers mean. A word that is not here is never guessed at."""

import re
from enum import IntEnum

from evenhand_pipeline.reading.yes_no import IS_YES
from evenhand_warehouse.no_answer import plain_words

DATE = "a date"  # stands for every date in a column of a stage


class Sense(IntEnum):
    """What a value says of an application. Where several columns give a status, the highest counts."""

    BLANK = 0
    SKIPPED = 1
    UNKNOWN = 2
    NO = 3
    YES = 4
    UNDECIDED = 5  # it sounds like no decision, and the user has not said how it counts
    EXCLUDED = 6


_TICKS = {"✓": True, "✔": True, "☑": True, "✅": True, "✗": False, "✘": False, "❌": False}
_DASHES = {"-", "--", "–", "—", "."}
_NOT_THERE = re.compile(r"na|not applicable|not reached|did not reach")
_SKIPPED = re.compile(r"skip(ped)?|waived|exempt(ed)?|not (required|needed)|bypassed")
_WITHDRAWN = re.compile(
    r"\b(withdr[ae]wn?|withdrawal|no show|not interested|no longer interested|dropped out|unresponsive"
    r"|no response|(candidate|applicant) (declined|rejected)|(declined|rejected) by (candidate|applicant)"
    r"|offer (declined|rejected|refused)|(declined|rejected|refused) (the |our )?offer|rejected us"
    r"|(accepted|took) (an)?other|(failed to|did not) (attend|appear|respond|complete)"
    r"|duplicate|cancell?ed)\b"
)
_OPEN = re.compile(
    r"\b(active|open|pending|in progress|in process|in review|under review|(?<!no longer )under consideration"
    r"|hold|scheduled|wait ?list(ed)?|awaiting|tbd|incomplete|not started|undecided|not yet)\b|^new$"
)
_IN_DOUBT = re.compile(r"declined?|unknown|missing|error")  # either side may have declined
_REJECTED = re.compile(
    r"\b(reject(ed|ion)?|fail(ed)?|unsuccessful|denied|disqualified|unqualified|screened out|knocked out"
    r"|regret(ted)?|not (hired|selected|qualified|passed|advanced|suitable|offered|shortlisted|promoted)"
    r"|(did|does) not (pass|meet|advance)|no (hire|offer)|no longer (considered|under consideration))\b"
)
_HIRED = re.compile(r"hired?|offer accepted|accepted offer|promoted|selected|started|onboarded")
_PASSED = re.compile(
    r"p|pass(ed)?|advanced?|offer(ed)?|offer (made|extended)|accepted|approved|shortlisted|qualified"
    r"|successful|cleared"
)

_OFFER = r"offer(ed)?"
# The usual stages in their usual order, by words in their names. This only ever makes a proposal.
_USUAL_STAGES = (
    r"sourced|lead|prospect",
    r"appl(y|ied|icant|ication)|new|submitted|received",
    r"resume|résumé|cv|review(ed)?|eligib\w+|minimum",
    r"screen(ed|ing)?|phone|shortlist(ed)?|longlist(ed)?",
    r"assess(ed|ment)|test(ed)?|exam(ination)?|exercise|take home|challenge|work sample|assignment",
    r"interview(ed|s)?|round",
    r"on ?site|panel|final|face to face",
    r"references?",
    _OFFER,
    r"background|drug|medical",
    r"hired?|accepted|promot(ed|ion)|started|selected",
)
# Stages that can come in no other order.
_FIXED_ORDER = (r"applied|application( review)?", r"interview(ed)?", _OFFER, r"hired?")


def sense_at_a_stage(text: str) -> Sense:
    """Returns what a value in the column of one stage means. `text` is in its plain spelling."""
    is_yes = IS_YES.get(text, _TICKS.get(text))
    if is_yes is not None:
        return Sense.YES if is_yes else Sense.NO
    words = plain_words(text)
    if text == DATE or _PASSED.fullmatch(words):
        return Sense.YES
    if _SKIPPED.fullmatch(words):
        return Sense.SKIPPED
    return sense_of_a_status(text)


def sense_of_a_status(text: str) -> Sense:
    """Returns what a value says of how an application ended. A bare yes or no says nothing of that."""
    words = plain_words(text)
    if text in _DASHES or _NOT_THERE.fullmatch(words):
        return Sense.BLANK
    if _WITHDRAWN.search(words) or _OPEN.search(words) or _IN_DOUBT.fullmatch(words):
        return Sense.UNDECIDED
    if _REJECTED.search(words):
        return Sense.NO
    if _HIRED.fullmatch(words):
        return Sense.YES
    return Sense.UNKNOWN


def is_a_withdrawal(text: str) -> bool:
    return _WITHDRAWN.search(plain_words(text)) is not None


def is_open(text: str) -> bool:
    return _OPEN.search(plain_words(text)) is not None


def is_a_declined_offer(text: str) -> bool:
    words = plain_words(text).split()
    return is_a_withdrawal(text) and "offer" in words and not {"other", "another"} & set(words)


def usual_place(name: str) -> int | None:
    """Returns where a stage of this name usually comes, or None if the name is no usual one."""
    words = plain_words(name)
    places = [place for place, usual in enumerate(_USUAL_STAGES) if re.search(rf"\b({usual})\b", words)]
    if not places:
        return None
    if re.search(r"\bphone\b", words):  # a phone interview is a screen
        return min(places)
    return max(places)


def is_offer_or_later(name: str) -> bool:
    return (usual_place(name) or 0) >= _USUAL_STAGES.index(_OFFER)


def fixed_place(name: str) -> int | None:
    """Returns the place of a stage among those whose order is certain, or None if it is not one."""
    words = plain_words(name)
    for place, pattern in enumerate(_FIXED_ORDER):
        if re.fullmatch(pattern, words):
            return place
    return None


def is_a_rejection(text: str) -> bool:
    return sense_of_a_status(text) is Sense.NO
