"""Commands that hand on an audit: to a reader, a release pipeline or another tool."""

from typing import Annotated, Any

import typer

import evenhand
from evenhand._api.options import one
from evenhand.cli import flags
from evenhand.cli.asking import asking
from evenhand.cli.console import say, show
from evenhand.cli.flags import Format, flag
from evenhand_warehouse.question import DEFAULT_MIN_SIZE, DEFAULT_SUPPRESS


def check(
    context: typer.Context,
    name: flags.AuditName,
    by: flags.By = None,
    require: Annotated[
        list[str] | None,
        flag(
            "--require",
            "RULE",
            '"impact_ratio>=0.8", "fnr<=@previous+0.02" or "selection_rate>=@base*0.9". Repeat it.',
        ),
    ] = None,
    spec: Annotated[list[str] | None, flag("--spec", "FILE", "Rules and their options, in TOML.")] = None,
    fail_on: Annotated[
        str | None,
        flag("--fail-on", "breach|estimate|inconclusive", "What fails the gate; a breach unless told."),
    ] = None,
    over: Annotated[
        list[str] | None,
        flag("--over", "A,B,C", "In place of --by: judge @base rules on every group that these can make."),
    ] = None,
    depth: Annotated[
        int | None, flag("--depth", "N", "The most attributes that one such group names; 3 unless told.")
    ] = None,
    measure: flags.Measure = None,
    reference: flags.Reference = None,
    within: flags.Within = None,
    where: flags.Where = None,
    bin: flags.Bin = None,
    merge: flags.Merge = None,
    binary: flags.Binary = None,
    min_size: Annotated[
        int | None, flag("--min-size", "N", "Smaller groups are skipped; 20 unless told.")
    ] = None,
    model: Annotated[
        list[str] | None, flag("--model", "M", "The model to check, if there are several.")
    ] = None,
    threshold: flags.Threshold = None,
    base: Annotated[
        list[str] | None, flag("--base", "M", "The model that @base, or a ranking's shift, compares with.")
    ] = None,
    top: flags.Top = None,
    ranks: flags.Ranks = None,
    cohort: Annotated[
        str | None, flag("--cohort", "either|selected|all", "Whose moves make the shift.")
    ] = None,
    warehouse: flags.Folder = None,
    output: flags.Output = Format.TABLE,
) -> None:
    """Judge rules by their intervals, and exit with 1 if the gate fails."""
    given: dict[str, Any] = {
        key: ",".join(value) if key in ("by", "over", "within") else value
        for key, value in context.params.items()
        if key not in ("name", "warehouse", "output") and value not in (None, (), [])
    }
    given |= {"spec": one(spec, "--spec"), "model": one(model, "--model"), "base": one(base, "--base")}
    result = evenhand.open(warehouse)[name].check(**given)
    show(result, output)
    if output is not Format.TABLE:
        say(result.answer)
    if not result.passed:
        raise typer.Exit(1)


def report(
    context: typer.Context,
    name: flags.AuditName,
    output: Annotated[str, flag("--output", "FILE", "A name that ends in .html or .xlsx.")],
    by: flags.By = None,
    template: Annotated[
        str, flag("--template", "standard|hiring", "hiring gives the tables of New York's Local Law 144.")
    ] = "standard",
    suppress: Annotated[
        int, flag("--suppress", "N", "Hide the outcomes of smaller groups; 0 hides none.")
    ] = DEFAULT_SUPPRESS,
    individuals: Annotated[bool, flag("--individuals", None, "Add a row for each person.")] = False,
    all_categories: Annotated[
        bool,
        flag("--all-categories", None, "For hiring: switch the 2% rule off, so every category has a ratio."),
    ] = False,
    measure: flags.Measure = None,
    reference: flags.Reference = None,
    within: flags.Within = None,
    where: flags.Where = None,
    bin: flags.Bin = None,
    merge: flags.Merge = None,
    binary: flags.Binary = None,
    min_size: flags.MinSize = DEFAULT_MIN_SIZE,
    model: flags.Model = None,
    threshold: flags.Threshold = None,
    base: flags.Base = None,
    top: flags.Top = None,
    ranks: flags.Ranks = None,
    cohort: flags.Cohort = "either",
    warehouse: flags.Folder = None,
) -> None:
    """Write the evidence as one HTML file, or as a workbook."""
    path = evenhand.open(warehouse)[name].report(
        ",".join(by or ()),
        output=output,
        template=template,
        suppress=suppress,
        individuals=individuals,
        all_categories=all_categories,
        measure=measure,
        model=model,
        reference=reference,
        within=",".join(within or ()),
        **asking(context),
    )
    print(path)


def export(
    name: flags.AuditName,
    folder: Annotated[
        str, typer.Argument(metavar="DIR", help="Where to write a Parquet file for each SQL view.")
    ],
    warehouse: flags.Folder = None,
) -> None:
    """Write an audit's SQL views as plain Parquet. They hold a row for each person."""
    print(*evenhand.open(warehouse)[name].export(folder).values(), sep="\n")
