"""The `evenhand` command. Commands import what they need late, so that help is quick."""

import io
import sys
from typing import Annotated, Any

import typer

from evenhand._api.signatures import paragraphs_of
from evenhand._verbs.table import verbs
from evenhand.cli import declared, keeping, listing, querying, running, users
from evenhand_pipeline.builder import builders, generators
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import naming_options
from evenhand_warehouse.requests.command_line import naming_by_flags

app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)

generate = typer.Typer(help="Write generated data to try evenhand on.", no_args_is_help=True)


def _help(declaration: object, more: str = "") -> str:
    return "\n\n".join([*paragraphs_of(declaration), more]).strip()


app.command()(running.demo)
for builder in builders().values():
    app.command(builder.verb, help=_help(builder, builder.about_models))(declared.of_builder(builder))
for verb in verbs():
    app.command(verb.name, help=_help(verb))(declared.of_verb(verb))
for command in (
    querying.sql,
    querying.export,
    running.serve,
    listing.models,
    listing.datasets,
    keeping.verify,
    keeping.remove,
    keeping.restore,
    keeping.purge,
):
    app.command()(command)
app.command("list")(keeping.list_audits)
for generator in generators().values():
    generate.command(generator.name, help=_help(generator))(declared.of_generator(generator))
app.add_typer(generate, name="generate")
app.add_typer(users.user, name="user")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"evenhand {version('evenhand')}")
        raise typer.Exit


@app.callback()
def evenhand(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Find which groups of people come off worse under a model, and whether that is more than chance."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # results are UTF-8 whatever the locale
    declarations: list[Any] = [*builders().values(), *generators().values(), *verbs()]
    options = [option for declaration in declarations for option in declaration.options()]
    with naming_options(naming_by_flags(options)):
        _run()


def _run() -> None:
    try:
        app(prog_name="evenhand")
    except EvenhandError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except MemoryError:
        print(
            "Error: there is not enough memory. Use fewer columns or rows, or a larger machine.",
            file=sys.stderr,
        )
        sys.exit(2)
