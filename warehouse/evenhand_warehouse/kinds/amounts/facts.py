"""What the manifest of an audit of amounts says of it.

A subject is one row of the input. The table `people` has for each its `weight`, which is null if there are
none, and where rows can repeat a person, their number `person` and their `person_id`.

Each amount is a model. Its table has `amount`, which is what groups are compared on, and null if it is not
known. Where that was divided by hours or by a share of full time, that is its `divisor`, and `paid` is the
amount as the input has it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, Self

from evenhand_warehouse.persons import PERSON, PersonFacts
from evenhand_warehouse.store.facts import StoredFacts

if TYPE_CHECKING:
    from evenhand_warehouse.store.manifest import Manifest, Model

Scaled = Literal["per hour", "for full time"]


@dataclass(frozen=True, kw_only=True)
class RunFacts(StoredFacts):
    """What holds for all of a run's amounts.

    Attributes:
        adverse: Whether a higher amount harms the person, as a rate of interest does.
        weighted: Whether people have survey weights.
        scaled: Whether amounts were divided by hours, or by a share of full time.
        has_divisors: Whether each amount's table keeps what it was divided by. An early run's does not.
        people: The number of people, if the rows say who each is about.
        person_column: The name of the input's column that says so.
        unidentified: The rows in which it is blank, each of which counts as a person.
        identifying: The attributes that are people's numbers, and are marked as derived for that reason.
    """

    adverse: bool = False
    weighted: bool = False
    scaled: Scaled | None = None
    has_divisors: bool = False
    people: int | None = None
    person_column: str | None = None
    unidentified: int = 0
    identifying: Sequence[str] = ()

    @property
    def persons(self) -> PersonFacts | None:
        if self.people is None:
            return None
        return PersonFacts(self.person_column or PERSON, self.people, self.unidentified)

    @classmethod
    def of(cls, manifest: Manifest) -> Self:
        return cls._from_stored(manifest.facts)


@dataclass(frozen=True, kw_only=True)
class AmountFacts(StoredFacts):
    """What holds for one amount.

    Attributes:
        usual: Whether the audit opens on it.
        variable: Whether it is variable pay, which some do not get. It is 0 for those.
        total_of: If it is the sum of other amounts, their labels.
        missing: The number of rows in which it is not known.
        left_out: That number by reason, as a row of a table words it: "No hours".
        not_positive: The rows in which it is negative, or 0 though it is not variable, and that count.
        unit: "%" where 4.5% was read as 0.045, or the mark of its currency, if the input gives one.
        in_per_cent: Whether its cells or its name say that it is a percentage, and so no sum of money.
        hourly: Whether they say that it is for an hour.
        currency_column: An attribute that gives each row's currency, where those differ.
        period_column: An attribute such as "Pay basis", where it seems to be for different periods by that.
        clustered: Whether it falls into clusters as far apart as monthly and yearly pay are.
        doubts: Sentences that must go with any figure of it.
    """

    usual: bool = False
    variable: bool = False
    total_of: Sequence[str] = ()
    missing: int = 0
    left_out: Mapping[str, int] = field(default_factory=dict)
    not_positive: int = 0
    unit: str = ""
    in_per_cent: bool = False
    hourly: bool = False
    currency_column: str | None = None
    period_column: str | None = None
    clustered: bool = False
    doubts: Sequence[str] = ()

    @classmethod
    def of(cls, model: Model) -> Self:
        return cls._from_stored(model.facts)
