"""A column that names people who recur must not pass for an attribute unremarked, whatever it is called."""

import numpy as np
import pytest

import evenhand
from tests.pipeline.kinds.queries.logs import notes

QUERIES, POOL = 40, 8


@pytest.fixture(scope="module")
def said(tmp_path_factory):
    random = np.random.default_rng(0)
    log = {
        "query": np.repeat(np.arange(QUERIES), POOL),
        "rank": np.tile(np.arange(1, POOL + 1), QUERIES),
        "seller": np.concatenate([random.choice(60, POOL, replace=False) for _ in range(QUERIES)]),
        "shown": np.concatenate([random.permutation(POOL) for _ in range(QUERIES)]),
        "age": random.integers(20, 80, QUERIES * POOL),
    }
    return notes(evenhand.open(tmp_path_factory.mktemp("audits")).queries("sellers", results=log))


@pytest.mark.parametrize(("name", "is_noted"), [("seller", True), ("shown", False), ("age", False)])
def test_an_id_is_told_by_never_being_twice_in_a_query(said, name, is_noted):
    assert (f"{name} looks like an id" in said) == is_noted
