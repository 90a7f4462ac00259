"""Public data sets, from a mirror on loopback."""

import hashlib
import json
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from evenhand import EvenhandError
from evenhand_pipeline.datasets.download import Download
from evenhand_pipeline.kinds.ranking import fairrankvis
from evenhand_pipeline.kinds.ranking.public_data import DATASETS
from tests.pipeline.kinds.ranking.definitions import attribute_by_id, draft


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
            content = cached_result(scores)
            (served / real.name).write_bytes(content)
            url = f"http://127.0.0.1:{server.server_port}/{real.name}"
            downloads.append(Download(url, hashlib.sha256(content).hexdigest()))
        monkeypatch.setitem(DATASETS, "weibo", replace(DATASETS["weibo"], downloads=tuple(downloads)))
        monkeypatch.setenv("EVENHAND_DATA", str(tmp_path / "data"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield served
        server.shutdown()


def test_a_data_sets_published_scores_are_its_models(mirror):
    run = draft(dataset="weibo")
    scores = {model.label: model.table["score"].to_pylist() for model in run.models}
    assert scores == {"pagerank": [0.4, 0.6], "attrirank": [0.1, 0.9], "inform": [0.7, 0.3]}


def test_weibos_accounts_are_numbered_and_described(mirror):
    assert attribute_by_id(draft(dataset="weibo"), "gender") == {"w001": "female", "w002": None}


def test_named_models_take_the_place_of_the_published_scores(warehouse, mirror):
    assert warehouse.rank("w", dataset="weibo", models="pagerank").models == ["pagerank"]


def test_a_data_set_is_downloaded_once(mirror):
    first = draft(dataset="weibo")
    for path in mirror.iterdir():
        path.unlink()
    assert draft(dataset="weibo").ids == first.ids


@pytest.mark.parametrize(("content", "message"), [(b"other", "checksum"), (None, "cannot be downloaded")])
def test_a_bad_download_is_refused_and_not_kept(warehouse, mirror, tmp_path, content, message):
    path = mirror / "weibo_inform_pagerank.json"
    if content is None:
        path.unlink()
    else:
        path.write_bytes(content)
    with pytest.raises(EvenhandError, match=message):
        warehouse.rank("w", dataset="weibo")
    assert list((tmp_path / "data" / "weibo").iterdir()) == []


def test_facebooks_original_converts_to_the_known_tables(data):
    folder = data("facebook")
    for name, content in fairrankvis.convert([folder / "facebook_attrirank_pagerank.json"]).items():
        assert content.decode().splitlines() == (folder / name).read_text().splitlines()
