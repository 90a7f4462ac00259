"""Runs Typst, which sets a PDF's pages and turns a chart into a picture.

Text reaches it only as data, never as source, so none of it can be taken for markup.
"""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from typing import Any, Final

import typst

from evenhand_warehouse.store.database import now

TYPEFACE = "Libertinus Serif"  # Typst's wheel holds it, with Latin, Greek, Cyrillic and Hebrew
# PDF/A is the form for archives. It holds its fonts, and allows no empty box in place of a character.
STANDARD: Final = "a-2b"
PIXELS_PER_INCH = 240
SAMPLE = b"#json(bytes(sys.inputs.data))"
PICTURE = b"""#let chart = json(bytes(sys.inputs.data))
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(chart.svg), format: "svg", width: chart.width * 1pt)"""


class NoFontError(Exception):
    """Neither Typst nor this computer has a font with one of a text's characters."""

    def __init__(self, character: str) -> None:
        super().__init__(character)
        self.character = character


def today() -> datetime:
    """Returns a file's date. It has no time of day, so that a report made twice is the same file."""
    return datetime.fromisoformat(now()[:10]).replace(tzinfo=UTC)


def pdf(source: bytes, data: Any) -> bytes:
    """Returns the pages that a Typst program makes of some data."""
    return _compile(source, data, _fonts_for(data), format="pdf", pdf_standards=STANDARD, timestamp=today())


def png(svg: str, width: float) -> bytes:
    """Returns a drawing as a picture that is `width` points wide."""
    data = {"svg": svg, "width": width}
    return _compile(PICTURE, data, _fonts_for(data), format="png", ppi=PIXELS_PER_INCH)


def _compile(source: bytes, data: Any, fonts: typst.Fonts, **output: Any) -> bytes:
    inputs = {"data": json.dumps(data)}
    content: bytes = typst.compile(source, font_paths=fonts, sys_inputs=inputs, **output)
    return content


@cache
def _own_fonts() -> typst.Fonts:
    return typst.Fonts(include_system_fonts=False)


def _fonts_for(data: Any) -> typst.Fonts:
    """Returns Typst's own fonts if they will do, as they are the same everywhere, or adds the computer's."""
    unusual = sorted(character for character in set(json.dumps(data, ensure_ascii=False)) if character > "~")
    if _can_draw(unusual, _own_fonts()):
        return _own_fonts()
    fonts = typst.Fonts(include_system_fonts=True)
    if _can_draw(unusual, fonts):
        return fonts
    while len(unusual) > 1:
        first, second = unusual[: len(unusual) // 2], unusual[len(unusual) // 2 :]
        unusual = second if _can_draw(first, fonts) else first
    raise NoFontError(unusual[0])


def _can_draw(characters: Sequence[str], fonts: typst.Fonts) -> bool:
    try:
        _compile(SAMPLE, " ".join(characters), fonts, format="pdf", pdf_standards=STANDARD, timestamp=today())
    except typst.TypstError:
        return False
    return True
