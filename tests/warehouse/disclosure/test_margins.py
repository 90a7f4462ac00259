import itertools

import numpy as np
import pytest

from evenhand_warehouse.asking import question_for
from evenhand_warehouse.disclosure.margins import impact_ratios
from evenhand_warehouse.groups.table import asked_cells, group_table
from evenhand_warehouse.kind import outcomes_of

SEEDS = [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 6))]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_bounds_of_a_ratio_are_those_of_every_outcome_that_the_hidden_could_have(decisions, seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(20, 60, 3)
    hidden = random.integers(0, 5, 3)
    hired = random.binomial(sizes, [0.6, 0.5, 0.4])
    counts = [("f", *row) for row in zip("abc", sizes, hired, strict=True)]
    counts += [("x", race, size, 0) for race, size in zip("abc", hidden, strict=True)]
    run = decisions("sex,race", counts)._run

    hidden_hires = np.array(list(itertools.product(*map(range, hidden + 1))))
    rates = (hired + hidden_hires) / (sizes + hidden)
    for reference, against in ((None, rates.max(axis=1, keepdims=True)), ("race=b", rates[:, [1]])):
        question = question_for(run, {"by": "race", "reference": reference})
        shown = group_table(outcomes_of(run, question.but(where=("sex=f",))))
        bounds = impact_ratios(shown, asked_cells(outcomes_of(run, question)))
        at_least, at_most, _ = np.array(list(bounds.values())).T
        np.testing.assert_allclose(at_least, (rates / against).min(axis=0))
        np.testing.assert_allclose(at_most.clip(max=1), (rates / against).max(axis=0).clip(max=1))
