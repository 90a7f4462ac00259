"""How much of a gap is the network's doing, and how much only the order of near-equals."""

from dataclasses import replace

import numpy as np

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.reference import named_reference
from evenhand_warehouse.groups.within import WITHIN_RATIO, stratify
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.measures.ranking import EXPOSURE_SHARE
from evenhand_warehouse.ranking.clusters import cluster_starts
from evenhand_warehouse.ranking.selection import Selection
from evenhand_warehouse.ranking.why.exhibit import GROUP, DoesNotHoldError, Exhibit, column
from evenhand_warehouse.ranking.why.flows import by_group
from evenhand_warehouse.statistics.significance import holm
from evenhand_warehouse.statistics.tally import divide
from evenhand_warehouse.wording import counted, exact, p_is

ORDER_COLUMNS = (
    GROUP,
    column("exposure_share", "Exposure share", form=Form.SHARE),
    column("exposure_if_shuffled", "If clusters were shuffled", form=Form.SHARE),
    column("won_by_order", "Won by order", "Its share now, less that.", Form.SHARE, signed=True),
    column("order_by_chance", "Chance moves it by", "The standard deviation over shuffles.", Form.SHARE),
)


def like_degree(selection: Selection, cells: Cells) -> Exhibit:
    """Each group against the rest, as it stands and among nodes that are alike in degree or in `--within`."""
    run, question, measure = selection.run, selection.question, selection.tested
    degrees = [a.name for a in run.manifest.attributes if a.derived and not a.name.endswith("out_degree")]
    within = question.within or tuple(degrees[-1:])
    if not within or set(within) & set(cells.attributes):
        reason = "The groups are made of degree" if within else "This audit has no graph, and so no degrees"
        raise DoesNotHoldError(f"{reason}. Choose other attributes to hold alike.")
    stratified, reference = (
        stratify(Selection(run, replace(question, within=within)), cells),
        named_reference(cells, question),
    )
    assert stratified
    adjusted, tally = stratified.adjusted(reference, np.ones(len(cells.sizes), bool)), cells[measure]
    gap = tally.mean - (tally.everyone_else() if reference is None else tally[reference]).mean
    figures = {
        "gap": gap,
        "within_difference": adjusted.difference,
        "within_p_adjusted": holm(adjusted.p_value),
    }
    figures |= dict(
        zip(("within_ratio", "within_ratio_low", "within_ratio_high"), adjusted.ratio, strict=True)
    )
    records = by_group(cells, figures | {"within_unmatched": adjusted.unmatched})
    alike, others = (
        listing(stratified.attributes),
        "the rest" if reference is None else cells.group(reference).label,
    )
    change = replace(measure, signed=True)
    columns = (
        GROUP,
        replace(change, name="gap", title="Gap", meaning=f"Its {measure.words}, less that of {others}."),
        replace(change, name="within_difference", title="Gap left", meaning=f"Among nodes alike in {alike}."),
        *[replace(WITHIN_RATIO, title="Ratio left")] * (not measure.signed),
        column("within_unmatched", "Unmatched", "Members with nobody alike to compare with.", Form.COUNT),
    )
    eligible = cells.eligible(question.min_size) & (gap < 0) & np.isfinite(adjusted.p_value)
    said = [f"Gaps are in {measure.words}, against {others}, and then among nodes alike in {alike}."]
    if eligible.any():
        worst = records[int(np.where(eligible, gap, np.inf).argmin())]
        verdict = "is more than chance" if worst["within_p_adjusted"] < 0.05 else "could be chance"
        said.append(
            f"{worst['group'].label} is {measure.show_gap(worst['gap'])} behind, and among those alike"
            f" {measure.show_gap(worst['within_difference'])}"
            f" {'ahead' if worst['within_difference'] > 0 else 'behind'}, which {verdict}"
            f" ({p_is(worst['within_p_adjusted'])})."
        )
    return Exhibit(records, columns, said)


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
