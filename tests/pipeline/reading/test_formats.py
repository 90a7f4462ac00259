"""The formats of research tools, and those that hold no table."""

import io
import pickle
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest

from evenhand import EvenhandError
from evenhand_pipeline.reading.sources import read_table
from tests.pipeline.reading.support import attributes_of, notes_of, places_of, workbook

PEOPLE = {"name": ["Zoe", "Ann", "Bo"] * 40, "age": [30.0, None, 41.5] * 40}
ARFF = """% Applicants
@RELATION t
@attribute 'home town' {Köln, 'New York'}
@attribute dept {101,102}
@attribute age numeric
@data
Köln,101,30
% a remark
'New York',?,?
"""


def write_stream(frame, path):
    table = pa.table(frame)
    with pa.ipc.new_stream(str(path), table.schema) as writer:
        writer.write_table(table)


WRITERS = {
    "Parquet": lambda frame, path: frame.to_parquet(path),
    "Feather": lambda frame, path: frame.to_feather(path),
    "Feather stream": write_stream,
    "Stata": lambda frame, path: frame.to_stata(path, write_index=False),
    "Stata 14": lambda frame, path: frame.to_stata(path, write_index=False, version=118),
    "SPSS": lambda frame, path: pyreadstat.write_sav(frame, path),
    "SAS transport": lambda frame, path: pyreadstat.write_xport(frame, path),
}


@pytest.fixture(params=WRITERS)
def saved(request, tmp_path):
    """Only Stata's old format has no signature, and needs its suffix."""
    path = tmp_path / ("t.dta" if request.param == "Stata" else "t")
    WRITERS[request.param](pd.DataFrame(PEOPLE), path)
    return path


def test_a_format_gives_its_values(saved):
    assert attributes_of(read_table(saved, "data")) == PEOPLE


@pytest.mark.parametrize("share", [0.1, 0.6, 0.9])
def test_a_file_that_is_cut_short_is_refused(saved, share):
    content = saved.read_bytes()
    saved.write_bytes(content[: int(len(content) * share) | 1])
    with pytest.raises(EvenhandError, match=r"is not (a )?whole (Parquet|Feather|Stata|SPSS|SAS)"):
        read_table(saved, "data")


def test_a_sas_data_set_that_is_cut_short_is_refused(write):
    with pytest.raises(EvenhandError, match="not a whole SAS file"):
        read_table(write("t", bytes(12) + b"\xc2\xea\x81\x60" + bytes(99)), "data")


def test_feather_keeps_an_order_of_categories(tmp_path):
    pd.DataFrame({"a": pd.Categorical(["x"], ["y", "x"], ordered=True)}).to_feather(tmp_path / "t")
    assert read_table(tmp_path / "t", "data").categories[0].to_pylist() == ["y", "x"]


@pytest.fixture(params=["write_sav", "write_dta"])
def labelled(request, tmp_path):
    frame = pd.DataFrame({"sex": [1, 2, 1], "age": [30, 99, 41], "pay": [5, 6, 7]})
    labels = {"sex": {1: "Female", 2: "Male"}, "age": {99: "Refused"}, "pay": {99: "Refused"}}
    getattr(pyreadstat, request.param)(frame, tmp_path / "t", variable_value_labels=labels)
    return read_table(tmp_path / "t", "data")


def test_labels_become_the_values(labelled):
    assert attributes_of(labelled)["sex"] == ["Female", "Male", "Female"]


def test_numbers_beside_a_labelled_refusal_stay_numbers(labelled):
    assert attributes_of(labelled)["age"] == [30, None, 41]


def test_the_columns_with_labels_are_noted(labelled):
    assert notes_of(labelled).endswith("labels were read in place of codes in sex, age.")


def test_statas_short_floats_are_read_by_their_spelling(tmp_path):
    pd.DataFrame({"score": np.float32([0.7])}).to_stata(tmp_path / "t.dta", write_index=False)
    assert attributes_of(read_table(tmp_path / "t.dta", "data")) == {"score": [0.7]}


def test_statas_short_floats_keep_their_spelling_beside_a_label(tmp_path):
    frame = pd.DataFrame({"score": np.float32([0.7, 99])})
    frame.to_stata(tmp_path / "t.dta", write_index=False, value_labels={"score": {99: "Refused"}})
    assert read_table(tmp_path / "t.dta", "data").values[0].to_pylist() == ["0.7", "Refused"]


def test_a_code_with_a_blank_label_is_kept(tmp_path):
    labels = {"hired": {0: "", 1: "Hired"}}
    pyreadstat.write_sav(pd.DataFrame({"hired": [0, 1]}), tmp_path / "t", variable_value_labels=labels)
    assert attributes_of(read_table(tmp_path / "t", "data")) == {"hired": ["0", "Hired"]}


def test_a_code_that_spss_declares_missing_is_missing(tmp_path):
    pyreadstat.write_sav(pd.DataFrame({"age": [30, 99]}), tmp_path / "t", missing_ranges={"age": [99]})
    assert attributes_of(read_table(tmp_path / "t", "data")) == {"age": [30, None]}


def test_a_stata_file_that_has_lost_its_labels_is_refused(tmp_path):
    path = tmp_path / "t.dta"
    pd.DataFrame({"sex": pd.Categorical(["F", "M"])}).to_stata(path, version=118)
    content = path.read_bytes()
    path.write_bytes(content[: content.index(b"<lbl>") + 5])
    with pytest.raises(EvenhandError, match="cut short"):
        read_table(path, "data")


def test_arff_gives_its_values(write):
    assert attributes_of(read_table(write("t", ARFF), "data")) == {
        "home town": ["Köln", "New York"],
        "dept": ["101", None],
        "age": [30, None],
    }


def test_the_nominal_attributes_of_arff_are_categories(write):
    assert list(read_table(write("t", ARFF), "data").categories) == [0, 1]


def test_arff_may_give_times_to_the_minute(write):
    content = '@relation t\n@attribute at date "yyyy-MM-dd HH:mm"\n@data\n"2024-03-01 10:05"\n'
    assert attributes_of(read_table(write("t", content), "data"))["at"] == ["2024-03-01 10:05:00"]


def test_the_rows_of_arff_know_their_lines(write):
    assert places_of(read_table(write("t", ARFF), "data")) == ["line 7", "line 9"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ARFF + "Köln,10", "line 10: this is not ARFF"),
        (ARFF + "Köln,101", "line 10: .*too few values"),
        (ARFF.replace("Köln,101", "Bonn,101"), "line 7: .*Bonn"),
        (ARFF.replace("numeric", "numbers"), "this is not ARFF .*numbers"),
        (ARFF.replace("numeric", "string"), "line 5: .*string"),
        (ARFF + "{0 Köln}", "line 10: .*sparse"),
        (ARFF + "Köln,101,30,5", "line 10: .*more values"),
        (ARFF[:60], "no @data line"),
    ],
    ids=range(8),
)
def test_faulty_arff_is_refused_by_its_cause(write, content, message):
    with pytest.raises(EvenhandError, match=message):
        read_table(write("t.arff", content), "data")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"a": 1}\n{"a": 2\n{"a": 3}\n', "line 2: this is not JSON"),
        ('[\n {\n  "a": 1,\n  "b": oops\n }\n]', "line 4: this is not JSON"),
        ('[{"a": 1}, {"a": 2}', "its list is not closed"),
        ('{"rows": [{"a": 1}]}', "one object that holds lists"),
    ],
)
def test_faulty_json_is_refused_by_its_cause(write, content, message):
    with pytest.raises(EvenhandError, match=message):
        read_table(write("t.json", content), "data")


def database():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("CREATE TABLE t (a)")
        return connection.serialize()


def array():
    content = io.BytesIO()
    np.save(content, np.eye(2))
    return content.getvalue()


UNREADABLE = {
    "a PDF": b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\n",
    "an image": b"\x89PNG\r\n\x1a\n" + bytes(20),
    "SQLite": database(),
    "pickle": pickle.dumps({"hired": [1]}),
    "HTML": pd.DataFrame({"hired": [1]}).to_html().encode(),
    "HDF5": b"\x89HDF\r\n\x1a\n" + bytes(20),
    "NumPy": array(),
    "cannot be unpacked": workbook(a=[["hired"], [1]])[:-99],
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_what_holds_no_table_is_refused_by_its_cause(write, cause):
    with pytest.raises(EvenhandError, match=cause):
        read_table(write("t.csv", UNREADABLE[cause]), "data")


def test_nothing_is_stored_of_a_file_that_is_refused(warehouse, write):
    with pytest.raises(EvenhandError):
        warehouse.classify("a", data=write("t.csv", UNREADABLE["a PDF"]), prediction="hired")
    assert list(warehouse.folder.glob("*/*")) == []
