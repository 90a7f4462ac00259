"""The options that build an audit of a recommender, and those that generate a shop."""

from typing import Annotated, Literal

from pydantic import Field

from evenhand_pipeline.options import DatasetKey, Scheduler, sensitive_among
from evenhand_pipeline.reading.conventions import DATES, Conventions, DateOrder
from evenhand_warehouse.question import Seed
from evenhand_warehouse.requests.option import RARE, Box, Option
from evenhand_warehouse.requests.request import Request
from evenhand_warehouse.requests.shapes import Column, Models, Names, Table, Tables

LONGEST_LIST = 1000


class RecommendRequest(Conventions):
    interactions: Annotated[
        Table, Option("Interactions", "A user and an item in each row, and any rating and time.")
    ] = None
    users: Annotated[Table, Option("Users", "An id and attributes in each row.")] = None
    items: Annotated[Table, Option("Items", "The catalogue, with any categories, providers and prices.")] = (
        None
    )
    lists: Annotated[
        Tables, Option("Your system's lists", "A user, an item, and a rank or a score in each row.")
    ] = ()
    test: Annotated[
        Table, Option("Held-out items", "The items to test on. All the interactions are then history.")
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
    time: Annotated[Column, Option("Time", "The column of times.", box=Box(of=("interactions",)))] = None
    categories: Annotated[
        Column, Option("Categories", "The items' categories, separated by |.", box=Box(of=("items",)))
    ] = None
    provider: Annotated[
        Column, Option("Provider", "The column of the items' providers.", box=Box(of=("items",)))
    ] = None
    sensitive: Annotated[Names, sensitive_among("users")] = ()
    k: Annotated[
        int, Field(ge=1, le=LONGEST_LIST), Option("Length of a list", "How many items each user is shown.")
    ] = 10
    min_rating: Annotated[
        float | None, Option("Least positive rating", "Only ratings of this much or more are positives.")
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
            "Rank among so many sampled items: 99 for leave-one-out, and 0 for all.",
            box=RARE,
        ),
    ] = None
    seed: Seed = 0
    scheduler: Scheduler = None
    dates: Annotated[DateOrder | None, DATES] = None


class ShopRecipe(Request):
    rows: Annotated[
        int, Field(ge=1, le=10_000_000), Option("Users", "The number of users.", box=Box(most=200_000))
    ] = 3000
    items: Annotated[
        int, Field(ge=50, le=1_000_000), Option("Items", "The number of items.", box=Box(most=5_000))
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
