"""Which figures the pay report gives as the law's."""

import pytest

from evenhand import EvenhandError
from tests.dashboard.report.pay.payrolls import audit_of, sheets, staff, words

UK = "The UK s figures"
EU = "The EU s seven indicators"


def results(shared, sheet, amounts, **options):
    """Women's pay is a tenth under men's, and both get the same of every other amount."""
    data = staff(("F", "A", 9, 900, 6), ("M", "A", 9, 1000, 6)).rename(columns={"base": amounts[0]})
    data = data.assign(hours=100, **dict.fromkeys(amounts[1:], data["bonus"]))
    return sheets(shared.amounts("a", data=data, amount=amounts, **options))[sheet]["result"]


@pytest.mark.parametrize(
    ("amounts", "options", "result"),
    [
        (["base"], {"hours": "hours"}, "10.0%"),
        (["hourly_pay"], {}, "10.0%"),
        (["base"], {}, "10.0%, if the file's pay is hourly"),
        (["base", "car_allowance"], {"hours": "hours"}, "Not supplied"),
    ],
)
def test_only_hourly_pay_stands_bare_as_the_uks(shared, amounts, options, result):
    assert results(shared, UK, amounts, **options)["Mean gap in hourly pay"] == result


@pytest.mark.parametrize(("other", "result"), [("commission", "0.0%"), ("overtime", "Not supplied")])
def test_overtime_is_no_bonus(shared, other, result):
    assert results(shared, UK, ["base", "bonus", other])["Mean gap in bonus pay"] == result


def test_basic_pay_is_not_the_eus_pay_where_there_is_more(shared):
    assert results(shared, EU, ["base", "bonus"])["(a) Gender pay gap"] == "Not supplied"


@pytest.mark.parametrize(
    ("bonus", "commission", "cause"), [("5%", "100", "is in per cent"), ("$5", "£100", "one currency")]
)
def test_variable_amounts_that_do_not_add_up_are_refused(shared, bonus, commission, cause):
    data = staff(("F", "A", 9, 900), ("M", "A", 9, 1000)).assign(bonus=bonus, commission=commission)
    with pytest.raises(EvenhandError, match=cause):
        words(shared.amounts("a", data=data, amount=["base", "bonus", "commission"]))


@pytest.fixture(scope="module")
def awkward_categories(shared):
    blocks = [
        *[("F", "judged", 9, 900), ("M", "judged", 9, 1000)],
        *[("F", "unpaid", 9, None), ("M", "unpaid", 9, 1000)],
        *[("M", "mixed", 8, 1200), ("X", "mixed", 3, 900)],
        ("X", "neither", 7, 500),
        ("F", None, 6, 900),
    ]
    return words(audit_of(shared, staff(*blocks)), within="grade")


@pytest.mark.parametrize(
    "account",
    [
        "in 1 category of worker with no women or no men",
        "in 1 category of worker with no pay on one side",
        "in 1 category with neither women nor men",
        "leave out 6 people for whom the file has none",
        "mixed 0 8 No women",
    ],
)
def test_every_category_without_a_mark_is_accounted_for(awkward_categories, account):
    assert account in awkward_categories


def test_the_eus_list_says_if_gaps_in_categories_are_hidden(shared):
    data = staff(("F", "A", 9, 900), ("M", "A", 9, 1000), ("F", "B", 1, 900), ("M", "B", 9, 1000))
    assert "This copy hides some of them" in words(audit_of(shared, data), within="grade")
