"""Every model of an audit on the same groups: quality beside fairness."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand_warehouse.errors import EvenhandError, choose, find, listing
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.table import asked_cells
from evenhand_warehouse.groups.table_warnings import about_the_groups
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option

NO_FIGURE_OF_FAIRNESS = ("recall", "overlap", "divergence")  # two are of quality, and one is many figures


@dataclass(frozen=True)
class Flag:
    words: str
    meaning: str

    def said_of(self, models: Sequence[str]) -> str:
        return f"{self.meaning}: {listing(models)}."


FLAGS = {
    "one_class": Flag(
        "one class", "Looks fair only because it predicts one class, or one amount, for nearly everyone"
    ),
    "needs_sensitive": Flag(
        "needs group", "Needs each person's sensitive attribute to predict, which the law may not allow"
    ),
}


def flags_in(summary: Mapping[str, Any]) -> list[str]:
    return [flag.words for name, flag in FLAGS.items() if summary.get(name)]


def frontier(
    summaries: Mapping[str, Mapping[str, Any]], axes: Sequence[Measure | None]
) -> dict[str, bool | None]:
    """Whether no other model is as good on both and better on one. None where that has no meaning."""
    directed = [axis for axis in axes if axis and axis.harm]
    points = {
        model: [summary[axis.name] * (-1 if axis.harm == "high" else 1) for axis in directed]
        for model, summary in summaries.items()
        if len(directed) == len(axes)
        and all(summary[axis.name] is not None for axis in directed)
        and not summary.get("one_class")
    }

    def beaten(own: list[float]) -> bool:
        leads = ([a - b for a, b in zip(other, own, strict=True)] for other in points.values())
        return any(min(lead) > -1e-12 and max(lead) > 1e-12 for lead in leads)

    return {model: not beaten(points[model]) if model in points else None for model in summaries}


@dataclass(frozen=True)
class Comparison:
    summaries: dict[str, dict[str, Any]]  # by model, with its flags
    measures: list[Measure]  # those that some model has a figure for
    shown: list[Measure]  # those of them worth a column in a table
    quality: Measure | None
    fairness: Measure | None
    warnings: list[str]
    heading: str
    what_ifs: dict[str, dict[str, Any]]  # the what-if options that each model was asked with
    also_traded: list[Measure]
    remarks: list[str]

    def axes(self, quality: str | None = None, fairness: str | None = None) -> tuple[Measure, Measure]:
        """The measures named, or else the usual two."""
        known = {measure.name: measure for measure in self.measures}
        chosen = [
            known[choose(name, known, what="measure", place="Compare")] if name else usual
            for name, usual in ((quality, self.quality), (fairness, self.fairness))
        ]
        if chosen[0] is None or chosen[1] is None:
            raise EvenhandError(
                "There is no gap to compare models on. Choose attributes that make two large groups."
            )
        return chosen[0], chosen[1]

    def frontier(self, *axes: Measure | None) -> dict[str, bool | None]:
        return frontier(self.summaries, axes)

    def rows(self) -> list[dict[str, Any]]:
        frontier = self.frontier(self.quality, self.fairness, *self.also_traded)
        return [
            {"model": model, **summary, "frontier": frontier[model]}
            for model, summary in self.summaries.items()
        ]


def of_fairness(measure: str, outcomes: Outcomes) -> str | None:
    """The summary's measure that `--measure` names, or None if it names what the gap is in."""
    others = {*(each.name for each in outcomes.measures), outcomes.trade_off[0], *NO_FIGURE_OF_FAIRNESS}
    summary = [m.name for m in outcomes.summary_measures if m.harm and m.name not in others]
    if outcomes.trade_off[1] == "gap":
        return find(measure, summary)
    return choose(measure, summary, what="measure to compare models on called", place=option("measure"))


def compare(models: dict[str, Outcomes], fairness_name: str | None = None) -> Comparison:
    summaries, warnings = {}, []
    for label, outcomes in models.items():
        cells = asked_cells(outcomes)
        summaries[label] = outcomes.summarise(cells) | outcomes.flags(cells)
        of_one = [flag.said_of([label]) for flag in FLAGS.values()]
        warnings += [warning for warning in about_the_groups(outcomes, cells) if warning not in of_one]
    for name, flag in FLAGS.items():
        if flagged := [label for label, summary in summaries.items() if summary.get(name)]:
            warnings.append(flag.said_of(flagged))
    measures = {
        measure.name: measure
        for measure in outcomes.summary_measures
        if any(isinstance(summary[measure.name], int | float) for summary in summaries.values())
    }
    quality, fairness = (measures.get(name) for name in outcomes.trade_off)
    if fairness_name and not (fairness := measures.get(fairness_name)):
        raise EvenhandError(f"{option('measure')}: no model has a figure for {fairness_name}. Leave it out.")
    shown = [
        m
        for m in measures.values()
        if m in (quality, fairness) or any(o.worth_comparing(m) for o in models.values())
    ]
    heading = f"{outcomes.run.entry.reference}: groups by {listing(cells.attributes) or 'nothing'}"
    heading += f"; the gap is in {outcomes.tested.words}" if "gap" in measures else ""
    what_ifs = {label: each.question.what_if() for label, each in models.items()}
    for name in outcomes.question.what_if():
        unchanged = [label for label, what_if in what_ifs.items() if what_if[name] is None]
        if 0 < len(unchanged) < len(models):
            warnings.append(f"Unchanged by the what-if, having no {name} to move: {listing(unchanged)}.")
    warnings = list(dict.fromkeys(warnings))
    also = [
        measures[name]
        for name in outcomes.also_traded
        if name != fairness_name and all(s[name] is not None for s in summaries.values())
    ]
    return Comparison(
        summaries,
        list(measures.values()),
        shown,
        quality,
        fairness,
        warnings,
        heading,
        what_ifs,
        also,
        outcomes.remarks_on(summaries),
    )
