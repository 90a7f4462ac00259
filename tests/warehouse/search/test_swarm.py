"""FairRec's swarm search, against the exact one."""

from types import SimpleNamespace

import numpy as np
import pytest

from evenhand import EvenhandError
from evenhand_warehouse.search.swarm import velocity


@pytest.fixture
def audit(warehouse):
    """The mean rises toward one corner of a grid of 4,096 groups."""
    random = np.random.default_rng(0)
    codes = {name: random.integers(8, size=60_000) for name in "abcd"}
    return warehouse.classify(
        "grid", data=codes | {"prediction": sum(codes.values()) + random.random(60_000)}, task="regression"
    )


def test_the_swarms_climb_a_slope_without_covering_it(audit):
    exact = audit.scan(full=True, min_size=1, limit=5000)
    swarm = audit.scan(method="dpso", min_size=1, limit=5000, seed=1)
    at_start = audit.scan(method="dpso", min_size=1, budget=100, seed=1)
    assert at_start.summary["gap"] + 3 < swarm.summary["gap"] <= exact.summary["gap"]
    assert swarm.summary["covered"] == swarm.summary["searched"] / exact.summary["searched"] < 0.3
    assert swarm.summary["evaluations"] == 21 * 2 * 50
    assert "may have missed an extreme" in swarm.warnings[-1]
    assert (
        swarm.summary["gap_by_chance"] == audit.scan(full=True, min_size=1, seed=1).summary["gap_by_chance"]
    )


def test_a_budget_bounds_the_work_and_a_seed_repeats_it(audit):
    first, again, other = (
        audit.scan(method="dpso", budget=131, min_size=15, seed=seed) for seed in (1, 1, 2)
    )
    assert first.summary["searched"] < first.summary["evaluations"] == 131
    assert first.to_json() == again.to_json() != other.to_json()
    assert min(row["size"] for row in first) >= 15
    assert audit.scan(over="a", method="dpso", budget="30s").summary["covered"] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"budget": 5}, "for --method dpso"),
        ({"method": "dpso", "budget": "0s"}, "like 2s"),
        ({"method": "pso"}, "exact or dpso"),
    ],
)
def test_bad_options(audit, options, message):
    with pytest.raises(EvenhandError, match=message):
        audit.scan(**options)


def test_a_step_is_fairrecs():
    draws = SimpleNamespace(random=lambda shape: [0.1, 0.3], normal=lambda size: -1)
    position, own_best = np.array([[[4], [0], [9]]]), np.array([[[6], [0], [9]]])
    step = velocity(position, own_best, np.array([[[5]]]), draws)
    assert step.ravel() == pytest.approx([-0.09 * 1 + 0.2 * 2 + 0.6 * 1, 2, -2])


def test_a_larger_budget_covers_more(audit):
    usual, longer = (
        audit.scan(method="dpso", min_size=1, budget=budget).summary for budget in (None, 20_000)
    )
    assert longer["covered"] > 3 * usual["covered"]
