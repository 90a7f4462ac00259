"""Tells a file's format by its first bytes, or else by its suffix."""

import re

from evenhand_pipeline.reading.files import Stream
from evenhand_warehouse.errors import EvenhandError

UTF8_MARK = rb"(\xef\xbb\xbf)?"
SIGNATURES = {
    "Parquet": rb"PAR1",
    "workbook": rb"PK\x03\x04|PK\x05\x06|\xd0\xcf\x11\xe0",
    "Feather": rb"ARROW1\0|\xff\xff\xff\xff",
    "Stata": rb"<stata_dta>",
    "SPSS": rb"\$FL[23]",
    "SAS": rb"\0{12}\xc2\xea\x81\x60",
    "SAS transport": rb"HEADER RECORD\*{7}LIB",
    "JSON": UTF8_MARK + rb'\s*(\[\s*)?\{\s*["}]',
    "ARFF": UTF8_MARK + rb"\s*(%[^\n]*\n\s*)*(?i:@relation)\s",
}
SUFFIXES = {
    ".parquet": "Parquet",
    ".feather": "Feather",
    ".arrow": "Feather",
    ".dta": "Stata",
    ".sav": "SPSS",
    ".zsav": "SPSS",
    ".sas7bdat": "SAS",
    ".xpt": "SAS transport",
    ".json": "JSON",
    ".jsonl": "JSON",
    ".ndjson": "JSON",
    ".arff": "ARFF",
}

EXPORT = "Export the table as CSV or Parquet."
FIND_DATA = "Give the data that it was made from, as CSV or a workbook."
UNPACK = "Unpack it, and give the file inside."
# What cannot be read: its signature, what it is, and what to do.
UNREADABLE = (
    (rb"%PDF-", "a PDF", FIND_DATA),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP", "an image", FIND_DATA),
    (rb"\{\\rtf", "a document in RTF", FIND_DATA),
    (
        UTF8_MARK + rb"\s*(?i:<(!doctype|\?xml|html|head|body|meta|table|div)[\s>])",
        "HTML or XML",
        "Open it in a spreadsheet, and save it as .xlsx or CSV.",
    ),
    (rb"SQLite format 3\0", "an SQLite database", EXPORT),
    (rb".{8}DUCK.\0", "a DuckDB database", EXPORT),
    (rb"\x80[\x02-\x05]", "a Python pickle, which could run any code if it were opened", EXPORT),
    (rb"\x89HDF\r\n", "HDF5", EXPORT),
    (rb"\x93NUMPY", "a NumPy array, whose columns have no names", EXPORT),
    (rb"MATLAB [0-9.]+ MAT-file", "MATLAB's own format", EXPORT),
    (rb"RD[XAB][23]\n|X\n\0\0\0", "R's own format", EXPORT),
    (rb"Obj\x01", "Avro", EXPORT),
    (rb"FEA1\0", "the first version of Feather", EXPORT),
    (
        rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]",
        "a 7z, RAR, Zstandard or tar archive",
        UNPACK,
    ),
    (rb"version https://git-lfs", "a Git LFS pointer", "Fetch the file itself with git lfs pull."),
)


def format_of(stream: Stream) -> str:
    """Returns a key of `SIGNATURES` or "delimited", and refuses a file that is known to hold no table."""
    head = stream.head()
    for name, signature in SIGNATURES.items():
        if re.match(signature, head):
            return name
    for signature, kind, remedy in UNREADABLE:
        if re.match(signature, head, re.DOTALL):
            raise EvenhandError(f"{stream.name} cannot be read as a table: it is {kind}. {remedy}")
    return SUFFIXES.get(stream.suffix, "delimited")
