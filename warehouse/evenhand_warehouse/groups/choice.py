"""The best model for an objective, among those that meet some rules."""

from collections.abc import Sequence
from dataclasses import dataclass

from evenhand_warehouse.errors import EvenhandError, choose, listing
from evenhand_warehouse.groups.comparison import Comparison, Summary, disqualified_for
from evenhand_warehouse.groups.rules import Rule
from evenhand_warehouse.measures.declaration import NOISE, Form, Measure
from evenhand_warehouse.messages import option

# The flag of that name, as a measure that a rule can limit.
NEEDS_SENSITIVE = Measure(
    "needs_sensitive", "Needs the group", "1 if it needs it to predict, else 0.", form=Form.SUMMARY
)


class Wording:
    """How a choice's sentences name rules, measures and figures: as they are typed, unless overridden."""

    def rule(self, rule: Rule) -> str:
        return rule.text

    def measure(self, measure: Measure) -> str:
        return measure.name

    def figure(self, measure: Measure, value: float) -> str:
        return f"{value:.4g}"

    def all_of(self, rules: Sequence[Rule]) -> str:
        return " and ".join(self.rule(rule) for rule in rules)


AS_TYPED = Wording()


@dataclass(frozen=True)
class Choice:
    """The answer to "which model?".

    Attributes:
        models: The best, or with no objective all that meet the rules.
        measures: Those that the choice rests on.
        answer: The choice in a sentence.
        doubts: Where intervals leave it open.
        nearest: If no model meets the rules, any that comes nearest to meeting them all.
    """

    models: list[str]
    measures: list[Measure]
    answer: str
    doubts: list[str]
    nearest: str | None = None


def choose_model(
    compared: Comparison, best: str | None, require: Sequence[str], words: Wording = AS_TYPED
) -> Choice:
    """Chooses among the models. One with a flag that disqualifies it is never chosen.

    Args:
        compared: The models side by side.
        best: The name of the measure to be best on. Without one, all that meet the rules are chosen.
        require: Rules such as "accuracy>=0.8".
        words: How its sentences are put.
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
        nearest = _nearest(compared, rules)
        answer = _why_none(compared, rules, words, set_aside=meeting, nearest=nearest)
        return Choice([], measures, answer=answer, doubts=[], nearest=nearest)
    if objective is None:
        verb = "meets" if len(qualified) == 1 else "meet"
        answer = f"{len(qualified)} of {len(summaries)} models {verb} {words.all_of(rules)}."
        doubts = _unsure(compared, rules, words, models=qualified)
        return Choice(qualified, measures, answer=answer, doubts=doubts)

    merits = {model: objective.merit(summaries[model][objective.name]) for model in qualified}
    winner, *others = sorted(qualified, key=lambda model: -merits[model])
    lead = _the_best_is(objective, rules, words, qualified=len(qualified))
    answer = f"{lead} {winner}: {_figures(summaries[winner], measures)}."
    doubts = _unsure(compared, rules, words, models=[winner])
    doubts += _as_good(compared, objective, words, winner=winner, others=others)
    return Choice([winner], measures, answer=answer, doubts=doubts)


def _objective(compared: Comparison, name: str) -> Measure:
    known = {measure.name: measure for measure in compared.measures if measure.harm}
    return known[choose(name, known, what="measure with a better end called", place=option("best"))]


def _meets(summary: Summary, rules: Sequence[Rule]) -> bool:
    return all(rule.allows(rule.value_in(summary)) for rule in rules)


def _figures(summary: Summary, measures: list[Measure]) -> str:
    distinct = [measure for measure in dict.fromkeys(measures) if measure != NEEDS_SENSITIVE]
    return ", ".join(f"{measure.words} {measure.show(summary[measure.name])}" for measure in distinct)


def _the_best_is(objective: Measure, rules: Sequence[Rule], words: Wording, *, qualified: int) -> str:
    if not rules:
        return f"The best on {words.measure(objective)} is"
    if qualified == 1:
        return f"The only model that meets {words.all_of(rules)} is"
    return f"Of the {qualified} that meet {words.all_of(rules)}, the best on {words.measure(objective)} is"


def _why_none(
    compared: Comparison, rules: Sequence[Rule], words: Wording, *, set_aside: list[str], nearest: str | None
) -> str:
    """Says that no model will do, which comes nearest to each rule that none meets, and which to them all."""
    lead = f"No model meets {words.all_of(rules)}" if rules else "No model qualifies"
    if set_aside:
        reasons = dict.fromkeys(disqualified_for(compared.summaries[model]) for model in set_aside)
        lead += f", leaving aside {listing(set_aside)} for {' or '.join(reasons)}"
    sentences = [f"{lead}."]
    for rule in rules:
        values = _qualified_values(compared, rule)
        if values and not any(rule.allows(value) for value in values.values()):
            distances = {model: abs(value - rule.limit) for model, value in values.items()}
            model = min(distances, key=distances.__getitem__)
            figure = words.figure(rule.measure, values[model])
            sentences.append(f"The nearest to {words.rule(rule)} is {model}, at {figure}.")
    if nearest and len(rules) > 1:
        missed = [rule for rule in rules if not _meets(compared.summaries[nearest], [rule])]
        sentences.append(f"Over all the rules the nearest is {nearest}, which misses {words.all_of(missed)}.")
    return " ".join(sentences)


def _nearest(compared: Comparison, rules: Sequence[Rule]) -> str | None:
    """Returns the model that misses the fewest rules, and among those the one that misses by the least.

    Rules have different units, so a miss counts as a share of the widest miss of that rule.
    """
    misses: dict[str, list[float]] = {}
    without_a_figure: set[str] = set()
    for rule in rules:
        values = _qualified_values(compared, rule)
        without_a_figure |= compared.summaries.keys() - values.keys()
        short_by = {
            model: abs(value - rule.limit) for model, value in values.items() if not rule.allows(value)
        }
        widest = max(short_by.values(), default=0)
        for model, distance in short_by.items():
            misses.setdefault(model, []).append(distance / widest if widest else 0)
    candidates = [model for model in misses if model not in without_a_figure]
    return min(candidates, key=lambda model: (len(misses[model]), sum(misses[model])), default=None)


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


def _unsure(
    compared: Comparison, rules: Sequence[Rule], words: Wording, *, models: Sequence[str]
) -> list[str]:
    """Names each rule that a chosen model meets only on its estimate."""
    doubts = []
    for model in models:
        summary = compared.summaries[model]
        for rule in rules:
            limits = _limits(summary, rule.measure)
            if limits and not rule.end and not all(rule.allows(limit) for limit in limits):
                doubts.append(
                    f"{model} meets {words.rule(rule)} on its estimate, but its interval crosses the limit:"
                    f" {rule.measure.show_with_limits(summary)}."
                )
    return doubts


def _as_good(
    compared: Comparison, objective: Measure, words: Wording, *, winner: str, others: list[str]
) -> list[str]:
    """Names the other models that lie within the winner's interval, or are tied with it if it has none."""
    limits = _limits(compared.summaries[winner], objective)
    measure = words.measure(objective)
    if limits is None:
        value = compared.summaries[winner][objective.name]
        tied = [model for model in others if abs(compared.summaries[model][objective.name] - value) < NOISE]
        return [f"Tied with {winner} on {measure}, so just as good: {listing(tied)}."] if tied else []
    low, high = limits
    close = [model for model in others if low <= compared.summaries[model][objective.name] <= high]
    if not close:
        return []
    return [f"Within {winner}'s interval for {measure}, so perhaps as good: {listing(close)}."]
