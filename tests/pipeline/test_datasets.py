import hashlib
import json
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import networkx as nx
import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError
from evenhand_pipeline.datasets.download import Download
from evenhand_pipeline.kinds.ranking import fairrankvis
from evenhand_pipeline.kinds.ranking.public_data import DATASETS


def cached_result(scores):
    nodes = {"900": {"gender": 1, "fans": 0}, "17": {"gender": -1, "fans": 0}}
    given = {
        "labels": {"gender": {"map": {"1": "female"}}, "fans": {"map": {"0": "few"}}},
        "nodes": nodes,
        "edges": {"900~17": {"source": 900, "target": 17}},
        "topological_feature": {"pagerank": {"17": {"score": 0.6}, "900": {"score": 0.4}}},
    }
    output = {"res": {node: {"res": score} for node, score in zip(nodes, scores, strict=True)}}
    return json.dumps({"input": given, "output": output}).encode()


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """Weibo's two files in miniature, served on loopback in place of their real home."""
    served = tmp_path / "served"
    served.mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        downloads = []
        for real, scores in zip(DATASETS["weibo"].downloads, ([0.7, 0.3], [0.1, 0.9]), strict=True):
            (served / real.name).write_bytes(content := cached_result(scores))
            url = f"http://127.0.0.1:{server.server_port}/{real.name}"
            downloads.append(Download(url, hashlib.sha256(content).hexdigest()))
        monkeypatch.setitem(DATASETS, "weibo", replace(DATASETS["weibo"], downloads=tuple(downloads)))
        monkeypatch.setenv("EVENHAND_DATA", str(tmp_path / "data"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield served
        server.shutdown()


def test_a_data_set_is_downloaded_once_and_converted(warehouse, mirror):
    warehouse.rank("w", dataset="weibo")
    best = {row["model"]: row["id"] for row in warehouse.sql("FROM w.positions WHERE rank = 1")}
    assert best == {"pagerank": "w002", "inform": "w001", "attrirank": "w002"}
    assert [row["gender"] for row in warehouse.sql("FROM w.subjects")] == ["female", None]
    for path in mirror.iterdir():
        path.unlink()
    assert warehouse.rank("w", dataset="weibo", models="pagerank").models == ["pagerank"]


@pytest.mark.parametrize(("content", "message"), [(b"other", "checksum"), (None, "cannot be downloaded")])
def test_a_bad_download_is_refused_and_not_kept(warehouse, mirror, tmp_path, content, message):
    path = mirror / "weibo_inform_pagerank.json"
    path.write_bytes(content) if content else path.unlink()
    with pytest.raises(EvenhandError, match=message):
        warehouse.rank("w", dataset="weibo")
    assert list((tmp_path / "data" / "weibo").iterdir()) == []


def test_facebooks_original_converts_to_the_known_tables(data):
    folder = data("facebook")
    for name, content in fairrankvis.convert([folder / "facebook_attrirank_pagerank.json"]).items():
        assert content.decode().splitlines() == (folder / name).read_text().splitlines()


def test_the_generator_is_seeded_and_overwrites_nothing(tmp_path):
    first, again = (evenhand.generate_graph(tmp_path / name, rows=200, seed=3) for name in "ab")
    assert first["edges"].read_bytes() == again["edges"].read_bytes()
    with pytest.raises(EvenhandError, match="would be lost"):
        evenhand.generate_graph(tmp_path / "a", rows=200, seed=4)


@pytest.mark.parametrize("planted", [True, False])
def test_homophily_and_disparity_are_there_only_when_asked_for(tmp_path, planted):
    paths = evenhand.generate_graph(
        tmp_path, rows=5000, **({} if planted else {"homophily": 0, "disparity": 0})
    )
    nodes = pd.read_csv(paths["nodes"], index_col="id")
    graph = nx.from_pandas_edgelist(pd.read_csv(paths["edges"]), create_using=nx.DiGraph)
    nx.set_node_attributes(graph, nodes["gender"].to_dict(), "gender")
    followers = pd.Series(dict(graph.in_degree))
    older_women = (nodes["gender"] == "woman") & (nodes["age"] == "45 and over")
    assert nx.attribute_assortativity_coefficient(graph, "gender") == pytest.approx(0.6 * planted, abs=0.05)
    assert (followers[older_women].mean() < 0.6 * followers[~older_women].mean()) == planted
    assert followers.max() > 20 * followers.mean()
