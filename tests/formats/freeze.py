"""Writes a small warehouse of generated data, and its answers, for all later versions to open.

Run it once for each new layout: python -m tests.formats.freeze NAME, where the name starts with the format's
number. Never replace a sample.
"""

import io
import json
import sys
from pathlib import Path
from unittest import mock

import networkx as nx
import numpy as np
import pandas as pd

import evenhand
from evenhand_warehouse.store import parts
from tests.pipeline.kinds.recommendation.conftest import make_shop
from tests.support import PASSWORD, applicants

ROWS_PER_PART = 50  # so that most tables have several
QUESTIONS = {
    "hiring@1": ["groups"],
    "hiring": ["groups", "history"],
    "network": ["groups", "compare", "explain"],
    "trial": ["groups", "trials"],
    "shop": ["groups", "items"],
    "staff": ["groups"],  # from format 2
    "searches": ["groups", "compare"],  # from the sample 2-lists
    "friends": ["groups"],
    "stages": ["groups"],  # from the sample 2-stages
    "again": ["groups"],
    "pay": ["groups"],  # from the sample 2-amounts
}


def answers(warehouse):
    audits = {row["name"] for row in warehouse.list()}
    found = {}
    for name, verbs in QUESTIONS.items():
        if name.partition("@")[0] in audits:
            for verb in verbs:
                found[f"{name} {verb}"] = json.loads(getattr(warehouse[name], verb)().to_json())
    for view in warehouse.sql("SELECT schema, name FROM (SHOW ALL TABLES) WHERE schema <> 'main'"):
        name = "{schema}.{name}".format(**view)
        found[name] = json.loads(
            warehouse.sql(f"SELECT *, count(*) OVER () AS n FROM {name} ORDER BY ALL LIMIT 2").to_json()
        )
    store = warehouse._store
    return found | {
        "uploads": [store.uploads.path(each).read_text() for each in store.uploads.all()],
        "views": [[each.title, each.author, each.reference] for each in store.views.all()],
        "accounts": [[each.name, each.role] for each in store.accounts.all()],
        "jobs": [[each.name, each.state] for each in store.jobs.recent()],
        "removed": [row["name"] for row in warehouse.list(removed=True)],
    }


def staff():
    """With more departments than an amount may have without being binned, and grades in an order."""
    grades = ["trainee", "junior", "senior"]
    departments = np.arange(88) % 22
    return pd.DataFrame(
        {
            "dept": pd.Categorical(101 + departments),
            "grade": pd.Categorical.from_codes(departments % 3, grades, ordered=True),
            "promoted": np.arange(88) % 3 == 0,
        }
    )


def searches():
    """With people who recur, ties, candidates who have no rank, and relevant ones whom nobody returned."""
    random = np.random.default_rng(0)
    pools = [random.choice(60, 8, replace=False) for _ in range(15)]
    log = pd.DataFrame({"query": np.repeat(np.arange(15), 8), "id": np.concatenate(pools)})
    qrels = log.assign(relevance=random.integers(3, size=len(log)))
    log["live"] = np.where(log.index % 11, random.integers(20, size=len(log)), np.nan)
    return {
        "results": log[log.index % 13 > 0],
        "qrels": qrels,
        "subjects": {"id": range(60), "team": ["a", "b"] * 30},
        "score": "live",
        "models": "detgreedy:attribute=team,k=4,label=even",
    }


def applications():
    """With people who apply twice, withdrawals, and applications that are still open."""
    random = np.random.default_rng(0)
    people = np.arange(150) % 100
    screen = random.choice(["yes", "no", "Withdrew"], 150, p=[0.7, 0.25, 0.05])
    offer = np.where(screen == "yes", random.choice(["yes", "no", ""], 150, p=[0.4, 0.5, 0.1]), "")
    return pd.DataFrame(
        {"applicant": people, "team": np.where(people % 2, "a", "b"), "screen": screen, "offer": offer}
    )


def payroll():
    """With people who have two rows, weights, part time, blank pay, and a bonus that some do not get."""
    random = np.random.default_rng(0)
    people = np.arange(120) % 80
    return pd.DataFrame(
        {
            "employee": people,
            "team": np.where(people % 2, "a", "b"),
            "fte": random.choice([0.5, 1], 120),
            "counts_for": random.integers(1, 4, 120),
            "salary": np.where(people == 79, np.nan, random.integers(20_000, 40_000, 120)),
            "bonus": random.choice([np.nan, 500, 2000], 120),
        }
    )


def fill(warehouse):
    """Builds an audit of each kind, and one of everything else that a warehouse keeps."""
    for seed in range(3):
        warehouse.classify(
            "hiring", data=applicants(90, seed), score="age", threshold=40, label="hired", sensitive="sex"
        )
    warehouse.remove("hiring@3")
    nodes = {"id": range(60), "team": np.where(np.arange(60) % 3, "a", "b")}
    models = ["inform", "fairpr:attribute=team,group=b,label=fair"]
    warehouse.rank(
        "network", edges=nx.barabasi_albert_graph(60, 2, seed=0), nodes=nodes, models=models, sensitive="team"
    )
    warehouse.experiment(
        "trial", data=applicants(90), label="hired", sensitive="sex", models="logistic", jobs=1
    )
    shop = make_shop()
    shop["items"]["size"] = pd.Categorical(["small", "large"] * 15, ["small", "large"], ordered=True)
    warehouse.recommend("shop", **shop | {"models": "popular", "sensitive": "team"})
    warehouse.queries("searches", **searches(), sensitive="team")
    friendships = nx.powerlaw_cluster_graph(60, 4, 0.6, seed=0)
    warehouse.recommend("friends", links=friendships, users=nodes, models="adamic_adar", sensitive="team")
    of_applicants = {
        "data": applications(),
        "exclude": "Withdrew",
        "person": "applicant",
        "sensitive": "team",
    }
    warehouse.funnel("stages", stages="screen,offer", **of_applicants)
    warehouse.classify("again", prediction="screen", **of_applicants)
    warehouse.amounts(
        "pay",
        data=payroll(),
        amount=["salary", "bonus"],
        total=True,
        fte="fte",
        weight="counts_for",
        person="employee",
        sensitive="team",
    )
    warehouse.classify("staff", data=staff(), prediction="promoted", sensitive="grade,dept")
    warehouse.classify("nobody", data=applicants(60, rates=(0, 0)), prediction="hired")  # for a private note
    store = warehouse._store
    store.uploads.add("a.csv", io.BytesIO(b"id\n1\n"), "analyst")
    store.views.add("Saved", "", store.entries("hiring@1")[0], "?audit=hiring%401", "analyst")
    store.accounts.add("analyst", "analyst", PASSWORD)
    store.jobs.cancel(store.jobs.add("later", {"form": "generate_table", "values": {}}, "analyst"), "analyst")
    return warehouse


def freeze(folder):
    folder.mkdir()
    with mock.patch.object(parts, "ROWS_PER_PART", ROWS_PER_PART):
        warehouse = fill(evenhand.open(folder / "warehouse"))
    (folder / "answers.json").write_text(json.dumps(answers(warehouse), ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    freeze(Path(__file__).with_name(sys.argv[1]))
