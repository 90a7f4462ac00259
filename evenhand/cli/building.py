"""Commands that build audits of rankings and of decisions."""

from typing import TYPE_CHECKING, Annotated

import typer

import evenhand
from evenhand.cli import flags
from evenhand.cli.console import say, show, showing_progress, suggest
from evenhand.cli.flags import Format, flag

if TYPE_CHECKING:
    from evenhand import Audit, Warehouse


def rank(
    context: typer.Context,
    name: flags.NewName,
    edges: Annotated[str | None, flag("--edges", "FILE", "An edge list, or GraphML, GML or GEXF.")] = None,
    nodes: Annotated[str | None, flag("--nodes", "FILE", "A table of ids and attributes.")] = None,
    scores: Annotated[
        list[str] | None, flag("--scores", "FILE", "Ids, and a column of scores for each model. Repeat it.")
    ] = None,
    dataset: flags.Dataset = None,
    models: Annotated[
        list[str] | None,
        flag("--model", "SPEC", "name[:key=value,…], or module.function. Repeat it for more."),
    ] = None,
    sweep: Annotated[
        list[str] | None,
        flag("--sweep", "KEY=A,B,…", "Run each --model that has this parameter with each value."),
    ] = None,
    score: Annotated[
        list[str] | None, flag("--score", "COL", "A column of --scores to use. The rest become attributes.")
    ] = None,
    ascending: Annotated[bool, flag("--ascending", None, "In --scores, lower is better.")] = False,
    undirected: Annotated[bool, flag("--undirected", None, "Each edge runs both ways.")] = False,
    id: flags.Id = None,
    source: Annotated[str | None, flag("--source", "COL", "The column that edges start from.")] = None,
    target: Annotated[str | None, flag("--target", "COL", "The column that edges point at.")] = None,
    weight: Annotated[str | None, flag("--weight", "COL", "The column of edge weights.")] = None,
    sensitive: flags.Sensitive = None,
    missing: flags.Missing = None,
    not_missing: flags.NotMissing = None,
    keep_spellings: flags.KeepSpellings = False,
    decimal: flags.Decimal = None,
    sheet: flags.Sheet = None,
    scheduler: flags.Scheduler = None,
    warehouse: flags.Folder = None,
    output: flags.Output = Format.TABLE,
) -> None:
    """Rank a graph by several models, or take ready scores.

    With no --model and no --scores it runs pagerank, inform and, given attributes, attrirank.
    """
    build("rank", context)


def classify(
    context: typer.Context,
    name: flags.NewName,
    data: Annotated[str | None, flag("--data", "FILE", "A table with a row for each person.")] = None,
    dataset: flags.Dataset = None,
    prediction: Annotated[
        list[str] | None, flag("--prediction", "COL", "Decisions, by people or a model. Repeat it for more.")
    ] = None,
    score: Annotated[
        list[str] | None, flag("--score", "COL", "A model's scores, higher being more likely positive.")
    ] = None,
    threshold: Annotated[
        list[str] | None,
        flag("--threshold", "X|median", "X or more, or above the median, is positive. One, or one each."),
    ] = None,
    label: Annotated[str | None, flag("--label", "COL", "The true outcomes, if they are known.")] = None,
    positive: Annotated[
        list[str] | None, flag("--positive", "VALUE", "The positive outcome, unless it is yes, true or 1.")
    ] = None,
    exclude: Annotated[
        list[str] | None,
        flag("--exclude", "VALUE", 'Leave out rows with this for a decision, or "(blank)". Repeat it.'),
    ] = None,
    adverse: Annotated[bool, flag("--adverse", None, "A positive prediction harms the person.")] = False,
    attributes: Annotated[str | None, flag("--attributes", "FILE", "More attributes, joined by id.")] = None,
    id: flags.Id = None,
    weight: Annotated[str | None, flag("--weight", "COL", "Survey weights.")] = None,
    task: Annotated[
        str, flag("--task", "classification|regression", "Whether predictions are classes or amounts.")
    ] = "classification",
    sensitive: flags.Sensitive = None,
    missing: flags.Missing = None,
    not_missing: flags.NotMissing = None,
    keep_spellings: flags.KeepSpellings = False,
    decimal: flags.Decimal = None,
    sheet: flags.Sheet = None,
    warehouse: flags.Folder = None,
    output: flags.Output = Format.TABLE,
) -> None:
    """Audit decisions or scores that have already been made."""
    build("classify", context)


def build(verb: str, context: typer.Context) -> None:
    """A command's flags have the names of its method's options."""
    given = dict(context.params)
    folder, output = given.pop("warehouse"), Format(given.pop("output"))
    opened = evenhand.open(folder)
    with showing_progress():
        audit = getattr(opened, verb)(**given)
    announce(opened, audit, folder, output)


def announce(opened: "Warehouse", audit: "Audit", folder: str | None, output: Format) -> None:
    import pyarrow.compute as pc

    from evenhand_warehouse.groups.attributes import default_attributes

    trained = audit._run.manifest.is_experiment
    names = [row["audit"].lower() for row in audit.trials()] if trained else [audit.name.lower()]
    show(evenhand.Rows(opened.list().to_arrow().filter(pc.utf8_lower(pc.field("name")).isin(names))), output)
    if origin := audit._run.manifest.provenance.origin:
        say(origin)
    there = ["--warehouse", folder] if folder else []
    by = ",".join(default_attributes(audit._run.manifest))
    commands = [["groups", audit.name, "--by", by], ["scan", audit.name]] if by else []
    commands += [["compare", audit.name]] if by and len(audit.models) > 1 else []
    commands += [["explain", audit.name]] * bool(by and audit.kind == "ranking")
    commands += [["items", audit.name]] * (audit.kind == "recommendation")
    if trained:
        commands = [["compare", audit.name]] * bool(audit.models) + [["trials", audit.name]]
    suggest(*([*words, *there] for words in [*commands, ["serve"]]))
