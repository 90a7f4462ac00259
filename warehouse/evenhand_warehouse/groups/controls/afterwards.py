"""Controls that are recorded only after one outcome, as a loan's rate of interest is after an approval.

Leaving out those who lack one leaves out an outcome, and every group then seems to fare alike.
"""

import numpy as np

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Flags, Floats
from evenhand_warehouse.store.manifest import Attribute

MIN_ROWS = 10  # with one outcome. Fewer could all lack a value by chance.
NEARLY_ALL = 0.9
MOST = 0.5


def refuse_one_known_afterwards(name: str, *, is_missing: Flags, outcomes: Floats) -> None:
    """Refuses a control that nearly all rows with one outcome lack. Outcomes are 0, 1 or NaN."""
    sides = [outcomes == 0, outcomes == 1]
    rows = [int(np.count_nonzero(side)) for side in sides]
    lacking = [int(np.count_nonzero(side & is_missing)) for side in sides]
    if _goes_with_one_outcome(rows, lacking):
        raise EvenhandError(
            f"{option('controls')}: {name} is missing for nearly everyone with one outcome, and known for"
            " most with the other, so it seems to be recorded after the decision. Those who have it fare"
            " alike in any group, which would hide a gap. Leave it out."
        )


def is_known_afterwards(rows: Observations, measure: Measure, attribute: Attribute) -> bool:
    """Says whether an attribute would be refused so."""
    if measure.form is not Form.RATE or not attribute.missing:
        return False
    columns = []
    for outcome in (0, 1):
        side = f"({measure.value})::DOUBLE = {outcome}"
        columns.append(f"count(*) FILTER ({side}) AS rows{outcome}")
        columns.append(f"count(*) FILTER ({side} AND {attribute.column} IS NULL) AS lacking{outcome}")
    counts = rows.totals(", ".join(columns))
    return _goes_with_one_outcome(
        [counts["rows0"], counts["rows1"]], [counts["lacking0"], counts["lacking1"]]
    )


def _goes_with_one_outcome(rows: list[int], lacking: list[int]) -> bool:
    return any(
        rows[one] >= MIN_ROWS
        and lacking[one] >= NEARLY_ALL * rows[one]
        and lacking[other] < MOST * rows[other]
        for one, other in ((0, 1), (1, 0))
    )
