"""A ranking's figures that belong to no one group, and remarks on them across its models."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.kinds.ranking.facts import ModelFacts, RunFacts
from evenhand_warehouse.kinds.ranking.measures import SELECTED
from evenhand_warehouse.kinds.ranking.ranks import SelectedRanks
from evenhand_warehouse.statistics.divergences import DIVERGENCES, ndkl
from evenhand_warehouse.store.manifest import Manifest

NO_SIMILARITY = (
    "This audit does not say which nodes are similar. Add the model inform, with similarity=attributes if"
    " there is no graph."
)
MIN_CHANGE = 0.01  # as a share of the base's figure

Summary = Mapping[str, Any]


def summarise(selection: SelectedRanks, cells: Cells) -> dict[str, Any]:
    return {
        **_movement(selection),
        "kendall_tau": _kendall_tau(selection),
        "ndkl": _ndkl(selection, cells),
        "individual_bias": individual_bias(selection),
        "bias_cut": _bias_cut(selection),
        "divergence": {
            name: divergence(selection, cells.margin(position))
            for position, name in enumerate(cells.attributes)
        },
    }


def individual_bias(selection: SelectedRanks) -> float | None:
    if selection.question.withheld:
        return None  # it is of the whole network, so it would count those whom a report hides
    return selection.facts.individual_bias


def divergence(selection: SelectedRanks, cells: Cells) -> float | None:
    """Returns how unlike the population the selection is, in the groups of the cells."""
    return DIVERGENCES[selection.divergence].of_counts(cells[SELECTED].total, cells.sizes)


def _bias_cut(selection: SelectedRanks) -> float | None:
    after = individual_bias(selection)
    before = selection.base_facts.individual_bias
    if after is None or not before:
        return None
    return 1 - after / before


def _ndkl(selection: SelectedRanks, cells: Cells) -> float | None:
    if len(cells.sizes) < 2:
        return None
    best_first = selection.select(key_columns(cells.partitions), "WHERE selected ORDER BY rank")
    return ndkl(cells.locate(best_first), cells.sizes)


def _movement(selection: SelectedRanks) -> dict[str, int]:
    totals = selection.of_the_selected()
    return {name: totals[name] for name in ("overlap", "promoted", "demoted", "unchanged")}


def _kendall_tau(selection: SelectedRanks) -> float | None:
    def compute() -> float | None:
        both = selection.select("score, base_score", "WHERE score IS NOT NULL AND base_score IS NOT NULL")
        scores = both["score"].to_numpy()
        base_scores = both["base_score"].to_numpy()
        if not len(scores) or np.ptp(scores) == 0 or np.ptp(base_scores) == 0:
            return None
        if selection.model == selection.base:
            return 1.0
        from scipy.stats import kendalltau  # slow to import

        tau = float(kendalltau(scores, base_scores).statistic)
        if selection.facts.ascending != selection.base_facts.ascending:
            return -tau
        return tau

    key = ("tau", selection.model.file, selection.base.file, selection.condition)
    return selection.run.remember(key, compute)


def remarks(selection: SelectedRanks, summaries: Mapping[str, Summary]) -> list[str]:
    """Returns sentences on the models side by side, given each one's summary by its label."""
    manifest = selection.run.manifest
    return [
        *_tensions(selection.base.label, summaries),
        *_caveats_on_bias(manifest),
        *_remarks_on_similarity(manifest, summaries),
    ]


def _tensions(base_label: str, summaries: Mapping[str, Summary]) -> list[str]:
    """Names the models that mend one kind of fairness and harm the other."""
    base = summaries[base_label]
    for_groups = []
    for_individuals = []
    for label, summary in summaries.items():
        group_bias_change = _direction(base["ndkl"], summary["ndkl"])
        individual_bias_change = _direction(base["individual_bias"], summary["individual_bias"])
        if group_bias_change < 0 < individual_bias_change:
            for_groups.append(label)
        elif individual_bias_change < 0 < group_bias_change:
            for_individuals.append(label)
    sentences = []
    than_the_base = f"than {base_label}, each by {MIN_CHANGE:.0%} or more"
    if for_groups:
        sentences.append(
            f"Fairer to groups, but less fair to similar individuals {than_the_base}: {listing(for_groups)}."
        )
    if for_individuals:
        sentences.append(
            f"Fairer to similar individuals, but less fair to groups {than_the_base}:"
            f" {listing(for_individuals)}."
        )
    return sentences


def _direction(before: float | None, after: float | None) -> int:
    """Returns 1 for a rise, −1 for a fall, and 0 for a change that is slight or undefined."""
    if before is None or after is None or abs(after - before) <= MIN_CHANGE * before:
        return 0
    return int(np.sign(after - before))


def _caveats_on_bias(manifest: Manifest) -> list[str]:
    sentences = []
    for model in manifest.models:
        cut = ModelFacts.of(model).of_method.bias_cut
        if cut is not None and model.parameters.get("variant") in ("model", "graph"):
            sentences.append(
                f"{model.label} starts from another PageRank. Its debiasing alone cuts {cut:.1%} of the bias."
            )
    imported = [model for model in manifest.models if model.method == "imported"]
    if any(ModelFacts.of(model).individual_bias for model in imported):
        sentences.append(
            "Individual bias falls if a constant is added to scores, so it says little across scales."
        )
    return sentences


def _remarks_on_similarity(manifest: Manifest, summaries: Mapping[str, Summary]) -> list[str]:
    similarity = RunFacts.of(manifest).similarity
    if not similarity:
        return [NO_SIMILARITY]
    sentences = []
    unscaled = [label for label, summary in summaries.items() if summary["individual_bias"] is None]
    if unscaled:
        sentences.append(
            f"No individual bias, since their scores cannot be scaled to sum 1: {listing(unscaled)}."
        )
    sentences.append(f"Nodes count as similar by {similarity}.")
    return sentences
