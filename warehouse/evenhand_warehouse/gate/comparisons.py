"""The measures of rules that set each group against its reference, before or after controls."""

from dataclasses import replace

from evenhand_warehouse.errors import EvenhandError, find
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.rules import RULE
from evenhand_warehouse.measures import comparison
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option

ODDS_RATIO = comparison.ODDS_RATIO_AFTER_CONTROLS.name
# Each adjusted figure, with the one that stands beside it.
UNADJUSTED = {
    comparison.ADJUSTED_RATIO.name: comparison.RATIO.name,
    comparison.ADJUSTED_DIFFERENCE: comparison.DIFFERENCE,
    ODDS_RATIO: None,
}
NAMES = (comparison.RATIO.name, comparison.DIFFERENCE, *UNADJUSTED)


def measures_of(outcomes: Outcomes) -> list[Measure]:
    """Returns those that a question has. Each harms at the same end as the measure tested."""
    tested = outcomes.tested
    question = outcomes.question
    measures = [comparison.RATIO, comparison.difference_in(tested)]
    if question.controls or question.within:
        measures += [comparison.ADJUSTED_RATIO, comparison.adjusted_difference_in(tested)]
    if question.controls and tested.form is Form.RATE:
        measures.append(comparison.ODDS_RATIO_AFTER_CONTROLS)
    return [replace(measure, harm=tested.harm) for measure in measures]


def refuse_one_that_is_lacking(rule: str, outcomes: Outcomes, place: str) -> None:
    """Says what a rule on an adjusted figure needs, which a list of the other measures would not."""
    parts = RULE.fullmatch(rule)
    name = find(parts["measure"], UNADJUSTED) if parts else None
    if name is None or name in [measure.name for measure in measures_of(outcomes)]:
        return
    if name == ODDS_RATIO and outcomes.tested.form is not Form.RATE:
        raise EvenhandError(
            f"{place}: only a rate has odds, and the {outcomes.tested.words} is none. Put the rule on"
            f" {comparison.ADJUSTED_RATIO.name}."
        )
    raise EvenhandError(f"{place}: nothing is held constant. Name what should be with {option('controls')}.")


def in_words(measure: Measure, outcomes: Outcomes) -> str:
    """Returns a line that says what a rule's figure is of."""
    question = outcomes.question
    words = outcomes.tested.words
    if measure.name == ODDS_RATIO:
        text = f"each group's odds, on the {words}, over those of the group that it is compared with"
    else:
        operation = "over" if measure.form is Form.RATIO else "minus"
        text = f"each group's {words} {operation} that of the group that it is compared with"
    if measure.name in UNADJUSTED and question.controls:
        text += f", after controls for {', '.join(question.controls)}"
        if question.log:
            text += ", in a fit of logs"
    elif measure.name in UNADJUSTED:
        text += f", among those alike in {', '.join(question.within)}"
    return f"{measure.name} is {text}."
