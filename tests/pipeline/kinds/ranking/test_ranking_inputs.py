import networkx as nx
import numpy as np
import pandas as pd
import pytest

from evenhand import EvenhandError

PATH = {"a": 0.184417, "b": 0.341171, "c": 0.474412}  # PageRank of a → b → c


def positions(warehouse, column="score"):
    return {row["id"]: row[column] for row in warehouse.sql("FROM g.positions")}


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
def test_edge_lists_in_their_dialects(warehouse, write, content):
    warehouse.rank("g", edges=write("e.txt", content), models="pagerank")
    assert positions(warehouse) == pytest.approx(PATH, abs=1e-6)


@pytest.mark.parametrize("suffix", ["graphml", "gml", "gexf"])
@pytest.mark.parametrize("directed", [True, False])
def test_graph_files_keep_direction_weights_and_attributes(warehouse, tmp_path, suffix, directed):
    club = nx.karate_club_graph()
    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from([*club.nodes(data=True), "alone"])
    graph.add_edges_from(club.edges(data=True))
    getattr(nx, f"write_{suffix}")(graph, tmp_path / f"g.{suffix}")
    audit = warehouse.rank("g", edges=tmp_path / f"g.{suffix}", models="pagerank")
    expected = {str(node): score for node, score in nx.pagerank(graph, tol=1e-14, max_iter=999).items()}
    assert positions(warehouse) == pytest.approx(expected, abs=1e-10)
    assert [row["size"] for row in audit.groups("club")] == [17, 17, 1]
    degrees = {row["id"]: row["degree"] for row in warehouse.sql("FROM g.subjects")}
    assert degrees == {str(node): degree for node, degree in graph.degree}


def test_repeated_edges_add_and_a_loop_counts_once(warehouse, write):
    warehouse.rank("g", edges=write("e.csv", "source,target,weight\na,b,1\nb,a,2\na,a,5\n"), undirected=True)
    edges = [tuple(row.values()) for row in warehouse.sql("FROM g.edges ORDER BY ALL")]
    assert edges == [("a", "a", 5), ("a", "b", 3), ("b", "a", 3)]


def test_no_node_is_lost(warehouse, write):
    nodes = write("n.csv", "id,degree\na,BSc\nalone,PhD\n")
    audit = warehouse.rank("g", nodes=nodes, edges=write("e.csv", "source,target\na,stranger\n"))
    found = [(row["id"], row["degree"], row["graph_degree"]) for row in warehouse.sql("FROM g.subjects")]
    assert found == [("a", "BSc", 1), ("alone", "PhD", 0), ("stranger", None, 1)]
    assert "stranger" in audit.notes[0]


def test_ties_follow_the_node_table_and_imported_scores_tie_only_when_equal(warehouse):
    scores = {"id": ["a", "b", "c", "d", "e"], "m": [1.0, 1.0, 1 + 1e-15, None, 3.0]}
    nodes = pd.DataFrame({"team": list("xyxyx")}, index=list("edcba"))
    audit = warehouse.rank("g", nodes=nodes, scores=scores)
    assert positions(warehouse, "rank") == {"e": 1, "c": 2, "b": 3, "a": 4, "d": None}
    assert positions(warehouse, "tied") == {"e": 1, "c": 1, "b": 2, "a": 2, "d": None}
    assert "no score for 1 node" in str(audit.groups("team").warnings)
    warehouse.rank("g", nodes=nodes, scores=scores, ascending=True)
    assert positions(warehouse, "rank") == {"b": 1, "a": 2, "c": 3, "e": 4, "d": None}


def test_one_file_can_hold_scores_and_attributes(warehouse, write):
    audit = warehouse.rank("g", scores=write("s.csv", "team,m,age\nx,1,30\ny,2,40\n"), score="m")
    assert (audit.models, audit.attributes, positions(warehouse, "rank")) == (
        ["m"],
        ["team", "age"],
        {"1": 2, "2": 1},
    )


def test_a_function_is_a_model_and_a_series_is_matched_by_its_index(warehouse):
    def followers(adjacency, nodes):
        return pd.Series(adjacency.sum(axis=0), index=nodes["id"]).sort_values()

    graph = nx.gn_graph(30, seed=1)
    warehouse.rank("g", edges=graph, models=followers)
    assert positions(warehouse) == {str(node): degree for node, degree in graph.in_degree}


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
        ({"edges": EDGES}, {"weight": "w"}, 'edges.csv, for --weight: there is no column "w"'),
        (
            {"edges": "source,target,weight\na,b,1\n\nb,c,n/a\n"},
            {},
            'line 4: the weight "n/a" is not a number',
        ),
        ({"edges": "source,target,weight\na,b,-2\n"}, {}, "line 2: the weight -2 is negative"),
        ({"edges": "source,target,weight\na,b,\n"}, {}, "line 2: the weight is empty"),
        ({"edges": "source,target\na,b\nc,\n"}, {}, "line 3: the target is empty"),
        ({"edges": EDGES + EDGES}, {}, "line 3: this looks like a header"),
        ({"edges": "Who,Whom\nsource,target\na,b\n"}, {}, "line 1: .* may be a header or an edge"),
        ({"scores": "id,m\na,1\nb,2\nTotal,3\n"}, {}, "line 4: .* a row of totals"),
        ({"scores": "7,0.9\n8,0.5\n"}, {}, "line 1: this looks like data"),
        ({"scores": "id,score,rank\na,2,1\n"}, {}, "looks like ranks"),
        ({"edges": EDGES, "nodes": "id,g\na,x\nid,g\n"}, {}, "line 3: this looks like a header"),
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
        ({"edges": EDGES}, {"models": "attrirank"}, "Give them with --nodes"),
        ({"edges": EDGES}, {"models": "absent.model"}, "absent cannot be imported"),
        ({"edges": EDGES}, {"sensitive": "sex"}, 'no attribute "sex"'),
    ],
)
def test_bad_input_is_named_and_stores_nothing(warehouse, write, files, options, message):
    paths = {role: write(f"{role}.csv", content) for role, content in files.items()}
    with pytest.raises(EvenhandError, match=message):
        warehouse.rank("g", **paths, **options)
    assert not warehouse.folder.exists()


def test_a_node_repeated_in_a_graph_file_is_refused(warehouse, write):
    content = '<graphml><graph>\n<node id="a"/>\n<node id="a"/></graph></graphml>'
    with pytest.raises(EvenhandError, match='line 3: the id "a" is also on line 2'):
        warehouse.rank("g", edges=write("g.graphml", content))
