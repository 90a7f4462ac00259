"""What a gap can be compared within, and the groups divided by it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from evenhand_warehouse.groups.bins import NO_BINS
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.controls.terms import named_controls
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.values import MAX_GROUPS, split_option
from evenhand_warehouse.groups.within import Stratified, stratify
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.store.manifest import Attribute

MAX_EXACT_AMOUNTS = 200
MIN_SUBJECTS_PER_VALUE = 5
BANDS = 10


@dataclass(frozen=True)
class Held:
    """Attributes that are held alike.

    Attributes:
        attributes: Their names.
        name: What those who are alike share, as it follows "the same".
        topic: The same as it follows "goes with".
        cuts: Pairs of an attribute and its bins, which stand in for any rules of the question on it.
    """

    attributes: tuple[str, ...]
    name: str
    topic: str
    cuts: tuple[tuple[str, str], ...] = ()

    @classmethod
    def exactly(cls, *attributes: str) -> Self:
        """Holds each value apart, unless the question has bins or merges for the attribute."""
        name = " and ".join(attributes)
        return cls(attributes, name, name)

    @classmethod
    def in_bands(cls, attribute: str) -> Self:
        """Holds an amount alike in bands of about equally many subjects."""
        return cls((attribute,), f"band of {attribute}", attribute, cuts=((attribute, f"q{BANDS}"),))

    def together_with(self, other: Self) -> Self:
        return type(self)(
            attributes=self.attributes + other.attributes,
            name=f"{self.name} and {other.name}",
            topic=f"{self.topic} and {other.topic} together",
            cuts=self.cuts + other.cuts,
        )


def as_asked(outcomes: Outcomes, *attributes: str) -> Held:
    """Holds attributes alike as the question divides them. The name says so if that is into bins."""
    in_bins = set()
    for rule in outcomes.question.bin:
        attribute, bins = split_option(outcomes.run, place=rule, rule=rule, example=rule)
        if bins.strip().lower() != NO_BINS:
            in_bins.add(attribute.name)
    names = [f"band of {name}" if name in in_bins else name for name in attributes]
    return replace(Held.exactly(*attributes), name=" and ".join(names))


def can_be_banded(outcomes: Outcomes, attribute: Attribute, *, over: int = BANDS) -> bool:
    """Returns whether it is an amount with over so many values, which the question has not divided."""
    return attribute.is_amount and attribute.distinct > over and not _is_regrouped(outcomes, attribute)


def usual_way_to_hold(outcomes: Outcomes, attribute: Attribute) -> Held | None:
    """Returns how to hold an attribute alike, or None for text such as a name, which hardly any share."""
    is_shared = attribute.distinct * MIN_SUBJECTS_PER_VALUE <= outcomes.run.manifest.subjects
    if can_be_banded(outcomes, attribute) and (attribute.distinct > MAX_EXACT_AMOUNTS or not is_shared):
        return Held.in_bands(attribute.name)
    if _is_regrouped(outcomes, attribute) or (is_shared and attribute.distinct <= MAX_GROUPS):
        return as_asked(outcomes, attribute.name)
    return None


def controls_held_alike(outcomes: Outcomes) -> list[Held]:
    """Returns a way to hold alike each of the question's controls that has one. Numbers go in bands."""
    ways = []
    for control in named_controls(outcomes.run, outcomes.question, outcomes.other_outcomes):
        if control.outcomes_sql:  # only an attribute makes strata
            continue
        if control.partition is None and can_be_banded(outcomes, control.attribute):
            ways.append(Held.in_bands(control.name))
        elif control.attribute.distinct <= MAX_GROUPS and not control.years_sql:
            ways.append(as_asked(outcomes, control.name))
    return ways


def divided(outcomes: Outcomes, cells: Cells, held: Held, measures: Sequence[Measure]) -> Stratified:
    """Counts the groups again, inside the strata that `held` makes."""
    question = outcomes.question
    cut = dict(held.cuts)

    def on_other_attributes(rules: Sequence[str]) -> tuple[str, ...]:
        return tuple(rule for rule in rules if _subject_of(outcomes, rule) not in cut)

    within = question.but(
        within=held.attributes,
        controls=(),
        categorical=(),
        log=False,
        bin=(*on_other_attributes(question.bin), *(f"{name}={bins}" for name, bins in cut.items())),
        merge=on_other_attributes(question.merge),
        binary=on_other_attributes(question.binary),
    )
    stratified = stratify(outcomes_of(outcomes.run, within), cells, measures)
    assert stratified
    return stratified


def _is_regrouped(outcomes: Outcomes, attribute: Attribute) -> bool:
    question = outcomes.question
    rules = (*question.bin, *question.merge, *question.binary)
    return any(_subject_of(outcomes, rule) == attribute.name for rule in rules)


def _subject_of(outcomes: Outcomes, rule: str) -> str:
    """Returns the name of the attribute that a rule is about. The question has checked the rule."""
    attribute, _ = split_option(outcomes.run, place=rule, rule=rule, example=rule)
    return attribute.name
