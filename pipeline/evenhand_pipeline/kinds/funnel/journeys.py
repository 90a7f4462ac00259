"""How far each application got, whichever way the file says it."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from evenhand_pipeline.kinds.funnel.cells import Cells
from evenhand_pipeline.reading.table import Column
from evenhand_warehouse.kinds.funnel.facts import WHOLE, stage_column
from evenhand_warehouse.statistics.tally import Flags

DECIDED = -1
NOT_KNOWN = -1  # how far an application got
STILL_OPEN = "still open"
NO_STAGE = "no stage given"
AT_ODDS = "contradictory record"


class Reasons:
    """Why each application was left undecided. The first reason that a row is given stays."""

    def __init__(self, size: int) -> None:
        self.codes = np.full(size, DECIDED, np.int32)
        self.names: list[str] = []

    @property
    def undecided(self) -> Flags:
        return np.asarray(self.codes != DECIDED)

    def give(self, rows: Flags, reason: str) -> None:
        rows = rows & ~self.undecided
        if not rows.any():
            return
        known = [name.casefold() for name in self.names]
        if reason.casefold() in known:
            self.codes[rows] = known.index(reason.casefold())
        else:
            self.codes[rows] = len(self.names)
            self.names.append(reason)

    def give_their_own(self, rows: Flags, cells: Cells) -> None:
        """Gives each of the rows its value in a column as its reason."""
        for code, entry in enumerate(cells.counted_in(rows).entries):
            if entry.rows:
                self.give(rows & (cells.codes == code), entry.written)


@dataclass(frozen=True, kw_only=True)
class Journeys:
    """Every application's way through the stages.

    Attributes:
        stages: The names of those that have a rate.
        start: The stage before them, if the file gives the last stage reached.
        got_past: How many of them each application got past. It was rejected at the next, unless it has a
            reason. `NOT_KNOWN` puts it in no stage.
        skipped: By stage and row, whether it got past with no decision there.
        reasons: Why some were left undecided.
        read: The columns that say all this.
    """

    stages: list[str]
    start: str | None = None
    got_past: NDArray[np.int16]
    skipped: Flags
    reasons: Reasons
    read: list[Cells]

    @property
    def columns(self) -> list[Column]:
        return [cells.column for cells in self.read]

    @property
    def succeeded(self) -> Flags:
        return np.asarray(self.got_past == len(self.stages))

    @property
    def rejected(self) -> Flags:
        return ~self.succeeded & ~self.reasons.undecided

    def passed(self, stage: int) -> Flags:
        return np.asarray((self.got_past > stage) & ~self.skipped[stage])

    def decided(self, stage: int) -> Flags:
        """Flags those who came to a stage, and passed or failed it."""
        return np.asarray(self.passed(stage) | (self.rejected & (self.got_past == stage)))

    def stored(self) -> dict[str, pa.Array]:
        """Returns the columns that `facts.py` describes, but for the person."""
        undecided = self.reasons.undecided
        columns = {
            stage_column(stage): pa.array(self.passed(stage), mask=~self.decided(stage))
            for stage in range(len(self.stages))
        }
        columns[WHOLE] = pa.array(self.succeeded, mask=undecided)
        columns["left_as"] = pa.array(self.reasons.codes, mask=~undecided)
        has_no_place = ~undecided | (self.got_past == NOT_KNOWN)
        columns["left_at"] = pa.array(self.got_past.astype(np.int32), mask=has_no_place)
        return columns
