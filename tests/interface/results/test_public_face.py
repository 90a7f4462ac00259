"""What a Python user can read off a result."""

import inspect
import re

import pyarrow as pa
import pytest

from evenhand import Rows
from evenhand_warehouse.messages import option

RAW_MENTION = re.compile("[\ufdd0-\ufdd2]|\\\\ufdd[0-2]")  # as itself, or as `repr` spells it


def public(names):
    return [name for name in names if not name.startswith("_")]


def test_no_form_of_a_result_holds_a_raw_mention_of_an_option(result):
    attributes = [getattr(result, name) for name in public(vars(result))]
    forms = [
        str(result),
        result._repr_html_(),
        result.to_json(),
        result.to_csv(),
        repr([*result, *attributes]),
    ]
    assert RAW_MENTION.findall("".join(forms)) == []


def test_why_a_figure_is_undefined_names_its_option_as_python_does(results):
    assert "no true outcomes (label=)" in results["Groups"].to_json()


def test_a_warning_names_its_option_as_python_does():
    assert Rows(pa.table({}), [f"Raise {option('min_size')}."]).warnings == ["Raise min_size=."]


def test_the_docstring_of_a_result_describes_every_attribute(result):
    described = re.findall(r"^ +(\w+): ", inspect.getdoc(result).partition("Attributes:")[2], re.MULTILINE)
    assert sorted(described) == sorted(public(vars(result)))


def test_the_docstring_of_each_method_describes_every_parameter(result):
    for name in public(dir(type(result))):
        method = getattr(result, name)
        described = re.findall(r"^ {4}(\w+): ", inspect.getdoc(method), re.MULTILINE)
        assert described == list(inspect.signature(method).parameters), name


@pytest.mark.parametrize(
    ("columns", "lines"),
    [
        ({"name": ["東京", "Oslo"], "n": [1, 2]}, ["name  n", "----  -", "東京  1", "Oslo  2"]),
        ({"name": ["Zoe\u0308", "Oslo"], "n": [1, 2]}, ["name  n", "----  -", "Zoe\u0308   1", "Oslo  2"]),
        ({"a": ["[bold]x[/] :smile:"]}, ["a", "-" * 18, "[bold]x[/] :smile:"]),
        (
            {"a": [None, 1 / 3], "b": [True, False]},
            ["a         b", "--------  ---", "          yes", "0.333333  no"],
        ),
    ],
    ids=["wide characters", "a combining accent", "markup", "numbers and truths"],
)
def test_text_lines_up_as_a_terminal_draws_it(columns, lines):
    assert str(Rows(pa.table(columns))).splitlines() == lines


def test_the_repr_of_a_long_result_counts_the_rows_that_it_leaves_out():
    assert repr(Rows(pa.table({"n": range(1100)}))).splitlines()[-2:] == ["59", "… and 1,040 more rows"]


def test_rows_without_columns_print_nothing():
    assert repr(Rows(pa.table({}))) == ""
