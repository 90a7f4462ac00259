"""Commands for a recommender."""

from typing import Annotated

import typer

import evenhand
from evenhand.cli import flags
from evenhand.cli.building import build
from evenhand.cli.console import show
from evenhand.cli.flags import Format, flag

Text = str | None


def recommend(
    context: typer.Context,
    name: flags.NewName,
    interactions: Annotated[
        Text, flag("--interactions", "FILE", "User, item, and any rating and time.")
    ] = None,
    users: Annotated[Text, flag("--users", "FILE", "The users' attributes.")] = None,
    items: Annotated[
        Text, flag("--items", "FILE", "The catalogue, with any categories, providers and prices.")
    ] = None,
    test: Annotated[
        Text, flag("--test", "FILE", "The held-out items. All of --interactions is then history.")
    ] = None,
    dataset: flags.Dataset = None,
    lists: Annotated[
        list[str] | None,
        flag("--lists", "FILE", "Another system's user, item, and rank or score. Repeat it for more."),
    ] = None,
    models: Annotated[
        list[str] | None, flag("--model", "SPEC", "name[:key=value,…], or module.Class. Repeat it for more.")
    ] = None,
    k: Annotated[int, flag("--k", "N", "The length of a list.")] = 10,
    min_rating: Annotated[
        float | None, flag("--min-rating", "X", "Only ratings of X or more are positives.")
    ] = None,
    split: Annotated[
        Text,
        flag("--split", "temporal|random|leave-one-out", "What is held out; by time if there are times."),
    ] = None,
    negatives: Annotated[
        int | None,
        flag("--negatives", "N", "Rank among so many sampled items: 99 for leave-one-out, and 0 for all."),
    ] = None,
    seed: flags.Seed = 0,
    id: Annotated[Text, flag("--id", "COL", "The column of users.")] = None,
    item: Annotated[Text, flag("--item", "COL", "The column of items.")] = None,
    rating: Annotated[Text, flag("--rating", "COL", "The column of ratings.")] = None,
    time: Annotated[Text, flag("--time", "COL", "The column of times.")] = None,
    price: Annotated[
        Text, flag("--price", "COL", "The column of prices, in --interactions or --items.")
    ] = None,
    categories: Annotated[Text, flag("--categories", "COL", "The items' categories, separated by |.")] = None,
    provider: Annotated[Text, flag("--provider", "COL", "The items' providers.")] = None,
    sensitive: flags.Sensitive = None,
    missing: flags.Missing = None,
    not_missing: flags.NotMissing = None,
    keep_spellings: flags.KeepSpellings = False,
    decimal: flags.Decimal = None,
    sheet: flags.Sheet = None,
    scheduler: flags.Scheduler = None,
    dates: flags.Dates = None,
    warehouse: flags.Folder = None,
    output: flags.Output = Format.TABLE,
) -> None:
    """Measure what each user, item and provider gets from a recommender.

    With no --model and no --lists it runs popular and ease.
    """
    build("recommend", context)


def items(
    name: flags.AuditName,
    by: Annotated[
        str, flag("--by", "FACET", "popularity, category, provider or another column of the items.")
    ] = "popularity",
    model: flags.Model = None,
    where: flags.Where = None,
    warehouse: flags.Folder = None,
    output: flags.Output = Format.TABLE,
) -> None:
    """Show where a recommender's exposure goes, against the catalogue and against demand."""
    show(evenhand.open(warehouse)[name].items(by, model=model, where=where), output)
