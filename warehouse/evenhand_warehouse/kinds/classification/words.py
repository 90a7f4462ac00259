"""An audit's outcome in the user's own words: "were hired", and not "had a positive prediction"."""

import re
from typing import NamedTuple

from evenhand_warehouse.kinds.classification.facts import ModelFacts, RunFacts, any_model_has_scores
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.manifest import Manifest, Model
from evenhand_warehouse.wording import exact

# Names of columns, and values in them, that can follow "were" and whose direction is not in doubt.
FAVOURABLE = {
    "accepted",
    "admitted",
    "approved",
    "funded",
    "hired",
    "interviewed",
    "invited",
    "promoted",
    "selected",
    "shortlisted",
}
HARMFUL = {
    "arrested",
    "banned",
    "denied",
    "detained",
    "dismissed",
    "fired",
    "flagged",
    "refused",
    "rejected",
    "suspended",
    "terminated",
}

# Names of columns that say nothing of what was decided.
NONDESCRIPT = {"decision", "label", "outcome", "pred", "prediction", "result", "target", "y", "y_pred"}


class OutcomeWords(NamedTuple):
    title: str  # what is measured, for a heading
    yes: str  # "were hired"
    no: str  # "were not hired"
    doubt: str = ""  # a warning, where the outcome's name goes against how it is counted


def model_noun(manifest: Manifest) -> str:
    """Returns what made the outcomes. Decisions that were handed over may be people's, and no model's."""
    facts = RunFacts.of(manifest)
    if facts.is_regression or facts.is_experiment or any_model_has_scores(manifest):
        return "model"
    return "decision"


def direction(*, adverse: bool) -> str:
    """Returns what a yes, or a higher amount, is for the person."""
    return "harmful" if adverse else "favourable"


def is_cut_at_the_median(manifest: Manifest, model: Model) -> bool:
    """Of the scores that are handed over, only those cut at their median must be strictly above the cut."""
    return bool(ModelFacts.of(model).strictly_above) and not RunFacts.of(manifest).is_experiment


def outcome_words(manifest: Manifest, model: Model, what_if: float | None) -> OutcomeWords:
    """Returns the words for a model's yes and no. `what_if` is any threshold in place of the stored one."""
    facts = RunFacts.of(manifest)
    effect = direction(adverse=facts.adverse)
    if what_if is not None:
        cut = exact(what_if)
        title = f"{model.label} at {cut} or more (what-if), which is {effect}"
        return OutcomeWords(title, f"would score {cut} or more", f"would score under {cut}")
    if facts.is_experiment:
        title = f"the predictions of {model.label}, where a yes is {effect}"
        return _selected_or_flagged(title, adverse=facts.adverse)

    threshold = ModelFacts.of(model).threshold
    if threshold is None:
        options = manifest.provenance.options
        if further := options.get("also_positive"):
            return _of_several_yeses(model.label, [options["positive"], *further], effect)
        return _of_decisions(model.label, options.get("positive"), facts)
    cut = exact(threshold)
    if is_cut_at_the_median(manifest, model):
        title = f"{model.label} above its median of {cut}, which is {effect}"
        return OutcomeWords(title, "scored above the median", "scored at or below the median")
    title = f"{model.label} at {cut} or more, which is {effect}"
    return OutcomeWords(title, f"scored {cut} or more", f"scored under {cut}")


def _selected_or_flagged(title: str, *, adverse: bool) -> OutcomeWords:
    done = "flagged" if adverse else "selected"
    return OutcomeWords(title, f"were {done}", f"were not {done}")


def _of_decisions(column: str, positive: str | None, facts: RunFacts) -> OutcomeWords:
    """Words a column of decisions by its positive value, or else by its own name."""
    effect = direction(adverse=facts.adverse)
    decisions = f"the decisions in “{column}”"
    if positive is not None and facts.labelled:  # the value may be the true outcome's
        title = f"{decisions}, where a positive one is {effect}"
        opposite = direction(adverse=not facts.adverse)
        return OutcomeWords(title, f"had the {effect} decision", f"had the {opposite} decision")

    if positive is None:
        done = _participle(column)
        title = f"{decisions}, where a yes is {effect}"
    else:
        done = _participle(positive)
        title = f"{decisions}, where “{positive}” is {effect}"

    if done in HARMFUL | FAVOURABLE:
        if (done in HARMFUL) == facts.adverse:  # the word itself says which way it counts
            return OutcomeWords(decisions, f"were {done}", f"were not {done}")
        return OutcomeWords(title, f"were {done}", f"were not {done}", _doubt(done, adverse=facts.adverse))
    if positive is not None:
        return OutcomeWords(title, f"had the decision “{positive}”", "had another decision")
    if done in NONDESCRIPT:
        return _selected_or_flagged(title, adverse=facts.adverse)
    return OutcomeWords(title, f"had a yes for “{column}”", f"had a no for “{column}”")


def _of_several_yeses(column: str, yeses: list[str], effect: str) -> OutcomeWords:
    """Names every positive value, since the first alone would be said of people who had another."""
    any_of_them = " or ".join(f"“{value}”" for value in yeses)
    title = f"the decisions in “{column}”, where {any_of_them} is {effect}"
    return OutcomeWords(title, f"had the decision {any_of_them}", "had another decision")


def _participle(name: str) -> str:
    """Returns "hired" for "Was_Hired"."""
    return re.sub(r"^(was|is|got)[ _]", "", name.strip().casefold())


def _doubt(done: str, *, adverse: bool) -> str:
    if adverse:
        return (
            f"This audit counts being {done} as harmful, so it looks for groups that are {done} more often."
            f" If it is favourable, build the audit again without {option('adverse')}."
        )
    return (
        f"This audit counts being {done} as favourable, so it looks for groups that are {done} less often."
        f" If it is harmful, build the audit again with {option('adverse')}."
    )
