"""Reads values such as "under 10k", "25 - 45" and "$50,000+" as places on a line, so as to order them."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from evenhand_warehouse.groups.values import DASHES

MAGNITUDES = {
    "hundred": 1e2,
    "thousand": 1e3,
    "k": 1e3,
    "million": 1e6,
    "mn": 1e6,
    "m": 1e6,
    "billion": 1e9,
    "bn": 1e9,
    "b": 1e9,
}
MINUTES_IN = {
    "second": 1 / 60,
    "sec": 1 / 60,
    "minute": 1,
    "min": 1,
    "hour": 60,
    "hr": 60,
    "day": 1_440,
    "week": 10_080,
    "month": 43_830,
    "year": 525_960,
    "yr": 525_960,
}
_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = (
    {word: number for number, word in enumerate(_COUNTING.split())}
    | {word: 10 * tens for tens, word in enumerate(_TENS.split(), start=2)}
    | {"none": 0, "once": 1, "twice": 2, "fifteen": 15}
)

_DIGITS = r"[0-9]{1,3}(?:[, ][0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?"
NUMBER = re.compile(
    rf"(?:(?P<digits>{_DIGITS})(?:st\b|nd\b|rd\b|th\b)?|\b(?P<word>{'|'.join(NUMBER_WORDS)})\b)"
    rf"(?P<magnitudes>(?: ?(?:{'|'.join(MAGNITUDES)})\b)*)"
    rf"(?: ?(?P<duration>{'|'.join(MINUTES_IN)})s?\b)?"
)
MINUS = re.compile(r"(?<![\w#%])-(?=#)")
UNITS_AS_SIGNS = re.compile("[$£€¥₹%°]")
# 1.000 may be a thousand, and 2B a class. A tilde or a word for a sign would be misread.
IN_DOUBT = re.compile(r"(?<![0-9.,])[1-9][0-9]{0,2}\.[0-9]{3}(?![0-9])|^[0-9]+b$|~|\b(minus|negative)\b")
PLURAL_ENDING = re.compile("(ren|e?s?)$")

# A value's form is its signs and these words, with # for a number and ~ for a minus.
# Any other word is its unit.
_BELOW = "under|below|less|fewer|lower|younger|smaller|before|earlier"
_ABOVE = "over|above|more|greater|higher|older|larger|after|later"
GRAMMAR = re.compile(
    f"{_BELOW}|{_ABOVE}|than|up|to|at|most|least|no|not|and|or|plus|from|between|through|but|[^a-z]"
)
_N = "(?:~ )?#"
UP_TO = re.compile(
    rf"(?:(?:{_BELOW})(?: than| -)?|up to|at most|no more than|<|< =|≤) {_N}|{_N} (?:and|or|&) (?:{_BELOW})"
)
FROM = re.compile(
    rf"(?:(?:{_ABOVE})(?: than| -)?|at least|>|> =|≥) {_N}|{_N} (?:\+|plus|(?:and|or|&) (?:{_ABOVE}|up))"
)
RANGE = re.compile(
    rf"(?:from )?{_N} (?:-|to|through|(?:to|but|-) (?:under|less than|<)) {_N}"
    rf"|between {_N} and {_N}|[(\[] {_N} , {_N} [)\]]"
)
EXACTLY = re.compile(_N)
MIN_LETTERS_OF_A_WORD = 3

Place = tuple[float, float]


class _Number(NamedTuple):
    amount: float
    magnitude: float | None
    minutes: float | None  # in one of its unit, if that is a unit of time

    def scaled(self, like: "_Number") -> float:
        """Returns its size, with the unit of time of another number if it has none."""
        return self.amount * (self.magnitude or 1) * (self.minutes or like.minutes or 1)


class _Reading(NamedTuple):
    form: str
    numbers: list[_Number]
    unit: frozenset[str]

    @property
    def is_scaled(self) -> bool:
        return any(number.magnitude or number.minutes for number in self.numbers)


def places(labels: Sequence[str]) -> list[Place] | None:
    """Returns a key to sort each label by, or None unless all are amounts, bounds or ranges of one thing."""
    texts = [" ".join(DASHES.sub("-", label).casefold().split()) for label in labels]
    if any(IN_DOUBT.search(text) for text in texts) or _are_numbered_names(texts):
        return None
    readings = []
    for text in texts:
        reading = _read(text)
        if not reading.numbers:
            return None
        readings.append(reading)
    if not _are_of_one_thing(readings):
        return None

    # In "0", "1-2 years", the first is in years too.
    timed = [number for reading in readings for number in reading.numbers if number.minutes]
    found = []
    for reading in readings:
        place = _place(reading, timed)
        if place is None:
            return None
        found.append(place)
    return found


def _are_numbered_names(texts: Sequence[str]) -> bool:
    """Returns whether they are such as "v1.9" and "v1.10", whose points are no decimal points."""
    if not all(re.fullmatch(r"[a-z ]*[0-9]+(\.[0-9]+)?", text) for text in texts):
        return False
    forms = [_read(text) for text in texts]
    if all(reading.unit for reading in forms):
        return True
    fractions = [text.partition(".")[2] for text in texts if "." in text]
    ends_in_zero = any(len(fraction) > 1 and fraction.endswith("0") for fraction in fractions)
    return ends_in_zero and len(set(map(len, fractions))) > 1


def _read(text: str) -> _Reading:
    text = UNITS_AS_SIGNS.sub("", text.replace("#", ""))
    numbers = [_number(match) for match in NUMBER.finditer(text)]
    outline = MINUS.sub("~", NUMBER.sub("#", text))
    tokens = re.findall(r"[a-z]+|\S", outline)
    form = " ".join(token for token in tokens if GRAMMAR.fullmatch(token))
    unit = frozenset(token for token in tokens if not GRAMMAR.fullmatch(token))

    signed = []
    for number, sign in zip(numbers, re.findall("(~ )?#", form), strict=True):
        if sign:
            number = number._replace(amount=-number.amount)
        signed.append(number)
    return _Reading(form, signed, unit)


def _number(match: re.Match[str]) -> _Number:
    if match["word"]:
        amount = float(NUMBER_WORDS[match["word"]])
    else:
        amount = float(re.sub("[, ]", "", match["digits"]))
    magnitude = None
    if words := match["magnitudes"].split():
        magnitude = math.prod(MAGNITUDES[word] for word in words)
    return _Number(amount, magnitude, MINUTES_IN.get(match["duration"]))


def _are_of_one_thing(readings: Sequence[_Reading]) -> bool:
    """Some may leave out the word that the others have, but a letter or two may be a unit of its own."""
    units = {reading.unit for reading in readings}
    if len(units) == 1:
        return True
    named = [unit for unit in units if unit]
    for unit in named:
        if max(map(len, unit)) < MIN_LETTERS_OF_A_WORD:
            return False
    # Beside "5 years", the word of "1 decade" is no thing that is counted but a scale that is not known.
    some_have_only_a_scale = any(reading.is_scaled and not reading.unit for reading in readings)
    if some_have_only_a_scale and any(reading.unit and not reading.is_scaled for reading in readings):
        return False
    # "1 child" and "2 children" are of one thing.
    stems = {frozenset(PLURAL_ENDING.sub("", word) for word in unit) for unit in named}
    return len(stems) == 1


def _place(reading: _Reading, timed: Sequence[_Number]) -> Place | None:
    """Returns where a value starts and ends. One with no lower end stands just before its upper end."""
    first = reading.numbers[0]
    last = reading.numbers[-1]
    like = last
    if timed and not last.minutes:
        if last.amount and len({number.minutes for number in timed}) > 1:
            return None
        like = timed[0]
    high = last.scaled(like)

    if EXACTLY.fullmatch(reading.form):
        return high, high
    if UP_TO.fullmatch(reading.form):
        return high, -math.inf
    if FROM.fullmatch(reading.form):
        return high, math.inf
    if not RANGE.fullmatch(reading.form):
        return None
    # "10-50k" starts at ten thousand, and "500-1k" at five hundred.
    if first.magnitude is None and first.amount <= last.amount:
        first = first._replace(magnitude=last.magnitude)
    low = first.scaled(like)
    if low > high:
        return None
    return low, high
