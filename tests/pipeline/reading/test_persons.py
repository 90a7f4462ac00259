"""Telling which rows are about one person."""

import pandas as pd
import pytest

from evenhand import EvenhandError
from tests.pipeline.kinds.classification.test_outcomes import draft


def drafted(write, rows, header="who,sex", **options):
    text = "\n".join([f"{header},y", *(f"{row},{number % 2}" for number, row in enumerate(rows))])
    return draft(write("d.csv", text), **{"prediction": "y", "person": "who", **options})


def numbers(run):
    return run.tables["truth"]["person"].to_pylist()


def notes(run):
    return " ".join(str(note) for note in run.provenance.notes)


@pytest.mark.parametrize(
    ("ids", "people"),
    [
        (["b", "a", "b"], [0, 1, 0]),
        (["a", " a", "a\u00a0", "b"], [0, 0, 0, 1]),
        (["Kim@x.test", "kim@x.test", "b"], [0, 0, 1]),
        (["a1", "A1", "007", "7", "7.0"], [0, 1, 2, 3, 4]),
        (["", "a", "", "N/A", "unknown", "a"], [1, 0, 2, 3, 4, 0]),
    ],
    ids=str,
)
def test_who_is_one_person(write, ids, people):
    assert numbers(drafted(write, [f"{id},f" for id in ids])) == people


def test_whole_numbers_that_a_blank_turned_into_floats_keep_their_spelling():
    table = pd.DataFrame({"who": [17, None, 17], "sex": "f", "y": [0, 1, 1]})
    ids = draft(table, prediction="y", person="who").tables["truth"]["person_id"]
    assert ids.to_pylist() == ["17", None, "17"]


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (
            ["a,f", ",f", ",f"],
            "missing in 2 rows, and each such row counts as a different person. The first is on line 3",
        ),
        (["17,f", "b,f", "17.0,f"], '"17" on line 2 and "17.0" on line 4'),
        (["a,f", "b,m"], "nobody has more than one row"),
        (["a,f", "b,m", "a,m"], "1 person has more than one value of sex"),
        (["a,f", "b,m", "a,m"], '"a" is "f" on line 2 and "m" on line 4'),
        (["a,", "b,m", "a,f"], "1 person has a value of sex in some rows and none in others"),
    ],
)
def test_a_note_says(write, rows, said):
    assert said in notes(drafted(write, rows))


def test_what_a_report_shows_of_a_note_names_no_line_or_person(write):
    run = drafted(write, ["kim,f", "KIM,m", "kim,m", ",f"])
    shown = " ".join(note.text for note in run.provenance.notes if not note.private)
    assert "line" not in shown
    assert "kim" not in shown.lower()


@pytest.mark.parametrize("second", ["", "Unknown", "Prefer not to say", "F"])
def test_no_answer_is_no_second_sex(write, second):
    assert "more than one value" not in notes(drafted(write, ["a,f", "b,m", f"a,{second}"]))


@pytest.mark.parametrize("name", ["age", "department"])
def test_some_attributes_do_change(write, name):
    assert not notes(drafted(write, ["a,30", "b,30", "a,31"], f"who,{name}", sensitive=name))


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ([f"job{number},{sex}" for number in range(20) for sex in "fm"], "not seem to tell people apart"),
        ([",f", ",m"], "is empty"),
        (["a,f", "a,f"], "all would be one person"),
        (["a,f", "9.06E+17,f"], "line 3: the person's id .* seems to have been rounded"),
    ],
)
def test_a_column_that_cannot_tell_people_apart_is_refused(write, rows, said):
    with pytest.raises(EvenhandError, match=said):
        drafted(write, rows)


def test_the_refusal_of_a_repeated_id_points_to_the_option(write):
    with pytest.raises(EvenhandError, match=r'line 4: .* give person="id"'):
        drafted(write, ["a,f", "b,m", "a,f"], "id,sex", person=None)


def test_the_id_may_be_the_person(write):
    assert drafted(write, ["a,f", "b,m", "a,f"], id="who").ids.to_pylist() == ["1", "2", "3"]


def test_whoever_is_left_out_takes_no_number(write):
    table = write("d.csv", "who,sex,y\na,f,withdrew\nb,m,1\nc,f,0\nb,m,0\n")
    assert numbers(draft(table, prediction="y", person="who", exclude="withdrew")) == [0, 1, 0]


@pytest.mark.parametrize("options", [{}, {"id": "who"}, {"id": "job"}], ids=str)
def test_a_table_of_people_is_joined_on_the_person(write, options):
    people = write("p.csv", "who,sex\nb,m\n a,f\n")
    run = drafted(write, ["a,1", "b,2", ",3", "a,4"], "who,job", attributes=people, **options)
    assert run.attributes["sex"].to_pylist() == ["f", "m", None, "f"]


def test_a_table_of_people_may_not_repeat_one(write):
    with pytest.raises(EvenhandError, match=r"p.csv, line 3: .* Keep one row for each person"):
        drafted(write, ["a,1", "b,2"], "who,job", attributes=write("p.csv", "who,sex\na,f\na,m\n"))


def test_the_person_may_be_in_the_second_table_alone(write):
    second = write("p.csv", "id,who,sex\n3,a,f\n2,b,m\n1,a,f\n")
    assert numbers(drafted(write, ["1", "2", "3"], "id", attributes=second)) == [0, 1, 0]


def test_without_the_option_a_repeated_id_draws_a_note(write):
    assert 'person="user_id"' in notes(drafted(write, ["a,f", "b,m", "a,f"], "user_id,sex", person=None))


def test_without_the_option_nothing_is_stored_of_people(write):
    run = drafted(write, ["a,f", "b,m"], person=None)
    stored = [*run.facts, *run.provenance.options, *run.tables["truth"].column_names]
    assert not [name for name in stored if "person" in name or "by_value" in name]
