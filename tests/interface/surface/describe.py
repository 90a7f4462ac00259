"""Describes what programs may rely on, as one line for each fact.

At a release, add its lines to those that are pinned: python -m tests.interface.surface.describe
"""

import inspect
import json
import re
import shutil
import tempfile
import tomllib
from pathlib import Path

import typer.main

import evenhand
from evenhand.cli import create_app as create_command_line
from tests.support import applicants

PINNED = Path(__file__).with_name("released.txt")
ROOT = Path(__file__).parents[3]
STORED = ROOT / "tests" / "formats" / "1" / "warehouse"

# Each is an audit, a verb and its options. Between them they reach every kind's fields.
QUESTIONS = [
    ("hiring", "groups", {"by": "sex"}),
    ("hiring", "groups", {"by": "sex", "within": "race"}),
    ("hiring", "scan", {}),
    ("hiring", "scan", {"method": "dpso", "over": "sex"}),
    ("hiring", "compare", {}),
    ("hiring", "history", {}),
    ("hiring", "check", {"require": ["impact_ratio>=0.8", "fnr<=@previous+0.1"]}),
    ("amounts", "groups", {"by": "sex"}),
    ("amounts", "compare", {"by": "sex"}),
    ("network", "groups", {}),
    ("network", "compare", {}),
    ("network", "explain", {}),
    ("network", "explain", {"node": 1}),
    ("network", "clusters", {"delta": 0.001}),
    ("trial", "groups", {}),
    ("trial", "compare", {}),
    ("trial", "trials", {}),
    ("shop", "groups", {}),
    ("shop", "compare", {}),
    ("shop", "items", {}),
]
# Under these, the keys come from the data or from what is undefined in it.
OPEN_ENDED = {"group", "undefined", "absent", "divergence", "parameters"}


def commands(group=None, prefix="evenhand"):
    group = group or typer.main.get_command(create_command_line())
    yield f"command {prefix}"
    arguments = [each for each in group.params if each.param_type_name == "argument"]
    for position, argument in enumerate(arguments, 1):
        yield f"command {prefix}: argument {position} is {argument.name}"
    for option in group.params:
        if option not in arguments:
            yield from _flag(prefix, option)
    for name, command in getattr(group, "commands", {}).items():
        yield from commands(command, f"{prefix} {name}")


def _flag(command, option):
    for flag in option.opts:
        yield f"command {command}: {flag} {'is a switch' if option.is_flag else 'takes a value'}"
        if option.multiple:
            yield f"command {command}: {flag} may be repeated"
        if not option.required:
            yield f"command {command}: {flag} is optional"
        if option.default not in (None, False):
            yield f"command {command}: {flag} defaults to {option.default}"


def python_names():
    for name in evenhand.__all__:
        exported = getattr(evenhand, name)
        yield f"python {name}"
        if inspect.isfunction(exported):
            yield from _signature(name, exported)
            continue
        for member_name, member in inspect.getmembers(exported, inspect.isfunction):
            is_protocol = member_name.startswith("__") and member_name != "__init__"
            if is_protocol:
                yield f"python {name}.{member_name}"
            elif not member_name.startswith("_"):
                yield from _signature(f"{name}.{member_name}", member)


def _signature(name, function):
    yield f"python {name}"
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.name == "self":
            continue
        yield f"python {name}: takes {parameter.name}="
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield f"python {name}: position {position} is {parameter.name}"
        if parameter.default is not parameter.empty:
            yield f"python {name}: {parameter.name} defaults to {parameter.default!r}"


def results(warehouse):
    yield from _attributes(warehouse)
    yield from _attributes(warehouse["hiring"])
    for audit, verb, options in QUESTIONS:
        yield from _result(f"{audit} {verb}", getattr(warehouse[audit], verb)(**options))
    yield from _result("list", warehouse.list())
    yield from _result("list removed", warehouse.list(removed=True))
    yield from _result("models", evenhand.models())
    yield from _result("datasets", evenhand.datasets())


def _attributes(instance):
    for name in vars(instance):
        if not name.startswith("_"):
            yield f"attribute {type(instance).__name__}.{name}"


def _result(question, rows):
    yield from _attributes(rows)
    yield from (f"column {question}: {name}" for name in rows.to_arrow().column_names)
    yield from (f"json {question}: {path}" for path in _paths(json.loads(rows.to_json()), ""))


def _paths(value, path):
    if isinstance(value, list):
        for member in value:
            yield from _paths(member, f"{path}[]")
    if isinstance(value, dict):
        for key, member in value.items():
            yield f"{path}.{key}"
            if key not in OPEN_ENDED:
                yield from _paths(member, f"{path}.{key}")


def sql_views(warehouse):
    for view in warehouse.sql("SELECT schema, name FROM (SHOW ALL TABLES) WHERE name[1] <> '_'"):
        name = "{schema}.{name}".format(**view)
        for column in warehouse.sql(f"SELECT column_name, column_type FROM (DESCRIBE {name})"):
            yield "sql {}: {column_name} {column_type}".format(name, **column)


def routes(warehouse):
    from evenhand._jobs.workshop import Workshop
    from evenhand_dashboard.app import create_app
    from evenhand_dashboard.auth.site import Site

    server = create_app(warehouse._store, Workshop(warehouse._store), Site()).server
    for rule in server.url_map.iter_rules():
        if not re.match(r"/(_|static|assets)", rule.rule):  # Dash's and Flask's own
            yield from (f"route {method} {rule.rule}" for method in rule.methods - {"HEAD", "OPTIONS"})


def catalogues():
    for model in evenhand.models():
        if model["built_in"]:
            yield "model {command} {name}".format(**model)
            for parameter in model["parameters"]:
                yield f"model {model['command']} {model['name']}: takes {parameter['name']}"
    yield from (f"dataset {dataset['key']}" for dataset in evenhand.datasets())
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    yield from (f"extra {extra}" for extra in project["optional-dependencies"])


def surface(scratch):
    warehouse = evenhand.open(shutil.copytree(STORED, scratch / "audits"))
    people = applicants().assign(estimate=lambda frame: frame["age"] * 0.9)
    warehouse.classify("amounts", data=people, task="regression", prediction="estimate", label="age")
    parts = (commands(), python_names(), results(warehouse), sql_views(warehouse), routes(warehouse))
    return set(catalogues()).union(*parts)


def pinned():
    return set(PINNED.read_text("utf-8").splitlines())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        lines = surface(Path(folder)) | pinned()
    PINNED.write_text("".join(f"{line}\n" for line in sorted(lines)), "utf-8")
