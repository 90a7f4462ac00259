"""The best model under some rules, and what it costs against the base."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.gate.figures import Figure
from evenhand_warehouse.gate.gains import Effect, change_for_everyone, effect_of
from evenhand_warehouse.gate.rule_words import PlainWording
from evenhand_warehouse.groups.choice import NEEDS_SENSITIVE, Choice, choose_model
from evenhand_warehouse.groups.comparison import Comparison, disqualified_for
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.rules import Rule
from evenhand_warehouse.kind import kind_of
from evenhand_warehouse.measures.declaration import NOISE, Form, Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run


class Difference(NamedTuple):
    """How one of the summary's measures changes from the base."""

    measure: Measure
    effect: Effect
    sentence: str


@dataclass(frozen=True)
class Remedy:
    """A choice among models, in the words of a page.

    Attributes:
        compared: The models.
        rules: What a model must meet.
        choice: The choice, which is the one that `compare` makes with the same objective and rules.
        base: The label of the model that costs are measured from.
    """

    compared: Comparison
    rules: list[Rule]
    choice: Choice
    base: str

    @property
    def best(self) -> str | None:
        return self.choice.models[0] if self.choice.models else None

    @property
    def candidate(self) -> str | None:
        """The best model, or else any that comes nearest."""
        return self.best or self.choice.nearest

    @property
    def alternative(self) -> str | None:
        """The candidate, or if that is the base, whichever of the others is best on the objective."""
        if self.candidate not in (None, self.base):
            return self.candidate
        objective = self.choice.measures[0]
        merits = {}
        for model, summary in self.compared.summaries.items():
            if model != self.base and summary[objective.name] is not None and not disqualified_for(summary):
                merits[model] = objective.merit(summary[objective.name])
        return max(merits, key=merits.__getitem__, default=None)

    def missed_by(self, model: str) -> list[Rule]:
        summary = self.compared.summaries[model]
        return [rule for rule in self.rules if not rule.allows(rule.value_in(summary))]

    def is_ruled_out(self, model: str) -> bool:
        """Returns whether a model misses a rule, or has a flag that sets it aside."""
        return bool(self.missed_by(model) or disqualified_for(self.compared.summaries[model]))

    @property
    def against_the_base(self) -> str:
        """The sentence that leads from the answer to `differences`."""
        if self.candidate is None:
            return ""
        if self.candidate == self.base:
            return "That is the base itself, so there is no change to pay for."
        return f"From the base, {self.base}, to {self.candidate}:"

    @property
    def left_open(self) -> list[str]:
        """A sentence if the choice takes no account of quality, or none of fairness."""
        if self.best is None:
            return []
        weighed = [measure for measure in self.choice.measures if measure != NEEDS_SENSITIVE]
        ignored = None
        if all(is_of_fairness(measure) for measure in weighed):
            ignored = self.compared.quality
        elif not any(is_of_fairness(measure) for measure in weighed):
            ignored = self.compared.fairness
        if ignored is None or ignored.harm is None or ignored in weighed:
            return []
        return [f"This choice takes no account of {ignored.words}, since no rule limits it."]

    def differences(self, models: Mapping[str, Outcomes]) -> list[Difference]:
        """Returns how the candidate differs from the base in fairness, quality and what the rules limit.

        Args:
            models: The outcomes that were compared, by label.
        """
        if self.candidate is None or self.candidate == self.base:
            return []
        compared = self.compared
        before = compared.summaries[self.base]
        after = compared.summaries[self.candidate]
        measures = [compared.fairness, compared.quality, *compared.also_traded, *self.choice.measures]
        differences = []
        for measure in dict.fromkeys(measures):
            if measure is None or measure == NEEDS_SENSITIVE:
                continue
            if before[measure.name] is not None and after[measure.name] is not None:
                paired = change_for_everyone(models[self.base], models[self.candidate], measure.name)
                differences.append(_difference(measure, before, after, paired=paired))
        return differences


def remedy(compared: Comparison, *, best: str | None, require: Sequence[str], base: str) -> Remedy:
    """Chooses a model. Without `best`, it is chosen on `usual_objective`."""
    rules = [parse_rule(compared, text) for text in require]
    choice = choose_model(compared, best or usual_objective(compared, rules), require, PlainWording())
    return Remedy(compared, rules, choice, base)


def parse_rule(compared: Comparison, text: str) -> Rule:
    return Rule.parse(text, [*compared.measures, NEEDS_SENSITIVE])


def usual_objective(compared: Comparison, rules: Sequence[Rule]) -> str | None:
    """Returns the measure of fairness, unless the rules see to that and leave quality open: then quality."""
    quality = compared.quality
    limited = [rule.measure for rule in rules]
    limits_fairness = any(is_of_fairness(measure) for measure in limited)
    if quality and quality.harm and limits_fairness and quality not in limited:
        return quality.name
    return compared.fairness.name if compared.fairness else None


def is_of_fairness(measure: Measure) -> bool:
    """Returns whether a summary's measure is such as a gap or a ratio, and not everyone's rate or mean."""
    return bool(measure.of_fairness and measure.harm and measure.form in (Form.SUMMARY, Form.RATIO))


def base_of(run: Run, question: Question, against: str | None) -> str:
    """Returns the label of the base: the question's, or the one named `against`, or else the usual one."""
    kind = kind_of(run)
    base = kind.usual_base(run.manifest)
    if question.base:
        base = run.model(question.base, option("base")).label
    if not against:
        return base
    named = run.model(against, option("against")).label
    if kind.measures_against_a_base and named != base:
        raise EvenhandError(
            f"{option('against', against)}: this audit's own measures are against {base}. Use"
            f" {option('base', against)} instead, which moves them too."
        )
    return named


def _difference(
    measure: Measure, before: Mapping[str, float], after: Mapping[str, float], *, paired: Figure | None
) -> Difference:
    old = before[measure.name]
    new = after[measure.name]
    if abs(new - old) < NOISE:
        return Difference(measure, Effect.NONE, f"{measure.title} stays at {measure.show(new)}.")
    if measure.show(old) == measure.show(new):
        return Difference(measure, Effect.NONE, f"{measure.title} stays at about {measure.show(new)}.")
    moves = f"{measure.title} {'rises' if new > old else 'falls'}"
    if paired:
        change = measure.as_difference().show_estimate(*paired)
        sentence = f"{moves} from {measure.show(old)} to {measure.show(new)}: a change of {change}."
        return Difference(measure, effect_of(measure, paired), sentence)
    sentence = f"{moves} from {measure.show_with_limits(before)} to {measure.show_with_limits(after)}."
    if _intervals_overlap(measure, before, after):
        return Difference(measure, Effect.UNCLEAR, f"{sentence} The two intervals overlap.")
    return Difference(measure, effect_of(measure, Figure(new - old, None, None)), sentence)


def _intervals_overlap(measure: Measure, *summaries: Mapping[str, float]) -> bool:
    lows = [summary.get(f"{measure.name}_low") for summary in summaries]
    highs = [summary.get(f"{measure.name}_high") for summary in summaries]
    if None in lows or None in highs:
        return False
    return max(low or 0 for low in lows) <= min(high or 0 for high in highs)
