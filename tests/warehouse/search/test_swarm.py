"""FairRec's swarm search, against the exact one."""

from types import SimpleNamespace

import numpy as np
import pytest

import evenhand
from evenhand import EvenhandError
from evenhand_warehouse.search import chance
from evenhand_warehouse.search.swarm import velocity

SHUFFLING = chance.MAX_WORK_PER_SHUFFLE


@pytest.fixture(scope="module", autouse=True)
def without_shuffles():
    """The swarms' flight does not depend on them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chance, "MAX_WORK_PER_SHUFFLE", 0)
        yield


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    """The mean rises toward one corner of a grid of 4,096 groups."""
    random = np.random.default_rng(0)
    codes = {name: random.integers(8, size=60_000) for name in "abcd"}
    data = codes | {"prediction": sum(codes.values()) + random.random(60_000)}
    return evenhand.open(tmp_path_factory.mktemp("audits")).classify("grid", data=data, task="regression")


@pytest.fixture(scope="module")
def exact(audit):
    return audit.scan(full=True, min_size=1)


@pytest.fixture(scope="module")
def swarm(audit):
    return audit.scan(method="dpso", min_size=1, seed=1)


@pytest.fixture(scope="module")
def on_a_budget(audit):
    return audit.scan(method="dpso", budget=131, min_size=15, seed=1)


def test_the_swarms_climb_a_slope(audit, swarm, exact):
    at_start = audit.scan(method="dpso", min_size=1, budget=100, seed=1)
    assert at_start.summary["gap"] + 3 < swarm.summary["gap"] <= exact.summary["gap"]


def test_they_cover_little_of_it(swarm, exact):
    assert swarm.summary["covered"] == swarm.summary["searched"] / exact.summary["searched"] < 0.3


def test_they_evaluate_each_particle_at_the_start_and_in_twenty_rounds(swarm):
    assert swarm.summary["evaluations"] == 21 * 2 * 50


def test_they_warn_of_what_they_may_have_missed(swarm):
    assert 'missed an extreme, which method="exact" with full= cannot' in " ".join(swarm.warnings)


def test_chance_is_still_that_of_every_group(audit, monkeypatch):
    monkeypatch.setattr(chance, "MAX_WORK_PER_SHUFFLE", SHUFFLING)
    options = {"over": "a,b", "where": ["c=0", "d=0"], "min_size": 1}
    by_swarm = audit.scan(method="dpso", budget=10, **options).summary
    assert by_swarm["covered"] < 1
    assert by_swarm["gap_by_chance"] == audit.scan(full=True, **options).summary["gap_by_chance"] > 0


def test_a_budget_bounds_the_work(on_a_budget):
    assert on_a_budget.summary["searched"] < on_a_budget.summary["evaluations"] == 131


@pytest.mark.parametrize(("seed", "same"), [(1, True), (2, False)])
def test_the_seed_settles_the_flight(audit, on_a_budget, seed, same):
    again = audit.scan(method="dpso", budget=131, min_size=15, seed=seed)
    assert (again.to_json() == on_a_budget.to_json()) == same


def test_they_list_no_group_that_is_too_small(on_a_budget):
    assert min(row["size"] for row in on_a_budget) >= 15


def test_with_time_to_spare_they_meet_every_group(audit):
    assert audit.scan(over="a", method="dpso", budget="30s").summary["covered"] == 1


@pytest.mark.slow
def test_a_larger_budget_covers_more(audit):
    short = audit.scan(method="dpso", min_size=1)
    long = audit.scan(method="dpso", min_size=1, budget=20_000)
    assert long.summary["covered"] > 3 * short.summary["covered"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"budget": 5}, 'budget= is for method="dpso"'),
        ({"method": "dpso", "budget": "0s"}, "like 2s"),
        ({"method": "pso"}, "exact.*dpso"),
    ],
)
def test_bad_options_are_refused(audit, options, message):
    with pytest.raises(EvenhandError, match=message):
        audit.scan(**options)


def test_a_step_is_fairrecs():
    draws = SimpleNamespace(random=lambda shape: [0.1, 0.3], normal=lambda size: -1)
    position = np.array([[[4], [0], [9]]])
    particle_best = np.array([[[6], [0], [9]]])
    step = velocity(position, particle_best, np.array([[[5]]]), draws)
    assert step.ravel() == pytest.approx([-0.09 * 1 + 0.2 * 2 + 0.6 * 1, 2, -2])
