import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest

from evenhand import EvenhandError
from evenhand_pipeline.kinds.ranking import similarity
from evenhand_pipeline.kinds.recommendation.models import baselines
from evenhand_pipeline.reading import spool
from evenhand_pipeline.reading.sources import read_batches
from evenhand_warehouse.sql.confined import FRUGAL
from evenhand_warehouse.store import uploads
from tests.pipeline.kinds.recommendation.conftest import make_shop

MANUAL = (Path(__file__).parents[3] / "docs" / "inputs.md").read_text("utf-8")
LIMITS = dict(re.findall(r"^\| (.+) \| (\d.*) \|$", MANUAL.partition("## Limits")[2], re.M))
# Reaching these takes the very room that they guard, so they are tried with a lower figure.
TEXT_OF_A_COLUMN = "Text in one column of a log of ranked lists"
LOWERED = {
    "Size of an upload": (
        uploads,
        "LARGEST_UPLOAD",
        lambda w: w._store.uploads.add("a", io.BytesIO(bytes(99)), ""),
    ),
    "Similar pairs that `inform` keeps": (
        similarity,
        "MAX_KEPT",
        lambda w: w.rank("g", edges=nx.karate_club_graph(), models="inform"),
    ),
    "Pairs of items that `itemknn` keeps": (
        baselines,
        "MAX_NEIGHBOURS",
        lambda w: w.recommend("r", **make_shop() | {"models": "itemknn"}),
    ),
}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory holds on Linux")
def test_past_each_limit_comes_a_refusal_that_names_it(tmp_path):
    words = [sys.executable, Path(__file__).with_name("past_the_limits.py"), tmp_path]
    done = subprocess.run(words, capture_output=True, text=True, timeout=240, env=os.environ | FRUGAL)
    assert done.returncode == 0, done.stderr
    said = json.loads(done.stdout)
    assert {*said, *LOWERED, TEXT_OF_A_COLUMN} == set(LIMITS)
    for name, message in said.items():
        figure = LIMITS[name].replace(" million", ",000,000").replace(" billion", ",000,000,000")
        assert figure.replace(",", "") in message.replace(",", ""), (name, message)


@pytest.mark.parametrize("name", LOWERED)
def test_a_limit_on_room_holds(warehouse, monkeypatch, name):
    module, constant, attempt = LOWERED[name]
    assert getattr(module, constant) == int(LIMITS[name].split()[0]) * 10**6
    monkeypatch.setattr(module, constant, 10)
    with pytest.raises(EvenhandError, match=r"limit|over"):
        attempt(warehouse)
    assert list(warehouse.folder.glob("*/*")) == []


def test_the_limit_on_a_columns_text_holds(write, monkeypatch):
    monkeypatch.setattr(spool, "MAX_COLUMN_BYTES", 10)
    batches = read_batches(write("log.csv", "query,rank\n" + "cooks,1\n" * 1000), "data", batch_bytes=2000)
    refusal = pytest.raises(EvenhandError, match=f"over {LIMITS[TEXT_OF_A_COLUMN]} of text")
    with spool.spooled(batches) as log, refusal:
        log.whole(log.head.columns[0])
