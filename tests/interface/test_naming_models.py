"""Every kind of audit takes its models in the same forms."""

import networkx
import pytest

import evenhand


@pytest.fixture(params=["rank", "experiment", "recommend"])
def kind(request, warehouse, tmp_path):
    """A way to build an audit, with a model and one of its parameters."""
    given, model, key = {
        "rank": lambda: ({"edges": networkx.karate_club_graph()}, "pagerank", "damping"),
        "experiment": lambda: ({"dataset": "generated:rows=300", "jobs": 1}, "logistic", "c"),
        "recommend": lambda: (evenhand.generate_interactions(tmp_path, rows=200, items=50), "ease", "l2"),
    }[request.param]()
    return lambda models: getattr(warehouse, request.param)("a", models=models, **given), model, key


def test_text_dictionaries_and_labels(kind, warehouse):
    build, model, key = kind
    both = [f"{model}:{key}=0.5", f"{model}:{key}=0.25"]
    assert build(f"{model}:{key}=0.5|0.25").models == both
    assert build({"name": model, key: [0.5, 0.25]}).models == both
    assert build({"one": both[0], "two": {"name": model, key: 0.25}}).models == ["one", "two"]
    stored = warehouse.sql(f"SELECT (parameters->>'{key}')::DOUBLE AS value FROM a.models")
    assert [row["value"] for row in stored] == [0.5, 0.25]
    with pytest.raises(evenhand.EvenhandError, match="another model is called"):
        build([model, model])
