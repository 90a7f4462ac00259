"""A report's forms, and how one is saved."""

import io
import os
import zipfile
from collections.abc import Sequence
from pathlib import Path

from evenhand_dashboard.report import seals
from evenhand_dashboard.report.as_html import as_html
from evenhand_dashboard.report.as_workbook import as_workbook
from evenhand_dashboard.report.content import compose
from evenhand_dashboard.report.document import Report
from evenhand_dashboard.report.options import ReportOptions
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import naming_options, option
from evenhand_warehouse.question import Question
from evenhand_warehouse.requests.command_line import naming_by_flags
from evenhand_warehouse.store.run import Run


def _as_pdf(report: Report) -> bytes:
    from evenhand_dashboard.report.as_pdf import as_pdf  # only a report in this form waits for its library

    return as_pdf(report)


def _as_word(report: Report) -> bytes:
    from evenhand_dashboard.report.as_word import as_word

    return as_word(report)


WRITERS = {".html": as_html, ".pdf": _as_pdf, ".docx": _as_word, ".xlsx": as_workbook}


def written(run: Run, question: Question, options: ReportOptions) -> tuple[bytes, Sequence[str]]:
    """Returns a report's file, and the alerts with which it opens."""
    # A report reads the same wherever it was made, and names options as its own commands do.
    with naming_options(naming_by_flags()):
        report = compose(run, question, options)
        of_sections = [alert for section in report.sections for alert in section.alerts]
        return WRITERS[options.suffix](report), [*report.alerts, *of_sections]


def save(path: Path, content: bytes) -> None:
    """Writes a report. It replaces an earlier one and no other file, since a workbook may be an input."""
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        if path.exists():
            _refuse_to_lose(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise EvenhandError(
            f"{path} cannot be written ({error.strerror}). Choose another {option('output')}."
        ) from error


def _refuse_to_lose(path: Path) -> None:
    """Refuses to replace a file that evenhand could not write again."""
    content = path.read_bytes()
    is_intact = seals.is_intact(content)
    if is_intact is False:
        raise EvenhandError(
            f"{path} has been edited or signed since evenhand wrote it. Move it, or choose another"
            f" {option('output')}."
        )
    if not (is_intact or _is_report(content)):
        raise EvenhandError(
            f"{path} exists, and is no report of evenhand's. Choose another {option('output')}."
        )


def _is_report(content: bytes) -> bool:
    """Returns whether a page or workbook bears evenhand's mark, or is empty and so has nothing to lose."""
    if not content:
        return True
    try:
        properties = zipfile.ZipFile(io.BytesIO(content)).read("docProps/core.xml")
    except (zipfile.BadZipFile, KeyError):  # it is no workbook
        return b'<meta name="generator" content="evenhand">' in content[:200]
    return b"<cp:category>evenhand<" in properties
