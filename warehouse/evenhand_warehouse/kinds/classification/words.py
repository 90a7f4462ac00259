"""An audit's outcome in the user's own words: "were hired", and not "had a positive prediction"."""

import re
from typing import NamedTuple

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
    """What made the outcomes. Yeses and noes that were handed over may be people's, and no model's."""
    if manifest.facts.get("task") != "classification" or manifest.is_experiment:
        return "model"
    has_scores = any(model.facts["threshold"] is not None for model in manifest.models)
    return "model" if has_scores else "decision"


def is_cut_at_the_median(manifest: Manifest, model: Model) -> bool:
    return bool(model.facts["strictly_above"]) and not manifest.is_experiment


def outcome_words(manifest: Manifest, model: Model, what_if: float | None) -> OutcomeWords:
    adverse, threshold = manifest.facts["adverse"], model.facts["threshold"]
    direction = "harmful" if adverse else "favourable"
    if what_if is not None:
        cut = exact(what_if)
        title = f"{model.label} at {cut} or more (what-if), which is {direction}"
        return OutcomeWords(title, f"would score {cut} or more", f"would score under {cut}")
    if manifest.is_experiment:
        title = f"the predictions of {model.label}, where a yes is {direction}"
        return _selected_or_flagged(title, adverse=adverse)
    if is_cut_at_the_median(manifest, model):
        title = f"{model.label} above its median of {exact(threshold)}, which is {direction}"
        return OutcomeWords(title, "scored above the median", "scored at or below the median")
    if threshold is not None:
        cut = exact(threshold)
        title = f"{model.label} at {cut} or more, which is {direction}"
        return OutcomeWords(title, f"scored {cut} or more", f"scored under {cut}")
    return _of_decisions(manifest, model.label)


def _selected_or_flagged(title: str, *, adverse: bool) -> OutcomeWords:
    done = "flagged" if adverse else "selected"
    return OutcomeWords(title, f"were {done}", f"were not {done}")


def _of_decisions(manifest: Manifest, column: str) -> OutcomeWords:
    adverse, positive = manifest.facts["adverse"], manifest.provenance.options.get("positive")
    direction, opposite = ("harmful", "favourable") if adverse else ("favourable", "harmful")
    decisions = f"the decisions in “{column}”"
    if positive is not None and manifest.facts["labelled"]:  # the value may be the true outcome's
        title = f"{decisions}, where a positive one is {direction}"
        return OutcomeWords(title, f"had the {direction} decision", f"had the {opposite} decision")

    name = re.sub(r"^(was|is|got)[ _]", "", (column if positive is None else positive).strip().casefold())
    counted_as = "a yes" if positive is None else f"“{positive}”"
    title = f"{decisions}, where {counted_as} is {direction}"
    if name in (HARMFUL if adverse else FAVOURABLE):
        return OutcomeWords(decisions, f"were {name}", f"were not {name}")
    if name in HARMFUL | FAVOURABLE:
        doubt = (
            f"This audit counts being {name} as {direction}, so it looks for groups that are {name}"
            f" {'more' if adverse else 'less'} often. If it is {opposite}, build the audit again"
            f" {'without' if adverse else 'with'} {option('adverse')}."
        )
        return OutcomeWords(title, f"were {name}", f"were not {name}", doubt)
    if positive is None and name in NONDESCRIPT:
        return _selected_or_flagged(title, adverse=adverse)
    if positive is None:
        return OutcomeWords(title, f"had a yes for “{column}”", f"had a no for “{column}”")
    return OutcomeWords(title, f"had the decision “{positive}”", "had another decision")
