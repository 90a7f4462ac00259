"""A report as a Word file that can be edited, with real headings, lists and tables."""

import io

from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt

from evenhand_dashboard.figures.theme import Figure
from evenhand_dashboard.report import paper, seals, typesetting, word_tables
from evenhand_dashboard.report.charts import chart
from evenhand_dashboard.report.document import CoverPage, Report, Section
from evenhand_dashboard.report.grids import grids
from evenhand_dashboard.report.paper import line, own_words, printable
from evenhand_dashboard.report.word_styles import elements, empty_document
from evenhand_dashboard.report.word_tables import paragraph, run
from evenhand_warehouse.readable import escaped

MAX_PROPERTY_LENGTH = 255  # Word's own limit


def as_word(report: Report) -> bytes:
    paper.refuse_if_too_long(report)
    document = empty_document()
    _set_properties(document, report)
    _add_header_and_footer(document, report)
    if report.cover:
        _add_cover(document, report.cover)
    else:
        _say(document, line(report.title), "Title")
    opening = len(document.paragraphs)
    for text in report.about:
        _say(document, line(text), "Note")
    for text in report.alerts:
        _say(document, line(text), "Alert")
    _add_contents(document, report)
    for number, section in enumerate(report.sections, start=1):
        _add_section(document, section, number)
    if report.cover:
        document.paragraphs[opening].paragraph_format.page_break_before = True
    content = io.BytesIO()
    document.save(content)
    return seals.sealed_word(content.getvalue())


def _add(document: Document, xml: str) -> None:
    for element in elements(xml):
        document.element.body.sectPr.addprevious(element)


def _say(document: Document, text: str, style: str, *, keep_with_next: bool = False) -> None:
    _add(document, paragraph(run(text), style, keep_with_next=keep_with_next))


def _set_properties(document: Document, report: Report) -> None:
    properties = document.core_properties
    properties.title = line(report.title)[:MAX_PROPERTY_LENGTH]
    properties.author = line(report.cover.author)[:MAX_PROPERTY_LENGTH] if report.cover else ""
    properties.comments = ""
    properties.created = properties.modified = typesetting.today()
    properties.identifier = seals.UNSEALED


def _field_part(kind: str) -> str:
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def _field_start(instruction: str) -> str:
    """Returns the start of something that Word works out. What follows stands for it until Word has."""
    code = f'<w:r><w:instrText xml:space="preserve"> {instruction} </w:instrText></w:r>'
    return _field_part("begin") + code + _field_part("separate")


def _add_header_and_footer(document: Document, report: Report) -> None:
    page = document.sections[0]
    page.different_first_page_header_footer = True
    page.header.paragraphs[0]._p.extend(elements(run(paper.running_header(report))))
    number, count = (_field_start(name) + run("1") + _field_part("end") for name in ("PAGE", "NUMPAGES"))
    footers = [page.footer] if report.cover else [page.footer, page.first_page_footer]
    for footer in footers:
        footer.paragraphs[0]._p.extend(elements(run("Page ") + number + run(" of ") + count))


def _add_cover(document: Document, cover: CoverPage) -> None:
    _say(document, line(cover.subtitle), "Subtitle")
    _say(document, printable(own_words(cover.title)), "CoverTitle")
    if cover.facts:
        _add(document, word_tables.facts(cover.facts))
    for note in cover.notes:
        _say(document, printable(own_words(note)), "CoverNote")


def _bookmark(number: int) -> str:
    return f"_Toc{number:09}"


def _add_contents(document: Document, report: Report) -> None:
    """Adds Word's own table of contents, as links. Only Word knows on which page a heading will fall."""
    listed = paper.contents(report)
    if not listed:
        return
    document.add_paragraph("Contents", "TOC Heading")
    lines = [
        f'<w:hyperlink w:anchor="{_bookmark(number)}">{run(line(section.title))}</w:hyperlink>'
        for number, section in listed
    ]
    lines[0] = _field_start(rf'TOC \o "1-{paper.contents_depth(report)}" \h \n') + lines[0]
    lines[-1] += _field_part("end")
    for runs, (_, section) in zip(lines, listed, strict=True):
        _add(document, paragraph(runs, f"toc{section.level}"))


def _add_section(document: Document, section: Section, number: int) -> None:
    _add_heading(document, section, number)
    for text in section.alerts:
        _say(document, line(text), "Alert")
    # What is signed stays with the signature, and a lone sentence with what it introduces.
    introduces = len(section.paragraphs) == 1 and bool(section.figures or section.tables or section.bullets)
    for text in section.paragraphs:
        _say(document, line(text), "Normal", keep_with_next=introduces or bool(section.signatures))
    if section.facts:
        _add(document, word_tables.facts(section.facts, keep_with_next=bool(section.signatures)))
    for text in section.bullets:
        _say(document, line(text), "ListBullet")
    for figure in section.figures:
        _add_chart(document, figure)
    for table in section.tables:
        for grid in grids(table, prose=section.prose):
            _add(document, word_tables.figures(grid))
    for command in section.commands:
        _say(document, printable(escaped(command)), "Command")
    for text in section.notes:
        _say(document, line(text), "Note")
    if section.signatures:
        _add(document, word_tables.signatures(section.signatures))


def _add_heading(document: Document, section: Section, number: int) -> None:
    if section.title:
        heading = document.add_paragraph(style=f"Heading {section.level}")
        start = f'<w:bookmarkStart w:id="{number}" w:name="{_bookmark(number)}"/>'
        heading._p.extend(elements(f'{start}{run(line(section.title))}<w:bookmarkEnd w:id="{number}"/>'))
        heading.paragraph_format.page_break_before = section.new_page or None
    elif section.new_page:
        document.add_paragraph(style="After Table").paragraph_format.page_break_before = True


def _add_chart(document: Document, figure: Figure) -> None:
    drawn = chart(figure)
    try:
        picture = typesetting.png(drawn.svg, drawn.width)
    except typesetting.NoFontError:
        left_out = "A chart is left out, as no font was at hand for its labels. Its figures are in the table."
        _say(document, left_out, "Note")
        return
    place = document.add_paragraph()
    place.alignment = WD_ALIGN_PARAGRAPH.CENTER
    shape = place.add_run().add_picture(io.BytesIO(picture), width=Pt(drawn.width))
    shape._inline.docPr.set("descr", drawn.description)
