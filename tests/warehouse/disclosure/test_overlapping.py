import itertools

import numpy as np
import pytest

from evenhand_warehouse.disclosure.overlapping import showable

# Six cells make a table of two rows, one of three, and one with a row for each cell.
ROWS = np.vstack([np.repeat(np.eye(2), 3, axis=1), np.tile(np.eye(3), 2), np.eye(6)]).astype(bool)


@pytest.mark.parametrize("seed", range(8))
def test_no_hidden_count_follows_from_the_overlapping_tables(seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(1, 7, 6)
    selected = random.binomial(sizes, 0.5)
    shown = showable(
        ROWS,
        sizes=sizes.astype(float),
        selected=selected.astype(float),
        min_people=3,
        order=range(len(ROWS)),
        total_known=True,
    )
    assert shown.any()  # hiding everything would pass
    known = np.vstack([ROWS[shown], np.ones(6, int)])
    worlds = np.array(list(itertools.product(*(range(size + 1) for size in sizes))))
    fitting = worlds[(worlds @ known.T == known @ selected).all(axis=1)]
    assert all(np.ptp(fitting @ row) > 0 for row in ROWS[ROWS @ sizes < 3])
