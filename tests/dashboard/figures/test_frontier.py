from itertools import combinations

import numpy as np
import pytest

from evenhand_dashboard.figures.frontier import MARK_ROOM, NARROWEST, set_apart
from evenhand_dashboard.figures.model_marks import colour_of


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("width", [NARROWEST, 900])
def test_no_mark_covers_another_even_where_models_are_equal(seed, width):
    random = np.random.default_rng(seed)
    points = {str(number): tuple(random.choice([0, 0.03, 0.5, 1], 2)) for number in range(30)}
    height, lifts = set_apart(points)
    places = [np.array([x * width, y * height + lifts[model]]) for model, (x, y) in points.items()]
    assert min(np.abs(one - other).max() for one, other in combinations(places, 2)) >= MARK_ROOM - 1e-9


def test_marks_that_have_room_stand_on_their_points():
    assert set_apart({"a": (0.1, 0.5), "b": (0.9, 0.5)})[1] == {"a": 0, "b": 0}


def test_no_two_of_many_models_share_a_colour():
    assert len({colour_of(number) for number in range(300)}) == 300
