"""What someone in a notebook would try."""

import pandas as pd
import pytest

import evenhand
from tests.support import applicants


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


def test_a_codebook_gives_its_codes_as_missing(warehouse):
    data = {"age": [30, 98, 99, 40], "hired": [1, 0, 1, 0]}
    warehouse.classify("a", data=data, prediction="hired", missing={98: "refused", 99: "not known"})
    assert [row["age"] for row in warehouse.sql("FROM a.subjects ORDER BY id")] == [30, None, None, 40]


def test_a_node_and_columns_may_come_from_a_frame(warehouse):
    scores = pd.DataFrame({"id": [7, 8], "old": [1, 2], "new": [2, 1]})
    ranking = warehouse.rank("r", scores=scores, score=scores.columns[1:])
    assert ranking.explain(node=scores["id"][1]).summary["id"] == "8"


def test_series_in_different_orders_are_not_paired_by_position(warehouse):
    people = applicants()
    data = {"sex": people["sex"], "hired": people["hired"].sample(frac=1, random_state=0)}
    with pytest.raises(evenhand.EvenhandError, match="the same index in different orders"):
        warehouse.classify("a", data=data, prediction="hired")


@pytest.mark.parametrize(
    ("written", "given", "blamed"),
    [
        ('by = "sexx"', {"by": "sex"}, r"gate\.toml: by: there is no"),
        ("", {"by": "sexx"}, "^by=: there is no"),
    ],
)
def test_a_mistake_is_blamed_on_where_it_was_made(audit, write, written, given, blamed):
    spec = write("gate.toml", f'[[check]]\nrequire = "impact_ratio>=0.8"\n{written}')
    with pytest.raises(evenhand.EvenhandError, match=blamed):
        audit.check(spec=spec, **given)


def test_a_depth_needs_a_search(audit):
    with pytest.raises(evenhand.EvenhandError, match="depth= is for a search"):
        audit.check(require="impact_ratio>=0.8", depth=2)
