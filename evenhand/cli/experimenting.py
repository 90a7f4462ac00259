"""Commands that train models, and report on their trials."""

from typing import Annotated, Any

import typer

import evenhand
from evenhand.cli import flags
from evenhand.cli.building import announce
from evenhand.cli.console import show, showing_progress
from evenhand.cli.flags import Format, flag

Repeated = list[str] | None


def experiment(
    context: typer.Context,
    name: flags.NewName,
    data: Annotated[
        Repeated, flag("--data", "FILE", "A table with a row for each person. Repeat it for more.")
    ] = None,
    dataset: Annotated[
        Repeated,
        flag("--dataset", "KEY", "adult, german, compas, generated or an ACS task. Repeat it for more."),
    ] = None,
    spec: Annotated[str | None, flag("--spec", "FILE", "A plan in TOML. Flags override it.")] = None,
    models: Annotated[
        Repeated,
        flag(
            "--model", "SPEC", "name[:key=value,…], or module.Class. 'eps=0.01|0.05' tries each. Repeat it."
        ),
    ] = None,
    label: Annotated[str | None, flag("--label", "COL", "The outcome to predict.")] = None,
    positive: Annotated[
        Repeated, flag("--positive", "VALUE", "The positive outcome, unless it is yes, true or 1.")
    ] = None,
    adverse: Annotated[bool, flag("--adverse", None, "A positive prediction harms the person.")] = False,
    sensitive: Annotated[
        Repeated, flag("--sensitive", "A,B", "Each combination of their values is a group.")
    ] = None,
    use_sensitive: Annotated[
        bool, flag("--use-sensitive", None, "Let the sensitive columns be features too.")
    ] = False,
    drop: Annotated[Repeated, flag("--drop", "A,B", "Columns that are no features.")] = None,
    categorical: Annotated[Repeated, flag("--categorical", "A,B", "Columns whose numbers are codes.")] = None,
    bin: flags.Bin = None,
    merge: flags.Merge = None,
    binary: flags.Binary = None,
    id: flags.Id = None,
    task: Annotated[
        str | None, flag("--task", "classification|regression", "Whether the label is a class or an amount.")
    ] = None,
    folds: Annotated[int | None, flag("--folds", "K", "Cross-validate in K folds; 3 unless told.")] = None,
    holdout: Annotated[
        float | None, flag("--holdout", "X", "Test on this share of the rows instead.")
    ] = None,
    test: Annotated[str | None, flag("--test", "FILE", "Test on this table instead.")] = None,
    stratify: Annotated[
        str | None,
        flag(
            "--stratify",
            "both|label|sensitive|none",
            "What each split keeps in proportion; both unless told.",
        ),
    ] = None,
    seeds: Annotated[Repeated, flag("--seeds", "0,1", "Repeat everything with each; 0 unless told.")] = None,
    fractions: Annotated[
        Repeated, flag("--fractions", "0.1,1", "Learn from these shares of the training rows.")
    ] = None,
    min_size: Annotated[
        int | None,
        flag("--min-size", "N", "Smaller groups set no gap, and mitigations pool them; 20 unless told."),
    ] = None,
    jobs: Annotated[
        int | None, flag("--jobs", "N", "How many trials run at once; else one for each core.")
    ] = None,
    missing: flags.Missing = None,
    not_missing: flags.NotMissing = None,
    keep_spellings: flags.KeepSpellings = False,
    decimal: flags.Decimal = None,
    sheet: flags.Sheet = None,
    scheduler: flags.Scheduler = None,
    warehouse: flags.Folder = None,
    output: flags.Output = Format.TABLE,
) -> None:
    """Train and test models and their fair variants, and audit each one's held-out predictions.

    If it is interrupted, the same command goes on from the trials that had finished.
    """
    from evenhand._api.options import one

    given: dict[str, Any] = {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in context.params.items()
        if key not in ("name", "warehouse", "output") and value is not False and value not in (None, (), [])
    }
    given |= {
        key: ",".join(given[key])
        for key in ("sensitive", "drop", "categorical", "seeds", "fractions")
        if key in given
    }
    given["positive"] = one(positive, "--positive")
    opened = evenhand.open(warehouse)
    with showing_progress():
        audit = opened.experiment(name, **given)
    announce(opened, audit, warehouse, output)


def trials(
    name: flags.AuditName,
    model: Annotated[str | None, flag("--model", "M", "Only this model.")] = None,
    warehouse: flags.Folder = None,
    output: flags.Output = Format.TABLE,
) -> None:
    """Show how an experiment's models hold up across data sets, splits and training fractions."""
    show(evenhand.open(warehouse)[name].trials(model), output)
