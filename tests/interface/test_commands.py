import csv
import json
import subprocess
import sys

import pytest

from tests.support import command_in

OWN_MODEL = """
def posts(adjacency, nodes, sign):
    print("noise")
    return sign * nodes["posts"]
"""


@pytest.fixture(scope="module")
def built_command(tmp_path_factory):
    """Runs evenhand in a folder that has a ranking `g` and decisions `d`, built from generated files."""
    folder = tmp_path_factory.mktemp("commands")
    built_command = command_in(folder)
    built_command("generate", "graph", "data", "--rows", 300)
    (folder / "mine.py").write_text(OWN_MODEL)
    files = ["--edges", "data/edges.csv", "--nodes", "data/nodes.csv", "--sensitive", "gender"]
    models = ["--model", "pagerank", "--model", "mine.posts:sign=-1,label=quiet"]
    built_command.listed = json.loads(built_command("rank", "g", *files, *models, "--format", "json").stdout)
    built_command("generate", "table", "data", "--rows", 3000, "--features", 2)
    models = ["--score", "x1", "--threshold", 1, "--prediction", "x2", "--sensitive", "gender"]
    built_command.advice = built_command("classify", "d", "--data", "data/table.csv", *models).stderr
    return built_command


@pytest.fixture(scope="module")
def groups(built_command):
    return json.loads(built_command("groups", "g", "--format", "json").stdout)["groups"]


def test_a_model_that_prints_spoils_no_json(built_command):
    assert [audit["models"] for audit in built_command.listed] == [["pagerank", "quiet"]]


def test_a_build_suggests_what_to_ask(built_command):
    assert "evenhand compare d" in built_command.advice


def test_groups_are_those_of_the_sensitive_attribute(groups):
    assert [row["group"] for row in groups] == [{"gender": "man"}, {"gender": "woman"}]


def test_json_says_why_a_figure_is_undefined(groups):
    assert "negative" in groups[0]["undefined"]["score_share"]


def test_csv_has_the_figures_of_json(built_command, groups):
    rows = csv.DictReader(built_command("groups", "g", "--format", "csv").stdout.splitlines())
    assert [float(row["p_value"]) for row in rows] == [row["p_value"] for row in groups]


def test_the_table_has_them_rounded(built_command, groups):
    assert f"{groups[0]['selection_rate']:.1%}" in built_command("groups", "g").stdout


def test_a_kinds_own_verb_is_a_command(built_command):
    clusters = json.loads(
        built_command("clusters", "g", "--delta", 1e6, "--top", 7, "--format", "json").stdout
    )
    assert [row["size"] for row in clusters] == [7]


def test_a_search_says_which_model_it_took(built_command):
    assert "the last of 2 models" in built_command("scan", "d").stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["groups", "d", "--threshold", "median"], "--threshold median: give a number."),
        (["scan", "d", "--measure", "auc"], "only a rate or a mean"),
        (["compare", "d", "--model", "x9"], '--model: there is no model "x9"'),
        (["check", "d", "--model", "x1", "--model", "x2"], "--model is given twice"),
        (["classify", "e", "--data", "a.csv", "--data", "b.csv"], "--data is given twice"),
    ],
)
def test_a_refusal_names_the_flag(built_command, words, message):
    assert message in built_command(*words, status=2).stderr


def test_json_is_strict(command):
    printed = command(
        "sql", "SELECT 'nan'::DOUBLE AS x, sum(1) AS n, DATE '2026-01-02' AS day", "--format", "json"
    )
    assert json.loads(printed.stdout) == [{"x": None, "n": 1, "day": "2026-01-02"}]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["rank", "g", "--edges", "nowhere.csv"], "nowhere.csv"),
        (["groups", "g"], 'no audit "g"'),
        (["serve", "--host", "0.0.0.0"], "this machine only"),
        (["generate", "graph", "d", "--homophily", "2"], "from 0 to 1"),
    ],
)
def test_bad_input_is_one_line_and_status_2(command, words, message):
    done = command(*words, status=2)
    assert (done.stdout, len(done.stderr.splitlines())) == ("", 1)
    assert message in done.stderr


def test_the_demo_is_built_once(command, warehouse):
    for _ in range(2):
        command("demo", "--no-serve")
    assert {row["runs"] for row in warehouse.list()} == {1}


@pytest.mark.slow
def test_help_imports_nothing_heavy():
    heavy = "{'numpy', 'pyarrow', 'duckdb', 'dash'}"
    check = f"import sys, evenhand.cli; evenhand.cli.create_app(); print({heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", check], capture_output=True, text=True).stdout == "set()\n"
