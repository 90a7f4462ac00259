"""The order that values' text shows: that of amounts, of the calendar, or of a scale such as low to high."""

import re
from collections.abc import Sequence
from typing import Any

from evenhand_warehouse.groups import quantities
from evenhand_warehouse.no_answer import unanswered

# A scale's steps are parted by commas, and the names of one step by bars.
MONTHS = (
    "january|jan,february|feb,march|mar,april|apr,may,june|jun,july|jul,august|aug,september|sept|sep,"
    "october|oct,november|nov,december|dec"
)
QUARTERS = "q1,q2,q3,q4"
_MIDDLE = "medium|med|mid|middle|moderate|average|normal"
_NEITHER = "neutral|neither|undecided"
SCALES = (
    MONTHS,
    "monday|mon,tuesday|tues|tue,wednesday|wed,thursday|thurs|thur|thu,friday|fri,saturday|sat,sunday|sun",
    "morning,midday|noon,afternoon,evening,night",
    "first,second,third,fourth,fifth,sixth,seventh,eighth,ninth,tenth",
    "i,ii,iii,iv,v,vi,vii,viii,ix,x,xi,xii",
    f"none|no,lowest,very low,low|lower,lower middle|medium low|below average,{_MIDDLE},"
    "upper middle|medium high|above average,high|higher|upper,very high,highest|critical",
    f"tiny|micro,very small|extra small,small,{_MIDDLE},large|big,very large|extra large,huge",
    "xxs,xs,s,m,l,xl,xxl",
    "none,minimal,mild,moderate,severe,very severe",
    "very poor|very bad,poor|bad,fair|average,good,very good,excellent",
    "never,rarely|seldom,occasionally,sometimes,often|frequently,very often|usually,always",
    "daily,weekly,monthly,quarterly,yearly|annually,never",
    f"strongly disagree,disagree,somewhat disagree,{_NEITHER}|neither agree nor disagree,somewhat agree,"
    "agree,strongly agree",
    f"very dissatisfied,dissatisfied,somewhat dissatisfied,{_NEITHER}|neither satisfied nor dissatisfied,"
    "somewhat satisfied,satisfied,very satisfied",
    f"very unlikely,unlikely,somewhat unlikely,{_NEITHER},somewhat likely,likely,very likely",
    "young|younger,middle aged|middle,old|older|elderly",
    "intern,entry,junior,mid|intermediate,senior",
    "freshman,sophomore,junior,senior",
    "beginner|novice,intermediate,advanced,expert",
)
# Beside those that stand for no answer, these have no place in any order.
LEFT_OVER = ("other", "others", "not applicable", "n a")
YEAR = re.compile("[12][0-9]{3}")


def in_order_shown(labels: Sequence[str]) -> list[str]:
    """Returns labels in the order that their text shows, or as they came if it shows none for certain.

    Values such as "Other" and "Unknown" do not spoil an order, and come after it.
    """
    placed = []
    left_over = []
    for label, is_no_answer in zip(labels, unanswered(labels), strict=True):
        words = " ".join(_words(label))
        if words in LEFT_OVER or (is_no_answer and words != "none"):
            left_over.append(label)
        else:
            placed.append(label)
    if len(placed) < 2:
        return list(labels)

    keys: Sequence[Any] | None = _on_a_scale(placed) or _in_the_calendar(placed) or quantities.places(placed)
    if keys is None:
        return list(labels)
    key_of = dict(zip(placed, keys, strict=True))
    return [*sorted(placed, key=key_of.__getitem__), *left_over]


def _words(label: str) -> list[str]:
    return re.findall(r"[^\W_]+", label.casefold())


def _steps(scale: str) -> dict[str, int]:
    steps: dict[str, int] = {}
    for step, names in enumerate(scale.split(",")):
        steps |= dict.fromkeys(names.split("|"), step)
    return steps


def _on_a_scale(labels: Sequence[str]) -> list[int] | None:
    """Returns each label's step on a scale that has them all, with or without a word that they all have."""
    worded = [_words(label) for label in labels]
    shared = set(worded[0]).intersection(*worded)  # such as the "risk" of "Low risk"
    whole = [" ".join(words) for words in worded]
    distinctive = []
    for words in worded:
        distinctive.append(" ".join(word for word in words if word not in shared))

    for names in (whole, distinctive):
        for steps in map(_steps, SCALES):
            if all(name in steps for name in names):
                return [steps[name] for name in names]
    return None


def _in_the_calendar(labels: Sequence[str]) -> list[tuple[int, int]] | None:
    """Returns the year and the month or quarter of labels such as "Dec 2024" and "2025 Q1"."""
    return _by_year(labels, _steps(MONTHS)) or _by_year(labels, _steps(QUARTERS))


def _by_year(labels: Sequence[str], steps: dict[str, int]) -> list[tuple[int, int]] | None:
    keys = []
    for label in labels:
        words = sorted(_words(label))  # digits come before letters
        if len(words) != 2 or not YEAR.fullmatch(words[0]) or words[1] not in steps:
            return None
        keys.append((int(words[0]), steps[words[1]]))
    return keys
