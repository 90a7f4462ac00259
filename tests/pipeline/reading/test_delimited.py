import csv
import gzip
import io
import random

import pytest

from evenhand import EvenhandError
from evenhand_pipeline.reading.sources import read_table
from tests.pipeline.reading.support import notes_of, places_of, rows_of

WORDS = ["007", "NA", "Zoë", "two words", "a,b", 'say "hi"', "x;y", "#tag", "line\nbreak", "", "1.50"]


@pytest.mark.parametrize("seed", range(60))
def test_a_random_table_in_a_random_dialect_reads_back(write, seed):
    pick = random.Random(seed)
    words = pick.sample(WORDS, 4)
    rows = [["id", "left", "right"]]
    rows += [[f"r{n}", *pick.choices(words, k=2)] for n in range(pick.randint(3, 30))]
    text = io.StringIO(pick.choice(["", "# a comment\n\n", "A title\n"]))
    text.seek(0, io.SEEK_END)
    dialect = {
        "delimiter": pick.choice(",;\t|"),
        "lineterminator": pick.choice(["\n", "\r\n"]),
        "quoting": pick.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    }
    csv.writer(text, **dialect).writerows(rows)
    content = text.getvalue().encode(pick.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    table = read_table(write("t.csv", pick.choice([bytes, gzip.compress])(content)), "nodes")
    assert [table.names, *rows_of(table)] == rows


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("item,genres\n1,A|B|C\n2,A|B|C\n", [["item", "genres"], ["1", "A|B|C"], ["2", "A|B|C"]]),
        ("id;pay, EUR\na;0,5\nb;1,5\n", [["id", "pay, EUR"], ["a", "0,5"], ["b", "1,5"]]),
        ("Name, Vorname;Fach\nKurz, Al;A|B\n", [["Name, Vorname", "Fach"], ["Kurz, Al", "A|B"]]),
        ("race (a;b),sex\nA;B;C,F\nA;B,M\n", [["race (a;b)", "sex"], ["A;B;C", "F"], ["A;B", "M"]]),
        ("a,b,c|d\n1,2,3|4\n5,6,7|8\n", [["a", "b", "c|d"], ["1", "2", "3|4"], ["5", "6", "7|8"]]),
        ("1::Up, Up::A|B\n2::Heat, The::A|C\n", [["1", "Up, Up", "A|B"], ["2", "Heat, The", "A|C"]]),
        ('a::b\n"x::y"::"Cats" (1998)\n', [["a", "b"], ["x::y", "Cats (1998)"]]),
        ('a b\n  1 \t 2 \n"x  y"  3\n', [["a", "b"], ["1", "2"], ["x  y", "3"]]),
        ("sep=;\na,b;c\n1,2;3\n", [["a,b", "c"], ["1,2", "3"]]),
        ('a, b\n1, "x, y"\n5\'11", z\n', [["a", "b"], ["1", "x, y"], ["5'11\"", "z"]]),
        ("a,b,\n1,2\n3,4,,\n", [["a", "b"], ["1", "2"], ["3", "4"]]),
        ('a,b\n# say "hi\n1,"x\n# y"\n#remark\n', [["a", "b"], ["1", "x\n# y"]]),
        ("# Graph\n# source\ttarget\n1\t2\n", [["source", "target"], ["1", "2"]]),
        ("name\nAnn Lee\nBo Li\n", [["name"], ["Ann Lee"], ["Bo Li"]]),
    ],
)
def test_a_layout_gives_its_cells(write, content, expected):
    table = read_table(write("t.txt", content), "data", ["source"])
    assert [table.names, *rows_of(table)] == expected


@pytest.mark.parametrize("delimiter", [";", "\t", "|"])
@pytest.mark.parametrize("title", ["", "Applicants, March 2024\n"])
def test_commas_in_every_row_do_not_hide_the_delimiter(write, delimiter, title):
    rows = [["job", "name"], *[["Head of IT", "O'Neil, Pat"], ["Clerk", "Lee, Al"]] * 9]
    if not title:
        rows[0][1] = "Name, Vorname"
    table = read_table(write("t.csv", title + "\n".join(delimiter.join(row) for row in rows)), "data")
    assert [table.names, *rows_of(table)] == rows


def test_a_header_may_start_like_the_signature_of_a_format(write):
    assert read_table(write("t.csv", "FEA1,FEA2\n1,2\n"), "data").names == ["FEA1", "FEA2"]


def test_places_count_the_files_own_lines(write):
    table = read_table(write("t.csv", '# note\nid,text\n\na,"two\nlines"\n,\nb,x\n'), "nodes")
    assert [table.place(-1), *places_of(table)] == ["line 2", "line 4", "line 7"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_blank_lines_count_as_lines(write, line_end):
    content = "id,a\n1,x\n\n\n2,y\n".replace("\n", line_end)
    assert places_of(read_table(write("t.csv", content), "data")) == ["line 2", "line 5"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (",,\n,,\n", "is empty"),
        ("id,a\n1,x\n2,x,y\n3,x\n", "line 3: it has 3 fields"),
        ("id,a,b\n1,x,y\n2,x\n3,x,y\n", "line 3: it has 2 fields"),
        ('id,a\n1,"x\ny\nz"\n2,x,y\n3,x\n', "line 5: it has 3 fields"),
        ("id,a\n" + "1,x\n" * 300 + "2\n", "line 302: it has 1 field"),
        ("id,a\n1,x,y\n2,x,y\n", "line 1: the header has 2 names"),
        ("id,a,b\n1,x\n2,x\n", "line 1: the header has 3 names"),
        ('id,a\n1,"x\n2,y\n3,z\n', "line 2: a quotation mark"),
        ('id,a\n1,"x\n2,"y\n3,z\n', "line 2: a quotation mark"),
        ('id,a\n1,"say "hi" now"\n', "line 2: a quotation mark"),
        ('id,a,b\n1,"x\ny","z\n2,y,z\n', "line 3: a quotation mark"),
        ("id,a\n" + '1,"x"\n' * 300 + '2,"y\n3,z\n', "line 302: a quotation mark"),
        (
            'id,a\n1,"x\n' + f"2,{'y' * 997}\n" * 1_100,
            "line 2: a quotation mark is unclosed, or a value is over",
        ),
        ("id,team,s\n1,a,0.1\n2,a,0.3\n,Sales Average,0.2\n3,b,0.9\n", "line 4: .* totals"),
    ],
    ids=lambda value: value[:24],
)
def test_a_refusal_blames_the_line_at_fault(write, content, message):
    with pytest.raises(EvenhandError, match=f"t.csv.*{message}"):
        read_table(write("t.csv", content), "nodes")


def test_a_row_that_may_be_a_comment_is_noted(write):
    table = read_table(write("t.csv", "id,a\n1,x\n#2,y\n3,z\n"), "data")
    assert "line 3: a row that starts with # was read as data" in notes_of(table)


def test_a_column_with_no_name_does_not_make_the_first_row_a_header(write):
    assert len(read_table(write("t.csv", "id,sex,,age\nu1,F,note,N/A\nu2,M,,33\n"), "data")) == 2
