"""One table in the many forms that it is saved in, and the values that each must give."""

import contextlib
import csv
import datetime
import gzip
import io
import json
import random
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from evenhand import EvenhandError
from evenhand_pipeline.reading import casts, conventions
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.times import as_times
from evenhand_warehouse.messages import Notes

HEADER = ["id", "team", "pay", "score"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in {"__MACOSX/._a": b"", **members}.items():
            archive.writestr(name, member)
    return content.getvalue()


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


@pytest.mark.parametrize("seed", range(150))
def test_a_random_table_in_a_random_form_has_its_values(write, seed):
    rows = people(pick := random.Random(seed))
    assert read(write("t", saved(rows, pick))) == rows


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_file_is_read_or_refused_and_never_a_crash(write, seed):
    pick, outcomes = random.Random(seed), []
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
        (["950", "1.234"], "line 3.*--decimal"),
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


def test_a_date_in_doubt_is_refused_until_its_order_is_given(write):
    dates = ["01/02/2024", "02/01/2024"]
    for values, message in (
        (dates, "--dates"),
        (["13/01/2024", "01/13/2024"], "line 3"),
        (["1 May 2024", "May"], "line 3"),
        (["Dec 31 23:00", "Jan 1 01:00"], "line 2"),
        (["23-12-31", "24-01-01"], "ymd"),
        (["11.2023", "01.2024"], "line 3"),
    ):
        with pytest.raises(EvenhandError, match=message):
            as_times(column(write, values), "")
    with conventions.following(conventions.Conventions.of({"dates": "dmy"})):
        assert as_times(column(write, dates), "").argmin() == 1


def test_flags_override_the_rules_and_stay_with_the_run(command, write, warehouse):
    write("d.csv", "grade;pay;hired\nA;1.500;1\na;-9;0\n?;2.000;1\n")
    flags = ["--missing=-9", "--not-missing", "?", "--keep-spellings", "--decimal", "comma"]
    said = command("classify", "h", "--data", "d.csv", "--prediction", "hired", *flags).stderr
    assert list(
        map(tuple, warehouse.sql("SELECT grade, pay::TEXT FROM h.subjects").to_pandas().fillna("").values)
    ) == [("A", "1500"), ("a", ""), ("?", "2000")]
    assert "1.500 = 1500" in said
    assert set(flags) <= set(warehouse["h"]._run.manifest.provenance.command)


def test_a_workbook_or_archive_gives_each_role_its_part(write, warehouse):
    edges, nodes = (
        [["source", "target"], [1, 2]],
        [["id", "joined"], [1, datetime.date(2024, 3, 1)], [2, None]],
    )
    archive = zipped(
        **{"x/edges.csv": "source,target\n1,2\n", "x/nodes.csv": "id,joined\n1,2024-03-01\n2,\n"}
    )
    for path in (write("g.xlsx", workbook(Nodes=nodes, Edges=edges)), write("g.zip", archive)):
        warehouse.rank("g", edges=path, nodes=path, models="pagerank")
        assert list(warehouse.sql("SELECT id, joined FROM g.subjects")) == [
            {"id": "1", "joined": "2024-03-01"},
            {"id": "2", "joined": None},
        ]
    years = write("y.xlsx", workbook(a=nodes, b=nodes[:2]))
    with pytest.raises(EvenhandError, match="--sheet"):
        read_table(years, "data")
    with conventions.following(conventions.Conventions.of({"sheet": "B"})):
        assert (len(table := read_table(years, "data")), table.place(0)) == (1, "line 2")
    with pytest.raises(EvenhandError, match="Unpack it"):
        read_table(write("g.zip", archive), "data")


def test_interactions_need_no_header(write, warehouse):
    rows = pd.DataFrame(
        [(user, item, 5, 10**9 + item * user % 7) for user in range(1, 9) for item in range(user, user + 6)]
    )
    named = rows.set_axis(["user", "item", "rating", "time"], axis=1)
    for name, source in (
        ("named", named),
        ("bare", write("r.dat", rows.to_csv(header=False, index=False).replace(",", "::"))),
    ):
        warehouse.recommend(name, interactions=source, models="popular")
    assert list(warehouse.sql("FROM bare.held_out ORDER BY ALL")) == list(
        warehouse.sql("FROM named.held_out ORDER BY ALL")
    )


def test_text_in_a_workbook_is_read_by_its_own_marks(write):
    rows = [
        ["Person", None, "Values", None],
        ["id", "pay", "share", "exact"],
        ["a", "8.986", "0,5", 1.234],
        ["b", "950", "0,25", 2],
    ]
    found = read_attributes(read_table(write("t.xlsx", workbook(a=rows)), "data").columns[1:], Notes())
    assert {name: values.to_pylist() for name, values in found.items()} == {
        "pay": [8986, 950],
        "share": [0.5, 0.25],
        "exact": [1.234, 2],
    }


@pytest.mark.parametrize(
    "values", [["1-", "2"], ["(020)", "5"], ["０１", "2"], ["$1", "€2"], ["3.125", "2.750"]]
)
def test_an_attribute_that_is_a_code_or_in_doubt_stays_text(write, values):
    assert read_attributes([column(write, values)], Notes())["a"].to_pylist() == values


def test_no_row_is_lost_or_made_of_totals(write):
    assert len(read_table(write("t.csv", "id,sex,,age\nu1,F,note,N/A\nu2,M,,33\n"), "data")) == 2
    table = read_table(
        write("t.xlsx", workbook(a=[["# of id", "x"], [1.123, 1], [1234567890123456, 2]])), "--data"
    )
    assert casts.as_ids(table.column("# of id", ""), "id").to_pylist() == ["1.123", "1234567890123456"]
    with pytest.raises(EvenhandError, match=r"line 4.*totals"):
        read_table(write("t.csv", "id,team,s\n1,a,0.1\n2,a,0.3\n,Sales Average,0.2\n3,b,0.9\n"), "data")
