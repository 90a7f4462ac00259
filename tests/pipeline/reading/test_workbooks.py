import openpyxl
import pytest

from evenhand import EvenhandError
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.yes_no import plain_values
from tests.pipeline.reading.support import attributes_of, following, new_sheet, notes_of, rows_of, workbook

PEOPLE = [["id", "home", "work", "score"], ["a", "x", "y", 1], ["b", "x", "y", 2], ["c", "x", "y", 3]]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t.xlsx"


def test_a_merged_blocks_value_is_that_of_all_its_cells(path):
    with new_sheet(path, PEOPLE) as (_, sheet):
        sheet.merge_range("B2:C3", "Leeds")
    assert [row[1:3] for row in rows_of(read_table(path, "data"))] == [
        ["Leeds"] * 2,
        ["Leeds"] * 2,
        ["x", "y"],
    ]


def test_a_merged_title_is_no_header(path):
    with new_sheet(path, [[], [], *PEOPLE]) as (_, sheet):
        sheet.merge_range("A1:D2", "Applicants")
    assert read_table(path, "data").names == PEOPLE[0]


def test_a_header_merged_over_two_rows_is_no_person(path):
    with new_sheet(path, [[], [None, "sex", "age"], [1, "F", 30]]) as (_, sheet):
        sheet.merge_range("A1:A2", "hired")
        sheet.merge_range("B1:C1", "Person")
    assert attributes_of(read_table(path, "data")) == {"hired": [1], "sex": ["F"], "age": [30]}


def test_a_column_merged_in_every_row_is_one_column(path):
    with new_sheet(path, [[None, None, "sex"], [None, None, "F"], [None, None, "M"]]) as (_, sheet):
        for row, name in enumerate(["name", "Ann", "Bo"]):
            sheet.merge_range(row, 0, row, 1, name)
    assert read_table(path, "data").names == ["name", "sex"]


def test_a_merged_remark_does_not_fill_its_row(path):
    with new_sheet(path, PEOPLE) as (_, sheet):
        sheet.merge_range("A5:D5", "Source: HR")
    assert rows_of(read_table(path, "data"))[-1] == ["Source: HR", "", "", ""]


def test_a_row_of_totals_with_a_merged_label_is_refused(path):
    with new_sheet(path, [*PEOPLE, [None, None, None, 6]]) as (_, sheet):
        sheet.merge_range("A5:C5", "Total")
    with pytest.raises(EvenhandError, match=r"line 5.*totals"):
        read_table(path, "data")


def test_an_empty_formatted_cell_does_not_count_towards_the_size(path):
    with new_sheet(path, PEOPLE) as (book, sheet):
        sheet.write_blank("XFD20000", None, book.add_format({"bold": True}))
    assert len(read_table(path, "data")) == 3


def test_a_value_in_a_far_corner_is_refused(path):
    with new_sheet(path, PEOPLE) as (_, sheet):
        sheet.write("XFD20000", 1)
    with pytest.raises(EvenhandError, match="reaches to the cell XFD20000"):
        read_table(path, "data")


@pytest.fixture
def with_a_hidden_row(path):
    with new_sheet(path, PEOPLE) as (_, sheet):
        sheet.set_row(2, options={"hidden": True})
    return read_table(path, "data")


def test_a_hidden_row_is_read(with_a_hidden_row):
    assert len(with_a_hidden_row) == 3


def test_a_hidden_row_is_noted(with_a_hidden_row):
    assert "includes 1 hidden row, from line 3" in notes_of(with_a_hidden_row)


@pytest.fixture(params=["XlsxWriter", "openpyxl"])
def uncalculated(request, path):
    rows = [["sex", "score", "hired"], ["F", 9, "=IF(B2>5,1,0)"], ["M", 1, "=IF(B3>5,1,0)"]]
    path.write_bytes(workbook(Cover=[["About"]], Data=rows))
    if request.param == "openpyxl":
        openpyxl.load_workbook(path).save(path)
    return path


def test_formulas_with_no_result_are_no_rejections(warehouse, uncalculated):
    with pytest.raises(EvenhandError, match=r"cell C2: its formula has no saved result\. Open it"):
        warehouse.classify("a", data=uncalculated, prediction="hired")


def test_formulas_with_no_result_are_missing_in_an_attribute(uncalculated):
    assert attributes_of(read_table(uncalculated, "data"))["hired"] == [None, None]


def test_formulas_with_no_result_are_noted(uncalculated):
    assert "formulas with no saved result, read as empty: C2, C3" in notes_of(
        read_table(uncalculated, "data")
    )


@pytest.mark.parametrize(
    "use",
    [
        lambda column: casts.as_numbers(column, "score", "", allow_blank=True),
        lambda column: casts.as_ids(column, "id"),
        lambda column: plain_values(column, column.values),
    ],
    ids=["scores", "ids", "yes or no"],
)
def test_formulas_with_no_result_are_refused_in_a_column_that_nobody_named(uncalculated, use):
    with pytest.raises(EvenhandError, match="cell C2: its formula has no saved result"):
        use(read_table(uncalculated, "data").columns[2])


def with_a_calculated_name(book, sheet):
    sheet.write_formula("B1", '="hired"', None, "hired")
    sheet.write_column("B2", ["=A2", "=A3"])


def with_manual_calculation(book, sheet):
    book.set_calc_mode("manual")
    sheet.write_column("B2", ["=A2", "=A3"])


def as_an_array(book, sheet):
    sheet.write_array_formula("A2:B3", "{=C2:D3}")


def in_a_merged_cell(book, sheet):
    sheet.merge_range("B2:B3", "")
    sheet.write_formula("B2", "=A2")


@pytest.mark.parametrize(
    "add_formulas", [with_a_calculated_name, with_manual_calculation, as_an_array, in_a_merged_cell]
)
def test_a_zero_that_stands_in_for_a_result_is_never_read(path, add_formulas):
    with new_sheet(path, [["score", "hired", "sex"], [9, None, "F"], [1, None, "M"]]) as (book, sheet):
        add_formulas(book, sheet)
    assert attributes_of(read_table(path, "data"))["hired"] == [None, None]


def test_a_saved_result_of_zero_is_a_result(path):
    with new_sheet(path, [["score", "hired"], [9], [1]]) as (_, sheet):
        sheet.write_formula("B2", "=IF(A2>5,1,0)", None, 1)
        sheet.write_formula("B3", "=IF(A3>5,1,0)", None, 0)
    assert read_table(path, "data").column("hired", "prediction").values.to_pylist() == ["1", "0"]


def test_sheets_with_the_same_columns_are_refused(write):
    with pytest.raises(EvenhandError, match=r"have the same columns.*sheet="):
        read_table(write("y.xlsx", workbook(a=PEOPLE, b=PEOPLE[:2])), "data")


def test_the_sheet_that_is_asked_for_is_read(write):
    with following(sheet="B"):
        assert len(read_table(write("y.xlsx", workbook(a=PEOPLE, b=PEOPLE[:2])), "data")) == 1


def test_text_in_a_workbook_is_read_by_its_own_marks(write):
    rows = [
        ["Person", None, "Values", None],
        ["name", "pay", "share", "exact"],
        ["a", "8.986", "0,5", 1.234],
        ["b", "950", "0,25", 2],
    ]
    assert attributes_of(read_table(write("t.xlsx", workbook(a=rows)), "data")) == {
        "name": ["a", "b"],
        "pay": [8986, 950],
        "share": [0.5, 0.25],
        "exact": [1.234, 2],
    }


def test_numbers_that_are_ids_keep_their_digits(write):
    table = read_table(
        write("t.xlsx", workbook(a=[["# of id", "x"], [1.123, 1], [1234567890123456, 2]])), "data"
    )
    assert casts.as_ids(table.column("# of id", "id"), "id").to_pylist() == ["1.123", "1234567890123456"]
