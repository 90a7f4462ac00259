"""A list of friends that is dropped on New audit."""

import pytest

from evenhand_dashboard.workshop import Entries
from tests.interface.test_interviews import Desk
from tests.pipeline.kinds.recommendation.links.network import LINKS, PEOPLE, SIZE
from tests.pipeline.kinds.recommendation.links.test_vectors import WORD2VEC


@pytest.mark.parametrize(
    "content",
    [LINKS, LINKS.to_csv(index=False, header=False, sep=" "), LINKS.set_axis(["user", "item"], axis=1)],
    ids=["named", "bare", "as-interactions"],
)
def test_it_becomes_an_audit_of_links(warehouse, content):
    desk = Desk(warehouse)
    answers = {
        "kind": ["recommend"],
        "users": [desk.upload(PEOPLE)],
        "lists": ["(none)"],
        "sensitive": ["team"],
        "embeddings": [desk.upload(WORD2VEC, "friends.emb")],
    }
    review = desk.reviewer.review(Entries(dropped=desk.upload(content, "friends.csv"), answers=answers))
    assert (review.faults, review.open_prompts) == ({}, [])
    groups = desk.build(review).groups()
    assert (groups.model, sum(row["size"] for row in groups)) == ("embeddings", SIZE)
