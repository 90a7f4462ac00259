"""The best model for an objective, among those that meet some rules."""

from collections.abc import Sequence
from dataclasses import dataclass

from evenhand_warehouse.errors import EvenhandError, choose, listing
from evenhand_warehouse.groups.comparison import Comparison, Summary, disqualified_for
from evenhand_warehouse.groups.rules import Rule
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option

# The flag of that name, as a measure that a rule can limit.
NEEDS_SENSITIVE = Measure(
    "needs_sensitive", "Needs the group", "1 if it needs it to predict, else 0.", form=Form.SUMMARY
)


@dataclass(frozen=True)
class Choice:
    """The answer to "which model?".

    Attributes:
        models: The best, or with no objective all that meet the rules.
        measures: Those that the choice rests on.
        answer: The choice in a sentence.
        doubts: Where intervals leave it open.
    """

    models: list[str]
    measures: list[Measure]
    answer: str
    doubts: list[str]


def choose_model(compared: Comparison, best: str | None, require: Sequence[str]) -> Choice:
    """Chooses among the models. One with a flag that disqualifies it is never chosen.

    Args:
        compared: The models side by side.
        best: The name of the measure to be best on. Without one, all that meet the rules are chosen.
        require: Rules such as "accuracy>=0.8".
    """
    if compared.fairness is None:
        raise EvenhandError(
            f"Fewer than two groups are large enough to have a gap. Change {option('by')}, {option('where')}"
            f" or {option('min_size')}."
        )
    summaries = compared.summaries
    rules = [Rule.parse(text, [*compared.measures, NEEDS_SENSITIVE]) for text in require]
    objective = _objective(compared, best) if best else None
    for rule in rules:
        if all(rule.value_in(summary) is None for summary in summaries.values()):
            raise EvenhandError(
                f"{option('require', rule.text)}: no model has {rule.measure.name}{rule.end}. Leave it out."
            )

    measures = [rule.measure for rule in rules]
    meeting = [model for model, summary in summaries.items() if _meets(summary, rules)]
    if objective:
        measures.insert(0, objective)
        meeting = [model for model in meeting if summaries[model][objective.name] is not None]
    qualified = [model for model in meeting if not disqualified_for(summaries[model])]

    if not qualified:
        return Choice([], measures, answer=_why_none(compared, rules, set_aside=meeting), doubts=[])
    if objective is None:
        verb = "meets" if len(qualified) == 1 else "meet"
        answer = f"{len(qualified)} of {len(summaries)} models {verb} {_all_of(rules)}."
        return Choice(qualified, measures, answer=answer, doubts=_unsure(compared, qualified, rules))

    merits = {model: objective.merit(summaries[model][objective.name]) for model in qualified}
    winner, *others = sorted(qualified, key=lambda model: -merits[model])
    lead = _the_best_is(objective, rules, len(qualified))
    answer = f"{lead} {winner}: {_figures(summaries[winner], measures)}."
    doubts = _unsure(compared, [winner], rules) + _as_good(compared, objective, winner=winner, others=others)
    return Choice([winner], measures, answer=answer, doubts=doubts)


def _objective(compared: Comparison, name: str) -> Measure:
    known = {measure.name: measure for measure in compared.measures if measure.harm}
    return known[choose(name, known, what="measure with a better end called", place=option("best"))]


def _meets(summary: Summary, rules: Sequence[Rule]) -> bool:
    return all(rule.allows(rule.value_in(summary)) for rule in rules)


def _all_of(rules: Sequence[Rule]) -> str:
    return " and ".join(rule.text for rule in rules)


def _figures(summary: Summary, measures: list[Measure]) -> str:
    distinct = dict.fromkeys(measures)
    return ", ".join(f"{measure.words} {measure.show(summary[measure.name])}" for measure in distinct)


def _the_best_is(objective: Measure, rules: Sequence[Rule], qualified: int) -> str:
    if not rules:
        return f"The best on {objective.name} is"
    if qualified == 1:
        return f"The only model that meets {_all_of(rules)} is"
    return f"Of the {qualified} that meet {_all_of(rules)}, the best on {objective.name} is"


def _why_none(compared: Comparison, rules: Sequence[Rule], *, set_aside: list[str]) -> str:
    """Says that no model will do, and which comes nearest to each rule that none meets."""
    lead = f"No model meets {_all_of(rules)}" if rules else "No model qualifies"
    if set_aside:
        reasons = dict.fromkeys(disqualified_for(compared.summaries[model]) for model in set_aside)
        lead += f", leaving aside {listing(set_aside)} for {' or '.join(reasons)}"
    sentences = [f"{lead}."]
    for rule in rules:
        values = _qualified_values(compared, rule)
        if values and not any(rule.allows(value) for value in values.values()):
            distances = {model: abs(value - rule.limit) for model, value in values.items()}
            nearest = min(distances, key=distances.__getitem__)
            sentences.append(f"The nearest to {rule.text} is {nearest}, at {values[nearest]:.4g}.")
    return " ".join(sentences)


def _qualified_values(compared: Comparison, rule: Rule) -> dict[str, float]:
    values = {}
    for model, summary in compared.summaries.items():
        value = rule.value_in(summary)
        if value is not None and not disqualified_for(summary):
            values[model] = value
    return values


def _limits(summary: Summary, measure: Measure) -> tuple[float, float] | None:
    low = summary.get(f"{measure.name}_low")
    high = summary.get(f"{measure.name}_high")
    if low is None or high is None:
        return None
    return low, high


def _unsure(compared: Comparison, models: Sequence[str], rules: Sequence[Rule]) -> list[str]:
    """Names each rule that a chosen model meets only on its estimate."""
    doubts = []
    for model in models:
        summary = compared.summaries[model]
        for rule in rules:
            limits = _limits(summary, rule.measure)
            if limits and not rule.end and not all(rule.allows(limit) for limit in limits):
                doubts.append(
                    f"{model} meets {rule.text} on its estimate, but its interval crosses the limit:"
                    f" {rule.measure.show_with_limits(summary)}."
                )
    return doubts


def _as_good(compared: Comparison, objective: Measure, *, winner: str, others: list[str]) -> list[str]:
    """Names the other models that lie within the winner's interval."""
    limits = _limits(compared.summaries[winner], objective)
    if limits is None:
        return []
    low, high = limits
    close = [model for model in others if low <= compared.summaries[model][objective.name] <= high]
    if not close:
        return []
    return [f"Within {winner}'s interval for {objective.name}, so perhaps as good: {listing(close)}."]
