"""Controls that are not what they seem: codes taken as sizes, ids, dates, or the outcome over again."""

import re

import numpy as np

from evenhand_warehouse.groups.controls.sample import Sample
from evenhand_warehouse.groups.controls.terms import Control, is_mostly_numbers, looks_like_dates
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.groups.partitions import MAX_UNBINNED_VALUES
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Floats, Integers, divide
from evenhand_warehouse.wording import counted

RESTATES = 0.98  # the share of the outcome's variance that one control accounts for
MIN_ROWS_TO_JUDGE = 20
FAR_OUT = 5  # times the range of all of a number's other values
MIN_VALUES_TO_JUDGE = 6
WORDS_FOR_CODES = {
    *("id", "code", "cat", "category", "type", "class", "grade", "level", "band", "position", "job", "title"),
    *("dept", "department", "division", "region", "site", "location", "branch", "zip", "postcode"),
    *("occupation", "industry", "sector", "function"),
}
WORDS_FOR_SIZES = {
    *("age", "year", "years", "months", "weeks", "days", "hours", "tenure", "service", "experience"),
    *("seniority", "count", "children", "score", "size", "rate", "amount", "income"),
}
DATES_IN_FIGURES = (19000101, 21001231)


def about_the_controls(outcomes: Observations, sample: Sample) -> list[str]:
    """Returns a warning for each control that may not do what its user meant."""
    warnings = []
    may_be_codes = []
    for control, values in zip(sample.controls, sample.values, strict=True):
        if control.partition:
            codes = values.astype(np.int64, copy=False)
            warnings += [_of_its_text(control), _lone_members(outcomes, sample, control, codes)]
            continue
        numbers = values.astype(float, copy=False)
        if _is_of_whole_numbers(control, numbers):
            if warning := _not_a_size(control, numbers):
                warnings.append(warning)
            elif _may_be_codes(control):
                may_be_codes.append(control)
        warnings.append(_far_from_the_rest(control, numbers))
        if sample.log and control.outcomes_sql:
            warnings.append(_not_logged(control))
    warnings.append(_taken_as_numbers(may_be_codes))
    for name in restating(sample):
        warnings.append(
            f"{name} all but restates the outcome, so holding it constant leaves next to no room for a gap,"
            " however large that is. If it follows from the outcome, or is set along with it, take it out of"
            f" {option('controls')}."
        )
    return [warning for warning in warnings if warning]


def restating(sample: Sample) -> list[str]:
    """Names the controls that all but restate the outcome."""
    if sample.rows < MIN_ROWS_TO_JUDGE:
        return []
    names = []
    for control, values in zip(sample.controls, sample.values, strict=True):
        if control.partition:
            restates = _categories_restate(sample, values.astype(np.int64, copy=False))
        else:
            restates = _number_restates(sample, values.astype(float, copy=False))
        if restates:
            names.append(control.name)
    return names


def _not_logged(control: Control) -> str:
    warning = f"{control.name} is held constant as it is, and not as its log, though the fit is of logs."
    if 2 in control.powers:
        return warning
    return f"{warning} If the two amounts go in proportion, add {control.name}^2 to {option('controls')}."


def _lone_members(outcomes: Observations, sample: Sample, control: Control, codes: Integers) -> str:
    lone = int((sample.members_in_each(codes) == 1).sum())
    if not lone:
        return ""
    categories = counted(lone, "category", "categories")
    verb = "has" if lone == 1 else "have"
    if lone < outcomes.question.private_under:
        categories, verb = "A few categories", "have"
    return (
        f"{categories} of {control.name} {verb} only one member, who has nobody there to be compared with and"
        f" adds nothing to the gap after controls. Join small categories with {option('merge')}."
    )


def _of_its_text(control: Control) -> str:
    """Tells of a few dates or numbers that are taken as categories. Many would have been refused."""
    assert control.partition
    if control.attribute.numeric or control.declared:
        return ""
    labels = control.partition.labels
    if looks_like_dates(labels):
        return f"{control.name} holds dates, and each is taken as a category, in no order."
    if is_mostly_numbers(labels):
        return (
            f"{control.name} has words among its numbers, so each value is taken as a category. For a number,"
            f" make the audit again with those words in {option('missing')}."
        )
    return ""


def _is_of_whole_numbers(control: Control, numbers: Floats) -> bool:
    """Returns whether it has several, and nothing else shows that they are sizes."""
    if control.attribute.distinct <= 2 or 2 in control.powers or control.outcomes_sql or control.years_sql:
        return False
    return bool((numbers == np.rint(numbers)).all())


def _words_of(name: str) -> set[str]:
    return set(re.split(r"[\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _not_a_size(control: Control, numbers: Floats) -> str:
    distinct = control.attribute.distinct
    name = control.name
    earliest, latest = DATES_IN_FIGURES
    if earliest <= numbers.min() and numbers.max() <= latest and _are_days_of_months(numbers):
        return (
            f"{name} looks like dates written in figures, and is taken as a number, which leaps at each new"
            " year. A number of years or days would fit better."
        )
    words = _words_of(name)
    if words & WORDS_FOR_SIZES:
        return ""
    fills_its_range = np.ptp(numbers) < 2 * distinct
    if distinct >= len(numbers) >= MIN_ROWS_TO_JUDGE and (fills_its_range or "id" in words):
        return (
            f"{name} is different in every row, as an id is, and is taken as a number. If it measures"
            f" nothing, take it out of {option('controls')}."
        )
    return ""


def _far_from_the_rest(control: Control, numbers: Floats) -> str:
    """Tells of a value such as 999 for "not known". It is not quoted, since it may be one person's."""
    if control.attribute.distinct < MIN_VALUES_TO_JUDGE or len(numbers) < MIN_ROWS_TO_JUDGE:
        return ""
    for end, extreme in (("highest", numbers.max()), ("lowest", numbers.min())):
        others = numbers[numbers != extreme]
        if len(others) and 0 < FAR_OUT * np.ptp(others) < np.abs(others - extreme).min():
            return (
                f"The {end} value of {control.name} is far from all its others, so it sets the slope, and"
                f" {control.name} is hardly held constant among the rest. If it is a code for no answer,"
                f" make the audit again with it in {option('missing')}. Otherwise use {option('bin')}."
            )
    return ""


def _may_be_codes(control: Control) -> bool:
    words = _words_of(control.name)
    if words & WORDS_FOR_SIZES:
        return False
    return control.attribute.distinct <= MAX_UNBINNED_VALUES or bool(words & WORDS_FOR_CODES)


def _taken_as_numbers(controls: list[Control]) -> str:
    if not controls:
        return ""
    remedy = f"If they are codes or grades, use {option('categorical')}."
    if len(controls) > 1:
        names = ", ".join(control.name for control in controls)
        return f"Each of these is taken as a number, so a step counts by its size: {names}. {remedy}"
    [control] = controls
    return (
        f"{control.name} is taken as a number, so each step from one of its {control.attribute.distinct:,}"
        f" values to the next counts by its size. {remedy}"
    )


def _are_days_of_months(numbers: Floats) -> bool:
    return bool((numbers % 100 <= 31).all() and (numbers // 100 % 100 <= 12).all())


def _number_restates(sample: Sample, numbers: Floats) -> bool:
    """Returns whether the outcome is close to a multiple or a power of it, or is a threshold on it."""
    amounts = sample.amounts
    if _shared_variance(numbers, amounts) >= RESTATES:
        return True
    if amounts.min() > 0:
        logs = np.log(amounts)
        if _shared_variance(numbers, logs) >= RESTATES:
            return True
        if numbers.min() > 0 and _shared_variance(np.log(numbers), logs) >= RESTATES:
            return True
    is_highest = amounts == amounts.max()
    has_two_values = (is_highest | (amounts == amounts.min())).all()
    return bool(has_two_values) and _are_bands(numbers, is_highest.astype(np.int64))


def _categories_restate(sample: Sample, codes: Integers) -> bool:
    """Returns whether the outcome hardly varies inside them, or they are bands of it."""
    outcome = sample.outcome
    counts = np.bincount(codes)
    spare_rows = sample.rows - np.count_nonzero(counts)
    if spare_rows < MIN_ROWS_TO_JUDGE or outcome.min() == outcome.max():
        return False
    inside = outcome - divide(np.bincount(codes, outcome), counts)[codes]
    return bool(inside @ inside / spare_rows <= (1 - RESTATES) * outcome.var()) or _are_bands(outcome, codes)


def _are_bands(values: Floats, codes: Integers) -> bool:
    """Returns whether there are several categories, and no two of their ranges meet."""
    lowest = np.full(codes.max() + 1, np.inf)
    highest = np.full(codes.max() + 1, -np.inf)
    np.minimum.at(lowest, codes, values)
    np.maximum.at(highest, codes, values)
    order = np.argsort(lowest)[: np.isfinite(lowest).sum()]
    return len(order) > 1 and bool((highest[order[:-1]] < lowest[order[1:]]).all())


def _shared_variance(one: Floats, other: Floats) -> float:
    if one.min() == one.max() or other.min() == other.max():
        return 0
    return float(np.corrcoef(one / np.abs(one).max(), other / np.abs(other).max())[0, 1] ** 2)
