import html
import re

import pandas as pd
import pytest


def people_from(names, counts):
    """A row for each person, from (values…, people, yeses). The outcome is `hired`."""
    rows = [(*values, n < yeses) for *values, people, yeses in counts for n in range(people)]
    return pd.DataFrame(rows, columns=[*names, "hired"])


def row_of(result, **values):
    [row] = [row for row in result if all(row[name] == value for name, value in values.items())]
    return row


@pytest.fixture
def decisions(warehouse):
    def build(names, counts, **options):
        return warehouse.classify(
            "a", data=people_from(names.split(","), counts), prediction="hired", **options
        )

    return build


@pytest.fixture
def report_text(tmp_path):
    """The words of an HTML report, on one line."""

    def write(audit, by=None, **options):
        page = audit.report(by, output=tmp_path / "report.html", **options).read_text("utf-8")
        body = re.sub(r"(?s)<(script|style|title).*?</\1>", "", page)
        return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())

    return write
