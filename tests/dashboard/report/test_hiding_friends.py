"""In an audit of links, accuracy is of those with a held-out link, and exposure has a known total."""

import networkx as nx
import numpy as np
import pytest

from tests.dashboard.report.reading import sheets, words

SIZE = 120
PEOPLE = np.arange(SIZE)
# Everyone has a held-out link, but for 28 of the last 30.
HELD_OUT = [(person, person + 46) for person in range(46)]


@pytest.fixture(scope="module")
def audit(shared):
    users = {
        "id": PEOPLE,
        "team": np.repeat(["a", "b", "c", "quiet"], [40, 40, 10, 30]),
        "town": np.repeat(["tiny", "north", "south"], [2, 50, 68]),
    }
    links = nx.circulant_graph(SIZE, [1, 2, 5])
    return shared.recommend("friends", links=links, users=users, test=HELD_OUT, models="adamic_adar", k=3)


def test_a_large_group_with_few_held_out_links_is_hidden_with_cover(audit):
    table = sheets(audit, "team")["Groups"]
    assert table.team[table.hidden].tolist() == ["c", "quiet"]


def test_the_report_says_why(audit):
    assert "under 5 members or under 5 with a held-out link" in words(audit, "team")


def test_the_exposure_of_two_people_cannot_be_had_by_subtraction(audit):
    table = sheets(audit, "town")["Groups"]
    assert table.town[table.hidden].tolist() == ["north", "tiny"]
