"""No row of a header counts as a person."""

import csv
import io
import json

import pytest

from evenhand import EvenhandError
from evenhand_pipeline.reading.sources import read_table
from tests.pipeline.reading.support import notes_of, places_of, rows_of, workbook

EXPORT = [["sex", "hired"], ["F", "Approved"], ["M", "Denied"]]
QUALTRICS = [
    ["StartDate", "ResponseId", "Q1"],
    ["Start Date", "Response ID", "What is\nyour gender?"],
    [json.dumps({"ImportId": name}) for name in ("startDate", "_recordId", "QID1")],
]
QUALTRICS_ANSWERS = [["2024-03-01", "R_1", "Female"], ["2024-03-02", "R_2", "Male"]]
SURVEYMONKEY = [
    ["Respondent ID", "Collector ID", "Your gender", "Your race", ""],
    ["", "", "Response", "Asian", "White"],
]
SURVEYMONKEY_ANSWERS = [["11", "7", "Female", "Asian", "White"], ["12", "7", "Male", "", "White"]]


@pytest.fixture(params=["text", "sheet"])
def read(request, write):
    def read_rows(rows):
        if request.param == "sheet":
            return read_table(write("t.xlsx", workbook(a=rows)), "data")
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        return read_table(write("t.csv", text.getvalue()), "data")

    return read_rows


@pytest.mark.parametrize("second_header", [["sex", "hired"], ["Sex", "HIRED"]])
def test_a_repeated_header_is_skipped(read, second_header):
    assert rows_of(read([*EXPORT, second_header, *EXPORT[1:]])) == EXPORT[1:] * 2


def test_a_repeated_header_is_noted(read):
    assert "lines 4, 7: the header is repeated" in notes_of(read(EXPORT * 3))


def test_rows_below_a_repeated_header_keep_their_lines(read):
    assert places_of(read(EXPORT * 2)) == ["line 2", "line 3", "line 5", "line 6"]


def test_joined_exports_may_each_have_a_byte_order_mark(write):
    content = '"sex","hired"\nF,1\n'.encode("utf-8-sig") * 2
    assert rows_of(read_table(write("t.csv", content), "data")) == [["F", "1"]] * 2


def test_a_second_header_in_another_order_is_refused(read):
    table = read([*EXPORT, ["hired", "sex"], ["Approved", "F"]])
    with pytest.raises(EvenhandError, match="line 4: this looks like a header, with the columns in another"):
        table.column("hired", "prediction")


@pytest.fixture
def edges_without_a_header(write):
    return read_table(write("t.csv", "a,b,\nb,a,\na,b,\nA,B,\nc,d,\na,b,\n"), "edges").headless()


def test_a_table_with_no_header_gets_back_the_repeats_of_its_first_row(edges_without_a_header):
    assert ["".join(row) for row in rows_of(edges_without_a_header)] == ["ab", "ba", "ab", "AB", "cd", "ab"]


def test_a_table_with_no_header_knows_the_lines_of_those_repeats(edges_without_a_header):
    assert places_of(edges_without_a_header) == [f"line {line}" for line in range(1, 7)]


def test_a_table_with_no_header_has_no_note_of_repeats(edges_without_a_header):
    assert notes_of(edges_without_a_header) == ""


@pytest.mark.parametrize(
    ("header", "answers"),
    [
        (QUALTRICS, QUALTRICS_ANSWERS),
        (QUALTRICS[:2], QUALTRICS_ANSWERS),
        (SURVEYMONKEY, SURVEYMONKEY_ANSWERS),
        ([["Your gender", "Why?"], ["Response", "Open-Ended Response"]], [["F", "x"], ["M", "y"]]),
    ],
)
@pytest.mark.parametrize("exports", [1, 2])
def test_a_surveys_extra_header_rows_are_skipped(read, header, answers, exports):
    assert rows_of(read([*header, *answers] * exports)) == answers * exports


def test_a_surveys_extra_header_row_is_noted(read):
    assert "line 2: this row describes a survey's questions" in notes_of(read(QUALTRICS + QUALTRICS_ANSWERS))


def test_the_columns_of_one_question_are_named_by_their_choices(read):
    names = read(SURVEYMONKEY + SURVEYMONKEY_ANSWERS).names
    assert names[2:] == ["Your gender", "Your race: Asian", "Your race: White"]


@pytest.mark.parametrize(
    "rows",
    [
        [["sex", "outcome"], ["", "Response"], ["F", "Response"], ["M", "None"]],
        [["outcome", "sex"], ["Response", "F"], ["None", "M"], ["None", "F"]],
        [["sex", "outcome", "age"], ["", "Response", "30"], ["F", "None", "40"]],
    ],
)
def test_a_patients_response_is_no_header(read, rows):
    assert rows_of(read(rows)) == rows[1:]


def test_a_respondent_without_an_id_is_no_header(read):
    rows = [["respondent_id", "email", "sex"], ["", "", "F"], ["2", "", "M"]]
    assert rows_of(read(rows)) == rows[1:]


def test_the_title_of_a_second_export_is_refused(read):
    with pytest.raises(EvenhandError, match="line 5: this looks like the title of a second table"):
        read([["March", ""], *EXPORT, ["April", ""], *EXPORT])
