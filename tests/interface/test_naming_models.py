"""Every kind of audit takes its models in the same forms."""

from dataclasses import dataclass

import networkx
import pytest

import evenhand
from tests.pipeline.kinds.recommendation.conftest import make_shop


@dataclass
class Example:
    """A builder, some data for it, and a model with one of its parameters."""

    verb: str
    data: dict
    model: str
    parameter: str

    def build(self, warehouse, models):
        return getattr(warehouse, self.verb)("a", models=models, **self.data)

    def written(self, value):
        return f"{self.model}:{self.parameter}={value}"

    def dictionary(self, value):
        return {"name": self.model, self.parameter: value}


RANK = Example("rank", {"edges": networkx.karate_club_graph()}, "pagerank", "damping")
RECOMMEND = Example("recommend", make_shop(), "ease", "l2")
EXPERIMENT = Example("experiment", {"dataset": "generated:rows=300", "jobs": 1}, "logistic", "c")

pytestmark = pytest.mark.parametrize(
    "example",
    [RANK, RECOMMEND, pytest.param(EXPERIMENT, marks=pytest.mark.slow)],
    ids=lambda example: example.verb,
)


def test_a_bar_separates_values_to_try(example, warehouse):
    audit = example.build(warehouse, example.written("0.5|0.25"))
    assert audit.models == [example.written(0.5), example.written(0.25)]


def test_a_list_in_a_dictionary_holds_values_to_try(example, warehouse):
    audit = example.build(warehouse, example.dictionary([0.5, 0.25]))
    assert audit.models == [example.written(0.5), example.written(0.25)]


def test_models_by_label_are_stored_with_their_parameters(example, warehouse):
    example.build(warehouse, {"one": example.written(0.5), "two": example.dictionary(0.25)})
    rows = warehouse.sql(f"SELECT model, (parameters->>'{example.parameter}')::DOUBLE AS value FROM a.models")
    assert [(row["model"], row["value"]) for row in rows] == [("one", 0.5), ("two", 0.25)]


def test_two_models_with_one_label_are_refused(example, warehouse):
    with pytest.raises(evenhand.EvenhandError, match="another model is called"):
        example.build(warehouse, [example.model, example.model])
