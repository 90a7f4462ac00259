"""Warns where one group's applications end without a decision more often than another's."""

from collections.abc import Sequence

from evenhand_warehouse.groups import sentences
from evenhand_warehouse.groups.cells import count_cells
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.partitions import Partition
from evenhand_warehouse.groups.strength import LARGE_RATIO, closeness
from evenhand_warehouse.kinds.funnel.applications import Applications
from evenhand_warehouse.kinds.funnel.facts import RunFacts, stage_column
from evenhand_warehouse.measures.declaration import Form, Measure

MAX_WARNINGS = 3


def uneven_shares(
    applications: Applications, partitions: Sequence[Partition], stage: int | None
) -> list[str]:
    """Returns a warning for each place at which a group is left undecided far more often, beyond chance.

    Stages are taken one by one, since a group that gets further has more occasions to withdraw.

    Args:
        applications: All that the question keeps.
        partitions: The attributes that make a group.
        stage: The number of the one stage to look at, or None for all.
    """
    names = RunFacts.of(applications.run.manifest).stages
    shares = {"": _share("left_as IS NOT NULL AND left_at IS NULL")}
    for number, name in enumerate(names):
        if stage in (None, number):
            value = (
                f"CASE WHEN left_at = {number} THEN true WHEN {stage_column(number)} NOT NULL THEN false END"
            )
            shares[f" that came to “{name}”"] = _share(value)
    cells = count_cells(applications, partitions, shares.values(), max_groups=None)

    warnings = []
    for place, share in shares.items():
        if cells[share].total.any():
            min_size = applications.question.min_size
            compared = Compared.of(cells, share, min_size=min_size, named=None, strictness=len(names) + 1)
            warnings += _widest_gap(compared, place, private_under=applications.question.private_under)
    return warnings[:MAX_WARNINGS]


def _share(value: str) -> Measure:
    meaning = "The share with no decision."
    return Measure("undecided", "Undecided", meaning, form=Form.RATE, value=value, harm="high")


def _widest_gap(compared: Compared, where: str, *, private_under: int) -> list[str]:
    for place in compared.surest_harm_first():
        share, of_the_reference = compared.values(place)
        is_wide = share > of_the_reference and closeness(share, of_the_reference) < LARGE_RATIO
        if compared.contrast.significant[place] and is_wide and compared.members(place) >= private_under:
            show = compared.measure.show
            return [
                f"Of the applications{where}, {show(share)} of those with {compared.group(place).description}"
                f" got no decision, against {show(of_the_reference)} of those with"
                f" {sentences.reference_of(compared)}. No rate counts them, so if the process drove them away"
                " or kept them waiting, the rates do not show it."
            ]
    return []
