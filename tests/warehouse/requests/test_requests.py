"""How options are read, and written again as flags."""

import random
import shlex
from typing import Annotated, Literal

import numpy as np
import pandas as pd
import pytest
from pydantic import Field

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.requests import shapes
from evenhand_warehouse.requests.command_line import flags_of
from evenhand_warehouse.requests.option import Option
from evenhand_warehouse.requests.request import Request

ANY = Option("Label", "Help.")


class Sample(Request):
    count: Annotated[int, Field(ge=1, le=9), ANY] = 1
    share: Annotated[float | None, Field(gt=0, lt=1), ANY] = None
    way: Annotated[Literal["up", "down"], ANY] = "up"
    on: Annotated[bool, ANY] = False
    names: Annotated[shapes.Names, ANY] = ()
    column: Annotated[shapes.Column, ANY] = None
    value: Annotated[shapes.Value, ANY] = None
    bins: Annotated[shapes.RulesOfNumbers, ANY] = ()
    tables: Annotated[shapes.Tables, ANY] = ()
    models: Annotated[shapes.Models, Option("Models", "Help.", flag="model")] = ()
    jobs: Annotated[int, Option("Jobs", "Help.", recorded=False)] = 1
    secret: str = ""


@pytest.mark.parametrize(
    ("name", "given", "read"),
    [
        ("count", "7", 7),
        ("count", np.int64(7), 7),
        ("share", "1e-3", 0.001),
        ("way", "DOWN", "down"),
        ("on", "true", True),
        ("names", "a, b", ("a", "b")),
        ("names", '"a,b",c', ("a,b", "c")),
        ("names", ["a,b"], ("a,b",)),
        ("names", '"a","b"', ("a", "b")),
        ("names", {"a": 1, "b": 2}, ("a", "b")),
        ("column", np.str_("a"), "a"),
        ("column", pd.Index(["a"]), "a"),
        ("column", False, None),
        ("on", np.True_, True),
        ("value", 1, "1"),
        ("value", False, "False"),
        ("value", ["yes"], "yes"),
        ("bins", {"age": [25, 45]}, ("age=25,45",)),
        ("tables", "a.csv", ((None, "a.csv"),)),
        ("tables", {"old": "a.csv"}, (("old", "a.csv"),)),
        ("tables", {"id": [1, 2]}, ((None, {"id": [1, 2]}),)),
        ("tables", [{"id": 1}, {"id": 2}], ((None, [{"id": 1}, {"id": 2}]),)),
        ("tables", [{"id": [1]}, {"id": [2]}], ((None, {"id": [1]}), (None, {"id": [2]}))),
        ("models", {"live": "ease"}, ({"name": "ease", "label": "live"},)),
        ("models", {"name": "ease"}, ({"name": "ease"},)),
    ],
)
def test_a_value_is_read(name, given, read):
    assert getattr(Sample.of({name: given}), name) == read


@pytest.mark.parametrize(
    ("given", "refusal"),
    [
        ({"count": 10}, "count=10: give a whole number from 1 to 9."),
        ({"count": True}, 'count="True": give a whole number from 1 to 9.'),
        ({"count": [1]}, "count=: give a whole number from 1 to 9, not a list."),
        ({"share": "inf"}, 'share="inf": give a number above 0 and below 1.'),
        ({"on": "maybe"}, 'on="maybe": give true or false.'),
        ({"column": pd.Series(["a", "a"])}, "column=: give the name of a column, not a Series."),
        ({"value": ["a", "b"]}, "value= is given 2 values, and takes one."),
    ],
)
def test_a_bad_value_is_refused_with_the_remedy(given, refusal):
    with pytest.raises(EvenhandError) as caught:
        Sample.of(given)
    assert str(caught.value) == refusal


def test_a_field_that_is_no_option_cannot_be_set():
    with pytest.raises(EvenhandError, match='there is no option "secret"'):
        Sample.of({"secret": "x"})


def test_a_known_name_keeps_its_comma():
    assert Sample.of({"names": ["a,b,c", "a,b"]}, attributes=["a,b", "c"]).names == ("a,b", "c", "a,b")


def test_requests_are_equal_however_they_were_given():
    assert {Sample.of({"count": "1", "names": "a,b"})} == {Sample.of({"names": ["a", "b"]})}


def test_a_change_to_no_field_is_an_error():
    with pytest.raises(TypeError, match="no field cuont"):
        Sample().but(cuont=2)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"on": True, "jobs": 4}, "--on"),
        ({"on": False}, ""),
        ({"value": -1}, "--value=-1"),
        ({"models": ["a", len]}, "--model a --model '<len, given in Python>'"),
        (
            {"tables": ["private/a.csv", pd.DataFrame()]},
            "--tables a.csv --tables '<DataFrame, given in Python>'",
        ),
    ],
)
def test_a_request_as_flags(given, words):
    assert shlex.join(flags_of(Sample.of(given))) == words


def test_names_survive_being_written_as_a_flag():
    chance = random.Random(0)
    for _ in range(200):
        names = tuple("n" + "".join(chance.choices("ab, =é", k=4)) + "n" for _ in range(chance.randint(1, 4)))
        [_, written] = flags_of(Sample.of({"names": names}))
        assert Sample.of({"names": written}).names == names
