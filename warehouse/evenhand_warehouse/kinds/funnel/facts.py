"""What the manifest of a funnel says of it.

A subject is one application. There is one model, whose table has a row for each:

- `stage0`, `stage1` and so on: whether it passed that stage. Null if it did not come to the stage, skipped
  it, or was left undecided there.
- `whole`: true if it passed the last stage, false if it failed any, and null if it was left undecided.
- `left_as`: for one that was left undecided, the place of the reason among `RunFacts.reasons`.
- `left_at`: the number of the stage that it did not finish. Null if the file cannot say, and it is then in
  no stage.
- `person`, where rows can repeat one: the applicant's number, from 0. `person_id` is their id.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from evenhand_warehouse.persons import PERSON, PersonFacts
from evenhand_warehouse.store.facts import StoredFacts

if TYPE_CHECKING:
    from evenhand_warehouse.store.manifest import Manifest

WHOLE = "whole"


def stage_column(number: int) -> str:
    return f"stage{number}"


@dataclass(frozen=True, kw_only=True)
class RunFacts(StoredFacts):
    """What holds for a funnel.

    Attributes:
        stages: The names of the stages that have a rate, in order.
        start: Where the file gives the last stage reached, the one at which everyone starts.
        reasons: Why applications were left undecided, such as "Withdrew", in the file's own words if it
            has any.
        people: The number of applicants, if the rows say who applied.
        person_column: The name of the input's column that says so.
        unidentified: The rows in which it is blank, each of which counts as an applicant.
    """

    stages: Sequence[str]
    start: str | None = None
    reasons: Sequence[str] = ()
    people: int | None = None
    person_column: str | None = None
    unidentified: int = 0

    @property
    def came_from(self) -> dict[str, str]:
        """Where each stage names the step into it, the stage that the step leaves."""
        if self.start is None:
            return {}
        return dict(zip(self.stages, [self.start, *self.stages], strict=False))

    @property
    def persons(self) -> PersonFacts | None:
        if self.people is None:
            return None
        return PersonFacts(self.person_column or PERSON, self.people, self.unidentified)

    @classmethod
    def of(cls, manifest: Manifest) -> Self:
        return cls._from_stored(manifest.facts)
