"""Rules on models as a page or a report reads them: "parity gap under 5 points"."""

from evenhand_warehouse.groups.choice import NEEDS_SENSITIVE, Wording
from evenhand_warehouse.groups.rules import Rule
from evenhand_warehouse.measures.declaration import Measure

SIGN_WORDS = {"<": "under", "<=": "at most", ">": "over", ">=": "at least"}


def cautious_end(sign: str) -> str:
    """Returns the end of an interval that finds a limit with this sign the hardest to meet."""
    return "_high" if sign.startswith("<") else "_low"


def number_as_shown(measure: Measure, value: float) -> str:
    """Returns a limit in the units in which its measure is shown, without the unit: 5 for 5 points."""
    if measure.percentage:
        value *= 100
    return f"{value:.12g}"


def unit_of(measure: Measure) -> str:
    if measure.points:
        return "points"
    return "%" if measure.percentage else ""


def limit_in_words(rule: Rule) -> str:
    """Returns such as "under 5 points"."""
    number = number_as_shown(rule.measure, rule.limit).replace("-", "−")
    unit = unit_of(rule.measure)
    if unit == "points":
        unit = " point" if number == "1" else " points"
    return f"{SIGN_WORDS[rule.sign]} {number}{unit}"


def rule_in_words(rule: Rule) -> str:
    if rule.measure == NEEDS_SENSITIVE and rule.allows(0) and not rule.allows(1):
        return "no need to know a person's group"
    words = f"{rule.measure.words} {limit_in_words(rule)}"
    if not rule.end:
        return words
    if rule.end == cautious_end(rule.sign):
        return f"{words}, even allowing for chance"
    return f"{words}, at the {rule.end.removeprefix('_')} end of its interval"


class PlainWording(Wording):
    """Puts a choice in the titles and units of the page, for a reader who typed no rule."""

    def rule(self, rule: Rule) -> str:
        return f"“{rule_in_words(rule)}”"

    def measure(self, measure: Measure) -> str:
        return measure.words

    def figure(self, measure: Measure, value: float) -> str:
        return measure.show(value)
