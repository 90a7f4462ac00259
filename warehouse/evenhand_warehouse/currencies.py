"""The marks that say which currency an amount is in, and whether several can mean the same one."""

import re
from collections.abc import Iterable

DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "ARS", "CLP", "COP", "TWD", "BRL")
OTHER_CODES = (
    *("EUR", "GBP", "CHF", "SEK", "NOK", "DKK", "ISK", "PLN", "CZK", "HUF", "RON", "BGN", "TRY", "UAH"),
    *("RUB", "JPY", "CNY", "KRW", "INR", "PKR", "IDR", "MYR", "THB", "PHP", "VND", "ILS", "AED", "SAR"),
    *("ZAR", "NGN", "KES", "EGP"),
)
CODES = (*DOLLARS, *OTHER_CODES)
# The currencies that each mark may stand for, by the mark in lower case and without a full stop.
MEANINGS = {
    "$": DOLLARS,
    "us$": ("USD",),
    "c$": ("CAD",),
    "ca$": ("CAD",),
    "a$": ("AUD",),
    "au$": ("AUD",),
    "nz$": ("NZD",),
    "s$": ("SGD",),
    "hk$": ("HKD",),
    "r$": ("BRL",),
    "£": ("GBP", "EGP"),
    "€": ("EUR",),
    "euro": ("EUR",),
    "euros": ("EUR",),
    "¥": ("JPY", "CNY"),
    "円": ("JPY",),
    "元": ("CNY", "TWD"),
    "₹": ("INR",),
    "rs": ("INR", "PKR"),
    "fr": ("CHF",),
    "sfr": ("CHF",),
    "kr": ("SEK", "NOK", "DKK", "ISK"),
    "zł": ("PLN",),
    "kč": ("CZK",),
    "ft": ("HUF",),
    "lei": ("RON",),
    "лв": ("BGN",),
}
_MARKS = sorted([*MEANINGS, *CODES], key=len, reverse=True)
MARK = rf"(?i:{'|'.join(mark.replace('$', '[$]') for mark in _MARKS)}|\p{{Sc}})"  # for Arrow


def meanings_of(mark: str) -> set[str]:
    return set(MEANINGS.get(mark.lower().rstrip("."), [mark.upper()]))


def first_to_differ(marks: Iterable[str]) -> tuple[str, str] | None:
    """Returns two marks that cannot be of one currency, as £ and EUR cannot and $ and USD can."""
    earlier: list[str] = []
    for mark in marks:
        for other in earlier:
            if meanings_of(mark).isdisjoint(meanings_of(other)):
                return other, mark
        earlier.append(mark)
    return None


def is_named_in(name: str) -> bool:
    """Says whether a column's name gives its currency, as "Salary (EUR)" does."""
    words = re.findall(r"[A-Z]+|[€£]", name.upper())
    return any(word in (*CODES, "€", "£") for word in words)
