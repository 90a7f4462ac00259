"""Who a regression rests on, and who was left out of it."""

import numpy as np

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.controls.sample import Omitted, Sample
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.statistics.tally import Integers, divide
from evenhand_warehouse.wording import percent

UNEVEN_SHARES = 0.02  # groups lose unevenly if their shares differ by this much
MAX_GROUPS_NAMED = 4


def rests_on(outcomes: Observations, sample: Sample) -> str:
    """Returns how many rows are in a regression: "all 280 people" or "270 of 280 people"."""
    everyone = sample.rows + sum(each.rows for each in sample.omitted)
    if not sample.omitted:
        return f"all {outcomes.rows_in_words(everyone)}"
    if any(_is_private(outcomes, each) for each in sample.omitted):
        told = sum(each.rows for each in sample.omitted if not _is_private(outcomes, each))
        nearly_all = f"all but a few of {outcomes.rows_in_words(everyone - told)}"
        return f"{nearly_all}, out of {everyone:,}" if told else nearly_all
    return f"{sample.rows:,} of {outcomes.rows_in_words(everyone)}"


def warnings(outcomes: Observations, sample: Sample, compared: Compared) -> list[str]:
    """Counts those who are left out, by reason, and by group where some lose more than others."""
    found = []
    for omitted in sample.omitted:
        if not _is_private(outcomes, omitted):
            count = outcomes.rows_in_words(omitted.rows)
            warning = f"The figures after controls leave out {count}, because {omitted.reason}."
            found.append(warning + _by_group(outcomes, omitted, compared))
    if len(found) < len(sample.omitted):
        found.append(
            f"The figures after controls leave out a few {outcomes.nouns} who lack a value that the fit"
            " needs, or whom it would single out. Others may be left out with them, by lot, so that"
            " subtraction does not give them away."
        )
    return found


def sides_of(compared: Compared) -> Integers:
    """Returns the rows of the reference and of the groups that are compared with it."""
    if compared.reference is None:
        return compared.groups
    return np.append(compared.groups, compared.reference)


def _is_private(outcomes: Observations, omitted: Omitted) -> bool:
    return omitted.members < outcomes.question.private_under


def _by_group(outcomes: Observations, omitted: Omitted, compared: Compared) -> str:
    rows = sides_of(compared)
    if len(rows) < 2:
        return ""
    counts = omitted.by_group[rows]
    sizes = compared.cells[compared.measure].count[rows]
    shares = divide(counts, sizes)
    if np.ptp(shares) < UNEVEN_SHARES:
        return ""

    members = omitted.members_by_group
    if ((members > 0) & (members < outcomes.question.private_under)).any():
        return " That falls unevenly on the groups, and may itself change the gap."
    losses = [
        f"{counts[at]:,} of {int(sizes[at]):,} ({percent(shares[at])}) with"
        f" {compared.cells.group(int(rows[at])).description}"
        for at in np.argsort(-shares, kind="stable")
    ]
    return f" That falls unevenly, and may itself change the gap: {listing(losses, MAX_GROUPS_NAMED)}."
