"""Reads each amount that a request names, settles its blanks, and adds the amounts up if asked."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.amounts import words
from evenhand_pipeline.kinds.amounts.cells import Figures, read_figures
from evenhand_pipeline.kinds.amounts.request import NONE, AmountsRequest
from evenhand_pipeline.kinds.amounts.working_time import WorkingTime
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse import currencies
from evenhand_warehouse.errors import EvenhandError, find, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags, Floats
from evenhand_warehouse.wording import counted

TOTAL = "total"
# Why a row is in none of an amount's figures.
NOT_KNOWN = "No amount"
NOT_POSITIVE = "An amount of 0 or less"
NO_TIME = {"per hour": "No hours", "for full time": "No share of full time"}


@dataclass
class Amount:
    """One amount of every row, as it is being worked out.

    Attributes:
        label: Its name.
        paid: As the input has it, and NaN for the rows that are left out.
        unit: "%", or the mark of a currency, if the input gives one.
        variable: Whether it is variable pay.
        hourly: Whether its name or its cells say that it is for an hour.
        total_of: If it is a sum, the labels of its parts.
        left_out: The number of rows that it leaves out, by reason.
        doubts: Sentences that must go with any figure of it.
    """

    label: str
    paid: Floats
    unit: str = ""
    variable: bool = False
    hourly: bool = False
    total_of: Sequence[str] = ()
    left_out: dict[str, int] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)

    @property
    def in_per_cent(self) -> bool:
        return self.unit == "%" or words.names_a_percentage(self.label)

    def compared(self, time: WorkingTime | None) -> Floats:
        """Returns what groups are compared on."""
        return self.paid / time.divisors if time else self.paid

    def table(self, time: WorkingTime | None) -> pa.Table:
        columns = {"amount": pa.array(self.compared(time), from_pandas=True)}
        if time:
            columns["paid"] = pa.array(self.paid, from_pandas=True)
            columns["divisor"] = pa.array(time.divisors, from_pandas=True)
        return pa.table(columns)


def amount_columns(data: Table, request: AmountsRequest) -> list[Column]:
    """Returns each column that is named as an amount or as variable pay, once."""
    named = [data.column(name, "amount") for name in request.amount]
    named += [data.column(name, "variable") for name in request.variable if name != NONE]
    if not named:
        raise EvenhandError(
            f"{data.name}: name the column of amounts with {option('amount')}. Its columns are:"
            f" {listing(filter(None, data.names), 30)}."
        )
    columns = {column.name: column for column in named}
    for role in ("weight", "hours", "fte", "id", "person"):
        if name := find(getattr(request, role) or "", columns):
            raise EvenhandError(
                f'{option("amount")} and {option(role)} both name "{name}". Give each a column of its own.'
            )
    return list(columns.values())


def read_amount(column: Column, request: AmountsRequest, notes: Notes, *, has_currencies: bool) -> Amount:
    """Reads one column. `has_currencies` says that another column gives each row's currency."""
    figures = read_figures(column, "amount")
    amount = Amount(
        label=column.name,
        paid=figures.numbers,
        unit=_unit_of(column, figures, may_differ=has_currencies and not currencies.is_named_in(column.name)),
        variable=_is_variable(column, request, notes),
        hourly=figures.are_hourly or words.names_an_hourly_rate(column.name),
    )
    if amount.variable and _are_flags(amount.paid):
        raise EvenhandError(
            f"{column.where} holds only 0 and 1, so it says who got any and not how much. Choose the column"
            f" of what was paid with {option('amount')}."
        )
    blank = np.isnan(amount.paid) & ~figures.unknown
    if amount.variable and blank.any():
        amount.paid = np.where(blank, 0.0, amount.paid)
        notes.add(f"{column.where}: a blank was counted as 0 in {_rows(blank)}, since it is variable pay.")

    missing = np.isnan(amount.paid)
    if missing.all():
        raise EvenhandError(f"{column.where} is empty. Choose another column with {option('amount')}.")
    if missing.any():
        amount.left_out[NOT_KNOWN] = int(missing.sum())
        advice = _first_place(column.table, missing)
        if blank.any() and not amount.variable and len(request.amount) > 1:
            advice += f" If a blank means that none was paid, give {option('variable', column.name)}."
        notes.add(
            f"{column.where} has no amount in {_rows(missing)}, which its figures leave out.", advice=advice
        )
    _settle_zeros(amount, column, request, notes)
    if not request.adverse and not amount.variable and words.may_name_a_charge(column.name):
        notes.add(
            f"{column.where}: a higher amount was taken to be better for the person.",
            advice=f"If it costs them, as a price or a rate of interest does, give {option('adverse')}.",
        )
    return amount


def total_of(parts: Sequence[Amount], data: Table, notes: Notes) -> Amount:
    """Adds the amounts up, and refuses those that cannot be."""
    _require_addable(parts)
    labels = [part.label for part in parts]
    paid = np.sum([part.paid for part in parts], axis=0)
    unit = next((part.unit for part in parts if part.unit), "")
    total = Amount(TOTAL, paid, unit, variable=all(part.variable for part in parts), total_of=labels)
    missing = np.isnan(paid)
    if missing.all():
        raise EvenhandError(
            f"{option('total')}: no row has all of {listing(labels)}. Name those in which a blank means that"
            f" none was paid with {option('variable')}."
        )
    if missing.any():
        total.left_out["No amount for a part of the total"] = int(missing.sum())
        notes.add(
            f"{data.name}: the total leaves out {_rows(missing)} in which one of its parts is left out."
        )
    return total


def leave_out_the_untimed(amounts: Sequence[Amount], time: WorkingTime, data: Table, notes: Notes) -> None:
    """Counts the rows whose amounts cannot be scaled. They keep their amounts as paid."""
    untimed = np.isnan(time.divisors)
    reason = NO_TIME[time.scaled]
    for amount in amounts:
        if np.isnan(amount.compared(time)).all():
            raise EvenhandError(f'{data.name}: every row that has "{amount.label}" has {reason.lower()}.')
        if rows := int((untimed & ~np.isnan(amount.paid)).sum()):
            amount.left_out[reason] = rows
    if untimed.any():
        advice = _first_place(data, untimed)
        if time.scaled == "for full time":
            advice += f" For people paid by the hour, give {option('hours')} and {option('full_time_hours')}."
        notes.add(
            f"{data.name} has {reason.lower()}, or 0, in {_rows(untimed)}, which the figures {time.scaled}"
            " leave out.",
            advice=advice,
        )


def _unit_of(column: Column, figures: Figures, *, may_differ: bool) -> str:
    differing = currencies.first_to_differ(figures.marks)
    if differing and may_differ:
        return ""
    if differing:
        one, other = differing
        raise EvenhandError(
            f"{column.where} mixes currencies: {one} on {figures.marks[one]}, and {other} on"
            f" {figures.marks[other]}. Convert the amounts to one currency, or audit each currency apart."
        )
    if figures.are_percentages:
        return "%"
    return next(iter(figures.marks), "")


def _is_variable(column: Column, request: AmountsRequest, notes: Notes) -> bool:
    if request.variable:
        return find(column.name, request.variable) is not None
    if request.adverse or not words.names_variable_pay(column.name):
        return False
    notes.add(
        f"{column.where} was taken for variable pay, which some do not get, by its name.",
        advice=f"To say which amounts are, give {option('variable')} each, or {option('variable', NONE)}.",
    )
    return True


def _are_flags(numbers: Floats) -> bool:
    others = numbers[np.nan_to_num(numbers) != 0]
    return bool(len(others) and (others == 1).all())


def _settle_zeros(amount: Amount, column: Column, request: AmountsRequest, notes: Notes) -> None:
    """Notes the amounts of 0 or less, and leaves them out if that is asked. Variable pay keeps all."""
    negative = amount.paid < 0
    zero = (amount.paid == 0) & (not amount.variable)
    either = negative | zero
    if not either.any():
        return
    found = [f"{word} in {_rows(rows)}" for word, rows in (("0", zero), ("negative", negative)) if rows.any()]
    sentence = f"{column.where} is {' and '.join(found)}"
    advice = _first_place(column.table, either)
    if amount.variable:
        notes.add(f"{sentence}, which its figures include.", advice=advice)
    elif request.only_positive:
        if not (amount.paid > 0).any():
            raise EvenhandError(f"{option('only_positive')} leaves nobody: {sentence}.")
        amount.paid = np.where(either, np.nan, amount.paid)
        amount.left_out[NOT_POSITIVE] = int(either.sum())
        notes.add(f"{sentence}, which its figures leave out.", advice=advice)
    else:
        advice += f" To leave such rows out, as for unpaid leave, give {option('only_positive')}."
        notes.add(f"{sentence}, which its means and medians include.", advice=advice)


def _require_addable(parts: Sequence[Amount]) -> None:
    place = option("total")
    if len(parts) < 2:
        raise EvenhandError(f"{place} adds up several amounts. Name another with {option('amount')}.")
    with_units = {part.unit: part.label for part in parts if part.unit}
    shares = [part.label for part in parts if part.in_per_cent]
    if 0 < len(shares) < len(parts):
        raise EvenhandError(f'{place}: "{shares[0]}" is in per cent, and cannot be added to money.')
    if differing := currencies.first_to_differ(with_units):
        one, other = differing
        raise EvenhandError(
            f'{place}: "{with_units[one]}" is in {one}, and "{with_units[other]}" in {other}. Convert them to'
            " one currency."
        )
    whole = np.nansum([part.paid for part in parts], axis=0)
    for part in parts:
        is_the_rest = len(parts) > 2 and np.allclose(2 * np.nan_to_num(part.paid), whole, rtol=1e-3)
        if is_the_rest or part.label.casefold() == TOTAL:
            raise EvenhandError(
                f'{place}: "{part.label}" is a total already, and the others would count twice. Leave out one'
                " or the other."
            )


def _rows(flags: Flags) -> str:
    return counted(int(flags.sum()), "row")


def _first_place(table: Table, flags: Flags) -> str:
    return f"The first is on {table.place(int(flags.argmax()))}."
