"""A run that was stored without recall, precision, MAP and novelty, against one that has them."""

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError
from evenhand_pipeline.kinds.recommendation.user_measures import Judge
from tests.pipeline.kinds.recommendation.conftest import fixed, shop_options

LATER = ("recall", "precision", "map", "novelty")
# A repeated item, an unknown one and a short list; every other user has no list at all.
UNTIDY = {"user": ["u0"] * 4 + ["u1"], "item": [2, 2, 99, 1, 3], "rank": [1, 2, 3, 4, 1]}
NO_TIES = fixed(np.random.default_rng(0).random((40, 30)))
OPTIONS = shop_options(lists={"untidy": pd.DataFrame(UNTIDY)}) | {
    "models": {"no ties": NO_TIES, "ties": fixed(np.zeros((40, 30)))}
}


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    return evenhand.open(tmp_path_factory.mktemp("audits"))


@pytest.fixture(scope="module")
def early(opened):
    measure = Judge.measure

    def without_the_later(judge, contenders):
        return {name: values for name, values in measure(judge, contenders).items() if name not in LATER}

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Judge, "measure", without_the_later)
        return opened.recommend("early", **OPTIONS)


@pytest.fixture(scope="module")
def late(opened):
    return opened.recommend("late", **OPTIONS)


@pytest.mark.parametrize("model", ["no ties", "untidy"])
@pytest.mark.parametrize("measure", LATER)
def test_lists_without_ties_give_what_a_new_run_stores(early, late, model, measure):
    asked = {"by": "activity", "bin": "activity=none", "model": model}
    expected = [row[measure] for row in late.groups(**asked)]
    assert [row[measure] for row in early.groups(**asked)] == pytest.approx(expected)


def test_with_ties_they_are_undefined(early):
    assert [row["recall"] for row in early.groups("team", model="ties")] == [None, None]


def test_with_ties_a_test_asks_for_a_new_run(early):
    with pytest.raises(EvenhandError, match="Build the audit again"):
        early.groups("team", model="ties", measure="map")


def test_with_ties_a_rule_asks_for_a_new_run(early):
    with pytest.raises(EvenhandError, match="Build the audit again"):
        early.check("team", model="ties", require="recall>=0.1")


def test_a_measure_that_is_not_printed_is_once_it_is_tested(late):
    assert ["novelty" in str(late.groups("team", measure=name)) for name in ("ndcg", "novelty")] == [
        False,
        True,
    ]
