"""A report as a file: how it is made again, what it may replace, and that text stays text."""

import hashlib
import html
import re
import shlex
import shutil

import openpyxl
import pandas as pd
import pytest

from evenhand import EvenhandError
from evenhand_dashboard.report.files import save
from tests.dashboard.report.reading import page, sheets, teams
from tests.support import applicants

ODD_TEAMS = {"=1+1": 30, "</script><b>": 30, "{=A1}": 30, "http://a": 30}
QUESTION = {"by": ["sex", "race"], "where": "race!=c", "reference": {"sex": "m", "race": "a"}}


def from_a_file(warehouse, source):
    source.write_text(applicants(300).to_csv(index=False))
    return warehouse.classify("a", data=source, score="age", threshold=40, label="hired", adverse=True)


@pytest.fixture(scope="module")
def source(shared):
    return shared.folder.parent / "my people.csv"


@pytest.fixture(scope="module")
def report(shared, source):
    return page(from_a_file(shared, source), **QUESTION)


@pytest.fixture(scope="module")
def odd(shared):
    return shared.classify("odd", data=teams(ODD_TEAMS).rename(columns={"team": "=x"}), prediction="y")


@pytest.fixture(scope="module")
def workbook(odd, shared):
    return odd.report("=x", output=shared.folder.parent / "odd.xlsx", individuals=True)


@pytest.fixture(scope="module")
def cells(workbook):
    found = []
    for sheet in openpyxl.load_workbook(workbook):
        for row in sheet:
            found += row
    return found


def test_a_report_has_its_inputs_hash(report, source):
    assert hashlib.sha256(source.read_bytes()).hexdigest() in report


def test_a_report_names_nobody(report):
    assert "person-1" not in report


def test_a_report_does_not_show_the_writers_folders(report, source):
    assert str(source.parent) not in report


def test_the_commands_in_a_report_make_it_again(warehouse, command, tmp_path):
    audit = from_a_file(warehouse, tmp_path / "my people.csv")
    first = audit.report(output=tmp_path / "first.html", **QUESTION).read_text("utf-8")
    shutil.rmtree(warehouse.folder)
    for line in re.findall("<pre>(.*)</pre>", first.partition("</main>")[0]):
        command(*shlex.split(html.unescape(line))[1:])
    assert (tmp_path / "report.html").read_text("utf-8") == first


def test_markup_stays_text_on_the_page(odd):
    assert "<b>" not in page(odd, "=x", individuals=True)


def test_a_workbook_has_each_value_as_it_was_given(cells):
    assert set(ODD_TEAMS) < {cell.value for cell in cells}


def test_a_workbook_has_no_formula_or_link(cells):
    assert [cell for cell in cells if cell.data_type == "f" or cell.hyperlink] == []


def test_a_file_that_is_no_report_is_not_replaced(odd, write):
    with pytest.raises(EvenhandError, match="no report"):
        odd.report("=x", output=write("mine.xlsx", "mine"))


@pytest.mark.parametrize("form", ["workbook", "page", "empty"])
def test_an_earlier_report_or_an_empty_file_is_replaced(workbook, report, write, form):
    earlier = {"workbook": workbook.read_bytes(), "page": report, "empty": ""}
    path = write("earlier", earlier[form])
    save(path, b"later")
    assert path.read_bytes() == b"later"


@pytest.mark.parametrize("name", ["demo_network", "demo_shop", "demo_experiment"])
def test_a_workbook_has_the_figures_of_groups(demo, name):
    expected = demo[name].groups().to_pandas().dropna(axis=1, how="all")
    pd.testing.assert_frame_equal(sheets(demo[name])["Groups"][expected.columns], expected, check_dtype=False)


@pytest.mark.parametrize("name", ["demo_network", "demo_shop", "demo_experiment"])
def test_a_workbook_has_a_row_for_each_model_and_individual(demo, name):
    rows = {title: len(table) for title, table in sheets(demo[name], individuals=True).items()}
    people = sum(row["size"] for row in demo[name].groups())
    assert rows.items() >= {"Models": len(demo[name].models), "Individuals": people}.items()
