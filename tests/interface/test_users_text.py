import csv
import io
import json
import logging
import pickle
import re

import numpy as np
import openpyxl
import pytest
from plotly.io.json import to_json_plotly

import evenhand
from evenhand import EvenhandError
from evenhand.cli import console
from evenhand.cli.flags import Format
from evenhand_dashboard.figures import theme
from evenhand_warehouse.exporting import to_csv
from evenhand_warehouse.readable import escaped, readable, shortened
from tests.support import app_of

CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
LONG = ["word " * 400 + letter + " word" * 400 for letter in "ab"]
VALUES = ["a\r=1+1", "red\x1b[31m", "two\nlines", "c1\x9b2J", "turn\u202eback", *LONG]
NAME = "te\x1b[2Jam"
MODEL = "hi\x07\nred"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return evenhand.open(tmp_path_factory.mktemp("odd") / "audits")


@pytest.fixture(scope="module")
def odd(shared):
    teams = np.repeat(np.array(VALUES, object), 30).tolist()
    hired = [team not in LONG and row % 6 > 0 for row, team in enumerate(teams)]
    return shared.classify("odd", data={NAME: teams, MODEL: hired}, prediction=MODEL, sensitive=[NAME])


@pytest.fixture(scope="module")
def answers(odd):
    return {
        "groups": odd.groups(),
        "scan": odd.scan(),
        "history": odd.history(),
        "check": odd.check(require="impact_ratio>=0.8"),
    }


@pytest.fixture(scope="module")
def report(odd, shared):
    return odd.report(output=shared.folder.parent / "r.html").read_text("utf-8")


def rows_of(text):
    return list(csv.reader(io.StringIO(text, newline="")))


@pytest.mark.parametrize("value", [*VALUES[:5], "a\r", "\r\n", 'say "x",y'])
def test_csv_reads_back_exactly(value):
    assert rows_of(to_csv([value, "n"], [{value: value, "n": 1}])) == [[value, "n"], [value, "1"]]


@pytest.mark.parametrize("value", ["=1+1", "  =1+1", "\n@a", "\u00a0+1", "\t1", "＝1+1"])
def test_a_formula_in_a_download_gains_an_apostrophe(value):
    assert rows_of(to_csv([value], [{value: value}], for_spreadsheet=True)) == [[f"'{value}"]] * 2


def test_a_results_csv_has_whole_values(answers):
    assert {row[0] for row in rows_of(answers["groups"].to_csv())} == {NAME, *VALUES}


def test_the_gates_csv_has_whole_conditions(answers):
    header, *rows = rows_of(answers["check"].to_csv())
    assert {row[header.index("group")] for row in rows} == {f"{NAME}={value}" for value in VALUES}


def test_json_has_whole_values(answers):
    assert {row["group"][NAME] for row in json.loads(answers["groups"].to_json())["groups"]} == set(VALUES)


@pytest.mark.parametrize("verb", ["groups", "scan", "history", "check"])
@pytest.mark.parametrize("form", ["__str__", "__repr__", "_repr_html_", "to_json"])
def test_no_result_holds_a_control_character(answers, verb, form):
    assert CONTROL.findall(getattr(answers[verb], form)()) == []


@pytest.mark.parametrize("verb", ["groups", "scan", "history", "check"])
def test_no_result_floods_the_terminal(answers, verb):
    assert max(map(len, str(answers[verb]).splitlines())) < 1_000


@pytest.mark.slow  # SQL runs in a process of its own
def test_a_line_break_in_a_value_is_shown_as_an_escape(odd, shared):
    assert "two\\nlines" in str(shared.sql("FROM odd.subjects")).split()


def test_controls_are_spelled_as_python_spells_them():
    assert escaped("é\t\x1b\x9b\u202e\udcff") == r"é\t\x1b\x9b\u202e\udcff"


@pytest.mark.parametrize("show", [shortened, readable, theme.wrapped, lambda value: theme.text(value, 16)])
def test_long_values_that_differ_in_the_middle_are_told_apart(show):
    assert show(LONG[0]) != show(LONG[1])


def test_an_error_keeps_its_place_and_remedy_round_a_long_value(warehouse):
    with pytest.raises(EvenhandError) as refusal:
        warehouse.classify("a", data={"id": [LONG[0]] * 2, "prediction": [0, 1]})
    assert re.fullmatch(r'the data table, row 2: the id ".{,120}" is also on row 1\..*', str(refusal.value))


def test_an_error_breaks_only_between_its_lines():
    error = pickle.loads(pickle.dumps(EvenhandError("a\nb\x1b", "c")))
    assert str(error) == "a\\nb\\x1b\nc"


@pytest.mark.slow  # SQL runs in a process of its own
def test_an_error_in_sql_still_points_at_its_place(odd, shared):
    with pytest.raises(EvenhandError, match=r"\n +\^"):
        shared.sql("SELECT FROM WHERE odd.subjects")


@pytest.mark.usefixtures("warehouse")
def test_the_log_gets_escapes(caplog):
    logging.getLogger("evenhand").warning("Note: %s", "100%\n\x1b")
    assert caplog.messages == ["Note: 100%\\n\\x1b"]


def test_notes_and_hints_on_the_command_line_hold_no_control_character(command, write):
    path = write("d.csv", f"{NAME},prediction\nF,1\nN/A,0\nM,0\n")
    assert CONTROL.findall(command("classify", "a", "--data", path).stderr) == []


def test_csv_on_a_terminal_holds_no_control_character(answers, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    console.show(answers["groups"], Format.CSV)
    assert CONTROL.findall(capsys.readouterr().out) == []


def test_a_workbook_says_which_cells_could_not_hold_their_value(warehouse, tmp_path):
    data = {"team": ["x" * 32_768, "x" * 32_767], "hired": [True, False]}
    audit = warehouse.classify("a", data=data, prediction="hired")
    book = openpyxl.load_workbook(audit.report("team", output=tmp_path / "r.xlsx", suppress=0))
    cells = {str(cell) for sheet in book for row in sheet.values for cell in row}
    assert len([cell for cell in cells if "a cell holds 32,767 characters" in cell]) == 1


def test_a_reports_groups_are_shortened(report):
    assert "word " * 100 not in report


def test_a_download_of_labels_has_whole_values(odd, shared):
    client = app_of(shared._store).server.test_client()
    assert LONG[0] in client.get("/numbers/findings.csv?audit=odd").text


def test_a_figure_holds_no_long_value(answers):
    shown = json.loads(to_json_plotly(answers["groups"].plot()))["layout"]
    assert "word " * 100 not in json.dumps(shown)


def test_an_audits_repr_holds_no_control_character(odd):
    assert CONTROL.findall(repr(odd)) == []


def test_a_report_spells_out_controls_in_names(report):
    assert CONTROL.findall(report.partition("<main>")[2].partition("</main>")[0]) == []
