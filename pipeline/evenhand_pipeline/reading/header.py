"""Finds the header among the first rows of a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

SAMPLE_ROWS = 200
# A number, a word for a missing value, or no word at all.
NOT_A_NAME = re.compile(r"[-+]?[0-9]|(n/?a|null|nan|none|\W*)$", re.IGNORECASE)
FIGURES = re.compile(r"[-+]?[0-9.,]+")

# Qualtrics has the questions in a second row, and in CSV their ids in a third.
QUALTRICS_ID = re.compile(r"""\{["']ImportId["']""")
QUALTRICS_LABELS = {
    "StartDate": "Start Date",
    "EndDate": "End Date",
    "RecordedDate": "Recorded Date",
    "ResponseId": "Response ID",
    "V1": "ResponseID",
}
# SurveyMonkey's second row has a question's choices, or one of these where the question has one column.
SURVEYMONKEY_LABELS = {"Response", "Open-Ended Response"}
SURVEYMONKEY_IDS = {"Respondent ID", "RespondentID", "respondent_id"}
SURVEYMONKEY_COLLECTORS = {"Collector ID", "CollectorID", "collector_id"}


@dataclass(frozen=True)
class Row:
    """A row that holds something, with its cells as trimmed text."""

    line: int
    last_line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        """The number of cells, without the empty ones at the end."""
        return max((place for place, cell in enumerate(self.cells, 1) if cell), default=0)


@dataclass(frozen=True)
class Header:
    """All that stands above a table's first row of data.

    Attributes:
        row: The row of names.
        names: The name of each column.
        titles: The rows above the names.
        labels: The rows below the names in which a survey tool describes its questions.
    """

    row: Row
    names: list[str]
    titles: list[Row]
    labels: list[Row] = field(default_factory=list)

    @property
    def rows(self) -> list[Row]:
        return [self.row, *self.labels]

    @property
    def last_line(self) -> int:
        return self.rows[-1].last_line


def find_header(rows: Sequence[Row], usual_names: Collection[str]) -> Header:
    """Finds the header.

    Args:
        rows: The first rows, at least one.
        usual_names: Names, in lower case, that show a row to be the header.
    """
    start = _count_titles(rows)
    row = rows[start]
    titles = list(rows[:start])
    below = list(rows[start + 1 :])
    if labels := _qualtrics_labels(row, below):
        return Header(row=row, names=row.cells, titles=titles, labels=labels)
    if _has_surveymonkey_labels(row, below):
        return Header(row=row, names=_names_with_choices(row, below[0]), titles=titles, labels=below[:1])
    if _spans_columns(row, below, usual_names):
        return Header(row=below[0], names=below[0].cells, titles=[*titles, row])
    return Header(row=row, names=row.cells, titles=titles)


def _count_titles(rows: Sequence[Row]) -> int:
    usual_width = Counter(row.filled for row in rows).most_common(1)[0][0]
    for place, row in enumerate(rows):
        is_remark = row.cells[0].startswith(("#", "%")) and row.filled != usual_width
        is_title = row.filled == 1 and usual_width > 1
        if not (is_remark or is_title):
            return place
    return 0


def _spans_columns(row: Row, below: list[Row], usual_names: Collection[str]) -> bool:
    """Says whether a row only heads sets of columns: it has gaps, and names follow it above numbers."""
    if len(below) < 2 or any(cell.casefold() in usual_names for cell in row.cells):
        return False
    names = below[0].cells[: below[0].filled]
    if len(set(names)) < len(names) or any(NOT_A_NAME.match(name) for name in names):
        return False
    if not any(FIGURES.fullmatch(cell) for cell in below[1].cells):
        return False

    headings = row.cells[: len(names)]
    if headings.count("") >= 2 or "" in headings[1 : row.filled]:
        return True
    return "" in headings and any(name.casefold() in usual_names for name in names)


def _qualtrics_labels(row: Row, below: list[Row]) -> list[Row]:
    for count, lower in enumerate(below[:2], 1):
        if any(QUALTRICS_ID.match(cell) for cell in lower.cells):
            return below[:count]
    for lower in below[:1]:
        pairs = zip(row.cells, lower.cells, strict=False)
        if any(QUALTRICS_LABELS.get(name) == label for name, label in pairs):
            return [lower]
    return []


def _has_surveymonkey_labels(row: Row, below: list[Row]) -> bool:
    if not below:
        return False
    labels = below[0].cells
    places = [place for place, label in enumerate(labels) if label in SURVEYMONKEY_LABELS]
    only_labels = _holds_only_labels(row.cells, labels)
    if row.cells[0] in SURVEYMONKEY_IDS and not any(labels[:2]):
        return bool(places) or only_labels or not SURVEYMONKEY_COLLECTORS.isdisjoint(row.cells)
    has_no_id = not labels[0] or set(labels) <= SURVEYMONKEY_LABELS
    if not (places and has_no_id and only_labels):
        return False
    # "Response" is also an outcome of treatment, but then other rows have it too.
    place = places[0]
    others = [lower.cells for lower in below if lower.cells != labels and len(lower.cells) > place]
    return all(cells[place] != labels[place] for cells in others)


def _holds_only_labels(questions: list[str], labels: list[str]) -> bool:
    """Says whether each cell is one of SurveyMonkey's words, or is under a question with several columns."""
    for place, label in enumerate(labels):
        is_choice = "" in questions[place : place + 2]
        if label and label not in SURVEYMONKEY_LABELS and not is_choice:
            return False
    return True


def _names_with_choices(questions: Row, labels: Row) -> list[str]:
    """Names each column of a question that has several, as in "Your race: Asian"."""
    names = list(questions.cells)
    question = ""
    for place, label in enumerate(labels.cells[: len(names)]):
        question = questions.cells[place] or question
        if label and label not in SURVEYMONKEY_LABELS:
            names[place] = f"{question}: {label}"
    return names
