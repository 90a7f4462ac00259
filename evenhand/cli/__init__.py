"""The `evenhand` command. Commands import what they need late, so that help is quick."""

import io
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from evenhand.cli import (
    asking,
    building,
    evidence,
    experimenting,
    generating,
    keeping,
    listing,
    recommending,
    running,
    users,
)
from evenhand_warehouse.errors import EvenhandError


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Of a file named twice the last would count, and the other go unread without a word."""
        given = self.make_parser(ctx).parse_args(list(args))[2]
        for option in given:
            if option.metavar == "FILE" and not option.multiple and given.count(option) > 1:
                raise EvenhandError(f"{option.opts[0]} is given twice, and takes one file. Join them first.")
        return super().parse_args(ctx, args)


app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)

for command in (
    running.demo,
    building.rank,
    building.classify,
    experimenting.experiment,
    recommending.recommend,
    asking.groups,
    asking.scan,
    asking.compare,
    experimenting.trials,
    recommending.items,
    asking.explain,
    asking.clusters,
    asking.history,
    evidence.check,
    evidence.report,
    asking.sql,
    evidence.export,
    running.serve,
    listing.models,
    listing.datasets,
    keeping.verify,
    keeping.remove,
    keeping.restore,
    keeping.purge,
):
    app.command(cls=_Command)(command)
app.command("list")(keeping.list_audits)
app.add_typer(generating.generate, name="generate")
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
