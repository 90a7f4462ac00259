"""The cost of closing a gap, shown by paying it."""

import numpy as np
import pytest

from tests.warehouse.why.payroll import ASKED, payroll

STAFF = payroll(sexes=("f", "m", "x"))
STAFF["w"] = np.random.default_rng(1).uniform(0.4, 1, len(STAFF))


def raised(costs, *, log, scale=1, sign=1):
    change = sign * STAFF.sex.map({row["group"][-1]: row["change"] for row in costs}).fillna(0)
    return STAFF.assign(pay=STAFF.pay * (1 + change) if log else STAFF.pay + change * scale)


@pytest.fixture(scope="module", params=[False, True], ids=["amounts", "logs"])
def weighted(request, paid):
    costs = paid(STAFF, weight="w").explain(**ASKED, log=request.param).tables["cost"]
    return costs, raised(costs, log=request.param), request.param


def test_the_raises_bring_every_adjusted_gap_to_0(paid, weighted):
    _, after, log = weighted
    ratios = [row["adjusted_ratio"] for row in paid(after, weight="w").groups(**ASKED, log=log)]
    assert ratios == pytest.approx([1, 1, 1], abs=1e-9)


def test_the_cost_is_the_weighted_sum_of_the_raises(weighted):
    costs, after, _ = weighted
    assert sum(row["cost"] for row in costs) == pytest.approx(STAFF.w @ (after.pay - STAFF.pay))


@pytest.mark.parametrize("log", [False, True])
def test_an_amount_for_full_time_is_costed_as_it_is_paid(paid, log):
    part_time = STAFF.assign(pay=STAFF.pay * STAFF.w)
    costs = paid(part_time, fte="w").explain(**ASKED, log=log).tables["cost"]
    more = STAFF.w @ (raised(costs, log=log).pay - STAFF.pay)
    assert sum(row["cost"] for row in costs) == pytest.approx(more)


def test_where_higher_is_worse_the_gap_is_closed_by_lowering(paid):
    asked = ASKED | {"reference": "sex=f", "log": True}
    after = raised(paid(STAFF, adverse=True).explain(**asked).tables["cost"], log=True, sign=-1)
    assert paid(after, adverse=True).groups(**asked)[1]["adjusted_ratio"] == pytest.approx(1)


def test_changes_in_percentages_are_not_added_up_to_a_cost(paid):
    rates = STAFF.assign(pay=[f"{pay / 10_000:.2f}%" for pay in STAFF.pay])
    assert "comes to" not in str(paid(rates).explain(**ASKED))


def test_a_group_that_is_ahead_costs_nothing(paid):
    [row] = paid(payroll()).explain(**ASKED | {"reference": "sex=f"}).tables["cost"]
    assert (row["cost"], row["cost_high"]) == (0, 0)


def test_a_raise_for_someone_who_got_nothing_goes_by_their_working_time_too(paid):
    part_time = STAFF.assign(pay=(STAFF.pay * STAFF.w).mask(STAFF.index % 40 == 0, 0))
    row = paid(part_time, fte="w").explain(**ASKED).tables["cost"][0]
    assert row["cost"] / row["change"] == pytest.approx(STAFF.w[STAFF.sex == row["group"][-1]].sum())
