"""Amounts as payrolls write them."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from evenhand import EvenhandError
from tests.pipeline.kinds.amounts.stored import amounts, facts, notes


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (["£32,500.00", "£1,000.50", "£900"], [32500, 1000.5, 900]),
        (["1.234,56 €", "12.000 €", "950,- €"], [1234.56, 12000, 950]),
        (["CHF 5'201.–", "Fr. 6’100.50", "SFr. 800.--"], [5201, 6100.5, 800]),
        (["(500)", "-£20", "£(30.50)", "(£40)", "50-"], [-500, -20, -30.5, -40, -50]),
        (["45k", "£32.3K", "28000"], [45000, 32300, 28000]),
        (["4.5%", "7 %"], [0.045, 0.07]),
        (["100", "n/a", "", "-", "£ -", "#REF!"], [100, None, None, None, None, None]),
        (["$45,000 USD", "US$50,000.10", "$.50"], [45000, 50000.1, 0.5]),
        (["35 000,50 kr", "SEK 41\u00a0000"], [35000.5, 41000]),
        (["£12.50/hr", "£14 per hour", "11.44"], [12.5, 14, 11.44]),
        (["₹12,34,567", "Rs. 50,000"], [1234567, 50000]),
    ],
    ids=str,
)
def test_a_spelling_is_read(payroll, written, read):
    assert amounts(payroll({"pay": written})) == read


@pytest.mark.parametrize(
    "spell",
    [
        lambda cents: f"£{cents / 100:,.2f}",
        lambda cents: f"{cents / 100:,.2f} €".translate(str.maketrans(",.", ".,")),
        lambda cents: f"CHF {cents / 100:,.2f}".replace(",", "’"),
    ],
)
def test_any_sum_reads_back_as_it_was_written(payroll, spell):
    cents = (10 ** np.random.default_rng(1).uniform(0, 9, 300)).astype(int)
    assert amounts(payroll({"pay": [spell(each) for each in cents]})) == list(cents / 100)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        (["£100", "€200"], "mixes currencies: £ on line 2, and € on line 3"),
        (["100 USD", "200 CAD"], "mixes currencies"),
        (["$100", "SEK 200"], "mixes currencies"),
        (["£12/hr", "£30,000 p.a."], "line 3: .* is for a year, and .* on line 2 for an hour"),
        (["30000", "40-50k"], 'line 3: in pay, "40-50k" is a range'),
        (["1,200", "TBC", "soon"], 'line 3: .*"TBC" is not a number.*missing="TBC"'),
        (["2024-01-02", "2024-02-03"], "is a date"),
        (["32.500 €", "41.000 €"], 'may or may not be decimal. Give decimal="comma"'),
        (["32.500", "41.000", "1200"], "may or may not be decimal"),
        (["30000", "31000²"], 'line 3: .*"31000²" is not a number'),
        (["1,234.50", "1.234,50"], "different decimal marks"),
        (["4.5%", "4.5"], "different units"),
        (["", "n/a"], "is empty"),
        (["1e999", "5"], "line 2: .*not a number"),
        (["5", "1e300"], "line 3: .*too large"),
        (["EUR", "5", "6"], 'line 2: .*"EUR" is not a number'),
    ],
    ids=str,
)
def test_what_is_in_doubt_is_refused_with_its_cause(payroll, written, message):
    with pytest.raises(EvenhandError, match=message):
        payroll({"pay": written})


def test_a_point_parts_thousands_if_the_decimal_mark_is_a_comma(payroll):
    assert amounts(payroll({"pay": ["32.500 €", "41.000 €"]}, decimal="comma")) == [32500, 41000]


def test_three_decimals_throughout_get_a_note(payroll):
    assert "three digits after it" in notes(payroll({"pay": ["32.500", "41.250"]}))


def test_a_frames_text_is_read_as_a_files_is(warehouse):
    data = pd.DataFrame({"sex": ["f", "m", "f"], "pay": ["£1,200.50", "45k", None]})
    assert amounts(warehouse.amounts("a", data=data, amount="pay")) == [1200.5, 45000, None]


def test_a_code_for_no_answer_is_missing_among_true_numbers(warehouse):
    data = {"sex": ["f", "m"], "pay": [999999, 20]}
    assert amounts(warehouse.amounts("a", data=data, amount="pay", missing="999999")) == [None, 20]


def test_the_currency_is_kept(payroll):
    assert facts(payroll({"pay": ["£1", "£2"]}), "pay")["unit"] == "£"


def test_a_note_that_quotes_pay_is_private(payroll):
    audit = payroll({"pay": ["£32,512", "£0", "(£77)", ""]})
    quoting = [
        note for note in audit._run.manifest.provenance.notes if "512" in str(note) or "77" in note.text
    ]
    assert [note.private for note in quoting] == [True]


def formatted(*number_formats):
    book = openpyxl.Workbook()
    book.active.append([None, "sex", "pay"])
    for row, number_format in enumerate(number_formats, 2):
        book.active.append([None, "fm"[row % 2], 1000 + row])
        book.active.cell(row, 3).number_format = number_format
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def test_currencies_in_a_workbooks_formats_are_refused(warehouse, write):
    data = write("pay.xlsx", formatted('"£"#,##0', "General", "#,##0.00\\ [$€-407]"))
    with pytest.raises(EvenhandError, match="£ on line 2, and € on line 4"):
        warehouse.amounts("a", data=data, amount="pay")


def test_one_currency_in_several_formats_is_read(warehouse, write):
    data = write("pay.xlsx", formatted("[$€-407]#,##0", '#,##0 "EUR"', "[$-409]0.00"))
    assert amounts(warehouse.amounts("a", data=data, amount="pay")) == [1002, 1003, 1004]


def test_a_bonus_that_is_only_a_flag_is_refused(payroll):
    with pytest.raises(EvenhandError, match="who got any and not how much"):
        payroll({"pay": [10, 20, 50], "bonus": [1, "", 0]}, amount=["pay", "bonus"])


@pytest.mark.parametrize(
    ("pay", "time", "role", "message"),
    [
        (["1000", "2000", "5000"], ["100%", "50%", "80%"], "hours", "is in per cent"),
        (["1000", "2000", "5000"], ["£40", "£20", "£10"], "hours", "holds money"),
        (["1000", "2000", "5000"], ["40", "37.5", "60"], "fte", "looks like hours"),
        (["£12/hr", "£14/hr", "£20/hr"], ["40", "20", "10"], "hours", "scaled twice"),
    ],
)
def test_nothing_is_divided_by_the_wrong_thing(payroll, pay, time, role, message):
    with pytest.raises(EvenhandError, match=message):
        payroll({"pay": pay, "time": time}, **{role: "time"})
