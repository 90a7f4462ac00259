"""Tables of edges, nodes and scores, and the user's own function."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from evenhand import EvenhandError
from tests.pipeline.kinds.ranking.definitions import attribute_by_id, by_id, draft, notes_of, pagerank_of

PATH = {"a": 0.184417, "b": 0.341171, "c": 0.474412}  # PageRank of a → b → c


@pytest.mark.parametrize(
    "content",
    [
        "a,b\nb,c\n",
        "Source,Target\r\na,b\r\n\r\nb,c\r\n,\r\n",
        "source,target,\na,b,\nb,c,\n",
        "to;from\nb;a\nc;b\n",
        "followed_id,follower_id\nb,a\nc,b\n",
        "follower_id,following_id,followed\na,b,2024-01-01\nb,c,2024-01-02\n",
        "# A graph\n# FromNodeId\tToNodeId\na\tb\nb\tc\n",
        "a b\nb  c\n",
        "a::b::2\nb::c::7\n",
        "source, target\na, b\nb , c\n",
    ],
)
def test_edge_lists_in_their_dialects(write, content):
    assert pagerank_of(write("e.txt", content)) == pytest.approx(PATH, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("e.parquet", lambda frame, path: frame.to_parquet(path)),
        ("e.xlsx", lambda frame, path: frame.to_excel(path, index=False)),
        ("e.json", lambda frame, path: frame.to_json(path, orient="records")),
        ("e.csv.gz", lambda frame, path: frame.to_csv(path, index=False)),
    ],
)
def test_edges_may_be_in_any_format_of_tables(tmp_path, name, save):
    save(pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"]}), tmp_path / name)
    assert pagerank_of(tmp_path / name) == pytest.approx(PATH, abs=1e-6)


@pytest.mark.slow  # SQL runs in another process
def test_repeated_edges_add_and_a_loop_counts_once(warehouse, write):
    warehouse.rank("g", edges=write("e.csv", "source,target,weight\na,b,1\nb,a,2\na,a,5\n"), undirected=True)
    edges = [tuple(row.values()) for row in warehouse.sql("FROM g.edges ORDER BY ALL")]
    assert edges == [("a", "a", 5), ("a", "b", 3), ("b", "a", 3)]


@pytest.mark.parametrize("content", ["source,target\n1,2\nsource,target\n1,2\n", "1,2\n1,2\n"])
def test_a_repeated_first_line_is_skipped_only_if_it_is_a_header(write, content):
    assert by_id(draft(edges=write("e.csv", content), models="degree")) == {"1": 0, "2": 2}


def test_how_to_weigh_edges_is_advice(write):
    [note] = draft(edges=write("e.csv", "source,target,calls\na,b,3\n"), models="degree").provenance.notes
    assert note.advice.startswith("To weigh them by a column (calls)")


class TestNodesThatOneInputLacks:
    @pytest.fixture
    def run(self, write):
        nodes = write("n.csv", "id,degree\na,BSc\nalone,PhD\n")
        return draft(nodes=nodes, edges=write("e.csv", "source,target\na,stranger\n"), models="degree")

    def test_are_kept(self, run):
        assert attribute_by_id(run, "degree") == {"a": "BSc", "alone": "PhD", "stranger": None}

    def test_have_the_graphs_degree_beside_their_own(self, run):
        assert attribute_by_id(run, "graph_degree") == {"a": 1, "alone": 0, "stranger": 1}

    def test_are_noted(self, run):
        assert "stranger" in notes_of(run)


class TestReadyScores:
    @pytest.fixture
    def inputs(self):
        return {
            "scores": {"id": ["a", "b", "c", "d", "e"], "m": [1.0, 1.0, 1 + 1e-15, None, 3.0]},
            "nodes": pd.DataFrame({"team": list("xyxyx")}, index=list("edcba")),
        }

    def test_ties_follow_the_node_table(self, inputs):
        assert by_id(draft(**inputs), "rank") == {"e": 1, "c": 2, "b": 3, "a": 4, "d": None}

    def test_they_tie_only_when_equal(self, inputs):
        assert by_id(draft(**inputs), "tied") == {"e": 1, "c": 1, "b": 2, "a": 2, "d": None}

    def test_lower_may_be_better(self, inputs):
        assert by_id(draft(**inputs, ascending=True), "rank") == {"b": 1, "a": 2, "c": 3, "e": 4, "d": None}

    def test_an_unscored_node_is_warned_of(self, warehouse, inputs):
        assert "no score for 1 node" in str(warehouse.rank("g", **inputs).groups("team").warnings)


class TestOneFileOfScoresAndAttributes:
    @pytest.fixture
    def run(self, write):
        return draft(scores=write("s.csv", "team,m,age\nx,1,30\ny,2,40\n"), score="m")

    def test_the_named_column_is_the_model(self, run):
        assert [model.label for model in run.models] == ["m"]

    def test_the_others_are_attributes(self, run):
        assert list(run.attributes) == ["team", "age"]

    def test_its_rows_are_numbered_from_one(self, run):
        assert by_id(run, "rank") == {"1": 2, "2": 1}


class TestFramesThatShareAnUnnamedIndex:
    @pytest.fixture
    def people(self):
        return pd.DataFrame({"team": list("xyxz"), "age": [30, 41, 52, 63], "m": [5, 9, 7, 1]})

    @staticmethod
    def score_by_age(run):
        return dict(zip(run.attributes["age"].to_pylist(), by_id(run).values(), strict=True))

    def test_are_matched_after_a_filter(self, people):
        kept = people[people.age > 30]
        run = draft(nodes=kept[["team", "age"]], scores=kept[["m"]])
        assert self.score_by_age(run) == {41: 9, 52: 7, 63: 1}

    def test_are_matched_after_a_sort(self, people):
        run = draft(nodes=people[["team", "age"]], scores=people[["m"]].sort_values("m"))
        assert self.score_by_age(run) == {30: 5, 41: 9, 52: 7, 63: 1}

    def test_are_matched_if_the_scores_are_a_series(self, people):
        run = draft(nodes=people[["team", "age"]], scores=people["m"])
        assert self.score_by_age(run) == {30: 5, 41: 9, 52: 7, 63: 1}

    def test_are_refused_if_a_column_of_both_disagrees(self, people):
        scores = pd.DataFrame({"age": [63, 52, 41, 30], "m": [1, 7, 9, 5]}).sort_values("m")
        with pytest.raises(EvenhandError, match="unnamed index, or age"):
            draft(nodes=people[["team", "age"]], scores=scores, score="m")


def test_a_functions_series_is_matched_by_its_index():
    def followers(adjacency, nodes):
        return pd.Series(adjacency.sum(axis=0), index=nodes["id"]).sort_values()

    graph = nx.gn_graph(30, seed=1)
    assert by_id(draft(edges=graph, models=followers)) == {
        str(node): count for node, count in graph.in_degree
    }


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda adjacency, nodes: [1, 2], r"shape \(2,\) for 3 nodes"),
        (lambda adjacency, nodes: [1, np.nan, 2], 'nan for the node "1"'),
        (lambda adjacency, nodes: 1 / 0, "ZeroDivisionError at .*, line"),
    ],
)
def test_a_broken_function_is_named(warehouse, function, message):
    with pytest.raises(EvenhandError, match=message):
        warehouse.rank("g", edges=nx.path_graph(3), models=function)


EDGES = "source,target\na,b\n"


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({}, {"edges": "nowhere.csv"}, "nowhere.csv: there is no such file"),
        ({}, {}, "nothing to rank"),
        ({"edges": EDGES}, {"weight": "w"}, 'edges.csv, for weight=: there is no column "w"'),
        (
            {"edges": "source,target,weight\na,b,1\n\nb,c,n/a\n"},
            {},
            'line 4: the weight "n/a" is not a number',
        ),
        ({"edges": "source,target,weight\na,b,-2\n"}, {}, "line 2: the weight -2 is negative"),
        ({"edges": "source,target,weight\na,b,\n"}, {}, "line 2: the weight is empty"),
        ({"edges": "source,target\na,b\nc,\n"}, {}, "line 3: the target is empty"),
        ({"edges": EDGES + "from,to\nb,c\n"}, {}, "line 3: this looks like a header"),
        ({"edges": "Who,Whom\nsource,target\na,b\n"}, {}, "line 1: .* may be a header or an edge"),
        ({"scores": "id,m\na,1\nb,2\nTotal,3\n"}, {}, "line 4: .* a row of totals"),
        ({"scores": "7,0.9\n8,0.5\n"}, {}, "line 1: this looks like data"),
        ({"scores": "id,score,rank\na,2,1\n"}, {}, "looks like ranks"),
        ({"edges": EDGES, "nodes": "id,g\na,x\nid,team\n"}, {}, "line 3: this looks like a header"),
        ({"edges": "1,0\n", "nodes": ",account\n0,1\n1,0\n"}, {}, "unnamed index, or account"),
        ({"edges": "1,0\n"}, {"models": lambda a, nodes: {1: 5, 0: 2}}, "could be ids or positions"),
        ({"edges": "ann,bob\ncy,di\n"}, {}, "may be a header or an edge"),
        ({"edges": EDGES, "nodes": "id\na\nb\na\n"}, {}, 'line 4: the id "a" is also on line 2'),
        ({"edges": EDGES, "nodes": "id\n1\n2\n"}, {}, r"none of its ids ‹a, b›"),
        ({"scores": "id,m\na,1\nb,high\n"}, {}, 'line 3: the m score "high" is not a number'),
        ({"scores": "id,m\na,1\n"}, {"models": "pagerank"}, "needs a graph"),
        ({"edges": EDGES}, {"models": "pagrank"}, 'Did you mean "pagerank"'),
        ({"edges": EDGES}, {"models": "pagerank:dampng=0.5"}, 'Did you mean "damping"'),
        ({"edges": EDGES}, {"models": "pagerank:damping=1"}, "damping cannot be 1"),
        ({"edges": EDGES}, {"models": "inform:gamma=2"}, "Add similarity=attributes"),
        ({"edges": EDGES}, {"models": "inform:base=later"}, 'no earlier model or built-in "later"'),
        ({"edges": EDGES}, {"models": ["pagerank", "pagerank"]}, "rename it with label="),
        ({"edges": EDGES}, {"models": "attrirank"}, "Give them with nodes="),
        ({"edges": EDGES}, {"models": "absent.model"}, "absent cannot be imported"),
        ({"edges": EDGES}, {"models": 3}, "is no ranker"),
        ({"edges": EDGES}, {"ascending": True}, "describe a scores file"),
        ({"scores": "id,m\na,1\n"}, {"weight": "m"}, "describe edges"),
        ({"edges": EDGES}, {"sensitive": "sex"}, 'no attribute "sex"'),
    ],
)
def test_bad_input_is_named_and_stores_nothing(warehouse, write, files, options, message):
    paths = {role: write(f"{role}.csv", content) for role, content in files.items()}
    with pytest.raises(EvenhandError, match=message):
        warehouse.rank("g", **paths, **options)
    assert not warehouse.folder.exists()
