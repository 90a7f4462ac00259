"""What is read as a link, what is held out, and whom nobody is offered."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from evenhand import EvenhandError
from tests.pipeline.kinds.recommendation.conftest import Drafted, fixed, make_shop
from tests.pipeline.kinds.recommendation.links.network import (
    GRAPH,
    LINKS,
    PEOPLE,
    SIZE,
    VECTORS,
    draft_links,
    offered,
)

REVERSED = LINKS.rename(columns={"source": "target", "target": "source"})
BOTH_WAYS = pd.concat([LINKS, REVERSED], ignore_index=True)


def flipped(pairs):
    return {(second, first) for first, second in pairs}


def pairs_of(table):
    pairs = set(zip(table["source"].astype(str), table["target"].astype(str), strict=True))
    return pairs | flipped(pairs)


@pytest.fixture(scope="module")
def plain():
    return draft_links()


class TestHoldingOut:
    def test_both_directions_are_held_out(self, plain):
        assert plain.held_out == flipped(plain.held_out) != set()

    def test_the_rest_is_trained_on(self, plain):
        assert plain.training == pairs_of(LINKS) - plain.held_out

    @pytest.mark.parametrize("seed", range(3))
    def test_everyone_keeps_a_link(self, seed):
        with_leaves = [*GRAPH.edges, *((0, leaf) for leaf in range(100, 130))]
        drafted = draft_links(links=with_leaves, seed=seed)
        assert {person for person, _ in drafted.held_out} <= {person for person, _ in drafted.training}

    def test_the_latest_fifth_goes_by_each_links_first_time(self):
        links = pd.DataFrame(list(nx.complete_graph(5).edges), columns=["source", "target"])
        again = pd.DataFrame({"source": [1], "target": [0], "time": [99]})
        timed = pd.concat([links.assign(time=range(10)), again], ignore_index=True)
        assert draft_links(links=timed).held_out == pairs_of(links[-2:])

    def test_a_test_file_is_taken_out_of_the_links_in_both_directions(self):
        drafted = draft_links(links=BOTH_WAYS, test=REVERSED[:20])
        assert drafted.training == pairs_of(LINKS[20:])

    def test_a_test_files_negatives_are_no_links(self):
        test = pd.DataFrame({"source": [0, 1], "target": [58, 59], "label": [1, 0]})
        assert draft_links(test=test).held_out == {("0", "58"), ("58", "0")}

    def test_the_order_of_the_files_changes_no_suggestion(self, plain):
        shuffled = draft_links(
            links=REVERSED.sample(frac=1, random_state=0, ignore_index=True),
            users=PEOPLE.sample(frac=1, random_state=0, ignore_index=True),
        )
        assert shuffled.lists("adamic_adar") == plain.lists("adamic_adar")


@pytest.mark.parametrize(
    "links",
    [
        BOTH_WAYS,
        pd.concat([LINKS, LINKS[:9], pd.DataFrame({"source": [3], "target": [3]})], ignore_index=True),
        LINKS.set_axis(["user", "friend"], axis=1),
        LINKS.set_axis(["a", "b"], axis=1),
        GRAPH,
        list(GRAPH.edges),
        LINKS.to_numpy(),
        LINKS.to_numpy().T,
        nx.to_scipy_sparse_array(nx.compose(nx.empty_graph(SIZE), GRAPH)),
    ],
    ids=[
        "both-ways",
        "repeats",
        "user-friend",
        "any-names",
        "graph",
        "pairs",
        "array",
        "edge-index",
        "matrix",
    ],
)
def test_every_form_of_the_links_gives_one_split(plain, links):
    assert draft_links(links=links).held_out == plain.held_out


@pytest.mark.parametrize(
    "text",
    [
        LINKS.to_csv(index=False, header=False, sep=" "),
        "# An undirected graph\n# FromNodeId\tToNodeId\n" + LINKS.to_csv(index=False, header=False, sep="\t"),
        "\n".join(nx.generate_edgelist(GRAPH)),
        LINKS.to_csv(),
    ],
    ids=["bare", "snap", "networkx", "indexed"],
)
def test_every_form_of_file_gives_one_split(plain, write, text):
    assert draft_links(links=write("links.txt", text)).held_out == plain.held_out


@pytest.mark.parametrize(
    ("links", "note"),
    [
        (BOTH_WAYS[: len(LINKS) + 10], "listed in one direction only, as follows are"),
        (LINKS, "each was taken to run both ways"),
        ([*GRAPH.edges, (4, 4)], "1 row links a person to themselves"),
        ([*GRAPH.edges, *list(GRAPH.edges)[:2]], "2 rows repeat a link"),
        ([*GRAPH.edges, (4, 99)], "names 1 person not in"),
        (LINKS.assign(status="blocked"), "whatever it has in status"),
    ],
)
def test_what_was_decided_is_noted(links, note):
    assert note in draft_links(links=links).notes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"interactions": LINKS}, "interactions= cannot go with links="),
        ({"negatives": 9}, "negatives= cannot go with links="),
        ({"split": "leave-one-out"}, "one person's last link"),
        ({"links": LINKS.set_axis(["a", "b"], axis=1).assign(c=1)}, "say which two columns"),
        ({"links": [(0, 1), (2, 3)]}, "too few links"),
        ({"links": [(0, 0)]}, "no link between two people"),
        ({"links": [("1", "2"), ("3", "NULL")]}, 'row 2: "NULL" seems to stand for nobody'),
        ({"test": REVERSED}, "nothing to learn from"),
        ({"models": ["embeddings"]}, "Give embeddings="),
        ({"links": None, **make_shop()}, "adamic_adar.* suggests people to people"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(EvenhandError, match=message):
        draft_links(**options)


class TestWhoIsNeverOffered:
    EVERY_PAIR = pd.DataFrame(
        [(person, other, -abs(person - other)) for person in range(SIZE) for other in range(SIZE)],
        columns=["person", "suggestion", "score"],
    )
    MODELS = (
        "common_neighbours",
        "adamic_adar",
        "ppr",
        "popular",
        "itemknn",
        "ease",
        {"name": fixed(np.eye(SIZE)), "label": "vain"},
        "calibrate:base=ppr",
        "exposure:base=lists,items=team=c,share=0.9",
    )

    @pytest.fixture(scope="class")
    @classmethod
    def drafted(cls):
        return draft_links(*cls.MODELS, lists=cls.EVERY_PAIR, embeddings=VECTORS)

    def test_oneself(self, drafted):
        assert not [
            pair for model in drafted.models for pair in offered(drafted, model) if pair[0] == pair[1]
        ]

    def test_a_present_friend(self, drafted):
        assert not [model for model in drafted.models if offered(drafted, model) & drafted.training]

    def test_imported_lists_close_up(self, drafted):
        assert {len(others) for others in drafted.lists("lists").values()} == {5}


class TestLinksGivenAsInteractions:
    def test_usual_names_are_refused_with_the_remedy(self):
        with pytest.raises(EvenhandError, match="give it to links="):
            Drafted(interactions=LINKS)

    @pytest.mark.parametrize(
        "pairs",
        [BOTH_WAYS, LINKS, "p" + LINKS.astype(str)],
        ids=["both-ways", "one-way", "names"],
    )
    def test_they_are_noticed(self, pairs):
        drafted = Drafted(interactions=pairs.set_axis(["user", "item"], axis=1), models=["popular"])
        assert "give it to links=" in drafted.notes

    @pytest.mark.parametrize("seed", range(5))
    def test_users_and_items_that_are_numbered_alike_are_not(self, seed):
        interactions = make_shop(seed)["interactions"]
        interactions["user"] = interactions["user"].str.removeprefix("u")
        assert "links=" not in Drafted(interactions=interactions, models=["popular"]).notes
