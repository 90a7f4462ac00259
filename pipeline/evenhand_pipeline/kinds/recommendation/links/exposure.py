"""How often, and how high, each person is suggested to the others."""

from typing import Any

import numpy as np

from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_pipeline.kinds.recommendation.scored import EMPTY, discounts, repeats
from evenhand_warehouse.statistics.tally import Floats, divide


def of_each_person(measures: dict[str, Floats], lists: Any, history: History) -> dict[str, Floats]:
    """Returns everyone's outcomes. Only those with a held-out link keep the measures of their own list."""
    can_be_judged = history.held_out_lengths > 0
    outcomes = {name: np.where(can_be_judged, values, np.nan) for name, values in measures.items()}

    people = len(history.users)
    is_counted = (lists != EMPTY) & (lists < people) & ~repeats(lists)
    _, places = np.nonzero(is_counted)
    suggested = lists[is_counted]
    exposure = np.bincount(suggested, discounts(lists.shape[1])[places], people)
    outcomes["times_suggested"] = np.bincount(suggested, minlength=people).astype(float)
    outcomes["exposure"] = divide(exposure, exposure.mean())
    return outcomes
