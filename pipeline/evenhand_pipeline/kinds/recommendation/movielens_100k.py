"""MovieLens 100K, from GroupLens's bare files to tables with a header."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from evenhand_warehouse.errors import EvenhandError

FILES = {"interactions": "ratings.csv", "users": "users.csv", "items": "items.csv"}
# A film has an id, a title, two dates and a link, and then a 0 or a 1 for each of these.
FIRST_GENRE = 5
GENRES = (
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
    "Film-Noir",
    "Horror",
    "Musical",
    "Mystery",
    "Romance",
    "Sci-Fi",
    "Thriller",
    "War",
    "Western",
)


def convert(paths: Sequence[Path]) -> dict[str, bytes]:
    """Returns CSV files by name, given the paths of u.data, u.user and u.item."""
    ratings_path, users_path, films_path = paths
    ratings = _rows(ratings_path, separator="\t", width=4)
    users = _rows(users_path, separator="|", width=5)
    films = []
    for row in _rows(films_path, separator="|", width=FIRST_GENRE + len(GENRES)):
        item_id, title = row[:2]
        genres = [genre for genre, flag in zip(GENRES, row[FIRST_GENRE:], strict=True) if flag == "1"]
        films.append([item_id, title, "|".join(genres)])
    return {
        FILES["interactions"]: _csv(("user_id", "item_id", "rating", "timestamp"), ratings),
        FILES["users"]: _csv(("user_id", "age", "gender", "occupation", "zip_code"), users),
        FILES["items"]: _csv(("item_id", "title", "genres"), films),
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
