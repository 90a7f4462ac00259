"""The best model for an objective, among those that meet some rules."""

from collections.abc import Sequence
from dataclasses import dataclass

from evenhand_warehouse.errors import EvenhandError, choose, listing
from evenhand_warehouse.groups.comparison import Comparison
from evenhand_warehouse.groups.rules import Rule
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option

NEEDS_SENSITIVE = Measure(
    "needs_sensitive", "Needs the group", "1 if it needs it to predict, else 0.", Form.SUMMARY
)


@dataclass(frozen=True)
class Choice:
    models: list[str]
    measures: list[Measure]  # those that the choice rests on
    answer: str
    doubts: list[str]


def choose_model(compared: Comparison, best: str | None, require: Sequence[str]) -> Choice:
    """Without an objective, every model that meets the rules. One that predicts one class never counts."""
    if compared.fairness is None:
        raise EvenhandError(
            f"Fewer than two groups are large enough to have a gap. Change {option('by')}, {option('where')} or {option('min_size')}."
        )
    rules = [Rule.parse(text, [*compared.measures, NEEDS_SENSITIVE]) for text in require]
    objective = _objective(compared, best) if best else None
    for rule in rules:
        if all(rule.value_in(summary) is None for summary in compared.summaries.values()):
            raise EvenhandError(
                f"{option('require', rule.text)}: no model has {rule.measure.name}{rule.end}. Leave it out."
            )
    measures = [*([objective] if objective else []), *(rule.measure for rule in rules)]
    summaries = compared.summaries
    meeting = [
        model
        for model, summary in summaries.items()
        if all(rule.allows(rule.value_in(summary)) for rule in rules)
        and (objective is None or summary[objective.name] is not None)
    ]
    able = [model for model in meeting if not summaries[model].get("one_class")]
    said = " and ".join(rule.text for rule in rules)
    if not able:
        apart = f", leaving aside {listing(meeting)} for predicting one class" if meeting else ""
        lead = f"No model meets {said}" if rules else "No model qualifies"
        return Choice([], measures, " ".join([f"{lead}{apart}.", *_nearest(compared, rules)]), [])
    if objective is None:
        answer = f"{len(able)} of {len(summaries)} models {'meets' if len(able) == 1 else 'meet'} {said}."
        return Choice(able, measures, answer, [d for model in able for d in _unsure(compared, model, rules)])

    winner, *others = sorted(
        able, key=lambda m: summaries[m][objective.name] * (-1 if objective.harm == "low" else 1)
    )
    among = f"Of the {len(able)} that meet {said}, the" if rules else "The"
    lead = (
        f"{among} best on {objective.name} is"
        if others or not rules
        else f"The only model that meets {said} is"
    )
    figures = ", ".join(f"{m.words} {m.show(summaries[winner][m.name])}" for m in dict.fromkeys(measures))
    doubts = _unsure(compared, winner, rules)
    low, high = (summaries[winner].get(objective.name + end) for end in ("_low", "_high"))
    if close := [m for m in others if low is not None and low <= summaries[m][objective.name] <= high]:
        doubts.append(
            f"Within {winner}'s interval for {objective.name}, so perhaps as good: {listing(close)}."
        )
    return Choice([winner], measures, f"{lead} {winner}: {figures}.", doubts)


def _objective(compared: Comparison, name: str) -> Measure:
    known = {measure.name: measure for measure in compared.measures if measure.harm}
    return known[choose(name, known, what="measure with a better end called", place=option("best"))]


def _nearest(compared: Comparison, rules: Sequence[Rule]) -> list[str]:
    sentences = []
    for rule in rules:
        values = {
            model: value
            for model, summary in compared.summaries.items()
            if (value := rule.value_in(summary)) is not None and not summary.get("one_class")
        }
        if values and not any(map(rule.allows, values.values())):
            model = min(values, key=lambda model: abs(values[model] - rule.limit))
            sentences.append(f"The nearest to {rule.text} is {model}, at {values[model]:.4g}.")
    return sentences


def _unsure(compared: Comparison, model: str, rules: Sequence[Rule]) -> list[str]:
    summary = compared.summaries[model]
    return [
        f"{model} meets {rule.text} on its estimate, but its interval crosses the limit:"
        f" {rule.measure.show_with_limits(summary)}."
        for rule in rules
        for ends in [[summary.get(rule.measure.name + end) for end in ("_low", "_high")]]
        if not rule.end and None not in ends and not all(map(rule.allows, ends))
    ]
