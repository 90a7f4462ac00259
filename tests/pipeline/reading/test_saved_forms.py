"""One table in the many forms that it is saved in, and the values that each must give."""

import contextlib
import csv
import datetime
import gzip
import io
import json
import random

import pandas as pd
import pytest

from evenhand import EvenhandError
from evenhand_pipeline.reading import casts, files
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.sources import read_table
from evenhand_warehouse.messages import Notes
from tests.pipeline.reading.support import workbook, zipped

HEADER = ["id", "team", "pay", "score"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]


def people(pick):
    teams = ["Zoë", "a, b", 'say "hi"', "x;y"]
    return [
        [f"00{n}", pick.choice(teams), pick.randrange(-(10**8), 10**8) / 100, pick.randrange(1001) / 1000]
        for n in range(12)
    ]


def saved(rows, pick):
    form = pick.choice(["text"] * 4 + ["workbook", "lines"])
    if form == "workbook":
        content = workbook(Cover=[["About"]], Data=[["A title"], [], HEADER, *rows])
    elif form == "lines":
        content = "".join(json.dumps(dict(zip(HEADER, row, strict=True))) + "\n" for row in rows).encode()
    else:
        point = pick.choice(".,")
        marks = {ord("."): point, ord(","): pick.choice(["", " ", "\u00a0", "'", ",."[point == ","]])}
        pay, score = pick.choice(["{:,.2f}", "${:,.2f}", "{:,.2f} €"]), pick.choice(["{:.3f}", "{:.1%}"])
        body = [
            [id, team, pay.format(a).translate(marks), score.format(b).translate(marks)]
            for id, team, a, b in rows
        ]
        text, ending, tail = io.StringIO(), pick.choice(["\n", "\r\n", "\r"]), [""] * pick.randrange(2)
        writer = csv.writer(text, delimiter=pick.choice(",;\t|"), lineterminator=ending)
        writer.writerows(
            row + tail for row in [*[["A title", "", "", ""], []] * pick.randrange(2), HEADER, *body]
        )
        content = text.getvalue().encode(pick.choice(ENCODINGS))
    return pick.choice([bytes, gzip.compress, lambda c: c if form == "workbook" else zipped(t=c)])(content)


def read(path):
    table = read_table(path, "data")
    found = read_attributes(table.columns[1:3], Notes())
    scores = casts.as_numbers(table.column("score", ""), "score", "")
    columns = (casts.as_unique_ids(table.column("id", "")), *found.values())
    return [list(row) for row in zip(*(each.to_pylist() for each in columns), scores.tolist(), strict=True)]


SEEDS = [*range(30), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(30, 150))]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_table_in_a_random_form_has_its_values(write, seed):
    pick = random.Random(seed)
    rows = people(pick)
    assert read(write("t", saved(rows, pick))) == rows


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_file_is_read_or_refused_and_never_a_crash(write, seed):
    pick = random.Random(seed)
    outcomes = []
    for _ in range(250):
        content = bytearray(saved(people(pick), pick))
        for _ in range(pick.randint(1, 4)):
            start = pick.randrange(len(content) + 1)
            noise = pick.choice([b"", b'"', b"\n", b",", b"\0", b"%", b"{", b"e", b"\xff", pick.randbytes(3)])
            content[start : start + pick.choice([0, 1, 1, 9, 10**4])] = noise
        with contextlib.suppress(EvenhandError):
            table = read_table(write("t", bytes(content)), "data")
            read_attributes(table.columns, Notes())
            outcomes.append(len(table))
    assert 0 < len(outcomes) < 250


OVERRIDES = {"missing": "-9", "not_missing": "?", "keep_spellings": True, "decimal": "comma"}


@pytest.fixture
def overridden(write, warehouse):
    data = write("d.csv", "grade;pay;hired\nA;1.500;1\na;-9;0\n?;2.000;1\n")
    return warehouse.classify("h", data=data, prediction="hired", **OVERRIDES)


def test_options_override_the_rules(overridden, warehouse):
    rows = [list(row.values()) for row in warehouse.sql("SELECT grade, pay FROM h.subjects")]
    assert rows == [["A", 1500], ["a", None], ["?", 2000]]


def test_options_that_override_the_rules_stay_with_the_run(overridden):
    flags = {"--missing=-9", "--not-missing", "?", "--keep-spellings", "--decimal", "comma"}
    assert flags <= set(overridden._run.manifest.provenance.command)


NODES = [["id", "joined"], [1, datetime.date(2024, 3, 1)], [2, None]]
ARCHIVE = zipped(**{"x/edges.csv": "source,target\n1,2\n", "x/nodes.csv": "id,joined\n1,2024-03-01\n2,\n"})
GRAPHS = {"g.xlsx": workbook(Nodes=NODES, Edges=[["source", "target"], [1, 2]]), "g.zip": ARCHIVE}


@pytest.mark.parametrize("name", GRAPHS)
def test_a_workbook_or_archive_gives_each_role_its_part(write, warehouse, name):
    path = write(name, GRAPHS[name])
    warehouse.rank("g", edges=path, nodes=path, models="pagerank")
    assert list(warehouse.sql("SELECT id, joined FROM g.subjects")) == [
        {"id": "1", "joined": "2024-03-01"},
        {"id": "2", "joined": None},
    ]


def test_an_archive_of_several_files_with_none_for_the_role_is_refused(write):
    with pytest.raises(EvenhandError, match="Unpack it"):
        read_table(write("g.zip", ARCHIVE), "data")


def test_an_archive_that_unpacks_to_too_much_is_refused(write, monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(EvenhandError, match="unpacks to over"):
        read_table(write("t.csv.gz", gzip.compress(b"0" * 101)), "data")


def test_interactions_need_no_header(write, warehouse):
    rows = pd.DataFrame(
        [(user, item, 5, 10**9 + item * user % 7) for user in range(1, 9) for item in range(user, user + 6)]
    )
    named = rows.set_axis(["user", "item", "rating", "time"], axis=1)
    bare = write("r.dat", rows.to_csv(header=False, index=False).replace(",", "::"))
    warehouse.recommend("named", interactions=named, models="popular")
    warehouse.recommend("bare", interactions=bare, models="popular")
    assert list(warehouse.sql("FROM bare.held_out ORDER BY ALL")) == list(
        warehouse.sql("FROM named.held_out ORDER BY ALL")
    )
