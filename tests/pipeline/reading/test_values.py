"""Columns as ids, numbers, times and attributes."""

import csv
import datetime
import io
import random

import numpy as np
import pyarrow as pa
import pytest

from evenhand import EvenhandError
from evenhand_pipeline.reading import casts, numbering
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.times import as_times
from evenhand_warehouse.messages import Notes
from tests.pipeline.reading.support import attributes_of, following, notes_of, workbook


def column(write, values, separator=";", beside="x"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["a", "b"], *([value, beside] for value in values)])
    return read_table(write("t.csv", text.getvalue()), "data").columns[0]


@pytest.mark.parametrize(
    ("values", "options", "expected"),
    [
        (["1.234", "2,5"], {}, [1234, 2.5]),
        (["1.234", "950"], {"beside": "0,5"}, [1234, 950]),
        (["1.234", "950"], {"beside": "0.5"}, [1.234, 950]),
        (["1.234", "950"], {"separator": ","}, [1.234, 950]),
        (["1,234", "950"], {"separator": ","}, [1234, 950]),
        (["3.125", "2.750"], {"separator": ",", "beside": "1,2"}, [3.125, 2.75]),
        (["12,34,567", "(5)", "−2", "3-"], {}, [1234567, -5, -2, -3]),
        (["７", "١٢", "1,5E-2"], {}, [7, 12, 0.015]),
        (["7%", "0", "12,5 %"], {}, [0.07, 0, 0.125]),
    ],
)
def test_numbers_as_people_write_them(write, values, options, expected):
    assert casts.as_numbers(column(write, values, **options), "score", "").tolist() == expected


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["950", "1.234"], "line 3.*decimal="),
        (["0.5", "0.7", "0,25"], "line 4.*different decimal marks"),
        (["5%", "0.2"], "different units"),
        (["$5", "€5"], "different units"),
        (["1", "N/A"], 'line 3: the score "N/A" is not'),
        (["1", "2", "many"], 'line 4: the score "many"'),
    ],
)
def test_a_number_in_doubt_is_refused(write, values, message):
    with pytest.raises(EvenhandError, match=message):
        casts.as_numbers(column(write, values), "score", "")


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%dT%H:%M:%SZ", "%Y/%m/%d %H:%M", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%d.%m.%y, %H:%M"),
        *(
            "%d-%b-%Y %H:%M",
            "%B %d, %Y %I:%M %p",
            "%a, %d %b %Y %H:%M:%S +0000",
            "%Y%m%d%H%M",
            "%a %b %d %Y %H:%M:%S GMT+0200",
        ),
    ],
)
def test_dates_in_the_usual_spellings_keep_their_order(write, form):
    minutes = np.random.default_rng(0).choice(10**6, 40, replace=False)
    moments = [datetime.datetime(2023, 6, 1) + datetime.timedelta(minutes=int(n)) for n in minutes]
    times = as_times(column(write, [moment.strftime(form) for moment in moments]), "")
    assert list(np.argsort(times)) == list(np.argsort(minutes))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["01/02/2024", "02/01/2024"], 'line 2.*dates="dmy" or dates="mdy"'),
        (["13/01/2024", "01/13/2024"], "line 3"),
        (["1 May 2024", "May"], "line 3"),
        (["Dec 31 23:00", "Jan 1 01:00"], "line 2"),
        (["23-12-31", "24-01-01"], "ymd"),
        (["11.2023", "01.2024"], "line 3"),
        (["2024-01-31", "2024-02-31"], "line 3"),
        (["2024-01-31", "2024-13-01"], "line 3"),
    ],
)
def test_a_date_in_doubt_is_refused(write, values, message):
    with pytest.raises(EvenhandError, match=message):
        as_times(column(write, values), "")


@pytest.mark.parametrize(("order", "earliest"), [("dmy", 1), ("mdy", 0), ("ymd", 2)])
def test_dates_are_read_in_the_order_that_is_given(write, order, earliest):
    with following(dates=order):
        assert as_times(column(write, ["03/04/01", "04/03/01", "01/05/05"]), "").argmin() == earliest


def test_times_in_different_zones_keep_their_order(write):
    assert as_times(column(write, ["2024-01-01 12:00+00:00", "2024-01-01 13:00+02:00"]), "").argmin() == 1


def test_respelled_numbers_are_noted(write):
    scores = column(write, ["1.500", "2,5"])
    casts.as_numbers(scores, "score", "")
    assert "1.500 = 1500" in notes_of(scores.table)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (["1", "2.5", "N/A", ""], [1.0, 2.5, None, None]),
        (["F", "F", "T"], ["F", "F", "T"]),
        (["007", "7"], ["007", "7"]),
        (["Female", "female ", "Female", "?"], ["Female", "Female", "Female", None]),
        (["NA", "FR", "DE"], ["NA", "FR", "DE"]),
        (["NA", "north", "south"], [None, "north", "south"]),
        (["12345678901234567", "12345678901234568"], ["12345678901234567", "12345678901234568"]),
    ],
)
def test_attributes_are_cast_on_purpose(write, written, read):
    assert read_attributes([column(write, written, ",")], Notes())["a"].to_pylist() == read


@pytest.mark.parametrize(
    "values", [["1-", "2"], ["(020)", "5"], ["０１", "2"], ["$1", "€2"], ["3.125", "2.750"]]
)
def test_an_attribute_that_is_a_code_or_in_doubt_stays_text(write, values):
    assert read_attributes([column(write, values)], Notes())["a"].to_pylist() == values


@pytest.mark.parametrize("ages", [[30, "unknown", 41, 52], [30, "unknown", 30, 30, "ask", 30]])
@pytest.mark.parametrize("saved", [True, False])
def test_a_few_words_among_numbers_are_noted(write, ages, saved):
    table = column(write, ages).table if saved else read_table({"a": ages}, "data")
    notes = Notes()
    attributes_of(table, notes)
    assert "is read as text, since ‹unknown› on" in next(iter(notes)).text


def test_a_word_among_numbers_can_be_made_missing(write):
    with following(missing="unknown"):
        assert attributes_of(column(write, [30, "Unknown"]).table)["a"] == [30, None]


ROUNDED = {
    "text": b"id,a\n1,x\n9.06E+17,y\n",
    "text with decimal commas": b"id;a\n1;x\n9,06E+17;y\n",
    "sheet": workbook(a=[["id"], [1], [9.06e17]]),
    "frame": {"id": [1, 9.06e17]},
}


@pytest.mark.parametrize("form", ROUNDED)
def test_ids_that_a_spreadsheet_has_rounded_are_noted(write, form):
    table = read_table(ROUNDED[form] if form == "frame" else write("t", ROUNDED[form]), "data")
    casts.as_ids(table.columns[0], "id")
    assert "seem to have been rounded" in notes_of(table)


def test_ids_that_only_resemble_numbers_are_not_noted(write):
    ids = column(write, ["1E5", "+44 20", "906000000000000001"])
    casts.as_ids(ids, "id")
    assert notes_of(ids.table) == ""


def test_a_repeated_id_is_blamed_on_rounding(write):
    with pytest.raises(EvenhandError, match=r"line 3.*seems to have rounded it"):
        casts.as_unique_ids(column(write, ["9.06E+17", "9.06E+17"]))


@pytest.mark.parametrize("bits", [64, 9])
def test_ids_are_numbered_alike_by_sorting_even_when_hashes_clash(monkeypatch, bits):
    monkeypatch.setattr(numbering, "HASH_BITS", bits)
    monkeypatch.setattr(numbering, "BLOCK_ROWS", 700)
    pick = random.Random(0)
    ids = pa.array([f"é{pick.randrange(900)}" for _ in range(4000)])
    codes, distinct = numbering._by_sorting([ids[:0], ids[:2000], ids[2000:]])
    assert pa.DictionaryArray.from_arrays(codes, distinct) == ids.dictionary_encode()
