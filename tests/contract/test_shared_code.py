"""What shared code may not know: the kinds by name, and the command line's flags."""

import ast
import re
from pathlib import Path

import pytest

from evenhand_warehouse import registry

ROOT = Path(__file__).parents[2]
LOWER_LAYERS = [
    path for name in ("pipeline", "warehouse", "dashboard") for path in (ROOT / name).rglob("*.py")
]
SOURCE = [*LOWER_LAYERS, *(ROOT / "evenhand").rglob("*.py")]


def strings_in(path):
    nodes = ast.walk(ast.parse(path.read_text("utf-8")))
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


@pytest.fixture(scope="module")
def strings():
    return {path: strings_in(path) for path in SOURCE}


def test_only_the_registry_names_a_kind(strings):
    shared = [path for path in SOURCE if not {"kinds", "_kinds"} & set(path.relative_to(ROOT).parts)]
    assert [path.name for path in shared if set(strings[path]) & set(registry.KINDS)] == ["registry.py"]


def test_lower_layers_name_no_flag(strings):
    flag = re.compile(r"(?<![\w(-])--[a-z]")
    naming = [path.name for path in LOWER_LAYERS if any(flag.search(text) for text in strings[path])]
    # Those that turn options into a command, or explain in a docstring that something does.
    assert set(naming) <= {"command_line.py", "messages.py", "option.py", "shapes.py"}
