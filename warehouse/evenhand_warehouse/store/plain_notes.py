"""Reads the notes of runs that stored them as plain text, as format 1 does.

Those notes can no longer change, so here alone their wording says what a `Message` holds in its fields.
"""

import re

from evenhand_warehouse.messages import Message, option

PRIVATE = re.compile(r" for everyone\.$|too small to stratify")
ADVICE = re.compile(r"(?<=\.) [A-Z][^.]* --[a-z][^.]*\.$")  # a last sentence that names a flag
# A flag, unless it stands in quotation marks, where it is a user's own text.
FLAG = re.compile(r"\"[^\"]*\"|‹.*›|(?<![\w-])--([a-z][a-z-]*)")


def from_plain_text(note: str) -> Message:
    """Returns the note with its advice set apart, and as private as it always was."""
    text, advice = note, ""
    if found := ADVICE.search(note):
        text, advice = note[: found.start()], found[0].lstrip()
    return Message(_with_mentions(text), _with_mentions(advice), private=bool(PRIVATE.search(note)))


def _with_mentions(text: str) -> str:
    def mention(found: re.Match[str]) -> str:
        flag = found[1]
        return option(flag.replace("-", "_")) if flag else found[0]

    return FLAG.sub(mention, text)
