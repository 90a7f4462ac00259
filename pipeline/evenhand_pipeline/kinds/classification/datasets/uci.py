"""Adult and German Credit, from the UCI repository's bare files to tables with a header."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from evenhand_warehouse.errors import EvenhandError

ADULT_FILES = {"data": "train.csv", "test": "test.csv"}
ADULT = (
    "age",
    "workclass",
    "fnlwgt",
    "education",
    "education_num",
    "marital_status",
    "occupation",
    "relationship",
    "race",
    "sex",
    "capital_gain",
    "capital_loss",
    "hours_per_week",
    "native_country",
    "income",
)
GERMAN_FILE = "loans.csv"
GERMAN_CAVEAT = (
    "UCI's code table, used here, is known to be wrong, sex included (Grömping, 2019): the loans marked"
    " female include single men's, so a gap by sex is no finding about women."
)


class Codes(NamedTuple):
    """The codes of a column. Those of the third are A30, A31 and so on."""

    first: int  # the number that ends its first code
    words: list[str]  # for each code, in order


# UCI's code table, errors and all, so that results can be set beside published ones. None is a number.
GERMAN: dict[str, Codes | None] = {
    "checking": Codes(1, ["under 0", "0 to 200", "200 and over", "no account"]),
    "months": None,
    "history": Codes(0, ["no credits", "all paid here", "paid so far", "delays", "critical"]),
    "purpose": Codes(
        0,
        [
            "new car",
            "used car",
            "furniture",
            "radio or TV",
            "appliances",
            "repairs",
            "education",
            "vacation",
            "retraining",
            "business",
            "other",
        ],
    ),
    "amount": None,
    "savings": Codes(1, ["under 100", "100 to 500", "500 to 1000", "1000 and over", "none known"]),
    "employed": Codes(1, ["unemployed", "under 1 year", "1 to 4 years", "4 to 7 years", "7 years and over"]),
    "instalment_rate": None,
    # Published with marital status, which would give it away.
    "sex": Codes(1, ["male", "female", "male", "male", "female"]),
    "other_debtors": Codes(1, ["none", "co-applicant", "guarantor"]),
    "residence": None,
    "property": Codes(1, ["real estate", "life insurance", "car or other", "none known"]),
    "age": None,
    "other_plans": Codes(1, ["bank", "stores", "none"]),
    "housing": Codes(1, ["rent", "own", "free"]),
    "credits": None,
    "job": Codes(1, ["unskilled non-resident", "unskilled resident", "skilled", "management"]),
    "dependants": None,
    "telephone": Codes(1, ["no", "yes"]),
    "foreign_worker": Codes(1, ["yes", "no"]),
}
GERMAN_LABELS = {"1": "good", "2": "bad"}


def convert_adult(paths: Sequence[Path]) -> dict[str, bytes]:
    """Returns the two files as CSV. The test file starts with a comment, and has a dot after each label."""
    converted = {}
    for name, path in zip(ADULT_FILES.values(), paths, strict=True):
        rows = []
        for line in _lines(path):
            if not line.startswith("|"):
                rows.append([field.strip() for field in line.rstrip(".").split(",")])
        converted[name] = _as_csv(ADULT, rows, path)
    return converted


def convert_german(paths: Sequence[Path]) -> dict[str, bytes]:
    """Returns the loans as CSV, with words in place of codes."""
    words = {}
    for column_number, codes in enumerate(GERMAN.values(), 1):
        if codes:
            for number, word in enumerate(codes.words, codes.first):
                words[f"A{column_number}{number}"] = word
    rows = []
    for line in _lines(paths[0]):
        *fields, label = line.split()
        in_words = [words.get(field, field) for field in fields]
        rows.append([*in_words, GERMAN_LABELS.get(label, label)])
    return {GERMAN_FILE: _as_csv([*GERMAN, "credit"], rows, paths[0])}


def _lines(path: Path) -> list[str]:
    return [line.strip() for line in path.read_text("latin-1").splitlines() if line.strip()]


def _as_csv(header: Sequence[str], rows: list[list[str]], path: Path) -> bytes:
    if not rows or any(len(row) != len(header) for row in rows):
        raise EvenhandError(f"{path} is not as it was published. Delete it to download again.")
    return "".join(",".join(row) + "\n" for row in (header, *rows)).encode()
