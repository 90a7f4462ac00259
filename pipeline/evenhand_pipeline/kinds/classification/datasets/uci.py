"""Adult and German Credit, from the UCI repository's bare files to tables with a header."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from evenhand_warehouse.errors import EvenhandError

ADULT_FILES = {"data": "train.csv", "test": "test.csv"}
ADULT = (
    *(
        "age",
        "workclass",
        "fnlwgt",
        "education",
        "education_num",
        "marital_status",
        "occupation",
        "relationship",
    ),
    *("race", "sex", "capital_gain", "capital_loss", "hours_per_week", "native_country", "income"),
)
GERMAN_FILE = "loans.csv"
GERMAN_CAVEAT = (
    "UCI's code table, used here, is known to be wrong, sex included (Grömping, 2019): the loans marked"
    " female include single men's, so a gap by sex is no finding about women."
)
# UCI's code table, errors and all, so that results can be set beside published ones.
# For each column: None for a number, or the number that ends its first code, and its values in order.
GERMAN: dict[str, tuple[int, str] | None] = {
    "checking": (1, "under 0|0 to 200|200 and over|no account"),
    "months": None,
    "history": (0, "no credits|all paid here|paid so far|delays|critical"),
    "purpose": (
        0,
        "new car|used car|furniture|radio or"
        " TV|appliances|repairs|education|vacation|retraining|business|other",
    ),
    "amount": None,
    "savings": (1, "under 100|100 to 500|500 to 1000|1000 and over|none known"),
    "employed": (1, "unemployed|under 1 year|1 to 4 years|4 to 7 years|7 years and over"),
    "instalment_rate": None,
    "sex": (1, "male|female|male|male|female"),  # published with marital status, which would give it away
    "other_debtors": (1, "none|co-applicant|guarantor"),
    "residence": None,
    "property": (1, "real estate|life insurance|car or other|none known"),
    "age": None,
    "other_plans": (1, "bank|stores|none"),
    "housing": (1, "rent|own|free"),
    "credits": None,
    "job": (1, "unskilled non-resident|unskilled resident|skilled|management"),
    "dependants": None,
    "telephone": (1, "no|yes"),
    "foreign_worker": (1, "yes|no"),
}


def convert_adult(paths: Sequence[Path]) -> dict[str, bytes]:
    """The test file starts with a comment, and has a dot after each label."""
    return {
        name: _csv(
            ADULT,
            (
                [field.strip() for field in line.rstrip(".").split(",")]
                for line in _lines(path)
                if line[0] != "|"
            ),
            path,
        )
        for name, path in zip(ADULT_FILES.values(), paths, strict=True)
    }


def convert_german(paths: Sequence[Path]) -> dict[str, bytes]:
    words = {
        f"A{column}{codes[0] + place}": word
        for column, codes in enumerate(GERMAN.values(), 1)
        if codes
        for place, word in enumerate(codes[1].split("|"))
    }
    rows = (
        [
            *(words.get(field, field) for field in fields[:-1]),
            {"1": "good", "2": "bad"}.get(fields[-1], fields[-1]),
        ]
        for fields in map(str.split, _lines(paths[0]))
    )
    return {GERMAN_FILE: _csv([*GERMAN, "credit"], rows, paths[0])}


def _lines(path: Path) -> list[str]:
    return [line.strip() for line in path.read_text("latin-1").splitlines() if line.strip()]


def _csv(header: Sequence[str], rows: Iterable[Sequence[str]], path: Path) -> bytes:
    lines = [header, *rows]
    if len(lines) == 1 or any(len(line) != len(header) for line in lines):
        raise EvenhandError(f"{path} is not as it was published. Delete it to download again.")
    return "".join(",".join(line) + "\n" for line in lines).encode()
