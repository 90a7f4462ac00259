"""PDF and Word, read back by other programs than those that wrote them."""

import io
import random
import shlex
import shutil
import subprocess
import zipfile

import docx
import pypdfium2
import pytest

from evenhand import EvenhandError
from evenhand_dashboard.report import paper, typesetting
from evenhand_dashboard.report.as_pdf import COMMAND_WIDTH, as_pdf, continued
from evenhand_dashboard.report.as_word import as_word
from evenhand_dashboard.report.document import CoverPage, Report, Section
from evenhand_dashboard.report.files import save
from evenhand_dashboard.report.grids import grids
from evenhand_warehouse.tables.table import Cell, Column, Table, text_cell
from tests.dashboard.report.reading import teams

TEXTS = [
    "Łódź Żółć",
    "Nguyễn Thị Hường",
    "Ελληνικά",
    "Кириллица",
    "−1 × 2 ≥ “3” · ∞",
    '#panic("x") *a* _b_ $c$ @d <e> // f',
    "</w:t> &amp; -- 'office'",
]
HASH = "0123456789abcdef" * 4
UNASSIGNED = "\u0378"  # no font has it
ROWS = 70
NUMBERS = range(1000, 1016)


def wide_table():
    labels = Column("name", "Name", [text_cell("W" * 150), text_cell(HASH)])
    cells = {number: [Cell(number, f"{number}.5%", "38.0% to 49.7%")] * 2 for number in NUMBERS}
    return Table([labels, *(Column("", "Measure", cells[number]) for number in NUMBERS)])


REPORT = Report(
    "Running title",
    about=["About it"],
    alerts=["Beware"],
    cover=CoverPage("Promotions", facts=[("Employer", "First line\nSecond line")], author="An auditor"),
    contents=True,
    sections=[
        Section("Words", [*TEXTS, "bell\x07 \uffff", "y" * 400], bullets=["A bullet"], new_page=True),
        Section("Wide", tables=[wide_table()], level=2),
        Section("Long", tables=[Table([Column("", "Stratum", [text_cell(f"r{n}") for n in range(ROWS)])])]),
        Section("Signed", signatures=["Name", "Signature", "Date"]),
    ],
)


def pages_of(content):
    with pypdfium2.PdfDocument(content) as document:
        return [page.get_textpage().get_text_range() for page in document]


@pytest.fixture(scope="module")
def pdf():
    return as_pdf(REPORT)


@pytest.fixture(scope="module")
def pages(pdf):
    return pages_of(pdf)


@pytest.fixture(scope="module")
def word_file():
    return as_word(REPORT)


@pytest.fixture(scope="module")
def word(word_file):
    return docx.Document(io.BytesIO(word_file))


def styled(word, style):
    return [paragraph.text for paragraph in word.paragraphs if paragraph.style.name == style]


@pytest.mark.parametrize("text", [*TEXTS, r"bell\x07 \uffff"])
def test_a_pdf_prints_text_as_it_was_given(pages, text):
    assert text in "".join(pages)


@pytest.mark.parametrize("text", [*TEXTS, r"bell\x07 \uffff"])
def test_a_word_file_has_text_as_it_was_given(word, text):
    assert text in styled(word, "Normal")


def test_nothing_in_a_pdf_runs_into_the_margin(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        texts = [page.get_textpage() for page in document]
        rightmost = max(text.get_charbox(n)[2] for text in texts for n in range(text.count_chars()))
    assert rightmost <= paper.PAGE_WIDTH - paper.MARGIN + 1


def test_a_wide_table_loses_no_column(pages):
    assert [number for number in NUMBERS if f"{number}.5%" not in "".join(pages)] == []


def test_each_part_of_a_wide_table_has_both_columns_that_name_its_rows():
    stages = Column("stage", "Stage", [text_cell("screen")] * 2)
    parts = grids(Table([stages, *wide_table().columns]), prose=False)
    assert len(parts) > 1
    assert {tuple(part.headings[:2]) for part in parts} == {("Stage", "Name")}


def test_a_hash_that_wraps_is_copied_with_nothing_added(pages):
    assert HASH in "".join("".join(pages).split())


def test_each_page_of_a_long_table_has_its_headings(pages):
    with_rows = [page for page in pages if any(f"r{n}\r" in page for n in range(ROWS))]
    assert len(with_rows) > 1
    assert all("Stratum" in page for page in with_rows)


def test_each_page_but_the_cover_is_numbered(pages):
    numbered = [f"Page {number} of {len(pages)}" in page for number, page in enumerate(pages, start=1)]
    assert numbered == [False] + [True] * (len(pages) - 1)


def test_a_pdf_has_a_bookmark_for_each_heading(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        marks = [(mark.level, mark.get_title()) for mark in document.get_toc()]
    assert marks == [(0, "Words"), (1, "Wide"), (0, "Long"), (0, "Signed")]


def test_a_pdf_has_its_title_and_author(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        properties = document.get_metadata_dict()
    assert (properties["Title"], properties["Author"]) == ("Running title", "An auditor")


def test_a_word_file_has_its_title_and_author(word):
    assert (word.core_properties.title, word.core_properties.author) == ("Running title", "An auditor")


@pytest.mark.parametrize(
    ("style", "texts"),
    [("Heading 1", ["Words", "Long", "Signed"]), ("Heading 2", ["Wide"]), ("List Bullet", ["A bullet"])],
)
def test_a_word_file_uses_words_own_styles(word, style, texts):
    assert styled(word, style) == texts


def test_every_style_that_a_word_file_names_is_defined(word):
    named = word.element.xpath("//w:pStyle/@w:val | //w:rStyle/@w:val | //w:tblStyle/@w:val")
    assert set(named) <= {style.style_id for style in word.styles}


def test_the_contents_of_a_word_file_lead_to_its_headings(word):
    assert word.element.xpath("//w:hyperlink/@w:anchor") == word.element.xpath("//w:bookmarkStart/@w:name")


def test_a_covers_line_break_is_kept(word):
    assert word.tables[0].cell(0, 1).text == "First line\nSecond line"


def test_a_character_that_no_font_has_is_refused_with_the_remedy():
    with pytest.raises(EvenhandError, match=r"U\+0378.*\.docx"):
        as_pdf(Report(f"Łódź {UNASSIGNED} Ελληνικά", [], [], []))


def test_a_figure_stays_after_a_name_that_is_written_from_the_right():
    with pypdfium2.PdfDocument(as_pdf(Report("T", ["To שלום 47 x"], [], []))) as document:
        text = document[0].get_textpage()
        lefts = {text.get_text_range(n, 1): text.get_charbox(n)[0] for n in range(text.count_chars())}
    assert lefts["4"] > lefts["ש"]


@pytest.mark.parametrize("write_as", [as_pdf, as_word])
def test_too_many_cells_are_refused(write_as):
    table = Table([Column("", "", [text_cell("a")] * (paper.MAX_CELLS + 1))])
    with pytest.raises(EvenhandError, match="workbook"):
        write_as(Report("T", [], [], [Section("S", tables=[table])]))


@pytest.mark.parametrize("write_as", [as_pdf, as_word])
def test_the_same_report_twice_is_the_same_file(write_as, monkeypatch):
    monkeypatch.setattr(typesetting, "now", lambda: "2025-01-02T03:04:05")
    assert write_as(REPORT) == write_as(REPORT)


@pytest.mark.parametrize("form", ["pdf", "word_file"])
def test_a_report_that_nobody_has_changed_is_replaced(request, write, form):
    path = write("earlier", request.getfixturevalue(form))
    save(path, b"later")
    assert path.read_bytes() == b"later"


def test_a_pdf_that_was_added_to_as_a_signature_would_is_kept(pdf, write):
    with pytest.raises(EvenhandError, match="edited or signed"):
        save(write("signed.pdf", pdf + b"\n99 0 obj\n<</Type/Sig>>\nendobj\n%%EOF"), b"later")


def test_a_word_file_that_was_edited_is_kept(word_file, tmp_path):
    edited = docx.Document(io.BytesIO(word_file))
    edited.add_paragraph("The auditor's own remark.")
    edited.save(tmp_path / "r.docx")
    with pytest.raises(EvenhandError, match="edited or signed"):
        save(tmp_path / "r.docx", b"later")


def odd_command(seed):
    chance = random.Random(seed)
    words = ["".join(chance.choices("ab-' \"\\$é", k=chance.choice([0, 3, 30, 250]))) for _ in range(8)]
    return words, continued(shlex.join(["printf", r"%s\n", *words]))


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a shell")
@pytest.mark.parametrize("seed", range(5))
def test_a_shell_reads_a_continued_command_as_the_one_line(seed):
    words, command = odd_command(seed)
    assert subprocess.check_output(["sh", "-c", command], encoding="utf-8").splitlines() == words


@pytest.mark.parametrize("seed", range(5))
def test_a_continued_command_fits_the_page(seed):
    assert max(len(line) for line in odd_command(seed)[1].splitlines()) <= COMMAND_WIDTH + 2


@pytest.fixture(scope="module")
def audit(shared):
    return shared.classify("a", data=teams({"<b>a&b": 1500, UNASSIGNED: 30, "c": 1500}), prediction="y")


def test_a_pdfs_chart_has_its_labels_as_text(audit, tmp_path):
    path = audit.report("team", where="team=<b>a&b", output=tmp_path / "r.pdf")
    assert "<b>a&b A" in " ".join("".join(pages_of(path.read_bytes())).split())


def test_a_word_files_chart_has_a_description(audit, tmp_path):
    word = docx.Document(audit.report("team", where="team=c", output=tmp_path / "r.docx"))
    assert "Selection rate" in word.element.xpath("//wp:docPr/@descr")[0]


def test_a_chart_that_no_font_can_label_is_left_out_of_word_with_a_note(audit, tmp_path):
    with zipfile.ZipFile(audit.report("team", output=tmp_path / "r.docx")) as archive:
        assert b"A chart is left out" in archive.read("word/document.xml")


def test_too_many_individuals_for_paper_are_refused(audit, tmp_path):
    with pytest.raises(EvenhandError, match="takes 2,000 rows"):
        audit.report("team", individuals=True, output=tmp_path / "r.pdf")


def test_word_is_told_which_words_run_from_the_right():
    word = docx.Document(io.BytesIO(as_word(Report("To שלום עולם 47", [], [], []))))
    assert [run.text for run in word.paragraphs[0].runs if run.font.rtl] == ["שלום עולם"]
