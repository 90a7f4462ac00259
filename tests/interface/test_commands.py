import csv
import json
import subprocess
import sys

import pytest

import evenhand


def test_from_generated_files_to_each_format(command, write):
    command("generate", "graph", "data", "--rows", 300)
    write(
        "mine.py",
        "def posts(adjacency, nodes, sign):\n    print('noise')\n    return sign * nodes['posts']\n",
    )
    files = ["--edges", "data/edges.csv", "--nodes", "data/nodes.csv", "--sensitive", "gender"]
    models = ["--model", "pagerank", "--model", "mine.posts:sign=-1,label=quiet"]
    [listed] = json.loads(command("rank", "g", *files, *models, "--format", "json").stdout)
    assert (listed["subjects"], listed["models"]) == (300, ["pagerank", "quiet"])

    groups = json.loads(command("groups", "g", "--format", "json").stdout)["groups"]
    assert [row["group"] for row in groups] == [{"gender": "man"}, {"gender": "woman"}]
    assert groups[0]["score_share"] is None
    assert "negative" in groups[0]["undefined"]["score_share"]
    rows = csv.DictReader(command("groups", "g", "--format", "csv").stdout.splitlines())
    assert [float(row["p_value"]) for row in rows] == [row["p_value"] for row in groups]
    assert f"{groups[0]['selection_rate']:.1%}" in command("groups", "g").stdout
    clusters = json.loads(command("clusters", "g", "--delta", 1e6, "--top", 7, "--format", "json").stdout)
    assert [row["size"] for row in clusters] == [7]


def test_from_a_table_of_decisions_to_each_answer(command):
    command("generate", "table", "data", "--rows", 3000, "--features", 2)
    models = ["--score", "x1", "--threshold", 1, "--prediction", "x2", "--sensitive", "gender"]
    assert "evenhand compare d" in command("classify", "d", "--data", "data/table.csv", *models).stderr
    groups = json.loads(command("groups", "d", "--model", "x1", "--format", "json").stdout)
    rows = json.loads(command("compare", "d", "--format", "json").stdout)
    assert (groups["model"], rows[0]["accuracy"]) == ("x1", groups["summary"]["accuracy"])
    assert "the last of 2 models" in command("scan", "d").stdout
    assert "Only `classify`" in command("groups", "d", "--threshold", "median", status=2).stderr
    assert "only a rate or a mean" in command("scan", "d", "--measure", "auc", status=2).stderr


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


def test_help_imports_nothing_heavy():
    check = "import sys, evenhand.cli; print({'numpy', 'pyarrow', 'duckdb', 'dash'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", check], capture_output=True, text=True).stdout == "set()\n"


def test_python_takes_what_a_notebook_would_try(demo):
    audit = demo["demo_lending"]
    assert "demo_lending" in list(demo)
    assert evenhand.__version__[0].isdigit()
    women = audit.groups("age", where={"gender": "woman"})
    assert women.model == audit.models[-1]
    # Threads add up the scores in any order, which moves the last digit.
    assert list(women) == [
        {name: pytest.approx(v, rel=1e-12) if isinstance(v, float) else v for name, v in row.items()}
        for row in audit.groups("age", where="gender=woman")
    ]
    assert audit.scan("gender").model == audit.models[-1]
    with pytest.raises(evenhand.EvenhandError, match="to_pandas"):
        women["size"]
    for ask, meant in (
        (lambda: audit.groups("age", refrence="x"), "reference"),
        (lambda: demo.classify("a", lable="y"), "label"),
    ):
        with pytest.raises(evenhand.EvenhandError, match=f'Did you mean "{meant}="'):
            ask()


def test_the_frontier_goes_by_the_measure_of_fairness_that_is_named(warehouse):
    team, label = ["a"] * 100 + ["b"] * 100, [1] * 80 + [0] * 20 + [1] * 20 + [0] * 80
    people = {"team": team, "label": label, "right": label, "level": ([1] * 50 + [0] * 50) * 2}
    audit = warehouse.classify("a", data=people, prediction=["right", "level"])
    assert [row["frontier"] for row in audit.compare("team")] == [True, True]
    odds = audit.compare("team", measure="equalized_odds_difference")
    assert [row["frontier"] for row in odds] == [True, False]
    for measure in ("fpr", "recall"):
        with pytest.raises(evenhand.EvenhandError, match="equalized_odds_difference"):
            audit.compare("team", measure=measure)
