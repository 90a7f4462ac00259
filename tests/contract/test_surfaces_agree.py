"""One question gets one answer, or one refusal, from Python, the command line, a link and a file in TOML."""

import json
from urllib.parse import urlencode

import networkx as nx
import pytest
from typer.testing import CliRunner

import evenhand
from evenhand.cli import create_app
from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.state import View
from evenhand_warehouse.asking import question_options
from tests.support import app_of, applicants

ACCEPTED = [
    ("people", {"by": "sex,race"}),
    ("people", {"by": ["sex", "race"]}),
    ("people", {"by": "sex", "within": "race,site, or team"}),
    ("people", {"by": "site, or team"}),
    ("people", {"by": "race", "reference": "race=b", "min_size": "150"}),
    ("people", {"by": "age", "bin": "age=30,50", "where": ["sex=f", "race!=a"]}),
    ("people", {"by": "race", "merge": "race=a+b", "threshold": "0.25"}),
    ("people", {"by": "sex", "cohort": "either"}),
    ("network", {"by": "club", "top": 10, "min_size": 1}),
    ("network", {"by": "club", "ranks": "1:10", "cohort": "ALL", "min_size": 1}),
]
REFUSED = [
    ("people", {"by": "nobody"}),
    ("people", {"by": "sex", "within": "sex"}),
    ("people", {"by": "sex", "min_size": 0}),
    ("people", {"by": "sex", "min_size": 2.5}),
    ("people", {"by": "sex", "threshold": "nan"}),
    ("people", {"by": "sex", "threshold": "60%"}),
    ("people", {"by": "sex", "top": 10}),
    ("network", {"by": "club", "top": 10, "ranks": "1:10"}),
    ("network", {"by": "club", "top": 0}),
    ("network", {"by": "club", "cohort": "nobody"}),
    ("network", {"by": "club", "threshold": 0.5}),
]
RULE = "selection_rate>=0"


@pytest.fixture(scope="module")
def audits(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("surfaces"))
    people = applicants().assign(
        **{"chance": lambda frame: frame["age"] / 100, "site, or team": ["x", "y"] * 300}
    )
    warehouse.classify("people", data=people, score="chance", threshold=0.5)
    warehouse.rank("network", edges=nx.karate_club_graph(), models="degree")
    return warehouse


def each_value(options):
    for name, value in options.items():
        for each in value if isinstance(value, list) else [value]:
            yield name, str(each)


def rates(verdicts):
    return [(row["size"], row["value"]) for row in verdicts]


def from_python(audits, name, options, tmp_path):
    return rates(audits[name].check(require=RULE, **options))


def from_the_command_line(audits, name, options, tmp_path):
    flags = [f"{question_options()[key].flag}={value}" for key, value in each_value(options)]
    words = ["check", name, *flags, "--require", RULE, "--warehouse", str(audits.folder), "--format", "json"]
    done = CliRunner().invoke(create_app("check"), words, catch_exceptions=False)
    return rates(json.loads(done.stdout))


def from_a_link(audits, name, options, tmp_path):
    view = View.from_query(urlencode([("audit", name), *each_value(options)]))
    rows = Analysis(audits._store, view).table.rows
    return [(row.fields["size"], row.fields["selection_rate"]) for row in rows]


def from_toml(audits, name, options, tmp_path):
    spec = tmp_path / "gate.toml"
    spec.write_text("\n".join(f"{key} = {json.dumps(value)}" for key, value in options.items()))
    return rates(audits[name].check(require=RULE, spec=spec))


@pytest.mark.parametrize("surface", [from_the_command_line, from_a_link, from_toml])
@pytest.mark.parametrize(("name", "options"), ACCEPTED, ids=str)
def test_a_question_gets_pythons_answer(audits, tmp_path, surface, name, options):
    expected = from_python(audits, name, options, tmp_path)
    assert surface(audits, name, options, tmp_path) == expected


@pytest.mark.parametrize("surface", [from_python, from_the_command_line, from_a_link, from_toml])
@pytest.mark.parametrize(("name", "options"), REFUSED, ids=str)
def test_a_bad_question_is_refused(audits, tmp_path, surface, name, options):
    with pytest.raises(evenhand.EvenhandError):
        surface(audits, name, options, tmp_path)


def test_toml_takes_a_range_as_a_list(audits, tmp_path):
    options = {"by": "club", "min_size": 1}
    expected = from_python(audits, "network", options | {"ranks": (1, 10)}, tmp_path)
    assert from_toml(audits, "network", options | {"ranks": [1, 10]}, tmp_path) == expected


@pytest.mark.parametrize(
    ("surface", "named"),
    [
        (from_python, "^min_size=0: "),
        (from_the_command_line, "^--min-size 0: "),
        (from_toml, "toml: min_size = 0: "),
    ],
)
def test_a_refusal_names_the_option_as_it_was_given(audits, tmp_path, surface, named):
    with pytest.raises(evenhand.EvenhandError, match=f"{named}give a whole number, 1 or more"):
        surface(audits, "people", {"min_size": 0}, tmp_path)


def test_the_dashboard_names_an_option_by_its_label(audits):
    answer = app_of(audits._store).server.test_client().get("/numbers/groups.csv?audit=people&min_size=0")
    assert answer.text == "“Minimum group size” (0): give a whole number, 1 or more."
