import pytest

from evenhand import EvenhandError
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.text import BLOCK_BYTES
from tests.pipeline.reading.support import notes_of, rows_of

MANY_ROWS = "id,name\n" + "1,x\n" * 300_000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("word", ["é", "Zoë", "5 €", "O’Neil", "Åke Müller"])
def test_a_short_file_is_not_garbled(write, encoding, word):
    assert rows_of(read_table(write("t.csv", f"id;name\n1;{word}", encoding), "data")) == [["1", word]]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_file_is_seen(write, encoding):
    table = read_table(write("t.csv", MANY_ROWS + "2,José\n", encoding), "data")
    assert table.values[1][-1].as_py() == "José"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_at_the_end_of_a_chunk_is_seen(write, encoding):
    word = "x" * (BLOCK_BYTES - 3) + "é"
    assert rows_of(read_table(write("t.csv", f"a\n{word}\n", encoding), "data")) == [[word]]


def test_a_guess_at_windows_1252_is_noted_with_its_line(write):
    table = read_table(write("t.csv", "id,a\n1,x\n2,é\n", "cp1252"), "data")
    assert "not UTF-8 (see line 3), so it was read as Windows-1252" in notes_of(table)


def test_control_characters_are_text(write):
    assert rows_of(read_table(write("t.csv", "id,a\n1,\x1b[31mé\x07\n"), "data")) == [["1", "\x1b[31mé\x07"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,a\n1,é\n".encode() + b"2,\xe9\n", "line 3: the encoding"),
        ('id,a\n1,"é\né"\n'.encode() + b"2,\xe9\n", "line 4: the encoding"),
        (("é" + MANY_ROWS).encode() + b"2,\xe9\n", "line 300002: the encoding"),
        (b"id,\xe9\n" + (MANY_ROWS + "2,é\n").encode(), "line 1: the encoding"),
        (b"id,a\n1,x\n2,\x81\n", "line 3: the encoding"),
        (b"id,a\n1,x\n2,\0\n", "line 3: it holds a NUL"),
        ("id,a\n1,x\n".encode("utf-16")[:-1], "neither text"),
        (b"\x00\x01\x02", "neither text"),
    ],
    ids=lambda value: str(value[:16]),
)
def test_a_bad_byte_is_refused_with_its_line(write, content, message):
    with pytest.raises(EvenhandError, match=message):
        read_table(write("t.csv", content), "data")
