"""An empty Word document with a report's page and styles. Its look is all in styles, for an editor's sake."""

import copy
from typing import Any, NamedTuple

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Pt, RGBColor

from evenhand_dashboard.figures.theme import ACCENT, INK, MUTED, RULE
from evenhand_dashboard.report import paper
from evenhand_dashboard.report.grids import INDENT, PADDING, SMALL_SIZE, TEXT_SIZE

TYPEFACE = "Times New Roman"  # every computer has it, or a font of the same widths
TWIPS = 20  # to a point


class Style(NamedTuple):
    """A kind of paragraph. Its size, and the room before and after it, are in points."""

    size: float
    before: float = 0
    after: float = 0
    colour: str = INK
    bold: bool = False
    typeface: str = TYPEFACE
    to_the_right: bool = False
    frame: str = ""  # its borders and shading, as XML


def borders(*sides: str, colour: str, width: float, space: int = 0) -> str:
    settings = f'w:val="single" w:sz="{round(width * 8)}" w:space="{space}" w:color="{colour[1:]}"'
    return "".join(f"<w:{side} {settings}/>" for side in sides)


def shading(colour: str) -> str:
    return f'<w:shd w:val="clear" w:color="auto" w:fill="{colour[1:]}"/>'


def _box(edge: str, fill: str) -> str:
    sides = borders("top", "left", "bottom", "right", colour=edge, width=0.75, space=5)
    return f"<w:pBdr>{sides}</w:pBdr>{shading(fill)}"


def _rule(side: str, colour: str, *, width: float, space: int) -> str:
    return f"<w:pBdr>{borders(side, colour=colour, width=width, space=space)}</w:pBdr>"


STYLES = {
    "Normal": Style(11, after=7),
    "Title": Style(22, after=10, colour=ACCENT, bold=True),
    "Cover Title": Style(
        28, after=24, colour=ACCENT, bold=True, frame=_rule("bottom", ACCENT, width=2, space=16)
    ),
    "Cover Note": Style(11, before=8),
    "Subtitle": Style(14, before=90, after=12, colour=MUTED),
    "Heading 1": Style(15, 18, 8, ACCENT, bold=True, frame=_rule("bottom", ACCENT, width=0.75, space=3)),
    "Heading 2": Style(12.5, 14, 6, ACCENT, bold=True),
    "Heading 3": Style(11, 12, 4, bold=True),
    "TOC Heading": Style(15, 18, 8, ACCENT, bold=True, frame=_rule("bottom", ACCENT, width=0.75, space=3)),
    "toc 1": Style(11, before=4),
    "toc 2": Style(11, before=1),
    "List Bullet": Style(11, after=5),
    "Note": Style(9.5, after=4, colour=MUTED),
    "Alert": Style(11, before=8, after=10, frame=_box("#7a4b00", "#fdf6e7")),
    "Command": Style(8.5, before=6, after=10, typeface="Courier New", frame=_box(RULE, "#f5f7fa")),
    "Fact": Style(11, before=2, after=2),
    "Fact Label": Style(11, before=2, after=2, colour=MUTED),
    "Table Text": Style(TEXT_SIZE),
    "Table Words": Style(TEXT_SIZE),
    "Table Figure": Style(TEXT_SIZE, to_the_right=True),
    "After Table": Style(6),
    "Signature Space": Style(11, before=26),
    "Signature Label": Style(9.5, colour=MUTED, frame=_rule("top", INK, width=0.75, space=3)),
    "Header": Style(9, colour=MUTED),
    "Footer": Style(9, colour=MUTED, to_the_right=True),
}
TABLE_STYLE = f"""<w:style w:type="table" w:customStyle="1" w:styleId="ReportTable">
<w:name w:val="Report Table"/><w:basedOn w:val="TableNormal"/>
<w:tblPr><w:tblBorders>{borders("bottom", "insideH", colour=RULE, width=0.5)}</w:tblBorders><w:tblCellMar>
<w:top w:w="45" w:type="dxa"/><w:left w:w="{PADDING * TWIPS:.0f}" w:type="dxa"/>
<w:bottom w:w="45" w:type="dxa"/><w:right w:w="{PADDING * TWIPS:.0f}" w:type="dxa"/></w:tblCellMar></w:tblPr>
<w:tblStylePr w:type="firstRow"><w:tcPr>
<w:tcBorders>{borders("bottom", colour=ACCENT, width=0.75)}</w:tcBorders>
{shading("#eef2f8")}</w:tcPr></w:tblStylePr></w:style>"""


def elements(xml: str) -> list[Any]:
    """Returns the elements of some of Word's XML, for what python-docx has no words for."""
    body = parse_xml(f"<w:body {nsdecls('w')}>{xml}</w:body>")
    # A copy declares its own namespaces. Without those, lxml takes quadratic time to move a table.
    return [copy.deepcopy(element) for element in body]


def empty_document() -> Document:
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = Pt(paper.PAGE_WIDTH), Pt(paper.PAGE_HEIGHT)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Pt(paper.MARGIN)
    for name, style in STYLES.items():
        _define(document, name, style)
    document.styles["toc 2"].paragraph_format.left_indent = Pt(14)
    document.styles["Table Words"].paragraph_format.left_indent = Pt(INDENT)
    for name in ("Alert", "Command"):  # Word draws a box outside its paragraph
        boxed = document.styles[name].paragraph_format
        boxed.left_indent = boxed.right_indent = Pt(6)
        boxed.keep_together = True
    small = document.styles.add_style("Interval", WD_STYLE_TYPE.CHARACTER).font
    small.size = Pt(SMALL_SIZE)
    small.color.rgb = RGBColor.from_string(MUTED[1:])
    document.styles.element.extend(elements(TABLE_STYLE))
    _leave_the_library_behind(document)
    return document


def _define(document: Document, name: str, style: Style) -> None:
    if name not in document.styles:
        added = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, builtin=name.startswith("toc"))
        added.base_style = document.styles["Normal"]
    defined = document.styles[name]
    # The library's own look names the theme's fonts and colours, which would win over these.
    for old in defined.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
        old.getparent().remove(old)
    defined.font.name = style.typeface
    defined.font.size = Pt(style.size)
    defined.font.bold = style.bold
    defined.font.color.rgb = RGBColor.from_string(style.colour[1:])
    layout = defined.paragraph_format
    layout.space_before, layout.space_after = Pt(style.before), Pt(style.after)
    layout.line_spacing = 1.05
    layout.widow_control = True
    if style.to_the_right:
        layout.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    for element in elements(style.frame):
        defined.element.pPr.spacing.addprevious(element)  # Word wants these in order


def _leave_the_library_behind(document: Document) -> None:
    """Drops its template's thumbnail, and the setting that makes Word open a file as an old one."""
    relations = document.part.package.rels
    for key in [key for key, relation in relations.items() if relation.reltype.endswith("/thumbnail")]:
        del relations[key]
    for setting in document.settings.element.xpath("w:compat/w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")
