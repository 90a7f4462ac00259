"""Files that the field's own tools write, against networkx's PageRank of the graph that was written."""

import gzip

import networkx as nx
import numpy as np
import pytest
import scipy.io
from scipy import sparse

from evenhand import EvenhandError
from evenhand_pipeline.kinds.ranking.builders import Rank
from tests.pipeline.kinds.ranking.definitions import (
    attribute_by_id,
    by_id,
    draft,
    networkx_pagerank,
    notes_of,
    pagerank_of,
    random_network,
)

BANNER = "%%MatrixMarket matrix coordinate"


def assert_ranks_like(edges, graph, **options):
    assert pagerank_of(edges, **options) == pytest.approx(networkx_pagerank(graph), abs=1e-10)


def is_directed(edges):
    return draft(edges=edges, models="degree").facts["directed"]


def weighted(*edges, kind=nx.MultiDiGraph):
    graph = kind()
    graph.add_weighted_edges_from(edges)
    return graph


def numbered_from_one(adjacency, kind):
    return nx.convert_node_labels_to_integers(nx.from_numpy_array(adjacency, create_using=kind), 1)


def karate_club(kind):
    club = nx.karate_club_graph()
    graph = kind()
    graph.add_nodes_from([*club.nodes(data=True), "alone"])
    graph.add_edges_from(club.edges(data=True))
    return nx.relabel_nodes(graph, str)


@pytest.fixture(scope="module", params=[nx.DiGraph, nx.Graph])
def club(request):
    return karate_club(request.param)


@pytest.fixture(scope="module", params=["graphml", "gml", "gexf", "pajek"])
def club_from_file(request, club, tmp_path_factory):
    path = tmp_path_factory.mktemp("graph") / f"g.{request.param}"
    getattr(nx, f"write_{request.param}")(club, path)
    return draft(edges=path, models="pagerank")


def test_a_graph_file_keeps_direction_and_weights(club, club_from_file):
    assert by_id(club_from_file) == pytest.approx(networkx_pagerank(club), abs=1e-10)


def test_a_graph_file_keeps_attributes(club, club_from_file):
    assert attribute_by_id(club_from_file, "club") == dict(club.nodes(data="club"))


def test_a_graph_file_gives_networkxs_degrees(club, club_from_file):
    assert attribute_by_id(club_from_file, "degree") == dict(club.degree)


def test_an_upload_of_a_graph_shows_its_nodes(write):
    assert len(Rank().preview(write("g.mtx", f"{BANNER} pattern general\n7 7 1\n1 2\n"), "edges")) == 7


class TestMatrixMarket:
    @pytest.mark.parametrize("field", ["real", "integer", "pattern"])
    @pytest.mark.parametrize("symmetry", ["general", "symmetric"])
    def test_coordinates(self, tmp_path, field, symmetry):
        adjacency, _ = random_network(0)  # its first node is isolated
        kind = nx.DiGraph
        if symmetry == "symmetric":
            adjacency += adjacency.T
            kind = nx.Graph
        if field == "integer":
            adjacency = np.ceil(adjacency).astype(int)
        elif field == "pattern":
            adjacency = np.sign(adjacency)
        scipy.io.mmwrite(tmp_path / "g.mtx", sparse.coo_array(adjacency), field=field, symmetry=symmetry)
        assert_ranks_like(tmp_path / "g.mtx", numbered_from_one(adjacency, kind))

    @pytest.mark.parametrize("symmetry", ["general", "symmetric"])
    def test_an_array(self, tmp_path, symmetry):
        adjacency, _ = random_network(1)
        if symmetry == "symmetric":
            adjacency += adjacency.T
        scipy.io.mmwrite(tmp_path / "g.mtx", adjacency, symmetry=symmetry)
        assert_ranks_like(tmp_path / "g.mtx", numbered_from_one(adjacency, nx.DiGraph))

    @pytest.mark.parametrize("name", ["g.mtx.gz", "g.txt.gz"])
    def test_is_known_gzipped_and_under_any_name(self, write, name):
        content = f"{BANNER} real general\n% by A, B\n3 3 3\n1 2 3\n1 3 1\n3 1 2\n"
        path = write(name, gzip.compress(content.encode()))
        assert_ranks_like(path, weighted((1, 2, 3), (1, 3, 1), (3, 1, 2)))

    def test_a_symmetric_one_is_undirected(self, write):
        assert not is_directed(write("g.mtx", f"{BANNER} pattern symmetric\n3 3 1\n2 1\n"))

    def test_a_fraction_declared_an_integer_is_not_cut(self, write):
        path = write("g.mtx", f"{BANNER} integer general\n3 3 2\n1 2 0.5\n1 3 1\n")
        assert_ranks_like(path, weighted((1, 2, 0.5), (1, 3, 1)))

    def test_its_rows_are_matched_to_a_node_table_by_id(self, write):
        path = write("g.mtx", f"{BANNER} real general\n2 2 1\n1 2 3\n")
        run = draft(edges=path, nodes={"id": [2, 1], "team": ["x", "y"]}, models="degree")
        assert by_id(run) == {"2": 3, "1": 0}


class TestGephi:
    @pytest.mark.parametrize(
        "content",
        [
            "Source,Target,Type,Id,Label,Weight\n1,2,Undirected,0,,3\n1,3,Undirected,1,,1\n3,3,Undirected,2,,2\n",
            "source;target;TYPE;weight\n1;2;undirected;3\n1;3;UNDIRECTED;1\n3;3;Undirected;2\n",
        ],
    )
    def test_undirected_edges(self, write, content):
        assert_ranks_like(write("g.csv", content), weighted((1, 2, 3), (1, 3, 1), (3, 3, 2), kind=nx.Graph))

    def test_a_table_of_undirected_edges_is_an_undirected_graph(self, write):
        assert not is_directed(write("g.csv", "Source,Target,Type\n1,2,Undirected\n"))

    def test_its_type_is_not_offered_as_a_weight(self, write):
        assert (
            notes_of(draft(edges=write("g.csv", "Source,Target,Type\n1,2,Directed\n"), models="degree")) == ""
        )

    @pytest.fixture
    def mixed(self, write):
        return write("g.csv", "Source,Target,Type\n1,2,Undirected\n1,3,Directed\n3,4,\n")

    def test_mixed_edges_each_keep_their_direction(self, mixed):
        assert_ranks_like(mixed, nx.DiGraph([(1, 2), (2, 1), (1, 3), (3, 4)]))

    def test_mixed_edges_are_noted(self, mixed):
        assert "calls 1 of its 3 edges undirected" in notes_of(draft(edges=mixed, models="degree"))

    def test_the_user_may_overrule_it(self, mixed):
        assert_ranks_like(mixed, nx.Graph([(1, 2), (1, 3), (3, 4)]), undirected=True)

    @pytest.mark.parametrize("types", [("friend", "foe"), ("Undirected", "foe"), (1, 2)])
    def test_a_type_of_other_values_sets_no_direction(self, types):
        assert_ranks_like({"source": [1, 2], "target": [2, 3], "type": types}, nx.DiGraph([(1, 2), (2, 3)]))

    def test_undirected_among_other_values_is_noted(self):
        edges = {"source": [1, 2], "target": [2, 3], "type": ["Undirected", "foe"]}
        assert "sets no direction" in notes_of(draft(edges=edges, models="degree"))


class TestNetworkxsEdgeList:
    @pytest.fixture
    def graph(self):
        graph = nx.MultiDiGraph()
        graph.add_edge(1, 2)
        graph.add_edge(1, 2, weight=np.float64(3), cost=np.int64(1), open=np.True_)
        graph.add_edge(1, "#c", colour="#f00, or; red", weight=0.5)
        graph.add_edge("#c", 1, weight=np.float32(2))
        return graph

    @pytest.mark.parametrize("delimiter", [" ", ",", "\t", ";", "|", ":", ", ", "::"])
    def test_keeps_its_weights(self, tmp_path, graph, delimiter):
        nx.write_edgelist(graph, tmp_path / "g.txt", delimiter=delimiter)
        assert_ranks_like(tmp_path / "g.txt", graph)

    def test_may_be_gzipped_and_undirected(self, tmp_path):
        graph = nx.karate_club_graph()
        nx.write_edgelist(graph, tmp_path / "g.edgelist.gz")
        assert_ranks_like(tmp_path / "g.edgelist.gz", graph, undirected=True)

    def test_another_key_may_be_the_weight(self, write):
        path = write("g.txt", "#calls\r\n% c\r\n# a d {}\r\na b {'calls': 3}\r\na c {'calls': 1}\r\n")
        assert_ranks_like(path, weighted(("a", "b", 3), ("a", "c", 1)), weight="calls")

    def test_its_direction_is_noted(self, write):
        run = draft(edges=write("g.txt", "1 2 {}\n"), models="degree")
        assert "taken to run from its first node to its second" in notes_of(run)

    def test_nothing_in_it_is_run(self, write, tmp_path):
        marker = tmp_path / "ran"
        path = write("g.txt", f"1 2 {{'weight': open({str(marker)!r}, 'w').write('x')}}\n")
        with pytest.raises(EvenhandError, match="line 1"):
            pagerank_of(path)
        assert not marker.exists()


class TestGml:
    @pytest.mark.parametrize("declaration", ["", "multigraph 1", "multigraph 0"])
    @pytest.mark.parametrize("labelled", [False, True])
    def test_repeated_edges_add(self, write, declaration, labelled):
        names = ["a", "b", "c"] if labelled else [0, 1, 2]
        lines = ['Creator "graph [ 1 ]"', "# a graph [", "graph", "[", "directed 1", declaration]
        for number, name in enumerate(names):
            label = f'label "{name}"' if labelled else ""
            lines.append(f"node [ id {number} {label} ]")
        edges = [(0, 1), (0, 1), (0, 2), (2, 0)]
        lines += [f"edge [ source {source} target {target} ]" for source, target in edges]
        graph = nx.relabel_nodes(nx.MultiDiGraph(edges), dict(enumerate(names)))
        assert_ranks_like(write("g.gml", "\n".join([*lines, "]"])), graph)

    def test_networkxs_multigraph(self, tmp_path):
        graph = weighted(("a", "b", 1), ("b", "a", 2), ("b", "c", 1), kind=nx.MultiGraph)
        nx.write_gml(graph, tmp_path / "g.gml")
        assert_ranks_like(tmp_path / "g.gml", graph)


class TestPajek:
    VERTICES = '% a comment\r\n*Network x\r\n*Vertices 3\r\n1 "a"\r\n2 "b b" 0.1 0.2 0.5\r\n3 c\r\n'

    @pytest.mark.parametrize(
        "links", ["*Arcs\n1 2 3\n*Edges\n1 3\n", '*edges\n1 3 1 c Blue\n\n*arcs :1 "likes"\n1 2 3.0\n']
    )
    def test_arcs_and_edges_each_keep_their_direction(self, write, links):
        graph = weighted(("a", "b b", 3), ("a", "c", 1), ("c", "a", 1))
        assert_ranks_like(write("g.net", self.VERTICES + links), graph)

    def test_edges_below_an_empty_section_of_arcs_are_undirected(self, write):
        assert not is_directed(write("g.net", self.VERTICES + "*Arcs\n*Edges\n1 2\n"))

    def test_its_layout_is_no_attribute(self, write):
        run = draft(edges=write("g.net", self.VERTICES + "*Edges\n1 2\n"), models="degree")
        assert list(run.attributes) == ["degree"]

    @pytest.mark.parametrize("vertices", ["", "1\n2\n3\n", '1 "a"\n2 "a"\n3 "b"\n'])
    def test_vertices_without_labels_of_their_own_go_by_number(self, write, vertices):
        path = write("g.net", f"*Vertices 3\n{vertices}*Arcs\n1 2\n2 3\n")
        assert_ranks_like(path, nx.DiGraph([(1, 2), (2, 3)]))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("g.mtx", f"{BANNER} real general\n2 3 1\n1 2 1\n", "2 rows and 3 columns"),
        ("g.mtx", f"{BANNER} complex general\n2 2 1\n1 2 1 1\n", "complex numbers"),
        ("g.mtx", f"{BANNER} real general\n2 2 1\n1 2 -1\n", r"entry \(1, 2\): the weight -1.0 is negative"),
        ("g.mtx", f"{BANNER} real skew-symmetric\n2 2 1\n2 1 1\n", "is negative"),
        ("g.mtx", f"{BANNER} real general\n2 2 1\n1 2 3,5\n", "line 3: it holds a comma"),
        ("g.mtx", f"{BANNER} real general\n2 2 2\n1 2 1\n", "as MatrixMarket: Truncated"),
        ("g.mtx", f"{BANNER} real general\n2 2 9999999999\n1 2 1\n", "declares 9,999,999,999 entries"),
        ("g.mtx", f"{BANNER} real general\n2 2 1\n1 3 1\n", "Line 3: Column index out of bounds"),
        ("g.mtx", f"{BANNER} real general\n2 2 0\n", "has no edges"),
        ("g.mtx", f"{BANNER} real general\n2000000000 2000000000 1\n1 2 1\n", "the limit is"),
        ("g.mtx", "3 3 1\n1 2 1\n", "cannot be read as MatrixMarket"),
        ("g.txt", "1 2 {}\n\nJean Valjean 3 {}\n", "line 3: this is not two ids and a dictionary"),
        ("g.txt", "1 2 {}\n3\n", "line 2: this is not two ids"),
        ("g.txt", "1 2 {'weight': -1}\n", 'the edge from "1" to "2": the weight -1 is negative'),
        ("g.net", "*Vertices 2\n*Arcs\n1 3\n", "line 3: there is no vertex 3"),
        ("g.net", "*Vertices 2\n*Arcs\n1 2 0,5\n", "line 3: give the numbers of two vertices"),
        ("g.net", "*Vertices 2\n*Arcslist\n1 2\n", r'line 2: "\*Arcslist" cannot be read'),
        ("g.net", "*Vertices 2\n*Arcs\n1 2\n*Vertices 2\n", "line 4: .* Save one network"),
        ("g.net", "*Vertices 2\n1 a\n1 b\n*Arcs\n1 2\n", "line 3: vertex 1 is listed twice"),
        ("g.net", "*Vertices\n*Arcs\n1 2\n", "line 1: give their number"),
        ("g.net", "*Vertices 2000000000\n*Arcs\n1 2\n", "the limit is"),
        ("g.net", "*Vertices 2\n", "has no edges"),
        ("g.gml", "graph [ node [ id 0 ] edge [ source 0 target 1 ] ]", "as GML: .* undefined target 1"),
        (
            "g.graphml",
            '<graphml><graph>\n<node id="a"/>\n<node id="a"/></graph></graphml>',
            'line 3: the id "a" is also on line 2',
        ),
    ],
)
def test_a_bad_graph_file_is_refused_by_its_cause(write, name, content, message):
    with pytest.raises(EvenhandError, match=message):
        pagerank_of(write(name, content))


EDGE_LIST = "1 2 {'weight': 3.0}\n1 3 {'weight': 1.0}\n"
PAJEK = "% A remark\n*Vertices 3\n*Arcs\n1 2 3\n1 3 1\n"
MATRIX = f"{BANNER} real general\n3 3 2\n1 2 3\n1 3 1\n"


@pytest.mark.parametrize("text", [EDGE_LIST, PAJEK, MATRIX], ids=["edge list", "Pajek", "MatrixMarket"])
def test_a_graph_file_may_be_in_utf_16(tmp_path, text):
    (tmp_path / "g.txt").write_text(text, "utf-16", newline="\r\n")
    assert_ranks_like(tmp_path / "g.txt", weighted(("1", "2", 3), ("1", "3", 1)))


@pytest.mark.parametrize("text", [EDGE_LIST, PAJEK], ids=["edge list", "Pajek"])
def test_a_graph_file_may_end_its_lines_with_carriage_returns(tmp_path, text):
    (tmp_path / "g.txt").write_text(text, newline="\r")
    assert_ranks_like(tmp_path / "g.txt", weighted(("1", "2", 3), ("1", "3", 1)))


def test_a_matrix_from_1_is_not_matched_with_nodes_from_0(warehouse, write):
    edges = write("g.mtx", "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n2 3\n")
    with pytest.raises(EvenhandError, match="numbers its nodes 1 to 3, and the ids of nodes= are 0 to 2"):
        warehouse.rank("g", edges=edges, nodes={"id": [0, 1, 2], "team": list("aab")}, models="degree")
