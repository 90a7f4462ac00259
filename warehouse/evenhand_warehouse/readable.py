"""Users' text as people are shown it: with control characters spelled out, and long values shortened.

It is applied where text leaves the program for a terminal, a log or a page. CSV and JSON keep the exact text.
"""

import hashlib
import re

from evenhand_warehouse.messages import worded

LONGEST_VALUE = 120
LONGEST_CELL = 400  # a cell may hold several values, or a remark
LONGEST_LINE = 3_000

# C0 and C1 controls, line separators, what turns the direction of text, and a file name's stray bytes.
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
QUOTED = re.compile(r'"[^"]*"|“[^“”]*”|‹[^‹›]*›')


class Shown(str):
    """Text for people that knows the exact text it stands for, which CSV and JSON write in its place."""

    exact: str


def shown_for(exact: str, text: str) -> str:
    """Returns `text`, marked as standing for `exact` if the two differ."""
    if text == exact:
        return text
    shown = Shown(text)
    shown.exact = exact
    return shown


def escaped(text: str) -> str:
    """Returns text with the options that it mentions named, and its control characters spelled out."""
    return without_controls(worded(text))


def without_controls(text: str) -> str:
    r"""Spells out each control character as Python does, such as \n or \x1b."""
    return CONTROLS.sub(lambda control: control[0].encode("unicode_escape").decode(), text)


def shortened(value: str, max_length: int = LONGEST_VALUE) -> str:
    """Returns a value escaped, and without its middle if it has over `max_length` characters.

    A shortened value ends with a digest of the whole, so that two which differ anywhere can be told apart.
    """
    text = escaped(value)
    if len(text) <= max_length:
        return text
    digest = hashlib.sha256(text.encode()).hexdigest()[:6]
    start = text[: max_length // 3]
    end = text[-(max_length // 7) :]
    return f"{start}…{end} #{digest}"


def readable(line: str) -> str:
    """Returns a sentence or message escaped, with any very long value in it shortened."""
    text = QUOTED.sub(_shortened_quotation, escaped(line))
    return shortened(text, LONGEST_LINE)


def _shortened_quotation(quotation: re.Match[str]) -> str:
    text = quotation[0]
    if len(text) <= LONGEST_CELL:  # it may be a whole rule, or the words between two stray marks
        return text
    return text[0] + shortened(text[1:-1]) + text[-1]
