"""Writes reports, and reads them back as their readers would."""

import html
import re
from unittest import mock

import numpy as np
import pandas as pd

from evenhand_dashboard.report import as_html


def page(audit, by=None, **options):
    """The HTML of a report, without its scripts."""
    with mock.patch.object(as_html, "get_plotlyjs", return_value=""):  # its five megabytes take a while
        path = audit.report(by, output=audit._store.folder.parent / "r.html", **options)
    return path.read_text("utf-8").partition("</main>")[0]


def words(audit, by=None, **options):
    """The words of an HTML report, on one line."""
    body = page(audit, by, **options).partition("<main>")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())


def sheets(audit, by=None, **options):
    """The sheets of a workbook, by their titles."""
    path = audit.report(by, output=audit._store.folder.parent / "r.xlsx", **options)
    by_name = pd.read_excel(path, sheet_name=None, engine="calamine")
    return {name.partition(" ")[2]: table for name, table in by_name.items()}


def whatever_the_run(text):
    """A report without what tells one run from another: its number, and its inputs' hashes."""
    return re.sub(r"Run \d+|[0-9a-f]{64}", "", text)


def teams(sizes, seed=0):
    """People in teams of these sizes, each with a random score `s` and outcome `y`."""
    team = np.repeat(list(sizes), list(sizes.values()))
    random = np.random.default_rng(seed)
    return pd.DataFrame({"team": team, "s": random.random(len(team)), "y": random.random(len(team)) < 0.5})
