"""The test of a group against the others who are like it."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from evenhand_warehouse.groups.cells import Cells, distinct_rows
from evenhand_warehouse.groups.partitions import Level
from evenhand_warehouse.search.options import SearchOptions
from evenhand_warehouse.search.others_alike import OthersAlike
from evenhand_warehouse.search.space import explore
from evenhand_warehouse.statistics.tally import Tally

SHARES = {
    "sex": {"f": 0.25, "m": 0.65, "Unknown": 0.06, None: 0.04},
    "race": {"p": 0.8, "q": 0.15, "Declined": 0.05, None: 0},
    "job": {"a": 0.6, "b": 0.3, "c": 0.1, None: 0},
    "site": {"x": 0.5, "y": 0.4, None: 0.1},
}
# Each depends on the job alone.
OUTCOMES = {
    "even": lambda random, job: random.random(len(job)) < 0.3 + 0.2 * job,
    "rare": lambda random, job: random.random(len(job)) < 0.01 + 0.02 * job,
    "skewed": lambda random, job: random.lognormal(job / 2, 1.5),
}


class Population:
    def __init__(self, random, size):
        columns = [random.choice(len(shares), size, p=list(shares.values())) for shares in SHARES.values()]
        self.codes = np.column_stack(columns)
        self.job = columns[2]

    def compare(self, outcomes, side, weights=1.0):
        codes, cell = distinct_rows(self.codes)
        ones = np.ones(len(cell))
        w = ones * weights
        tally = Tally(ones, w * outcomes, w * outcomes * outcomes, w, w * w).added_up(cell)
        partitions = []
        for name, shares in SHARES.items():
            levels = [Level(label, ()) for label in shares]
            partitions.append(SimpleNamespace(attribute=SimpleNamespace(name=name), levels=levels))
        cells = Cells(tuple(partitions), codes, tally.count, {}, None)
        space = explore(cells, tally, SearchOptions(), 20)
        return OthersAlike(space, tally, frozenset({0, 1}), side=side, min_size=20)


def test_the_others_are_those_that_a_filter_of_the_rows_gives():
    random = np.random.default_rng(0)
    people = Population(random, 3000)
    pay, weights = random.lognormal(size=3000), random.lognormal(size=3000)
    alike = people.compare(pay, -1, weights)
    frame = pd.DataFrame(people.codes, columns=list(SHARES))
    for name, shares in SHARES.items():
        frame[name] = frame[name].map(dict(enumerate(shares)))

    expected = []
    for group in np.flatnonzero(alike.tested):
        own, others = np.ones((2, len(frame)), bool)
        for name, value in alike.space.group(group).as_dict().items():
            own &= (frame[name] == value).to_numpy()
            allowed = ["f", "m", "p", "q"] if name in ("sex", "race") else [value]
            others &= frame[name].isin(allowed).to_numpy()
        expected.append(np.average(pay[others & ~own], weights=weights[others & ~own]))
    by_cells = [alike.cells[alike.members(group)].pooled().mean for group in np.flatnonzero(alike.tested)]
    assert len(expected) > 50
    assert alike.tally.mean[alike.tested] == pytest.approx(expected)
    assert by_cells == pytest.approx(expected)


def test_p_is_the_largest_of_three_times_the_number_of_tests():
    random = np.random.default_rng(0)
    people = Population(random, 3000)
    women, men = people.codes[:, 0] == 0, people.codes[:, 0] == 1
    pay = random.normal(-0.4 * women, 1 + women)
    alike = people.compare(pay, -1)
    own, others = pay[women], pay[men]
    variance = max(own.var(ddof=1), pay[women | men].var(ddof=1))
    z = (own.mean() - others.mean()) / np.sqrt(variance * (1 / len(own) + 1 / len(others)))
    by_t = [
        stats.ttest_ind(own, others, equal_var=equal, alternative="less").pvalue for equal in (True, False)
    ]
    largest = max(stats.norm.cdf(z), *by_t)
    assert alike.space.group(0).as_dict() == {"sex": "f"}
    assert alike.p_adjusted[0] == pytest.approx(largest * 6 * 2)  # six values share half of the level


@pytest.mark.slow
@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize("outcome", OUTCOMES)
def test_chance_gives_a_gap_at_most_one_time_in_twenty(outcome, side):
    random = np.random.default_rng(0)
    trials = 200
    people = Population(random, 1500)
    smallest_p = [
        people.compare(OUTCOMES[outcome](random, people.job), side).p_adjusted.min() for _ in range(trials)
    ]
    assert np.sum(np.array(smallest_p) < 0.05) <= stats.binom.ppf(0.99, trials, 0.05)
