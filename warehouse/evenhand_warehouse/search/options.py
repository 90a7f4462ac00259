"""The options of a search."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Seed
from evenhand_warehouse.requests.option import Option
from evenhand_warehouse.requests.request import Request
from evenhand_warehouse.requests.shapes import Names, Shape

DEFAULT_DEPTH = 3


@dataclass(frozen=True)
class Budget:
    """How long a swarm may search: a number of evaluations, or else of seconds."""

    evaluations: int | None = None
    seconds: float | None = None

    @classmethod
    def parse(cls, written: object) -> Self:
        """Reads a number of evaluations, such as 5000, or of seconds, such as "2s"."""
        text = str(written).strip()
        if re.fullmatch(r"[1-9][0-9]{0,11}", text):
            return cls(evaluations=int(text))
        if re.fullmatch(r"[0-9]*\.?[0-9]+ ?s", text) and float(text[:-1]) > 0:
            return cls(seconds=float(text[:-1]))
        raise EvenhandError(
            f"{option('budget', text)}: give a number of evaluations, like 5000, or of seconds, like 2s."
        )

    def spent(self, evaluations: int, seconds: float) -> bool:
        """Returns whether a search that has come so far must stop."""
        if self.evaluations:
            return evaluations >= self.evaluations
        return seconds >= (self.seconds or 0)


class SearchOptions(Request):
    over: Annotated[
        Names, Option("Search over", "The attributes to search; else all that make sense.", metavar="A,B,C")
    ] = ()
    depth: Annotated[int, Field(ge=1), Option("Depth", "The most attributes that one group names.")] = (
        DEFAULT_DEPTH
    )
    full: Annotated[bool, Option("Every attribute", "Search only groups that name every attribute.")] = False
    limit: Annotated[int, Field(ge=1), Option("Groups listed", "How many groups to list at each end.")] = 20
    seed: Seed = 0
    method: Annotated[
        Literal["exact", "dpso"],
        Option(
            "Method", f"dpso is FairRec's swarm search. It implies {option('full')}, and may miss groups."
        ),
    ] = "exact"
    budget: Annotated[
        Budget | None,
        BeforeValidator(Budget.parse),
        Shape("N|Ns", int | str, "text"),
        Option("Budget", "For dpso: a number of evaluations, or of seconds as in 2s; else 20 rounds."),
    ] = None
    sensitive: Annotated[
        Names,
        Option(
            "Sensitive attributes", "Lead with gaps by these, and name their proxies; else the audit's own."
        ),
    ] = ()

    @property
    def names_every_attribute(self) -> bool:
        """Whether only groups that name every attribute are searched, as they are by a swarm."""
        return self.full or self.method == "dpso"

    @model_validator(mode="after")
    def _only_a_swarm_has_a_budget(self) -> Self:
        if self.budget and self.method == "exact":
            raise EvenhandError(
                f"{option('budget')} is for {option('method', 'dpso')}. The exact search covers everything."
            )
        return self
