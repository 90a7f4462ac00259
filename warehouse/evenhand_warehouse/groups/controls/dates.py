"""Dates as a number of years, so that a payroll's start dates can stand for tenure."""

import re

from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run

# Each is tried after every separator has become a hyphen.
FORMATS = ("%Y-%m-%d", "%d-%m-%Y", "%m-%d-%Y", "%d-%b-%Y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y")
FIRST_YEAR = 1900  # a year in two figures is read as one long before it, and so is never taken
SECONDS_IN_A_YEAR = 365.25 * 24 * 60 * 60


def years_sql(run: Run, attribute: Attribute) -> str:
    """Returns SQL for its dates in years, or "" unless all its values are dates in just one reading."""
    if attribute.numeric:
        return ""
    return run.remember(("years", attribute.column), lambda: _the_one_reading(run, attribute.column))


def _the_one_reading(run: Run, column: str) -> str:
    first = f"SELECT {column}::VARCHAR AS text FROM {run.scan('subjects')} WHERE {column} IS NOT NULL LIMIT 1"
    if not any(re.search("[0-9]{4}", row["text"]) for row in run.query(first).to_pylist()):
        return ""  # which spares a pass over a million names
    day = f"regexp_replace({column}::VARCHAR, '[T ][0-9]{{1,2}}:.*', '')"
    hyphenated = f"regexp_replace({day}, '[/., ]+', '-', 'g')"
    readings = [f"try_strptime({hyphenated}, '{form}')" for form in FORMATS]
    checks = ", ".join(
        f"bool_and(coalesce(year({reading}) >= {FIRST_YEAR}, false)) AS fits{number}"
        for number, reading in enumerate(readings)
    )
    values = f"SELECT DISTINCT {column} FROM {run.scan('subjects')} WHERE {column} IS NOT NULL"
    fits = run.query(f"SELECT {checks} FROM ({values})").to_pylist()[0].values()
    fitting = [reading for reading, does in zip(readings, fits, strict=True) if does]
    if len(fitting) != 1:
        return ""
    return f"epoch({fitting[0]}) / {SECONDS_IN_A_YEAR}"
