"""Small audits of every kind, with awkward values in them. Each is built when a test first opens it."""

import networkx as nx
import numpy as np

import evenhand
from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages import tabs
from evenhand_dashboard.state import View
from evenhand_warehouse.store.folder import Store
from tests.pipeline.kinds.recommendation.conftest import make_shop

MARKUP = "<img src=x>"
MARKED_LABEL = "label=<img>"
PLAN = {"label": "y", "sensitive": "team", "jobs": 1, "folds": 2}


def people(seed=0):
    random = np.random.default_rng(seed)
    return {
        "team": random.choice([MARKUP, "b", "c"], 300),
        "y": random.random(300) < 0.5,
        "s": random.random(300),
    }


def network(warehouse):
    paths = evenhand.generate_graph(warehouse.folder / "data", rows=1500)
    warehouse.rank("network", **paths, models=["pagerank", "fair:attribute=gender,group=woman", "inform"])


def bare(warehouse):
    warehouse.rank("bare", scores={"m": [1.0, 1.0, 1.0]})


def gaps(warehouse):
    scores = {"id": list("abcd"), "x": [1, None, -3, 2], "y": [None, None, 1, 2]}
    warehouse.rank("gaps", scores=scores, ascending=True)


def odd(warehouse):
    nodes = {"id": [MARKUP, "b", "c"], MARKUP: [MARKUP, "=1+1", None]}
    edges = nx.path_graph(nodes["id"])
    warehouse.rank("odd", nodes=nodes, edges=edges, models=f"pagerank:{MARKED_LABEL}", sensitive=[MARKUP])


def scored(warehouse):
    data = people()
    data["t"] = data["y"]
    warehouse.classify("scored", data=data, label="t", prediction="y", score="s", threshold=0.5)


def amounts(warehouse):
    warehouse.classify("amounts", data=people(), label="y", prediction="s", task="regression")


def tried(warehouse):
    models = [f"logistic:c=0.01+1,{MARKED_LABEL}", "sklearn.dummy.DummyClassifier"]
    warehouse.experiment("tried", data=[people(), people()], models=models, fractions=[0.5, 1], **PLAN)


def fitted(warehouse):
    warehouse.experiment("fitted", data=people(), models="logistic", task="regression", **PLAN)


def shop(warehouse):
    tables = make_shop()
    tables["users"]["team"] = tables["users"]["team"].replace({"a": MARKUP, "b": None})
    tables["items"] = tables["items"].replace("p", MARKUP)
    warehouse.recommend("shop", **tables, sensitive="team")


def log(warehouse):
    lists = {"user": ["u0"], "item": [1], "rank": [1]}
    warehouse.recommend("log", interactions=make_shop()["interactions"], lists=lists)


BUILDERS = {
    "network": network,
    "bare": bare,
    "gaps": gaps,
    "odd": odd,
    "scored": scored,
    "amounts": amounts,
    "tried_data1": tried,
    "tried_data2": tried,
    "fitted": fitted,
    "shop": shop,
    "log": log,
}


class Examples:
    def __init__(self, folder):
        self.warehouse = evenhand.open(folder)
        self.store = Store(self.warehouse.folder)
        self._built = set()

    def audit(self, name):
        builder = BUILDERS[name]
        if builder not in self._built:
            builder(self.warehouse)
            self._built.add(builder)
        return self.warehouse[name]

    def analyse(self, query):
        view = View.from_query(query)
        self.audit(view.text("audit"))
        return Analysis(self.store, view)

    def draw(self, panel, query):
        return tabs.PANELS[panel].draw(self.analyse(query)).body
