"""Reads the notes of runs that stored them as plain text, as format 1 does.

Those notes can no longer change, so here alone their wording says what a `Message` holds in its fields.
"""

import re

from evenhand_warehouse.messages import Message, option

PRIVATE = re.compile(r" for everyone\.$|too small to stratify")
ADVICE = re.compile(r"(?<=\.) [A-Z][^.]* --[a-z][^.]*\.$")  # a last sentence that names a flag
QUOTED = r'"[^"]*"|‹.*›'  # a user's own text, in which nothing is a flag
FLAG = r"(?<![\w-])--(?P<flag>[a-z][a-z-]*)(?: (?P<value>random|[01])\b)?"  # no note gave another value
QUOTED_OR_FLAG = re.compile(f"{QUOTED}|{FLAG}")


def from_plain_text(note: str) -> Message:
    """Returns the note with its advice set apart, and as private as it always was."""
    text = note
    advice = ""
    if last_sentence := ADVICE.search(note):
        text = note[: last_sentence.start()]
        advice = last_sentence[0].lstrip()
    return Message(_with_mentions(text), _with_mentions(advice), private=bool(PRIVATE.search(note)))


def _with_mentions(text: str) -> str:
    """Returns the text with a mention of an option in place of each flag."""

    def mention(match: re.Match[str]) -> str:
        if match["flag"] is None:
            return match[0]
        return option(match["flag"].replace("-", "_"), match["value"])

    return QUOTED_OR_FLAG.sub(mention, text)
