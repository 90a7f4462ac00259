"""MovieLens 100K, from GroupLens's bare files to tables with a header."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from evenhand_warehouse.errors import EvenhandError

FILES = {"interactions": "ratings.csv", "users": "users.csv", "items": "items.csv"}
GENRES = (
    *(
        "unknown",
        "Action",
        "Adventure",
        "Animation",
        "Children's",
        "Comedy",
        "Crime",
        "Documentary",
        "Drama",
        "Fantasy",
    ),
    *("Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "War", "Western"),
)


def convert(paths: Sequence[Path]) -> dict[str, bytes]:
    ratings, users, films = (
        _rows(paths[0], "\t", 4),
        _rows(paths[1], "|", 5),
        _rows(paths[2], "|", 5 + len(GENRES)),
    )
    items = (
        [*row[:2], "|".join(name for name, flag in zip(GENRES, row[5:], strict=True) if flag == "1")]
        for row in films
    )
    return {
        FILES["interactions"]: _csv(("user_id", "item_id", "rating", "timestamp"), ratings),
        FILES["users"]: _csv(("user_id", "age", "gender", "occupation", "zip_code"), users),
        FILES["items"]: _csv(("item_id", "title", "genres"), items),
    }


def _rows(path: Path, separator: str, width: int) -> list[list[str]]:
    rows = [line.decode("latin-1").split(separator) for line in path.read_bytes().splitlines() if line]
    if not rows or any(len(row) != width for row in rows):
        raise EvenhandError(f"{path} is not as GroupLens published it. Delete it to download again.")
    return rows


def _csv(header: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue().encode()
