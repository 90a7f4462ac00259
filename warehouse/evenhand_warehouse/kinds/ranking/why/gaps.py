"""How much of a gap is the network's doing, and how much only the order of near-equals."""

from dataclasses import replace
from typing import Any

import numpy as np

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.reference import named_reference
from evenhand_warehouse.groups.within import stratify
from evenhand_warehouse.kinds.ranking.clusters import cluster_starts
from evenhand_warehouse.kinds.ranking.measures import EXPOSURE_SHARE, SCORE_SHARE
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.why.exhibit import GROUP, DoesNotHoldError, Exhibit, column
from evenhand_warehouse.kinds.ranking.why.flows import by_group
from evenhand_warehouse.measures.common import SELECTION_RATE
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import divide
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
    """Each group against the rest, as it stands and among nodes that are alike in degree or in `--within`."""
    run, question, measure = selection.run, selection.question, selection.tested
    degrees = [a.name for a in run.manifest.attributes if a.derived and not a.name.endswith("out_degree")]
    within = question.within or tuple(degrees[-1:])
    if not within or set(within) & set(cells.attributes):
        reason = "The groups are made of degree" if within else "This audit has no graph, and so no degrees"
        raise DoesNotHoldError(f"{reason}. Choose other attributes to hold alike.")
    alike_in, reference = Selection(run, question.but(within=within)), named_reference(cells, question)
    stratified = stratify(alike_in, cells, [measure, SELECTION_RATE, MEAN_SCORE])
    assert stratified
    scores = stratified.cells[MEAN_SCORE].added_up(stratified.group)
    adjusted, tally = stratified.against_the_rest(measure, reference), cells[measure]
    theirs, their_scores = (
        (t.everyone_else() if reference is None else t[reference]).mean for t in (tally, scores)
    )
    figures = {
        "gap": tally.mean - theirs,
        "within_difference": adjusted.difference,
        "within_p_adjusted": adjusted.p_adjusted,
        "within_unmatched": adjusted.unmatched,
        "selected_compared": stratified.within_reach(SELECTION_RATE, reference),
        "score_ratio": divide(scores.mean, their_scores),
        "within_score_ratio": stratified.against_the_rest(MEAN_SCORE, reference).ratio.value,
    }
    records = by_group(cells, figures)
    alike, others = (
        listing(stratified.attributes),
        "the rest" if reference is None else cells.group(reference).label,
    )
    change = measure.as_difference()
    columns = (
        GROUP,
        replace(change, name="gap", title="Gap", meaning=f"Its {measure.words}, less that of {others}."),
        replace(change, name="within_difference", title="Gap left", meaning=f"Among nodes alike in {alike}."),
        column("selected_compared", "Selected compared", "The selected nodes that it rests on.", Form.COUNT),
        column("score_ratio", "Score ratio", f"Its mean score over that of {others}.", Form.RATIO),
        column("within_score_ratio", "Ratio left", f"Among nodes alike in {alike}.", Form.RATIO),
    )
    said = [f"Gaps are in {measure.words}, against {others}, and then among nodes alike in {alike}."]
    behind = cells.eligible(question.min_size) & (figures["gap"] < 0)
    if behind.any() and measure.harm == "low":
        worst = records[int(np.where(behind, figures["gap"], np.inf).argmin())]
        said.append(_what_is_left(worst, measure, float(cells[SELECTION_RATE].total.sum())))
    return Exhibit(records, columns, said)


def _what_is_left(group: dict[str, Any], measure: Measure, selected: float) -> str:
    said = f"{group['group'].label} is {measure.show_gap(group['gap'])} behind."
    left, p = group["within_difference"], group["within_p_adjusted"]
    if left is None or p is None or (group["selected_compared"] < selected / 2 and p >= ALPHA):
        said += (
            f" Only {group['selected_compared']:,.0f} of the {selected:,.0f} selected can be compared with"
            " its members, too few to tell how much of that is left."
        )
    else:
        verdict = "is more than chance" if p < ALPHA else "could be chance"
        said += (
            f" Among those alike it is {measure.show_gap(left)} {'ahead' if left > 0 else 'behind'}, which"
            f" {verdict} ({p_is(p)})."
        )
    if None not in (ratios := (group["score_ratio"], group["within_score_ratio"])):
        said += " Its mean score is {:.2f} times theirs, and {:.2f} times among those alike.".format(*ratios)
    return said


def order_in_clusters(selection: Selection, cells: Cells, delta: float) -> Exhibit:
    """Exposure, against what each group would get if every cluster's order were random."""
    nodes = selection.select(
        f"{key_columns(cells.partitions)}, score, rank, {EXPOSURE_SHARE.value} AS exposure",
        "WHERE selected ORDER BY rank",
    )
    if not len(nodes):
        raise DoesNotHoldError("No node that the filter keeps is in the selection.")
    starts, groups, count = (
        cluster_starts(nodes["score"].to_numpy(), delta),
        cells.locate(nodes),
        len(cells.sizes),
    )
    exposure = nodes["exposure"].to_numpy() / nodes["exposure"].to_numpy().sum()
    cluster = np.searchsorted(starts, np.arange(len(nodes)), side="right") - 1
    sizes = np.bincount(cluster)
    even = (np.bincount(cluster, exposure) / sizes)[cluster]
    _, pair, members = np.unique(cluster * count + groups, return_inverse=True, return_counts=True)
    # Drawing m of n places without replacement has variance m(n − m)/(n(n − 1)) times their sum of squares.
    squares = np.nan_to_num(divide(np.bincount(cluster, (exposure - even) ** 2), sizes * (sizes - 1)))
    variance = np.bincount(groups, squares[cluster] * (sizes[cluster] - members[pair]), count)
    figures = {
        "exposure_share": np.bincount(groups, exposure, count),
        "exposure_if_shuffled": np.bincount(groups, even, count),
        "won_by_order": np.round(np.bincount(groups, exposure - even, count), 14),
        "order_by_chance": np.sqrt(variance),
    }
    said = (
        f"With δ = {exact(delta)}, {selection.name} holds {counted(len(starts), 'cluster')} of near-equal"
        " scores."
    )
    return Exhibit(by_group(cells, figures), ORDER_COLUMNS, [said])
