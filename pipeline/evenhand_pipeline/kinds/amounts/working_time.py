"""Hours and shares of full time, by which amounts are put on the same footing."""

from typing import NamedTuple

import numpy as np

from evenhand_pipeline.kinds.amounts.cells import read_figures
from evenhand_pipeline.kinds.amounts.request import AmountsRequest
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kinds.amounts.facts import Scaled
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.wording import counted, exact

MAX_SHARE = 2.0  # of full time. Someone may hold two jobs.
USUAL_WEEK = (15, 60)  # hours
MAX_PART_TIME = 0.85
MIN_ROWS_TO_JUDGE = 10


class WorkingTime(NamedTuple):
    """What each row's amounts are divided by, which is NaN where that is not known or is 0."""

    scaled: Scaled
    divisors: Floats


def working_time(data: Table, request: AmountsRequest, notes: Notes) -> WorkingTime | None:
    """Returns each row's hours or share of full time, if the request names a column of either."""
    hours = shares = None
    if request.hours:
        hours = _read_hours(data.column(request.hours, "hours"), request, notes)
    if request.fte:
        shares = read_shares(data.column(request.fte, "fte"), notes)
    if hours is not None and request.full_time_hours:
        shares = _filled_in(shares, hours / request.full_time_hours, data=data, request=request, notes=notes)
    if shares is not None:
        return WorkingTime("for full time", shares)
    if hours is not None:
        return WorkingTime("per hour", hours)
    return None


def read_shares(column: Column, notes: Notes) -> Floats:
    """Reads shares of full time, which are written as 0.8, 80 or 80%."""
    shares = above_zero(column, "fte")
    if np.nanmedian(shares) > MAX_SHARE:
        _require_per_cent(column, shares)
        notes.add(f"{column.where} was read as per cent of full time.")
        shares = shares / 100
    if (shares > MAX_SHARE).any():
        row = int(np.argmax(shares > MAX_SHARE))
        raise column.table.fault(
            row,
            f'in {column.name}, "{column.values[row]}" would be over twice full time. Write every row as a'
            f" share, such as 0.8, or every row in per cent. For hours, give {option('hours')}.",
        )
    return shares


def look_weekly(hours: Floats) -> bool:
    least, most = USUAL_WEEK
    return bool(least <= np.nanmedian(hours) and np.nanquantile(hours, 0.9) <= most)


def seem_to_be_for_full_time(amounts: Floats, shares: Floats) -> bool | None:
    """Says whether part-timers' amounts are nearer to full-timers' as they stand than once scaled up.

    Returns None if there are too few of either to tell.
    """
    part_time = (shares <= MAX_PART_TIME) & (amounts > 0)
    full_time = (shares >= 1) & (amounts > 0)
    if min(part_time.sum(), full_time.sum()) < MIN_ROWS_TO_JUDGE:
        return None
    usual = np.median(amounts[full_time])
    distance_as_paid = abs(np.log(np.median(amounts[part_time]) / usual))
    distance_scaled = abs(np.log(np.median(amounts[part_time] / shares[part_time]) / usual))
    return bool(distance_as_paid < distance_scaled)


def _read_hours(column: Column, request: AmountsRequest, notes: Notes) -> Floats:
    hours = above_zero(column, "hours")
    if request.weeks:
        return hours * request.weeks
    if look_weekly(hours) and not request.full_time_hours:
        notes.add(
            f"{column.where} looks like hours in a week, and the amounts were taken to be for a week too.",
            advice=f"If they are for a year, give {option('weeks', 52.18)}, or for a month"
            f" {option('weeks', 4.35)}. No ratio changes.",
        )
    return hours


def above_zero(column: Column, role: str) -> Floats:
    """Reads a column of working time, with NaN for a blank or 0. `role` is its option."""
    figures = read_figures(column, role)
    numbers = figures.numbers
    if figures.marks:
        raise EvenhandError(f"{column.where} holds money. Choose another column with {option(role)}.")
    if figures.are_percentages and role == "hours":
        raise EvenhandError(
            f"{column.where} is in per cent. For shares of full time, give it to {option('fte')}."
        )
    if (numbers < 0).any():
        row = int(np.argmax(numbers < 0))
        raise column.table.fault(
            row, f'in {column.name}, "{column.values[row]}" is negative. Fix it, or leave it empty.'
        )
    if not (numbers > 0).any():
        raise EvenhandError(f"{column.where} is empty or 0 throughout. Choose another with {option(role)}.")
    return np.where(numbers > 0, numbers, np.nan)


def _require_per_cent(column: Column, numbers: Floats) -> None:
    if (numbers <= 1).any():
        row = int(np.argmax(numbers <= 1))
        raise column.table.fault(
            row,
            f'in {column.name}, "{column.values[row]}" looks like a share of full time, and most rows like'
            " per cent. Write them alike.",
        )
    if np.nanmax(numbers) < USUAL_WEEK[1] or (look_weekly(numbers) and np.nanmax(numbers) < 100):
        raise EvenhandError(
            f"{column.where} goes up to only {exact(float(np.nanmax(numbers)))}, so it looks like hours and"
            f" not per cent of full time. Give it to {option('hours')}, or write shares such as 0.4."
        )


def _filled_in(
    shares: Floats | None, by_hours: Floats, *, data: Table, request: AmountsRequest, notes: Notes
) -> Floats:
    """Returns the shares of full time, with those that hours give for the rows that have none."""
    filled = np.isfinite(by_hours) if shares is None else np.isfinite(by_hours) & np.isnan(shares)
    full_time = exact(request.full_time_hours or 0)
    if filled.any() and np.median(by_hours[filled]) > MAX_SHARE:
        raise EvenhandError(
            f"{option('full_time_hours', full_time)}: most would work over twice full time. Give the hours of"
            f' a full-time job in the same period as "{request.hours}".'
        )
    notes.add(
        f"{data.name}: in {counted(int(filled.sum()), 'row')} the share of full time was worked out from"
        f' "{request.hours}", with {full_time} hours as full time.'
    )
    return by_hours if shares is None else np.where(filled, by_hours, shares)
