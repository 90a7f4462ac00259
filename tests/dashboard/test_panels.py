"""Panels as data, without a browser."""

import csv
import json
import re

import flask
import networkx as nx
import numpy as np
import plotly.graph_objects as go
import pytest
from plotly.io.json import to_json_plotly

import evenhand
from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.sessions import OWNER
from evenhand_dashboard.figures.theme import wrapped
from evenhand_dashboard.pages import tabs
from evenhand_dashboard.pages.shell import page_for
from evenhand_dashboard.state import View
from evenhand_warehouse.kinds.recommendation.measures import NDCG
from evenhand_warehouse.store.folder import Store
from tests.pipeline.kinds.recommendation.conftest import make_shop
from tests.support import app_of

MARKUP = "<img src=x>"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("panels"))
    paths = evenhand.generate_graph(warehouse.folder / "data", rows=1500)
    warehouse.rank("network", **paths, models=["pagerank", "fair:attribute=gender,group=woman", "inform"])
    warehouse.rank("bare", scores={"m": [1.0, 1.0, 1.0]})
    warehouse.rank(
        "gaps", scores={"id": list("abcd"), "x": [1, None, -3, 2], "y": [None, None, 1, 2]}, ascending=True
    )
    odd = {"id": [MARKUP, "b", "c"], MARKUP: [MARKUP, "=1+1", None]}
    warehouse.rank(
        "odd",
        nodes=odd,
        edges=nx.path_graph(odd["id"]),
        models=f"pagerank:label={MARKUP[:4]}>",
        sensitive=[MARKUP],
    )
    random = np.random.default_rng(0)
    people = {
        "team": random.choice([MARKUP, "b", "c"], 300),
        "y": random.random(300) < 0.5,
        "s": random.random(300),
    }
    warehouse.classify(
        "scored", data=people | {"t": people["y"]}, label="t", prediction="y", score="s", threshold=0.5
    )
    warehouse.classify("amounts", data=people, label="y", prediction="s", task="regression")
    plan = {"label": "y", "sensitive": "team", "jobs": 1, "folds": 2}
    models = [f"logistic:c=0.01+1,label={MARKUP[:4]}>", "sklearn.dummy.DummyClassifier"]
    warehouse.experiment("tried", data=[people, people], models=models, fractions=[0.5, 1], **plan)
    warehouse.experiment("fitted", data=people, models="logistic", task="regression", **plan)
    shop = make_shop()
    shop["users"]["team"] = shop["users"]["team"].replace({"a": MARKUP, "b": None})
    warehouse.recommend("shop", **shop | {"items": shop["items"].replace("p", MARKUP)}, sensitive="team")
    warehouse.recommend(
        "log", interactions=shop["interactions"], lists={"user": ["u0"], "item": [1], "rank": [1]}
    )
    return Store(warehouse.folder)


@pytest.fixture(autouse=True)
def as_the_owner():
    with flask.Flask(__name__).app_context():
        flask.g.person = OWNER
        yield


def analyse(store, query):
    return Analysis(store, View.from_query(query))


def draw(store, name, query):
    return tabs.PANELS[name].draw(analyse(store, query))


@pytest.mark.parametrize(
    "query",
    [
        "audit=network&mode=side-by-side&cluster=model:3&node=p0001&promoted=1",
        "audit=network&top=1500&delta=0&demoted=1&cluster=base:900",
        "audit=network&by=posts&by=region&bin=posts=none&cohort=all",
        "audit=network&by=&ranks=1500:1500",
        "audit=network&top=1&where=in_degree=0",
        "audit=network&model=pagerank&where=gender=man&by=age&node=p0002",
        "audit=bare&top=2",
        "audit=gaps&node=b",
        "audit=odd",
        "audit=odd&tab=history",
        "audit=scored&tab=history&by=&model=s&measure=fpr",
        "audit=network&tab=search&measure=shift&cohort=all",
        "audit=network&tab=compare&quality=promoted",
        "audit=scored&model=s&threshold=2&reference=team=b",
        "audit=scored&model=y&by=&measure=precision",
        "audit=scored&model=s&tab=search&measure=calibration",
        "audit=scored&tab=compare&model=s&threshold=0.2",
        "audit=amounts&measure=mean_error",
        "audit=amounts&tab=compare",
        "audit=tried_data1&tab=compare&x=fraction&y=fit_seconds&validate=sklearn.dummy.DummyClassifier",
        "audit=tried_data2&tab=compare&x=parameter.c&y=auc&quality=f1&fairness=fit_seconds",
        "audit=fitted&tab=compare",
        "audit=shop&facet=provider&group=[null]&measure=popularity_lift&min_size=2",
        "audit=shop&by=&cross=team&with=spending&bin=spending=q3",
        "audit=shop&tab=search&depth=full&min_size=1",
        "audit=shop&tab=compare&min_size=1&by=activity&fairness=provider_gini",
        "audit=log&measure=auc&bin=activity=q2",
    ],
)
def test_every_panel_draws_valid_figures_in_which_text_stays_text(store, query):
    analysis = analyse(store, query)
    assert tabs.settings(analysis)["by"]["value"] == list(analysis.question.by)
    layout = to_json_plotly(tabs.layout(store, analysis.run, analysis.view))
    for panel in (panel for panel in tabs.PANELS.values() if f'"{panel.name}-title"' in layout):
        drawn = panel.draw(analysis)
        assert drawn.body is not None or drawn.note
        assert drawn.body is None or isinstance(panel.numbers(analysis), list)
        if panel.form == "figure" and drawn.body:
            figure = json.loads(to_json_plotly(go.Figure(drawn.body)))
            for trace in figure["data"]:
                trace.pop("customdata", None)
            assert "<img" not in json.dumps(figure)


def test_a_long_selection_becomes_bars_that_fill_their_boxes_and_stay_small(store):
    figure = draw(store, "rank-mapping", "audit=network&top=1500&delta=0&promoted=1").body
    bars = [trace for trace in figure["data"] if trace.get("name") == "model"]
    widths = np.bincount(
        np.unique([y for bar in bars for y in bar["y"]], return_inverse=True)[1],
        [x for bar in bars for x in bar["x"]],
    )
    assert widths == pytest.approx([widths[0]] * 40)
    assert len(to_json_plotly(figure)) < 300_000


def test_past_ten_groups_the_rest_are_grey_until_pinned(store):
    query = "audit=network&by=field&by=region"
    assert sum(bool(swatch.letter) for swatch in analyse(store, query).palette.swatches) == 10
    pinned = analyse(store, f'{query}&pin=["sales","west"]').palette.swatches
    assert [swatch.label for swatch in pinned if swatch.letter] == ["sales · west"]


def test_findings_allow_for_every_attribute_tried(warehouse):
    alarms = 0
    for seed in range(30):
        random = np.random.default_rng(seed)
        columns = {f"a{n}": random.choice(list("xyz"), 400) for n in range(8)}
        warehouse.rank("luck", scores={**columns, "m": random.random(400)}, score="m")
        findings = analyse(Store(warehouse.folder), "audit=luck&top=150").findings
        alarms += any("unlikely to be chance" in finding.sentence for finding in findings)
    assert alarms <= 3  # about 17 without the correction


def test_downloads_keep_formulas_from_running_and_explain_a_bad_link(store):
    client = app_of(store).server.test_client()
    rows = csv.DictReader(client.get("/numbers/groups.csv?audit=odd").text.splitlines())
    assert [row[MARKUP] for row in rows] == [MARKUP, "'=1+1", ""]
    refusal = client.get("/numbers/groups.csv?audit=network&top=many")
    assert (refusal.status_code, refusal.mimetype) == (400, "text/plain")


def test_a_download_is_named_for_its_view(store):
    view = {"audit": "network", "by": "gender", "model": "inform", "where": "posts>=5"}
    sent = app_of(store).server.test_client().get("/numbers/groups.csv", query_string=view)
    assert (
        'filename="network-run-1-inform-gender-posts-from-5-groups.csv"'
        in sent.headers["Content-Disposition"]
    )


def test_views_that_differ_have_downloads_of_different_names(store):
    client, view = app_of(store).server.test_client(), "audit=network&by=gender"
    links = [
        f"/numbers/groups.csv?{view}&{own}" for own in ("top=20", "top=30", "where=posts>-5", "where=posts>5")
    ]
    links += [f"/report.xlsx?{view}&suppress={least}" for least in (5, 0)]
    names = [client.get(link).headers["Content-Disposition"] for link in links]
    assert len(set(names)) == len(names)
    assert ["PRIVATE" in name for name in names[-2:]] == [False, True]


@pytest.mark.parametrize(
    "label",
    [
        "self_reported_background_of_the_applicant=Native Hawaiian, state=Ohio",
        "race=Asian-Pacific-Islander-or-Native-Hawaiian-or-Other, marital-status=Married-spouse-absent",
    ],
)
def test_a_long_label_breaks_between_words_and_loses_none(label):
    lines = wrapped(label, 24).split("<br>")
    assert re.findall("[A-Za-z]+", " ".join(lines)) == re.findall("[A-Za-z]+", label)
    assert max(map(len, lines)) <= 36


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (0.33, "0.330"),
        (0.09996, "0.100"),
        (0, "0"),
        (0.9999, "0.999"),
        (float("nan"), "–"),
        (float("-inf"), "−∞"),
    ],
)
def test_the_figures_of_a_column_have_the_same_digits(value, shown):
    assert NDCG.show(value) == shown


def test_one_group_is_not_called_evenly_ranked(store):
    assert evenhand.open(store.folder)["network"].groups("gender", where="gender=man").summary["ndkl"] is None


def test_an_empty_warehouse_and_an_unknown_audit_say_what_to_do(store, tmp_path):
    assert "evenhand demo" in to_json_plotly(page_for(Store(tmp_path), None, View()))
    assert "Did you mean" in to_json_plotly(page_for(store, None, View.from_query("audit=netwrk")))


def test_a_notebook_figure_has_the_tables_numbers_and_no_upload_button(store):
    result = evenhand.open(store.folder)["network"].groups("gender")
    figure = result.plot()
    assert list(figure.data[0].x) == [row["selection_rate"] for row in result]
    assert '"showSendToCloud": false' in figure.to_html(include_plotlyjs=False)
    assert "&lt;img" in evenhand.open(store.folder)["odd"].groups()._repr_html_()
