"""The demo's search log, and the commands that are suggested once a log is built."""

import pytest
from typer.testing import CliRunner

import evenhand
from evenhand.cli import create_app
from evenhand_pipeline.kinds.queries.builders import Queries


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("demo"))
    warehouse.queries("s", **Queries().demo().options)
    return warehouse


def women(warehouse, model, **question):
    [row] = [
        row for row in warehouse["s"].groups("gender", model=model, **question) if row["gender"] == "woman"
    ]
    return row


@pytest.mark.parametrize(("model", "is_found"), [("live", True), ("new", False)])
def test_a_bias_is_found_only_where_it_was_planted(warehouse, model, is_found):
    assert women(warehouse, model)["significant"] is is_found


def test_the_bias_is_worst_in_searches_for_engineers(warehouse):
    others = women(warehouse, "live", where="job!=engineer")
    assert women(warehouse, "live", where="job=engineer")["ratio_high"] < others["ratio_low"]


def test_the_suggested_commands_run_and_the_check_finds_the_gap_that_is_left(warehouse):
    commands = Queries().next_commands(warehouse["s"]._run)
    there = ["--warehouse", str(warehouse.folder)]
    statuses = [CliRunner().invoke(create_app(), [*words, *there]).exit_code for words in commands]
    assert statuses == [0, 0, 0, 1]
