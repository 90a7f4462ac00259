"""Commands that ask about a stored audit."""

from typing import Annotated, cast

import typer

import evenhand
from evenhand._api.options import Asking
from evenhand.cli import flags
from evenhand.cli.console import show, showing_progress
from evenhand.cli.flags import Format, flag
from evenhand_pipeline import progress
from evenhand_warehouse.question import DEFAULT_MIN_SIZE, SearchOptions
from evenhand_warehouse.sql.startup import do_without_pandas


def asking(context: typer.Context) -> Asking:
    """The flags of grouping and selection, which typer wants in each command's signature."""
    return cast(Asking, {name: context.params.get(name) for name in Asking.__annotations__})


def groups(
    context: typer.Context,
    name: flags.AuditName,
    by: flags.By = None,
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
    divergence: Annotated[
        str, flag("--divergence", "kl|js|tv", "Kullback–Leibler, Jensen–Shannon or total variation.")
    ] = "kl",
    warehouse: flags.Folder = None,
    output: flags.Output = Format.TABLE,
) -> None:
    """Show how each group fares, with intervals and tests."""
    result = evenhand.open(warehouse)[name].groups(
        ",".join(by or ()),
        measure=measure,
        model=model,
        reference=reference,
        within=",".join(within or ()),
        divergence=divergence,
        **asking(context),
    )
    show(result, output)


def scan(
    context: typer.Context,
    name: flags.AuditName,
    measure: flags.Measure = None,
    over: Annotated[
        list[str] | None, flag("--over", "A,B,C", "The attributes to search; else all that make sense.")
    ] = None,
    depth: Annotated[
        int, flag("--depth", "N", "The most attributes that one group names.")
    ] = SearchOptions.depth,
    full: Annotated[bool, flag("--full", None, "Only groups that name every attribute.")] = False,
    limit: Annotated[int, flag("--limit", "N", "How many groups to list at each end.")] = SearchOptions.limit,
    seed: flags.Seed = SearchOptions.seed,
    method: Annotated[
        str,
        flag(
            "--method",
            "exact|dpso",
            "dpso is FairRec's swarm search. It implies --full, and may miss groups.",
        ),
    ] = SearchOptions.method,
    budget: Annotated[
        str | None, flag("--budget", "N|Ns", "For dpso: evaluations or seconds; else 20 rounds.")
    ] = None,
    sensitive: Annotated[
        str | None,
        flag("--sensitive", "A,B", "Lead with these, and name their proxies; else the audit's own."),
    ] = None,
    model: flags.Model = None,
    where: flags.Where = None,
    bin: flags.Bin = None,
    merge: flags.Merge = None,
    binary: flags.Binary = None,
    min_size: flags.MinSize = DEFAULT_MIN_SIZE,
    threshold: flags.Threshold = None,
    base: flags.Base = None,
    top: flags.Top = None,
    ranks: flags.Ranks = None,
    cohort: flags.Cohort = "either",
    warehouse: flags.Folder = None,
    output: flags.Output = Format.TABLE,
) -> None:
    """Search for the worst- and best-treated groups, allowing for how many are tried."""
    audit = evenhand.open(warehouse)[name]
    with showing_progress():
        progress.report("Searching")
        result = audit.scan(
            ",".join(over or ()),
            measure=measure,
            depth=depth,
            full=full,
            limit=limit,
            seed=seed,
            method=method,
            budget=budget,
            sensitive=sensitive,
            model=model,
            **asking(context),
        )
    show(result, output)


def compare(
    context: typer.Context,
    name: flags.AuditName,
    by: flags.By = None,
    measure: Annotated[
        str | None, flag("--measure", "M", "The frontier's measure of fairness, or what its gap is in.")
    ] = None,
    models: Annotated[list[str] | None, flag("--model", "M", "Compare only these. Repeat it.")] = None,
    best: Annotated[
        str | None, flag("--best", "MEASURE", "Choose the best model on this, such as accuracy.")
    ] = None,
    require: Annotated[
        list[str] | None,
        flag("--require", "RULE", 'Keep the models that meet "demographic_parity_difference<=0.05".'),
    ] = None,
    where: flags.Where = None,
    bin: flags.Bin = None,
    merge: flags.Merge = None,
    binary: flags.Binary = None,
    min_size: flags.MinSize = DEFAULT_MIN_SIZE,
    threshold: flags.Threshold = None,
    base: flags.Base = None,
    top: flags.Top = None,
    ranks: flags.Ranks = None,
    cohort: flags.Cohort = "either",
    warehouse: flags.Folder = None,
    output: flags.Output = Format.TABLE,
) -> None:
    """Show each model's quality beside its fairness, or choose the best."""
    audit = evenhand.open(warehouse)[name]
    result = audit.compare(
        ",".join(by or ()), measure=measure, models=models, best=best, require=require, **asking(context)
    )
    if output is Format.TABLE:  # the table starts with the answer
        result.warnings = [warning for warning in result.warnings if warning != result.answer]
    show(result, output)


def history(
    context: typer.Context,
    name: flags.AuditName,
    by: flags.By = None,
    measure: flags.Measure = None,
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
    output: flags.Output = Format.TABLE,
) -> None:
    """Show each group across an audit's runs, and the changes that exceed chance."""
    audit = evenhand.open(warehouse)[name]
    show(audit.history(",".join(by or ()), measure=measure, model=model, **asking(context)), output)


def explain(
    context: typer.Context,
    name: flags.AuditName,
    by: flags.By = None,
    node: Annotated[str | None, flag("--node", "ID", "Explain this node, and not the groups.")] = None,
    delta: Annotated[
        float | None, flag("--delta", "D", "Scores this close are near-equal; else as the dashboard opens.")
    ] = None,
    within: Annotated[
        list[str] | None, flag("--within", "A,B", "Hold these alike, in place of degree.")
    ] = None,
    measure: flags.Measure = None,
    reference: flags.Reference = None,
    where: flags.Where = None,
    bin: flags.Bin = None,
    merge: flags.Merge = None,
    binary: flags.Binary = None,
    min_size: flags.MinSize = DEFAULT_MIN_SIZE,
    model: flags.Model = None,
    base: flags.Base = None,
    top: flags.Top = None,
    ranks: flags.Ranks = None,
    cohort: flags.Cohort = "either",
    warehouse: flags.Folder = None,
    output: flags.Output = Format.TABLE,
) -> None:
    """Show why a ranking is skewed, or where one node's score comes from."""
    result = evenhand.open(warehouse)[name].explain(
        ",".join(by or ()),
        node=node,
        delta=delta,
        measure=measure,
        model=model,
        reference=reference,
        within=",".join(within or ()),
        **asking(context),
    )
    if output is Format.CSV:  # the other formats say it in place
        result.warnings += dict.fromkeys(result.absent.values())
    show(result, output)


def clusters(
    name: flags.AuditName,
    delta: Annotated[float, flag("--delta", "D", "The widest span of scores within a cluster.")],
    model: flags.Model = None,
    base: flags.Base = None,
    top: flags.Top = None,
    ranks: flags.Ranks = None,
    cohort: flags.Cohort = "either",
    warehouse: flags.Folder = None,
    output: flags.Output = Format.TABLE,
) -> None:
    """Show the runs of ranks whose scores are nearly equal."""
    audit = evenhand.open(warehouse)[name]
    show(audit.clusters(delta, model=model, base=base, top=top, ranks=ranks, cohort=cohort), output)


def sql(
    query: Annotated[str, typer.Argument(metavar="QUERY", help='Such as "SELECT * FROM name.positions".')],
    warehouse: flags.Folder = None,
    output: flags.Output = Format.TABLE,
) -> None:
    """Run your own SQL over the stored audits."""
    do_without_pandas()
    show(evenhand.open(warehouse).sql(query), output)
