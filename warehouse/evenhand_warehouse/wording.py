"""Numbers as they read in sentences and labels."""

import math
import re


def counted(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def exact(number: float) -> str:
    """The shortest spelling that reads back as the same number."""
    if isinstance(number, int) or (number.is_integer() and abs(number) < 1e15):
        return str(int(number))
    return repr(float(number))


def rounded(number: float, digits: int = 3, *, zeros: bool = False) -> str:
    """So many significant digits, with no exponent unless it is extreme. `zeros` keeps a column even."""
    if number == 0 or not 1e-6 <= abs(number) < 1e12:
        return f"{number:.{digits}g}"
    places = max(0, digits - 1 - int(f"{number:.{digits - 1}e}".partition("e")[2]))
    text = f"{number:,.{places}f}"
    return text.rstrip("0").rstrip(".") if places and not zeros else text


def percent(share: float) -> str:
    """A share that never rounds to none or all unless it is."""
    if 0 < share < 0.1:
        return f"{rounded(100 * share, 2)}%"
    if 0.995 <= share < 1:
        return f"{math.floor(1000 * share) / 10}%"
    return f"{share:.0%}"


def probability(p: float) -> str:
    """A p-value. One under 0.05 is never rounded up to it, or the figure would deny the verdict."""
    if p < 0.001:
        return "< 0.001"
    return f"{min(p, 0.049) if p < 0.05 else p:.3f}"


def p_is(p: float) -> str:
    return f"p {probability(p)}" if p < 0.001 else f"p = {probability(p)}"


def personal(text: object) -> str:
    """Marks ids or values of individuals in a note, so that a report can leave them out."""
    return f"‹{text}›"


def impersonal(note: str) -> str:
    return re.sub(r"‹.*›", "(examples left out)", note, flags=re.S)
