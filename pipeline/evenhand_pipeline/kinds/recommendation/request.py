"""The options that build an audit of a recommender, and those that generate data for one."""

from typing import Annotated, Literal

from pydantic import Field

from evenhand_pipeline.options import DatasetKey, Scheduler, sensitive_among
from evenhand_pipeline.reading.conventions import DATES, Conventions, DateOrder
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Seed
from evenhand_warehouse.requests.option import RARE, Box, Option
from evenhand_warehouse.requests.request import Request
from evenhand_warehouse.requests.shapes import Column, Models, Names, Table, Tables

MAX_LIST_LENGTH = 1000
LEAVE_ONE_OUT_NEGATIVES = 99
ONLY_FOR_LINKS = ("embeddings", "source", "target")
NOT_FOR_LINKS = (
    "interactions",
    "dataset",
    "items",
    "item",
    "rating",
    "min_rating",
    "categories",
    "provider",
    "price",
)


class RecommendRequest(Conventions):
    """The inputs of a recommendation audit, the models to run, and how to judge them."""

    interactions: Annotated[
        Table, Option("Interactions", "A user and an item in each row, and any rating and time.")
    ] = None
    links: Annotated[
        Table,
        Option("Links", "Two people in each row, and any time. In place of interactions, to suggest people."),
    ] = None
    users: Annotated[Table, Option("Users", "An id and attributes in each row.")] = None
    items: Annotated[Table, Option("Items", "Any catalogue, with its categories, providers and prices.")] = (
        None
    )
    lists: Annotated[
        Tables, Option("Your system's lists", "Any lists to audit: a user, an item, and a rank or score.")
    ] = ()
    test: Annotated[
        Table, Option("Held-out items", "Any items, or links, to test on. All the others are then history.")
    ] = None
    embeddings: Annotated[
        Table, Option("Node vectors", "For links: a graph model's vector for each person, with their id.")
    ] = None
    dataset: DatasetKey = None
    models: Annotated[
        Models,
        Option("Models", "A model to run: name[:key=value,…], or module.Class.", flag="model", box=None),
    ] = ()
    id: Annotated[Column, Option("User", "The column of users.", box=Box(of=("interactions", "users")))] = (
        None
    )
    item: Annotated[Column, Option("Item", "The column of items.", box=Box(of=("interactions", "items")))] = (
        None
    )
    rating: Annotated[Column, Option("Rating", "The column of ratings.", box=Box(of=("interactions",)))] = (
        None
    )
    time: Annotated[Column, Option("Time", "The column of times.", box=Box(of=("interactions", "links")))] = (
        None
    )
    source: Annotated[
        Column, Option("One person", "The links' column of one person.", box=Box(of=("links",), rare=True))
    ] = None
    target: Annotated[
        Column, Option("The other person", "Their column of the other.", box=Box(of=("links",), rare=True))
    ] = None
    categories: Annotated[
        Column, Option("Categories", "The items' categories, separated by |.", box=Box(of=("items",)))
    ] = None
    provider: Annotated[
        Column, Option("Provider", "The column of the items' providers.", box=Box(of=("items",)))
    ] = None
    sensitive: Annotated[Names, sensitive_among("users")] = ()
    k: Annotated[
        int, Field(ge=1, le=MAX_LIST_LENGTH), Option("Length of a list", "How many items each user is shown.")
    ] = 10
    min_rating: Annotated[
        float | None, Option("Minimum positive rating", "Only ratings of this much or more are positives.")
    ] = None
    price: Annotated[
        Column,
        Option(
            "Price",
            "The column of prices, among the interactions or the items.",
            box=Box(of=("interactions", "items"), rare=True),
        ),
    ] = None
    split: Annotated[
        Literal["temporal", "random", "leave-one-out"] | None,
        Option("Split", "What is held out; by time if there are times.", box=RARE),
    ] = None
    negatives: Annotated[
        int | None,
        Field(ge=0),
        Option(
            "Sampled items",
            "Rank among this many sampled items, or among all with 0. Leave-one-out samples 99 unless told.",
            box=RARE,
        ),
    ] = None
    seed: Seed = 0
    scheduler: Scheduler = None
    dates: Annotated[DateOrder | None, DATES] = None

    @property
    def sampled_items(self) -> int | None:
        """How many items are sampled for each user to rank among, or None for the whole catalogue."""
        if self.negatives is None and self.split == "leave-one-out":
            return LEAVE_ONE_OUT_NEGATIVES
        if self.negatives == 0:
            return None
        return self.negatives

    def refuse_contradictions(self) -> None:
        """Refuses options that cannot go together, and a request with no data."""
        if self.links is None and self.interactions is None and self.dataset is None:
            raise EvenhandError(
                f"There is nothing to audit. Give {option('interactions')}, or {option('dataset')}, or for"
                f" suggestions of people {option('links')}."
            )
        if self.links is None:
            self._refuse_what_needs_links()
        else:
            self._refuse_what_links_lack()
        if self.split and self.test is not None:
            raise EvenhandError(
                f"{option('test')} is a split of its own, so it cannot go with {option('split')}. Give one"
                " of them."
            )
        if self.sampled_items and self.lists:
            raise EvenhandError(
                f"{option('lists')} bring their own candidates, so none can be sampled for them. Add"
                f" {option('negatives', 0)}."
            )

    def _refuse_what_needs_links(self) -> None:
        for name in ONLY_FOR_LINKS:
            if getattr(self, name) is not None:
                raise EvenhandError(
                    f"{option(name)} is for suggesting people to people. Give the links between them with"
                    f" {option('links')}, or leave it out."
                )

    def _refuse_what_links_lack(self) -> None:
        for name in NOT_FOR_LINKS:
            if getattr(self, name) is not None:
                raise EvenhandError(
                    f"{option(name)} cannot go with {option('links')}, whose people are both the users and"
                    " the items. Leave one of them out."
                )
        if self.split == "leave-one-out":
            raise EvenhandError(
                f"{option('split', self.split)} cannot go with {option('links')}, since one person's last"
                f" link is not the last of the other. Choose {option('split', 'random')}, or give"
                f" {option('test')}."
            )
        if self.negatives:
            raise EvenhandError(
                f"{option('negatives')} cannot go with {option('links')}: among sampled people, the sample"
                " would decide who gets suggested. Leave it out."
            )


class ShopRecipe(Request):
    """The size of a generated shop, and how badly it serves one group."""

    rows: Annotated[
        int, Field(ge=1, le=10_000_000), Option("Users", "The number of users.", box=Box(max_value=200_000))
    ] = 3000
    items: Annotated[
        int, Field(ge=50, le=1_000_000), Option("Items", "The number of items.", box=Box(max_value=5_000))
    ] = 500
    attributes: Annotated[
        int, Field(ge=3, le=8), Option("Attributes", "How many attributes a user has, from 3 to 8.")
    ] = 4
    disparity: Annotated[
        float,
        Field(ge=0, le=1),
        Option("Disparity", "How much less rural users aged 60 and over keep to a category, 0 to 1."),
    ] = 0.9
    seed: Seed = 1


class FriendshipRecipe(Request):
    """The size of a generated network of friends, and how much its minority keeps to itself."""

    rows: Annotated[
        int, Field(ge=100, le=1_000_000), Option("People", "The number of people.", box=Box(max_value=20_000))
    ] = 1000
    disparity: Annotated[
        float,
        Field(ge=0, le=1),
        Option(
            "Disparity", "How many fewer friends newcomers make, and how much they keep together, 0 to 1."
        ),
    ] = 0.6
    seed: Seed = 1
