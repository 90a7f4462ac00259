"""Every model of an audit on the same groups: quality beside fairness."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand_warehouse.errors import EvenhandError, choose, find, listing
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.stages import stage_tables
from evenhand_warehouse.groups.table import asked_cells
from evenhand_warehouse.groups.table_warnings import about_the_groups
from evenhand_warehouse.measures.declaration import NOISE, Measure
from evenhand_warehouse.messages import option

Summary = Mapping[str, Any]


@dataclass(frozen=True)
class Flag:
    """Something to know of a model before choosing it. `Outcomes.flags` says which a model has.

    Attributes:
        words: Its name in a table's cell.
        meaning: The start of a warning.
        disqualifies_for: If such a model may be neither chosen nor on the frontier, what it is set aside for.
    """

    words: str
    meaning: str
    disqualifies_for: str = ""

    def said_of(self, models: Sequence[str]) -> str:
        """Returns the warning that these models have the flag."""
        return f"{self.meaning}: {listing(models)}."


FLAGS = {
    "one_class": Flag(
        "one class",
        "Looks fair only because it predicts one class, or one amount, for nearly everyone",
        disqualifies_for="predicting one class",
    ),
    "needs_sensitive": Flag(
        "needs group", "Needs each person's sensitive attribute to predict, which the law may not allow"
    ),
}


def flags_in(summary: Summary) -> list[str]:
    """Returns a model's flags in words."""
    return [flag.words for name, flag in FLAGS.items() if summary.get(name)]


def disqualified_for(summary: Summary) -> str:
    """Returns why a model must be set aside, or nothing."""
    for name, flag in FLAGS.items():
        if flag.disqualifies_for and summary.get(name):
            return flag.disqualifies_for
    return ""


def frontier(summaries: Mapping[str, Summary], axes: Sequence[Measure | None]) -> dict[str, bool | None]:
    """Returns for each model whether no other is as good on every axis and better on one.

    That is None for a model that lacks a figure or is set aside, and for all if an axis has no better end.
    """
    on_the_frontier: dict[str, bool | None] = dict.fromkeys(summaries)
    directed = [axis for axis in axes if axis and axis.harm]
    if len(directed) < len(axes):
        return on_the_frontier
    merits = {}
    for model, summary in summaries.items():
        if all(summary[axis.name] is not None for axis in directed) and not disqualified_for(summary):
            merits[model] = [axis.merit(summary[axis.name]) for axis in directed]
    for model, merit in merits.items():
        on_the_frontier[model] = not any(_dominates(other, merit) for other in merits.values())
    return on_the_frontier


def _dominates(first: list[float], second: list[float]) -> bool:
    leads = [one - other for one, other in zip(first, second, strict=True)]
    return min(leads) > -NOISE and max(leads) > NOISE


@dataclass(frozen=True)
class Comparison:
    """The models side by side.

    Attributes:
        summaries: Each model's figures and flags, by its label.
        measures: The summary measures that some model has a figure for.
        shown: Those of them that are worth a column in a table.
        quality: The frontier's measure of quality, or None if no model has a figure for it.
        fairness: The same for fairness.
        what_ifs: The what-if options that each model was asked with.
        also_traded: Any other measures that decide the frontier.
        remarks: The kind's sentences on what stands out.
    """

    summaries: dict[str, dict[str, Any]]
    measures: list[Measure]
    shown: list[Measure]
    quality: Measure | None
    fairness: Measure | None
    warnings: list[str]
    heading: str
    what_ifs: dict[str, dict[str, Any]]
    also_traded: list[Measure]
    remarks: list[str]

    def axes(self, quality: str | None = None, fairness: str | None = None) -> tuple[Measure, Measure]:
        """Returns the measures of these names, or else the frontier's own two."""
        y_axis = self._named(quality) if quality else self.quality
        x_axis = self._named(fairness) if fairness else self.fairness
        if y_axis is None or x_axis is None:
            raise EvenhandError(
                "There is no gap to compare models on. Choose attributes that make two large groups."
            )
        return y_axis, x_axis

    def frontier(self, *axes: Measure | None) -> dict[str, bool | None]:
        """Returns which models are on the frontier of these measures."""
        return frontier(self.summaries, axes)

    def rows(self) -> list[dict[str, Any]]:
        """Returns a row for each model."""
        on_the_frontier = self.frontier(self.quality, self.fairness, *self.also_traded)
        return [
            {"model": model, **summary, "frontier": on_the_frontier[model]}
            for model, summary in self.summaries.items()
        ]

    def _named(self, name: str) -> Measure:
        known = {measure.name: measure for measure in self.measures}
        return known[choose(name, known, what="measure", place="Compare")]


def of_fairness(measure: str, outcomes: Outcomes) -> str | None:
    """Returns the summary's measure of fairness that a user named.

    Where the kind's usual one is the gap in the measure tested, any other name is taken for that measure, and
    this returns None.
    """
    quality, fairness = outcomes.trade_off
    excluded = {quality, *(of_groups.name for of_groups in outcomes.measures)}
    names = []
    for candidate in outcomes.summary_measures:
        is_overall = candidate.testable  # everyone's rate or mean says nothing of groups
        if candidate.of_fairness and candidate.harm and not is_overall and candidate.name not in excluded:
            names.append(candidate.name)
    if any(summary.name == fairness and summary.gap_in_tested for summary in outcomes.summary_measures):
        return find(measure, names)
    return choose(measure, names, what="measure to compare models on called", place=option("measure"))


def compare(models: dict[str, Outcomes], fairness_name: str | None = None) -> Comparison:
    """Sets models side by side.

    Args:
        models: Each one's outcomes under the same question, by its label.
        fairness_name: The frontier's measure of fairness, if not the kind's usual one.
    """
    summaries = {}
    warnings = []
    for label, outcomes in models.items():
        cells = asked_cells(outcomes)
        summaries[label] = outcomes.summarise(cells) | outcomes.flags(cells)
        # Flags are warned of once, for all the models that have them.
        of_its_flags = [flag.said_of([label]) for flag in FLAGS.values()]
        warnings += [warning for warning in about_the_groups(outcomes, cells) if warning not in of_its_flags]
        warnings += of_the_whole_alone(outcomes)
    what_ifs = {label: outcomes.question.what_if() for label, outcomes in models.items()}
    warnings += flag_warnings(summaries) + _what_if_warnings(what_ifs)

    last = list(models.values())[-1]  # it speaks for all, since they share their groups and measures
    measures = {measure.name: measure for measure in last.summary_measures if _any_has(summaries, measure)}
    quality_name, usual_fairness = last.trade_off
    if fairness_name and fairness_name not in measures:
        raise EvenhandError(f"{option('measure')}: no model has a figure for {fairness_name}. Leave it out.")
    quality = measures.get(quality_name)
    fairness = measures.get(fairness_name or usual_fairness)

    shown = []
    for measure in measures.values():
        if measure in (quality, fairness) or any(model.worth_comparing(measure) for model in models.values()):
            shown.append(measure)
    also_traded = []
    for name in last.also_traded:
        if name != fairness_name and all(summary[name] is not None for summary in summaries.values()):
            also_traded.append(measures[name])

    heading = f"{last.run.entry.reference}: groups by {listing(cells.attributes) or 'nothing'}"
    if across_stages.has_stages(last):
        heading += f", {across_stages.where([last.stage], last.came_from)}"
    if any(measure.gap_in_tested for measure in measures.values()):
        heading += f"; the gap is in {last.tested.words}"
    return Comparison(
        summaries=summaries,
        measures=list(measures.values()),
        shown=shown,
        quality=quality,
        fairness=fairness,
        warnings=list(dict.fromkeys(warnings)),
        heading=heading,
        what_ifs=what_ifs,
        also_traded=also_traded,
        remarks=last.remarks_on(summaries),
    )


def of_the_whole_alone(outcomes: Outcomes) -> list[str]:
    """Warns that a summary of several stages says nothing of each, and names those that have a gap."""
    if not across_stages.covers_stages(outcomes):
        return []
    tables = stage_tables(outcomes)
    uneven = [table.outcomes.stage for table in tables if table.compared.contrast.significant.any()]
    sentences = ["These figures are of all the stages together, which can hide a gap at one."]
    if uneven:
        sentences.append(f"{across_stages.opening(uneven, outcomes.came_from)}, a gap is more than chance.")
    sentences.append(f"To see one stage, choose it with {option('stage')}.")
    return [" ".join(sentences)]


def _any_has(summaries: Mapping[str, Summary], measure: Measure) -> bool:
    return any(isinstance(summary[measure.name], int | float) for summary in summaries.values())


def flag_warnings(summaries: Mapping[str, Summary]) -> list[str]:
    """Returns a warning for each flag, which names the models that have it."""
    warnings = []
    for name, flag in FLAGS.items():
        if flagged := [label for label, summary in summaries.items() if summary.get(name)]:
            warnings.append(flag.said_of(flagged))
    return warnings


def _what_if_warnings(what_ifs: dict[str, dict[str, Any]]) -> list[str]:
    """Names the models that a what-if leaves as they were, where it changes others."""
    warnings = []
    for name in list(what_ifs.values())[-1]:
        unchanged = [label for label, what_if in what_ifs.items() if what_if[name] is None]
        if 0 < len(unchanged) < len(what_ifs):
            warnings.append(f"Unchanged by the what-if, having no {name} to move: {listing(unchanged)}.")
    return warnings
