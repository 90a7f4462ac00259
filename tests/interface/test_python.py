"""What someone in a notebook would try."""

import pytest

import evenhand


@pytest.fixture
def audit(store, warehouse):
    return warehouse["hiring"]


@pytest.fixture
def two_models(warehouse):
    """One is always right, and the other gives both teams the same rate."""
    label = [1] * 80 + [0] * 20 + [1] * 20 + [0] * 80
    people = {
        "team": ["a"] * 100 + ["b"] * 100,
        "label": label,
        "right": label,
        "level": ([1] * 50 + [0] * 50) * 2,
    }
    return warehouse.classify("a", data=people, prediction=["right", "level"])


def test_it_has_a_version():
    assert evenhand.__version__[0].isdigit()


def test_a_warehouse_iterates_over_names(audit, warehouse):
    assert list(warehouse) == ["hiring"]


def test_a_rule_may_be_a_dictionary(audit):
    assert list(audit.groups("race", where={"sex": "f"})) == list(audit.groups("race", where="sex=f"))


def test_indexing_by_column_points_at_pandas(audit):
    with pytest.raises(evenhand.EvenhandError, match="to_pandas"):
        audit.groups()["size"]


def test_a_kinds_own_verb_refuses_another_kind(audit):
    with pytest.raises(evenhand.EvenhandError, match="only a recommender has items"):
        audit.items()


@pytest.mark.parametrize("verb", ["groups", "scan"])
def test_the_last_model_is_asked(two_models, verb):
    assert getattr(two_models, verb)("team").model == "level"


@pytest.mark.parametrize(
    ("measure", "frontier"), [(None, [True, True]), ("equalized_odds_difference", [True, False])]
)
def test_the_frontier_goes_by_the_measure_of_fairness(two_models, measure, frontier):
    assert [row["frontier"] for row in two_models.compare("team", measure=measure)] == frontier


@pytest.mark.parametrize("measure", ["fpr", "recall"])
def test_a_measure_that_is_not_of_fairness_is_refused(two_models, measure):
    with pytest.raises(evenhand.EvenhandError, match="equalized_odds_difference"):
        two_models.compare("team", measure=measure)
