import itertools
import math
import re

import numpy as np
import pytest
from plotly.io.json import to_json_plotly

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.ranking import network
from evenhand_dashboard.kinds.ranking.figures.network_layout import HEIGHT, WIDTH
from evenhand_dashboard.kinds.ranking.figures.network_nodes import radii_of
from evenhand_dashboard.kinds.ranking.page import PAGE
from evenhand_dashboard.state import View
from evenhand_warehouse.store.folder import Store
from tests.dashboard.kinds.ranking.marks import elements, text_of

NETWORK = "audit=network&picture=nodes"
VIEWS = [NETWORK, f"{NETWORK}&top=900", f"{NETWORK}&ranks=700:720&where=gender=woman", "audit=odd"]


def drawn(examples, query):
    return network.PANEL.draw(examples.analyse(query))


def circles(examples, query):
    """Each node's x, y and radius, by its id."""
    found = {}
    for _, vertex, [(_, circle, _), *_] in elements(drawn(examples, query).body, "vertex"):
        found[vertex["data-node"]] = (*map(float, vertex["data-place"].split()), float(circle["r"]))
    return found


def moves(examples, first, second):
    before = circles(examples, f"{NETWORK}&{first}")
    after = circles(examples, f"{NETWORK}&{second}")
    return [math.dist(before[node][:2], after[node][:2]) for node in before if node in after]


@pytest.mark.parametrize("query", VIEWS)
def test_no_two_nodes_overlap(examples, query):
    pairs = itertools.combinations(circles(examples, query).values(), 2)
    assert min(math.dist(first[:2], second[:2]) - first[2] - second[2] for first, second in pairs) > 0


@pytest.mark.parametrize("query", VIEWS)
def test_every_node_is_whole_inside_the_frame(examples, query):
    x, y, radii = np.abs(list(circles(examples, query).values())).T
    assert max((x + radii).max() / WIDTH, (y + radii).max() / HEIGHT) < 0.5


def test_a_view_is_the_same_whatever_was_seen_before_it(examples):
    circles(examples, f"{NETWORK}&top=20")
    query = f"{NETWORK}&top=33"
    afresh = Analysis(Store(examples.warehouse.folder), View.from_query(query))
    assert to_json_plotly(network.PANEL.draw(afresh).body) == to_json_plotly(drawn(examples, query).body)


def test_other_attributes_move_no_node(examples):
    assert set(moves(examples, "by=gender", "by=region")) == {0}


@pytest.mark.parametrize(
    ("first", "second"),
    [("top=50", "top=55"), ("model=pagerank", "model=inform"), ("ranks=600:650", "ranks=603:653")],
)
def test_a_small_change_leaves_nodes_near_their_places(examples, first, second):
    """Placed afresh, they would move some 40% of the width."""
    assert np.median(moves(examples, first, second)) < 0.06 * WIDTH


def test_a_better_score_never_has_a_smaller_circle(examples):
    found = circles(examples, NETWORK)
    scores = examples.warehouse.sql("SELECT id, score FROM network.positions WHERE model = 'inform'")
    radii = [
        found[row["id"]][2] for row in sorted(scores, key=lambda row: row["score"]) if row["id"] in found
    ]
    assert radii == sorted(radii)


@pytest.mark.parametrize("merits", [[np.nan, np.nan], [2.0, 2.0], [np.nan, -1.0]])
def test_scores_that_are_missing_or_alike_make_circles_of_one_size(merits):
    first, second = radii_of(np.array(merits))
    assert first == second


def test_the_note_counts_what_is_drawn(examples):
    picture = drawn(examples, NETWORK)
    [(_, _, lines)] = elements(picture.body, "lines")
    links = 2 * len(lines) - len(elements(picture.body, "one-way"))
    counts = re.search(r"Drawn: (\d+) of 1,500 nodes .* and (\d+) of the", text_of(picture.note)).groups()
    assert counts == (str(len(elements(picture.body, "vertex"))), str(links))


def test_the_csv_has_the_edges_between_the_nodes_drawn(examples):
    ids = set(circles(examples, NETWORK))
    edges = [(row["source"], row["target"]) for row in examples.warehouse.sql("FROM network.edges")]
    rows = network.PANEL.numbers(examples.analyse(NETWORK))
    listed = [(row["source"], row["target"]) for row in rows if row["target"]]
    assert sorted(listed) == sorted(edge for edge in edges if len(ids & set(edge)) == 2)


@pytest.mark.parametrize(
    ("query", "picture"), [("top=100", "nodes"), ("top=101", "groups"), ("top=101&by=", "nodes")]
)
def test_a_long_selection_opens_on_its_groups(examples, query, picture):
    assert network.settings(examples.analyse(f"audit=network&{query}")) == {"picture": {"value": picture}}


def test_the_shares_of_a_nodes_score_add_up(examples):
    query = "audit=network&picture=sources&model=pagerank&where=gender=woman"
    rows = elements(drawn(examples, query).body, "chart-row")
    shares = [float(children[-1][2][0].removesuffix("%")) for _, _, children in rows]
    assert sum(shares) == pytest.approx(100, abs=1.5)


def test_a_model_without_flow_claims_no_source_of_score(examples):
    note = text_of(drawn(examples, "audit=network&picture=sources&model=inform").note)
    assert "What they add to its score under inform is not known" in note


def test_an_unknown_node_is_said_to_be_so(examples):
    assert drawn(examples, "audit=network&picture=sources&node=x").note == "No node has the id “x”."


@pytest.mark.parametrize("picture", network.PICTURES)
@pytest.mark.parametrize(
    "query",
    [
        "audit=odd",
        "audit=bare",
        "audit=network&top=1&where=in_degree=0",
        "audit=network&by=&ranks=1500:1500",
        "audit=network&by=posts&by=region&bin=posts=none&where=gender=man",
    ],
)
def test_an_awkward_view_has_numbers_for_whatever_it_draws(examples, query, picture):
    analysis = examples.analyse(f"{query}&picture={picture}")
    assert network.PANEL.draw(analysis).body is None or network.PANEL.numbers(analysis)


@pytest.mark.parametrize(("audit", "has_card"), [("network", True), ("bare", False)])
def test_only_a_ranking_with_a_graph_has_the_card(examples, as_the_owner, audit, has_card):
    cards = to_json_plotly(PAGE.explore(examples.analyse(f"audit={audit}").run))
    assert ("network-title" in cards) == has_card
