"""What a ranking's gap is said to go with, against direct counts on the graph."""

import json

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand_warehouse.kinds.ranking.why.account import Account
from evenhand_warehouse.kinds.ranking.why.links import Partners
from evenhand_warehouse.why.conclusion import COULD_BE_CHANCE
from evenhand_warehouse.why.gap import Gap
from tests.warehouse.why.conftest import table_of

SIZE = 600
TOP = 60
RANDOM = np.random.default_rng(3)
NODES = pd.DataFrame({"id": range(SIZE), "team": RANDOM.choice(["a", "b", "c"], SIZE)})
NODES["side"] = RANDOM.choice(["left", "right"], SIZE)


def followers():
    """Team c attracts a quarter of the links that the others do, and everyone favours their own team."""
    appeal = RANDOM.lognormal(0, 0.8, SIZE) * np.where(NODES.team == "c", 0.25, 1)
    pairs = []
    for source, team in enumerate(NODES.team):
        chances = appeal * np.where(NODES.team == team, 2.5, 1) * (NODES.id != source)
        pairs += [(source, target) for target in RANDOM.choice(SIZE, 8, False, chances / chances.sum())]
    return pd.DataFrame(pairs, columns=["source", "target"])


EDGES = followers()
TEAMS = EDGES.apply(lambda ends: NODES.team[ends].to_numpy())
IN_DEGREE = pd.Series(np.bincount(EDGES.target, minlength=SIZE))
SCORES = pd.DataFrame(
    {
        "id": NODES.id,
        "by_links": IN_DEGREE + 1 + RANDOM.random(SIZE) / 2,
        "by_side": RANDOM.random(SIZE) + 0.3 * (NODES.side == "left"),
    }
)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("account"))
    warehouse.rank("graph", edges=EDGES, nodes=NODES, scores=SCORES, models="pagerank")
    warehouse.rank("no_graph", nodes=NODES, scores=SCORES)
    return warehouse


def account_of(warehouse, name="graph", *, by="team", model="by_links", **options):
    table = table_of(warehouse, name, by=by, model=model, top=TOP, **options)
    return Account.of(table.outcomes, Gap.of(table))


@pytest.fixture(scope="module")
def account(shared):
    return account_of(shared, reference="team=a")


def said(account):
    return " ".join(account.conclusion().sentences())


def test_the_mean_degrees_are_those_of_the_edge_list(account):
    means = IN_DEGREE.groupby(NODES.team).mean()
    assert account.degrees.means == pytest.approx((means["c"], means["a"]))


def test_each_band_holds_the_members_with_so_many_links(account):
    bands = pd.cut(IN_DEGREE[NODES.team == "c"], [*account.degrees.floors, np.inf], right=False)
    assert [band.own.count for band in account.degrees.bands] == bands.value_counts(sort=False).tolist()


def test_each_band_has_its_share_of_the_top(account):
    of_the_top = IN_DEGREE[SCORES.by_links.nlargest(TOP).index]
    bands = pd.cut(of_the_top, [*account.degrees.floors, np.inf], right=False)
    expected = bands.value_counts(sort=False, normalize=True).tolist()
    assert [band.share_of_total for band in account.degrees.bands] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "ends"),
    [
        ("incoming", TEAMS.source[TEAMS.target == "c"]),
        ("outgoing", TEAMS.target[TEAMS.source == "c"]),
        ("incoming_at_random", TEAMS.source),
        ("outgoing_at_random", TEAMS.target),
    ],
)
def test_a_groups_partners_are_those_of_the_edge_list(account, name, ends):
    expected = ends.value_counts(normalize=True).sort_index().tolist()
    assert getattr(account.partners, name).tolist() == pytest.approx([*expected, 0])


def test_scores_that_follow_links_are_said_to_go_with_them(account):
    assert account.conclusion().headline.startswith("The gap goes with having fewer links")


def test_scores_that_ignore_links_are_not_said_to_go_with_them(shared):
    headline = account_of(shared, by="side", model="by_side").conclusion().headline
    assert headline == "No attribute that could be tried accounts for a clear part of the gap."


def test_a_gap_that_could_be_chance_gets_no_story(shared):
    concluded = account_of(shared, by="side").conclusion()
    assert (concluded.headline, "links" in " ".join(concluded.sentences())) == (COULD_BE_CHANCE, False)


def test_a_planted_leaning_toward_ones_own_is_reported(account):
    assert "leans toward linking within itself" in said(account)


@pytest.mark.parametrize(
    ("inside", "links", "leaning"), [(0.5, 400, 1), (0.5, 6, 0), (0.1, 400, -1), (0.31, 1e6, 0), (0, 4, 0)]
)
def test_a_leaning_must_be_both_marked_and_beyond_chance(inside, links, leaning):
    shares = np.array([inside, 1 - inside])
    at_random = np.array([0.3, 0.7])
    assert Partners(True, shares, at_random, shares, at_random, links).leaning(0) == leaning


def test_imported_scores_are_not_given_the_flow_of_another_model(account):
    assert "passed on" not in said(account)


def test_a_computed_model_says_where_its_own_score_comes_from(shared):
    sql = "SELECT id::INT AS id, score FROM graph.positions WHERE model = 'pagerank'"
    scores = shared.sql(sql).to_pandas()
    share = scores.merge(NODES).query("team == 'c'").score.sum()
    assert f"holds {share:.0%} of the score of pagerank" in said(account_of(shared, model="pagerank"))


def test_without_a_graph_nothing_is_said_of_links(shared):
    assert "link" not in said(account_of(shared, "no_graph"))


def test_groups_of_degree_are_not_compared_within_it(shared):
    assert account_of(shared, by="in_degree").degrees is None


@pytest.fixture(scope="module")
def explanation(shared):
    return shared["graph"].explain("team", model="by_links", top=TOP, reference="team=a")


def test_explain_gives_the_same_conclusion(explanation, account):
    assert explanation.conclusion == account.conclusion().sentences()


def test_explain_prints_the_conclusion(explanation, account):
    assert account.conclusion().headline in str(explanation)


def test_explain_has_the_conclusion_in_its_json(explanation):
    assert json.loads(explanation.to_json())["conclusion"] == explanation.conclusion


def test_a_node_with_an_imported_score_has_its_neighbours_listed(shared):
    neighbours = shared["graph"].explain(node=7, model="by_links").tables["neighbours"]
    assert sorted(int(row["id"]) for row in neighbours) == sorted(EDGES.source[EDGES.target == 7])


def test_bins_of_degree_do_not_pass_for_the_same_number_of_links(shared, account):
    assert said(account_of(shared, reference="team=a", bin="in_degree=q2")) == said(account)


def test_few_links_are_not_blamed_where_scores_ignore_them(shared):
    """The left is marked down, and has far fewer links, but no node's links touch its score."""
    random = np.random.default_rng(7)
    is_left = NODES.side == "left"
    degrees = np.where(is_left, random.integers(1, 6, SIZE), random.integers(5, 30, SIZE))
    pairs = [(source, node) for node in NODES.id for source in random.choice(SIZE, degrees[node], False)]
    scores = pd.DataFrame({"id": NODES.id, "marked": 1 + random.random(SIZE) - 0.3 * is_left})
    shared.rank("marked", edges=pd.DataFrame(pairs, columns=["source", "target"]), nodes=NODES, scores=scores)
    assert "links" not in account_of(shared, "marked", by="side", model="marked").conclusion().headline


@pytest.mark.parametrize(
    "words",
    [
        f"Of those in the top {TOP} that the filter keeps,",
        "Counting only those that the filter keeps, this group is",
        "is from nodes that the filter leaves out",
    ],
)
def test_a_share_under_a_filter_says_what_it_is_of(shared, words):
    assert words in said(account_of(shared, model="pagerank", where="side=left"))


def test_a_share_of_weighted_links_says_that_it_is_by_weight(shared):
    edges = EDGES.assign(weight=1 + EDGES.index % 3)
    shared.rank("weighted", edges=edges, weight="weight", nodes=NODES, scores=SCORES)
    assert "by weight" in said(account_of(shared, "weighted"))
