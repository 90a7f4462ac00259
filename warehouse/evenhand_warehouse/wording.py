"""Numbers as they read in sentences and labels."""

import math
import re

MIN_SHOWN_P = 0.001


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """Returns a number with its noun: "1 node" or "1,200 nodes". The usual plural adds an s."""
    if count == 1:
        return f"{count:,} {singular}"
    if not plural:
        plural = f"{singular}s"
    return f"{count:,} {plural}"


def plural_of(noun: str) -> str:
    """Returns a regular noun's plural: "models" or "processes"."""
    return f"{noun}es" if noun.endswith("s") else f"{noun}s"


def exact(number: float) -> str:
    """Returns the shortest spelling that reads back as the same number."""
    if isinstance(number, int) or (number.is_integer() and abs(number) < 1e15):
        return str(int(number))
    return repr(float(number))


def rounded(number: float, digits: int = 3, *, zeros: bool = False) -> str:
    """Returns a number to so many significant digits, with no exponent unless it is extreme.

    Digits before the point are never dropped. With `zeros`, nor are zeros at the end, so a column stays even.
    """
    if not 1e-6 <= abs(number) < 1e12:
        return f"{number:.{digits}g}"
    # The exponent is taken after rounding, since 9.996 becomes 10.0.
    _, _, exponent = f"{number:.{digits - 1}e}".partition("e")
    decimals = max(0, digits - 1 - int(exponent))
    text = f"{number:,.{decimals}f}"
    if zeros or decimals == 0:
        return text
    return text.rstrip("0").rstrip(".")


def percent(share: float) -> str:
    """Returns a share as a percentage that is never rounded to none or all."""
    if 0 < share < 0.1:
        return f"{rounded(100 * share, 2)}%"
    if 0.995 <= share < 1:
        return f"{math.floor(1000 * share) / 10}%"
    return f"{share:.0%}"


def about(count: float) -> str:
    """Returns a number of people that was worked out, and not counted: "about 12" or "fewer than one"."""
    if count < 1:
        return "fewer than one"
    return f"about {count:,.0f}"


def probability(p: float) -> str:
    """Returns a p-value. One under 0.05 is never rounded up to it, or the figure would deny the verdict."""
    if p < MIN_SHOWN_P:
        return f"< {MIN_SHOWN_P}"
    if p < 0.05:
        p = min(p, 0.049)
    return f"{p:.3f}"


def p_is(p: float) -> str:
    """Returns "p = 0.012" or "p < 0.001"."""
    if p < MIN_SHOWN_P:
        return f"p {probability(p)}"
    return f"p = {probability(p)}"


def personal(text: object) -> str:
    """Marks ids or values of individuals in a note, so that a report can leave them out."""
    return f"‹{text}›"


def impersonal(note: str) -> str:
    """Returns a note without what `personal` marked, and without whatever lies between two such marks."""
    return re.sub(r"‹.*›", "(examples left out)", note, flags=re.S)
