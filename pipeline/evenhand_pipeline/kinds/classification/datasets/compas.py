"""ProPublica's COMPAS table, without what would name a defendant."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from evenhand_warehouse.errors import EvenhandError

FILE = "defendants.csv"
ATTRIBUTES = (
    "sex",
    "age",
    "age_cat",
    "race",
    "juv_fel_count",
    "juv_misd_count",
    "juv_other_count",
    "priors_count",
    "days_b_screening_arrest",
    "c_charge_degree",
    "c_charge_desc",
)
# They restate the score or the outcome, so a search would find only them.
RESTATEMENTS = ("is_recid", "score_text", "v_decile_score", "v_score_text")
NO_FEATURES = (*RESTATEMENTS, "decile_score", "c_charge_desc", "days_b_screening_arrest")
COLUMNS = ("id", *ATTRIBUTES, *RESTATEMENTS, "decile_score", "two_year_recid")


def convert(paths: Sequence[Path]) -> dict[str, bytes]:
    """Returns the table with only `COLUMNS`. The original has two names twice, and the first counts."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    try:
        rows = [row for row in csv.reader(io.StringIO(paths[0].read_text("utf-8"))) if row]
        positions = [rows[0].index(name) for name in COLUMNS]
        for row in rows:
            writer.writerow([row[position] for position in positions])
    except (ValueError, IndexError) as error:
        raise EvenhandError(
            f"{paths[0]} is not as ProPublica published it ({error}). Delete it to download again."
        ) from error
    return {FILE: text.getvalue().encode()}
