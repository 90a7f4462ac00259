"""Commands that write generated data."""

from typing import Annotated

import typer

import evenhand
from evenhand.cli import flags
from evenhand.cli.console import showing_progress, suggest
from evenhand.cli.flags import flag
from evenhand_warehouse.errors import EvenhandError

generate = typer.Typer(help="Write generated data to try evenhand on.", no_args_is_help=True)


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
    suggest(["rank", "generated", *files])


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
        "classify",
        "generated",
        f"--data={path}",
        "--prediction=label",
        f"--sensitive={sensitive}",
    ]
    suggest(words)


@generate.command()
def interactions(
    folder: Annotated[
        str, typer.Argument(metavar="DIR", help="Where to write interactions, users and items.")
    ],
    rows: Annotated[int, flag("--rows", "N", "The number of users.")] = 3000,
    seed: flags.Seed = 1,
    items: Annotated[int, flag("--items", "N", "The number of items.")] = 500,
    attributes: Annotated[int, flag("--attributes", "N", "How many attributes a user has, from 3 to 8.")] = 4,
    disparity: Annotated[
        float,
        flag("--disparity", "X", "How much less rural users aged 60 and over keep to a category, 0 to 1."),
    ] = 0.9,
) -> None:
    """A shop with providers, prices and a badly served group of users."""
    with showing_progress():
        paths = evenhand.generate_interactions(
            folder, rows=rows, seed=seed, items=items, attributes=attributes, disparity=disparity
        )
    print(*paths.values(), sep="\n")
    files = [f"--{role}={path}" for role, path in paths.items()]
    suggest(["recommend", "generated", *files])
