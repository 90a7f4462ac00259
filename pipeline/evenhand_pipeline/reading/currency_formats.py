"""Finds the currencies that an .xlsx file shows its numbers in, which are no part of the cells' values."""

import re
from collections import defaultdict
from xml.etree import ElementTree

# As in [$€-407], "CHF" and £. A bare [$-409] names only a language.
CURRENCY_IN_A_FORMAT = re.compile(r'\[\$([^\]-]+)[\]-]|" ?([A-Z]{3}) ?"|(?<!\[)([$£€¥₹₩₪₺₽])')


def currencies_by_column(styles: bytes, sheet: bytes) -> dict[bytes, dict[str, int]]:
    """Returns, by a column's letters, each currency of its numbers' formats and the first row that has it."""
    currencies = _currency_of_each_style(styles)
    if not currencies:
        return {}
    cell = re.compile(rb'<c r="([A-Z]+)([0-9]+)" s="(%s)"(?: t="n")?>(?!</c>)' % b"|".join(currencies))
    found: dict[bytes, dict[str, int]] = defaultdict(dict)
    for letters, row, style in cell.findall(sheet):
        found[letters].setdefault(currencies[style], int(row))
    return dict(found)


def _currency_of_each_style(styles: bytes) -> dict[bytes, str]:
    root = ElementTree.fromstring(styles)
    by_format = {}
    for number_format in root.iterfind("{*}numFmts/{*}numFmt"):
        if found := CURRENCY_IN_A_FORMAT.search(number_format.get("formatCode", "")):
            by_format[number_format.get("numFmtId")] = next(filter(None, found.groups())).strip()
    currencies = {}
    for number, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        if currency := by_format.get(style.get("numFmtId")):
            currencies[b"%d" % number] = currency
    return currencies
