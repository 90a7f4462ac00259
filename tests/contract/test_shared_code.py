"""What shared code may not know: the kinds by name, and the command line's flags."""

import ast
import re
from pathlib import Path

import pytest

from evenhand_warehouse import registry
from evenhand_warehouse.asking import question_options
from evenhand_warehouse.kind import all_kinds

ROOT = Path(__file__).parents[2]
LOWER_LAYERS = [
    path for name in ("pipeline", "warehouse", "dashboard") for path in (ROOT / name).rglob("*.py")
]
SOURCE = [*LOWER_LAYERS, *(ROOT / "evenhand").rglob("*.py")]


def strings_in(path):
    """Every string in a file, but for docstrings."""
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = [node for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    return [node.value for node in constants if isinstance(node.value, str)]


@pytest.fixture(scope="module")
def strings():
    return {path: strings_in(path) for path in SOURCE}


def test_only_the_registry_names_a_kind(strings):
    shared = [path for path in SOURCE if not {"kinds", "_kinds"} & set(path.relative_to(ROOT).parts)]
    assert [path.name for path in shared if set(strings[path]) & set(registry.KINDS)] == ["registry.py"]


def test_lower_layers_name_no_flag(strings):
    flag = re.compile(r"(?<![\w(-])--(?!help)[a-z]")
    naming = [text for path in LOWER_LAYERS for text in strings[path] if flag.search(text)]
    style_sheets = "".join(path.read_text("utf-8") for path in (ROOT / "dashboard").rglob("*.css"))
    variables_of_css = set(re.findall(r"var\((--[\w-]+)", style_sheets))
    assert set(naming) - variables_of_css == set()


def test_an_option_that_two_kinds_have_is_declared_once():
    """They share one flag, and so one type and one meaning."""
    for kind in all_kinds().values():
        assert [
            name for name, own in kind.question.options().items() if own != question_options()[name]
        ] == []
