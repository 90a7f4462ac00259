"""Writes the files that follow from the declared options: `make generated`."""

import inspect
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

from evenhand._api import functions
from evenhand._api.signatures import Function, meaning_of, paragraphs_of
from evenhand._verbs.table import verbs
from evenhand_pipeline.builder import builders, generators
from evenhand_pipeline.reading.conventions import Conventions
from evenhand_warehouse.asking import question_options
from evenhand_warehouse.messages import naming_options, worded
from evenhand_warehouse.requests.command_line import naming_by_flags
from evenhand_warehouse.requests.option import Declared

ROOT = Path(__file__).parents[1]
STUB = ROOT / "evenhand" / "_api" / "declared.pyi"
PAGE = ROOT / "docs" / "options.md"

STUB_START = """\
# Written by `make generated` from the declared options, for editors and type checkers. Do not edit it.

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from evenhand import {results}
"""
PAGE_START = """\
# Options

`make generated` writes this page from the options' declarations. An option has one name, which is its
keyword in Python, its key in a TOML file and its parameter in a link. The same values are accepted
everywhere. Its label is what the dashboard calls it. [The reference](reference.md) has the other commands.
"""


def stub() -> str:
    returned = {name for verb in verbs() for name in verb.returns.split(" | ")}
    results = sorted({"Audit", *returned} - {"Path"})
    parts = [STUB_START.format(results=", ".join(results)), "class AuditVerbs:"]
    parts += [textwrap.indent(_definition(functions.of_verb(verb)), "    ") for verb in verbs()]
    parts.append("class WarehouseBuilders:")
    parts += [
        textwrap.indent(_definition(functions.of_builder(each)), "    ") for each in builders().values()
    ]
    parts += [_definition(functions.of_generator(each)) for each in generators().values()]
    formatter = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(STUB)]
    return subprocess.run(
        formatter, input="\n".join(parts), capture_output=True, encoding="utf-8", check=True
    ).stdout


def _definition(function: Function) -> str:
    signature = function.signature().replace(return_annotation=inspect.Signature.empty)
    parameters = str(signature).replace("collections.abc.", "").replace("typing.", "")
    docstring = textwrap.indent(f'"""{function.docstring()}\n"""', "    ")
    return f"def {function.name.rpartition('.')[2]}{parameters} -> {function.returns}:\n{docstring}\n"


def page() -> str:
    shared = question_options()
    reader = Conventions.options()
    parts = [PAGE_START, "## Questions\n", "The commands that ask about an audit share these.\n"]
    parts.append(_table(list(shared.values())))
    for verb in verbs():
        parts += _section(f"{verb.name} NAME", verb, list(verb.own.options().values()))
        taken = [
            each for each in verb.options() if each.name not in verb.own.options() and each.option.listed
        ]
        if taken:
            parts.append(_also_takes(taken, list(shared.values())))
    parts += ["## Reading files\n", "The commands that build an audit share these.\n"]
    parts.append(_table(list(reader.values())))
    for builder in builders().values():
        own = [each for each in builder.options() if each != reader.get(each.name)]
        parts += _section(f"{builder.verb} NAME", builder, own)
    for generator in generators().values():
        parts += _section(f"generate {generator.name} DIR", generator, generator.options())
    return "\n".join(parts)


def _section(command: str, declaration: Any, options: list[Declared]) -> list[str]:
    parts = [f"## `evenhand {command}`\n", f"{paragraphs_of(declaration)[0]}\n"]
    if options:
        parts.append(_table(options))
    return parts


def _also_takes(taken: list[Declared], shared: list[Declared]) -> str:
    others = [each for each in shared if each not in taken]
    if not others:
        return "It takes all the shared options.\n"
    if len(others) < len(taken):
        return f"It takes the shared options, but for {_flags(others)}.\n"
    return f"Of the shared options it takes {_flags(taken)}.\n"


def _flags(options: list[Declared]) -> str:
    return ", ".join(f"`{each.flag}`" for each in options)


def _table(options: list[Declared]) -> str:
    lines = ["| Flag | Name | Label | Meaning |", "|---|---|---|---|"]
    for declared in options:
        if not declared.option.listed:
            continue
        value = "" if declared.choices else declared.metavar
        flag = "" if declared.option.python_only else f"`{f'{declared.flag} {value}'.strip()}`"
        with naming_options(naming_by_flags(options)):
            meaning = worded(meaning_of(declared))
        cells = [flag, f"`{declared.name}`", declared.option.label, meaning]
        lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    STUB.write_text(stub(), "utf-8")
    PAGE.write_text(page(), "utf-8")
