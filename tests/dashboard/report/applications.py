"""Small files of applications for the tests of reports, and a report's parts before it is written."""

import pandas as pd

from evenhand_dashboard.report.content import compose
from evenhand_dashboard.report.options import ReportOptions
from evenhand_warehouse.asking import question_for

# Connecticut v. Teal, 457 U.S. 440: candidates, those who passed the exam, and those promoted.
TEAL = [("Black", 48, 26, 11), ("White", 259, 206, 35)]
STAGES = ["exam", "promotion"]


def two_stages(names, counts):
    """A row for each applicant, from (values…, applicants, passed the exam, promoted)."""
    rows = []
    for *values, applicants, passed, promoted in counts:
        rows += [(*values, "yes", "yes")] * promoted
        rows += [(*values, "yes", "no")] * (passed - promoted)
        rows += [(*values, "no", None)] * (applicants - passed)
    return pd.DataFrame(rows, columns=[*names, *STAGES])


def composed(audit, template="adverse-impact", **given):
    own = {name: given.pop(name) for name in list(given) if name in ReportOptions.options()}
    options = ReportOptions.of({"output": "r.html", "template": template, **own})
    return compose(audit._run, question_for(audit._run, given), options)


def section(report, title):
    """The first section with this title, and those without one that go on from it."""
    start = [each.title for each in report.sections].index(title)
    parts = [report.sections[start]]
    for following in report.sections[start + 1 :]:
        if following.title:
            break
        parts.append(following)
    return parts


def said(sections):
    """All their words and figures but commands, on one line."""
    texts = []
    for part in sections:
        texts += [
            part.title,
            *part.alerts,
            *part.paragraphs,
            *(f"{label}: {text}" for label, text in part.facts),
        ]
        texts += part.bullets
        for table in part.tables:
            texts += [" | ".join([cell.with_interval, *cell.marks]) for row in table.rows for cell in row]
        texts += part.notes
    return " ".join(texts)
