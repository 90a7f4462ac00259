"""Commands that ask about a stored audit."""

from typing import Annotated

import typer

import evenhand
from evenhand.cli import flags
from evenhand.cli.console import show
from evenhand.cli.flags import Format, flag
from evenhand_warehouse.question import DEFAULT_MIN_SIZE


def groups(
    name: flags.AuditName,
    by: flags.By = None,
    measure: flags.Measure = None,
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
        where=where,
        bin=bin,
        merge=merge,
        binary=binary,
        min_size=min_size,
        model=model,
        base=base,
        top=top,
        ranks=ranks,
        cohort=cohort,
        divergence=divergence,
    )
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
    show(evenhand.open(warehouse).sql(query), output)
