"""The `evenhand` command. Commands import what they need late, so that help is quick."""

import io
import sys
from typing import Annotated

import typer

from evenhand._verbs.table import verbs
from evenhand.cli import declared, keeping, listing, misplaced, querying, running, users
from evenhand_pipeline.builder import builders, generators
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import naming_options
from evenhand_warehouse.requests.command_line import naming_by_flags

WRITTEN_BY_HAND = (
    querying.sql,
    querying.export,
    running.serve,
    listing.models,
    listing.datasets,
    keeping.verify,
    keeping.remove,
    keeping.restore,
    keeping.purge,
)


def create_app(only: str | None = None) -> typer.Typer:
    """Returns the command line.

    Args:
        only: The command that is about to run. The others are then only listed, which is quicker.
    """
    app = typer.Typer(
        no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
    )
    app.callback()(evenhand)
    app.command()(running.demo)
    for name, builder in builders().items():
        command = declared.of_builder(builder) if only in (None, name) else _not_run
        app.command(name, help=declared.help_of(builder, builder.about_models))(command)
    for verb in verbs():
        command = declared.of_verb(verb) if only in (None, verb.name) else _not_run
        app.command(verb.name, cls=misplaced.Asking, help=declared.help_of(verb))(command)
    for function in WRITTEN_BY_HAND:
        app.command()(function)
    app.command("list")(keeping.list_audits)

    generate = typer.Typer(help="Write generated data to try evenhand on.", no_args_is_help=True)
    for generator in generators().values():
        command = declared.of_generator(generator) if only in (None, "generate") else _not_run
        generate.command(generator.name, help=declared.help_of(generator))(command)
    app.add_typer(generate, name="generate")
    app.add_typer(users.user, name="user")
    return app


def _not_run() -> None:
    raise AssertionError("this command was only to be listed")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"evenhand {version('evenhand')}")
        raise typer.Exit


def evenhand(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Find which groups of people come off worse under a model, and whether that is more than chance."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # results are UTF-8 whatever the locale
    words = [word for word in sys.argv[1:] if not word.startswith("-")]
    app = create_app(only=words[0] if words else "")
    with naming_options(naming_by_flags()):
        try:
            app(prog_name="evenhand")
        except EvenhandError as error:
            _fail(str(error))
        except MemoryError:
            _fail("there is not enough memory. Use fewer columns or rows, or a larger machine.")


def _fail(message: str) -> None:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(2)
