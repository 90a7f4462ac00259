"""The options that generate a search log."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Seed
from evenhand_warehouse.requests.option import Box, Option
from evenhand_warehouse.requests.request import Request

ROWS_PER_PERSON = 8
# The largest pool is half as large again as the usual one, and may be all of one gender.
MIN_PEOPLE_PER_PLACE = 4


class SearchRecipe(Request):
    """The size of a generated search log, and how biased its live ranker is."""

    rows: Annotated[
        int,
        Field(ge=10, le=20_000_000),
        Option(
            "Rows", "The number of rows: one for each candidate of each query.", box=Box(max_value=2_000_000)
        ),
    ] = 12_000
    pool: Annotated[
        int,
        Field(ge=4, le=100_000),
        Option("Pool", "How many candidates a query has on average.", box=Box(max_value=10_000)),
    ] = 30
    people: Annotated[
        int | None,
        Field(ge=1, le=20_000_000),
        Option(
            "People",
            "How many people the candidates are drawn from. By default, one for every eight rows.",
            box=Box(max_value=2_000_000),
        ),
    ] = None
    disparity: Annotated[
        float,
        Field(ge=0, le=1),
        Option("Disparity", "How far the live ranker marks women down, 0 to 1. At 0 it has no bias."),
    ] = 0.8
    stars: Annotated[
        int,
        Field(ge=0, le=1000),
        Option("Stars", "How many more people, of either gender, are in many pools and always near the top."),
    ] = 0
    seed: Seed = 1

    @property
    def population(self) -> int:
        """The number of people, stars aside."""
        return self.people or max(self.rows // ROWS_PER_PERSON, MIN_PEOPLE_PER_PLACE * self.pool)

    @model_validator(mode="after")
    def _has_enough_people(self) -> Self:
        needed = MIN_PEOPLE_PER_PLACE * self.pool
        if self.population < needed:
            raise EvenhandError(
                f"Pools of {self.pool:,} need {needed:,} people or more. Raise {option('people')}, or lower"
                f" {option('pool')}."
            )
        return self
