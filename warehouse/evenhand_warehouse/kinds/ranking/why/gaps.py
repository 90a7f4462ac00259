"""How much of a gap is the network's doing, and how much only the order of near-equals."""

from dataclasses import replace
from typing import Any

import numpy as np

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.reference import named_reference
from evenhand_warehouse.groups.within import stratify
from evenhand_warehouse.kinds.ranking.clusters import cluster_of_each, cluster_starts
from evenhand_warehouse.kinds.ranking.measures import EXPOSURE_SHARE, SCORE_SHARE
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.why.exhibit import GROUP, DoesNotHoldError, Exhibit, column
from evenhand_warehouse.kinds.ranking.why.flows import by_group
from evenhand_warehouse.measures.common import SELECTION_RATE
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import Floats, Integers, Tally, divide
from evenhand_warehouse.store.manifest import Attribute, Manifest
from evenhand_warehouse.wording import counted, exact, p_is

MEAN_SCORE = replace(SCORE_SHARE, form=Form.MEAN)
ORDER_COLUMNS = (
    GROUP,
    column("exposure_share", "Exposure share", form=Form.SHARE),
    column("exposure_if_shuffled", "If clusters were shuffled", form=Form.SHARE),
    column("won_by_order", "Won by order", "Its share now, less that.", points=True, signed=True),
    column("order_by_chance", "Chance moves it by", "The standard deviation over shuffles.", points=True),
)


def like_degree(selection: Selection, cells: Cells) -> Exhibit:
    """Returns each group's gap as it stands, and among nodes that are alike in degree.

    The question's `within` takes the place of degree, and its `reference` that of the rest.
    """
    question = selection.question
    measure = selection.tested
    among_the_alike = Selection(selection.run, question.but(within=_held_alike(selection, cells)))
    reference = named_reference(cells, question)
    stratified = stratify(among_the_alike, cells, [measure, SELECTION_RATE, MEAN_SCORE])
    assert stratified
    tally = cells[measure]
    scores = stratified.cells[MEAN_SCORE].added_up(stratified.group)
    adjusted = stratified.against_the_rest(measure, reference)
    gaps = tally.mean - mean_of_the_others(tally, reference)
    figures = {
        "gap": gaps,
        "within_difference": adjusted.difference,
        "within_p_adjusted": adjusted.p_adjusted,
        "within_unmatched": adjusted.unmatched,
        "selected_compared": stratified.within_reach(SELECTION_RATE, reference),
        "score_ratio": divide(scores.mean, mean_of_the_others(scores, reference)),
        "within_score_ratio": stratified.against_the_rest(MEAN_SCORE, reference).ratio.value,
    }
    records = by_group(cells, figures)

    alike_in = listing(stratified.attributes)
    others = "the rest" if reference is None else cells.group(reference).label
    remarks = [f"Gaps are in {measure.words}, against {others}, and then among nodes alike in {alike_in}."]
    behind = cells.eligible(question.min_size) & (gaps < 0)
    if behind.any() and measure.harm == "low":
        furthest_behind = records[int(np.where(behind, gaps, np.inf).argmin())]
        selected = float(cells[SELECTION_RATE].total.sum())
        remarks.append(_what_is_left(furthest_behind, measure, selected))
    return Exhibit(records, _gap_columns(measure, others=others, alike_in=alike_in), remarks)


def inward_degree(manifest: Manifest) -> Attribute | None:
    """Returns the attribute that counts the links to a node: its in-degree, or else its degree."""
    derived = [attribute for attribute in manifest.attributes if attribute.derived]
    inward = [attribute for attribute in derived if not attribute.name.endswith("out_degree")]
    return inward[-1] if inward else None


def _held_alike(selection: Selection, cells: Cells) -> tuple[str, ...]:
    """Returns the attributes that the question compares within, or else the in-degree or the degree."""
    within = selection.question.within
    degree = inward_degree(selection.run.manifest)
    if degree and not within:
        within = (degree.name,)
    remedy = "Choose other attributes to hold alike."
    if not within:
        raise DoesNotHoldError(f"This audit has no graph, and so no degrees. {remedy}")
    if set(within) & set(cells.attributes):
        raise DoesNotHoldError(f"The groups are made of degree. {remedy}")
    return within


def mean_of_the_others(tally: Tally, reference: int | None) -> Floats:
    """Returns the mean of the reference in that row, or else for each group that of all the others."""
    if reference is None:
        return tally.everyone_else().mean
    return tally[reference].mean


def _gap_columns(measure: Measure, *, others: str, alike_in: str) -> tuple[Measure, ...]:
    difference = measure.as_difference()
    among_the_alike = f"Among nodes alike in {alike_in}."
    return (
        GROUP,
        replace(difference, name="gap", title="Gap", meaning=f"Its {measure.words}, less that of {others}."),
        replace(difference, name="within_difference", title="Gap left", meaning=among_the_alike),
        column("selected_compared", "Selected compared", "The selected nodes that it rests on.", Form.COUNT),
        column("score_ratio", "Score ratio", f"Its mean score over that of {others}.", Form.RATIO),
        column("within_score_ratio", "Ratio left", among_the_alike, Form.RATIO),
    )


def _what_is_left(record: dict[str, Any], measure: Measure, selected: float) -> str:
    """Returns sentences on one group's gap. Chance clears it only if half of the selected were compared."""
    sentences = [f"{record['group'].label} is {measure.show_gap(record['gap'])} behind."]
    gap_left = record["within_difference"]
    p_value = record["within_p_adjusted"]
    compared = record["selected_compared"]
    if gap_left is None or p_value is None or (compared < selected / 2 and p_value >= ALPHA):
        sentences.append(
            f"Only {compared:,.0f} of the {selected:,.0f} selected can be compared with its members, too few"
            " to tell how much of that is left."
        )
    else:
        side = "ahead" if gap_left > 0 else "behind"
        verdict = "is more than chance" if p_value < ALPHA else "could be chance"
        sentences.append(
            f"Among those alike it is {measure.show_gap(gap_left)} {side}, which {verdict} ({p_is(p_value)})."
        )
    ratio = record["score_ratio"]
    ratio_left = record["within_score_ratio"]
    if ratio is not None and ratio_left is not None:
        sentences.append(
            f"Its mean score is {ratio:.2f} times theirs, and {ratio_left:.2f} times among those alike."
        )
    return " ".join(sentences)


def order_in_clusters(selection: Selection, cells: Cells, delta: float) -> Exhibit:
    """Returns each group's exposure, against what it would get if the order in every cluster were random.

    A cluster's scores span at most `delta`.
    """
    nodes = selection.select(
        f"{key_columns(cells.partitions)}, score, rank, {EXPOSURE_SHARE.value} AS exposure",
        "WHERE selected ORDER BY rank",
    )
    if not len(nodes):
        raise DoesNotHoldError("No node that the filter keeps is in the selection.")
    starts = cluster_starts(nodes["score"].to_numpy(), delta)
    cluster = cluster_of_each(starts, len(nodes))
    groups = cells.locate(nodes)
    count = len(cells.sizes)
    exposure = nodes["exposure"].to_numpy() / nodes["exposure"].to_numpy().sum()
    if_shuffled = (np.bincount(cluster, exposure) / np.bincount(cluster))[cluster]
    won = exposure - if_shuffled
    figures = {
        "exposure_share": np.bincount(groups, exposure, count),
        "exposure_if_shuffled": np.bincount(groups, if_shuffled, count),
        "won_by_order": np.round(np.bincount(groups, won, count), 14),
        "order_by_chance": np.sqrt(_variance_over_shuffles(won, cluster=cluster, groups=groups, count=count)),
    }
    remark = (
        f"With δ = {exact(delta)}, {selection.name} holds {counted(len(starts), 'cluster')} of near-equal"
        " scores."
    )
    return Exhibit(by_group(cells, figures), ORDER_COLUMNS, [remark])


def _variance_over_shuffles(deviations: Floats, *, cluster: Integers, groups: Integers, count: int) -> Floats:
    """Returns the variance of each group's total, when each cluster's places are dealt out at random.

    Drawing m of n places without replacement has variance m(n − m)/(n(n − 1)) times their sum of squares.

    Args:
        deviations: Each node's exposure, less the mean of its cluster.
        cluster: Each node's cluster.
        groups: Each node's group.
        count: The number of groups.
    """
    sizes = np.bincount(cluster)
    scaled_squares = np.nan_to_num(divide(np.bincount(cluster, deviations**2), sizes * (sizes - 1)))
    _, pair, pair_sizes = np.unique(cluster * count + groups, return_inverse=True, return_counts=True)
    of_other_groups = sizes[cluster] - pair_sizes[pair]  # n − m; to add it up over the nodes multiplies by m
    return np.asarray(np.bincount(groups, scaled_squares[cluster] * of_other_groups, count), float)
