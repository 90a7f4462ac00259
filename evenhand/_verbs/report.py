"""`report`."""

from __future__ import annotations

import logging
import os
import tomllib
from pathlib import Path

from evenhand._verbs.verb import Asked, Verb
from evenhand_dashboard.report.cover import Cover
from evenhand_dashboard.report.options import ReportOptions
from evenhand_warehouse.errors import EvenhandError

logger = logging.getLogger("evenhand")


class ReportVerb(Verb[ReportOptions]):
    """Write the evidence as one file: HTML, PDF, Word or a workbook."""

    name = "report"
    own = ReportOptions
    returns = "Path"

    def answer(self, asked: Asked[ReportOptions]) -> Path:
        from evenhand_dashboard.report import files

        path = Path(os.path.expanduser(asked.options.output or ""))  # noqa: PTH111 (pathlib's raises on ~nobody)
        content, alerts = files.written(asked.run, asked.question, _with_its_cover_read(asked.options))
        files.save(path, content)
        for alert in alerts:
            logger.warning("Warning: %s", alert)
        return path


def _with_its_cover_read(options: ReportOptions) -> ReportOptions:
    from evenhand_pipeline.reading.files import read_toml

    if options.cover is None or isinstance(options.cover, Cover):
        return options
    try:
        keys = read_toml(options.cover, "cover")
    except EvenhandError as error:
        if not isinstance(error.__cause__, tomllib.TOMLDecodeError):
            raise
        raise EvenhandError(*error.lines, 'Write each line like this: employer = "A state agency"') from error
    return options.but(cover=Cover.from_keys(keys, place=options.cover))
