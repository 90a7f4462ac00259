"""The command that each verb, builder and generator becomes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer

import evenhand
from evenhand._api.signatures import paragraphs_of
from evenhand._verbs.verb import Verb
from evenhand.cli import flags
from evenhand.cli.console import say, show, showing_progress, suggest
from evenhand.cli.flags import Format
from evenhand.cli.from_options import with_flags
from evenhand_pipeline import progress
from evenhand_pipeline.builder import Builder, Generator
from evenhand_warehouse.requests.command_line import flags_of

Command = Callable[..., None]
Given = dict[str, Any]


def help_of(declaration: object, more: str = "") -> str:
    """Returns the help of a verb, a builder or a generator: its docstring, and any further paragraph."""
    return "\n\n".join([*paragraphs_of(declaration), more]).strip()


def of_verb(verb: Verb[Any]) -> Command:
    def answer(given: Given, name: str, warehouse: str | None) -> Any:
        audit = evenhand.open(warehouse)[name]
        if not verb.activity:
            return audit._ask(verb, given)
        with showing_progress():
            progress.report(verb.activity)
            return audit._ask(verb, given)

    def print_rows(
        given: Given,
        name: flags.AuditName,
        warehouse: flags.Folder = None,
        format: flags.Output = Format.TABLE,
    ) -> None:
        result = answer(given, name, warehouse)
        show(result, format)
        raise typer.Exit(result._exit_status)

    def print_path(given: Given, name: flags.AuditName, warehouse: flags.Folder = None) -> None:
        print(answer(given, name, warehouse))

    return with_flags(print_path if verb.returns == "Path" else print_rows, verb.options(), once=verb.once)


def of_builder(builder: Builder[Any]) -> Command:
    def build(
        given: Given, name: flags.NewName, warehouse: flags.Folder = None, format: flags.Output = Format.TABLE
    ) -> None:
        opened = evenhand.open(warehouse)
        with showing_progress():
            audits = opened._build(builder, name, given)
        names = {audit.name.lower() for audit in audits}
        listed = opened.list().to_arrow()
        show(
            evenhand.Rows(listed.filter([each.lower() in names for each in listed["name"].to_pylist()])),
            format,
        )

        run = audits[0]._run
        if summary := builder.summary(run):
            say(summary)
        if run.manifest.provenance.origin:
            say(run.manifest.provenance.origin)
        there = ["--warehouse", warehouse] if warehouse else []
        suggest(*([*words, *there] for words in [*builder.next_commands(run), ["serve"]]))

    return with_flags(build, builder.options())


def of_generator(generator: Generator[Any]) -> Command:
    def generate(given: Given, folder: flags.NewFolder) -> None:
        recipe = generator.recipe.of(given)
        with showing_progress():
            paths = generator.write(recipe, Path(folder))
        print(*paths.values(), sep="\n")
        verb, request = generator.audited_by(recipe)
        files = [f"--{role}={path}" for role, path in paths.items()]
        suggest([verb, "generated", *files, *flags_of(request)])

    return with_flags(generate, generator.options())
