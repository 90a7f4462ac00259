"""Commands that build audits, or data for them."""

import shlex
from typing import TYPE_CHECKING, Annotated

import typer

import evenhand
from evenhand.cli import flags
from evenhand.cli.console import say, show, showing_progress
from evenhand.cli.flags import Format, flag
from evenhand_warehouse.errors import EvenhandError

if TYPE_CHECKING:
    from evenhand import Audit, Warehouse

generate = typer.Typer(help="Write generated data to try evenhand on.", no_args_is_help=True)


def rank(
    name: flags.NewName,
    edges: Annotated[str | None, flag("--edges", "FILE", "An edge list, or GraphML, GML or GEXF.")] = None,
    nodes: Annotated[str | None, flag("--nodes", "FILE", "A table of ids and attributes.")] = None,
    scores: Annotated[
        str | None, flag("--scores", "FILE", "Ids, and a column of scores for each model.")
    ] = None,
    dataset: flags.Dataset = None,
    model: Annotated[
        list[str] | None,
        flag("--model", "SPEC", "name[:key=value,…], or module.function. Repeat it for more."),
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
    warehouse: flags.Folder = None,
    output: flags.Output = Format.TABLE,
) -> None:
    """Rank a graph by several models, or take ready scores.

    With no --model and no --scores it runs pagerank, inform and, given attributes, attrirank.
    """
    opened = evenhand.open(warehouse)
    with showing_progress():
        audit = opened.rank(
            name,
            edges=edges,
            nodes=nodes,
            scores=scores,
            dataset=dataset,
            models=model,
            score=score,
            ascending=ascending,
            undirected=undirected,
            id=id,
            source=source,
            target=target,
            weight=weight,
            sensitive=sensitive,
        )
    announce(opened, audit, warehouse, output)


def classify(
    name: flags.NewName,
    data: Annotated[str | None, flag("--data", "FILE", "A table with a row for each person.")] = None,
    dataset: flags.Dataset = None,
    prediction: Annotated[
        list[str] | None, flag("--prediction", "COL", "A model's decisions. Repeat it for more.")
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
    adverse: Annotated[bool, flag("--adverse", None, "A positive prediction harms the person.")] = False,
    attributes: Annotated[str | None, flag("--attributes", "FILE", "More attributes, joined by id.")] = None,
    id: flags.Id = None,
    weight: Annotated[str | None, flag("--weight", "COL", "Survey weights.")] = None,
    task: Annotated[
        str, flag("--task", "classification|regression", "Whether predictions are classes or amounts.")
    ] = "classification",
    sensitive: flags.Sensitive = None,
    warehouse: flags.Folder = None,
    output: flags.Output = Format.TABLE,
) -> None:
    """Audit decisions or scores that have already been made."""
    opened = evenhand.open(warehouse)
    with showing_progress():
        audit = opened.classify(
            name,
            data=data,
            attributes=attributes,
            dataset=dataset,
            label=label,
            prediction=prediction,
            score=score,
            threshold=threshold,
            positive=positive,
            adverse=adverse,
            id=id,
            weight=weight,
            task=task,
            sensitive=sensitive,
        )
    announce(opened, audit, warehouse, output)


def announce(opened: "Warehouse", audit: "Audit", folder: str | None, output: Format) -> None:
    import pyarrow.compute as pc

    from evenhand_warehouse.groups.attributes import opening

    trained = audit._run.manifest.is_experiment
    names = [row["audit"].lower() for row in audit.trials()] if trained else [audit.name.lower()]
    show(evenhand.Rows(opened.list().to_arrow().filter(pc.utf8_lower(pc.field("name")).isin(names))), output)
    if origin := audit._run.manifest.provenance.origin:
        say(origin)
    there = ["--warehouse", folder] if folder else []
    by = ",".join(opening(audit._run.manifest))
    commands = [["groups", audit.name, "--by", by], ["scan", audit.name]] if by else []
    commands += [["compare", audit.name]] if by and len(audit.models) > 1 else []
    if trained:
        commands = [["compare", audit.name]] * bool(audit.models) + [["trials", audit.name]]
    say("Next: " + ", or ".join(shlex.join(["evenhand", *words, *there]) for words in [*commands, ["serve"]]))


@generate.command()
def graph(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="Where to write nodes.csv and edges.csv.")],
    rows: Annotated[int, flag("--rows", "N", "The number of nodes.")] = 2000,
    seed: flags.Seed = 1,
    links: Annotated[int, flag("--links", "N", "How many others each newcomer follows.")] = 8,
    homophily: Annotated[
        float, flag("--homophily", "X", "The share of follows kept within one's own gender and field.")
    ] = 0.6,
    disparity: Annotated[
        float, flag("--disparity", "X", "How much less women aged 45 and over attract followers, 0 to 1.")
    ] = 0.6,
) -> None:
    """A network with homophily, preferential attachment and a planted disparity."""
    with showing_progress():
        paths = evenhand.generate_graph(
            folder, rows=rows, seed=seed, links=links, homophily=homophily, disparity=disparity
        )
    print(*paths.values(), sep="\n")
    files = [f"--{role}={path}" for role, path in paths.items()]
    say(f"Next: {shlex.join(['evenhand', 'rank', 'generated', *files])}")


@generate.command()
def table(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="Where to write table.csv.")],
    rows: Annotated[int, flag("--rows", "N", "The number of people.")] = 1_000_000,
    seed: flags.Seed = 1,
    features: Annotated[int, flag("--features", "D", "The number of yes-or-no features.")] = 10,
    eps: Annotated[
        str, flag("--eps", "X[,…]", "A feature equals the label with chance 1/2 + eps. One, or one each.")
    ] = "0.1",
    sensitive: Annotated[
        str, flag("--sensitive", "A,B", "The names of the sensitive attributes.")
    ] = "gender",
    group: Annotated[
        list[str] | None,
        flag(
            "--group",
            "SPEC",
            "A value of each, joined by +, then :share=,rate=,flip_up=,flip_down=. Repeat it.",
        ),
    ] = None,
    proxy: Annotated[
        float | None, flag("--proxy", "X", "Add a feature that gives away the first attribute this often.")
    ] = None,
) -> None:
    """FairnessEval's table: a label whose rate and errors depend on the group."""
    try:
        strengths = [float(each) for each in eps.split(",")]
    except ValueError:
        raise EvenhandError(f'--eps "{eps}": give numbers from 0 to 0.5, joined by commas.') from None
    [path] = evenhand.generate_table(
        folder,
        rows=rows,
        seed=seed,
        features=features,
        eps=strengths,
        sensitive=sensitive,
        groups=group,
        proxy=proxy,
    ).values()
    print(path)
    words = [
        "evenhand",
        "classify",
        "generated",
        f"--data={path}",
        "--prediction=label",
        f"--sensitive={sensitive}",
    ]
    say(f"Next: {shlex.join(words)}")
