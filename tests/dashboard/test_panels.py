"""Every panel of a view, as data, without a browser."""

import json
import re

import plotly.graph_objects as go
import pytest
from plotly.io.json import to_json_plotly

from evenhand_dashboard.pages import tabs
from evenhand_warehouse.messages import mentions
from tests.support import app_of

# Between them these draw every figure.
VIEWS = [
    "audit=network&mode=side-by-side&cluster=model:3&node=p0001&promoted=1&model=pagerank",
    "audit=odd",
    "audit=odd&tab=history",
    "audit=network&tab=compare&quality=promoted",
    "audit=scored&model=s&threshold=2&reference=team=b",
    "audit=scored&model=s&tab=search&measure=calibration",
    "audit=scored&tab=compare&model=s&threshold=0.2",
    "audit=tried_data1&tab=compare&x=fraction&y=fit_seconds&validate=sklearn.dummy.DummyClassifier",
    "audit=shop&tab=items&facet=provider&group=[null]",
    "audit=odd&tab=why",
    "audit=scored&tab=why",
    "audit=network&tab=why&model=pagerank&node=p0001",
    "audit=shop&facet=provider&group=[null]&measure=popularity_lift&min_size=2",
]
MORE_VIEWS = [
    "audit=network&mode=side-by-side&cluster=model:3&node=p0001&promoted=1",
    "audit=network&top=1500&delta=0&demoted=1&cluster=base:900",
    "audit=network&by=posts&by=region&bin=posts=none&cohort=all",
    "audit=network&by=&ranks=1500:1500",
    "audit=network&top=1&where=in_degree=0",
    "audit=network&model=pagerank&where=gender=man&by=age&node=p0002",
    "audit=network&tab=search&measure=shift&cohort=all",
    "audit=bare&top=2",
    "audit=gaps&node=b",
    "audit=scored&tab=history&by=&model=s&measure=fpr",
    "audit=scored&model=y&by=&measure=precision",
    "audit=amounts&measure=mean_error",
    "audit=amounts&tab=compare",
    "audit=tried_data2&tab=compare&x=parameter.c&y=auc&quality=f1&fairness=fit_seconds",
    "audit=fitted&tab=compare",
    "audit=shop&by=&cross=team&with=spending&bin=spending=q3",
    "audit=shop&tab=search&depth=full&min_size=1",
    "audit=shop&tab=compare&min_size=1&by=activity&fairness=provider_gini",
    "audit=bare&tab=why",
    "audit=gaps&tab=why",
    "audit=amounts&tab=why",
    "audit=shop&tab=why",
    "audit=log&tab=items",
    "audit=shop&side=items&tab=search&min_size=2",
    "audit=log&side=items&min_size=2",
    "audit=shop&side=items&by=category&min_size=2",
    "audit=shop&side=items&tab=why&min_size=2",
    "audit=shop&side=providers&tab=items&by=items&min_size=1",
    "audit=shop&side=providers&tab=compare&where=items>1",
    "audit=shop&side=providers&tab=history",
    "audit=log&measure=auc&bin=activity=q2",
]


@pytest.fixture(
    scope="module", params=VIEWS + [pytest.param(view, marks=pytest.mark.slow) for view in MORE_VIEWS]
)
def analysis(request, examples):
    return examples.analyse(request.param)


@pytest.fixture(scope="module")
def panels(analysis, as_the_owner):
    """Each panel that the view lays out, with what it draws."""
    layout = to_json_plotly(tabs.layout(analysis.store, analysis.run, analysis.view))
    return [
        (panel, panel.draw(analysis)) for panel in tabs.PANELS.values() if f'"{panel.name}-title"' in layout
    ]


@pytest.fixture(scope="module")
def figures(panels):
    return [drawn.body for panel, drawn in panels if panel.form == "figure" and drawn.body]


def test_every_control_is_told_what_to_show(analysis, as_the_owner):
    layout = to_json_plotly(tabs.layout(analysis.store, analysis.run, analysis.view))
    controls = set(re.findall(r'"(?:control|switch)":\s*"(\w+)"', layout))
    assert controls - {"another_attribute"} <= tabs.settings(analysis).keys()


@pytest.fixture(scope="module")
def sent(analysis, panels):
    """What the browser is sent for each panel."""
    query = analysis.view.changed({"_panel": [panel.name for panel, _ in panels]}).link
    return app_of(analysis.store).server.test_client().get(f"/panels.json{query}").json["panels"]


def test_every_panel_is_sent(panels, sent):
    assert list(sent) == [panel.name for panel, _ in panels]


def test_no_panel_holds_an_unworded_option(sent):
    assert mentions(json.dumps(sent, ensure_ascii=False)) == []


def test_no_panel_names_a_flag(sent):
    prose = {name: panel for name, panel in sent.items() if name != "runs"}  # which gives each run's command
    assert re.findall(r"\s--[a-z]+", json.dumps(prose)) == []


def test_a_panel_that_shows_something_has_numbers(analysis, panels):
    for panel, drawn in panels:
        if drawn.body is not None:
            assert isinstance(panel.numbers(analysis), list), panel.name


def test_users_text_stays_text_in_figures(figures):
    def without_keys_of_groups(part):  # which say what a click follows, and are never drawn
        return {name: value for name, value in part.items() if name != "group"}

    for figure in json.loads(to_json_plotly(figures), object_hook=without_keys_of_groups):
        for trace in figure["data"]:
            trace.pop("customdata", None)
            trace.pop("meta", None)
        assert "<img" not in json.dumps(figure)


@pytest.mark.slow  # Plotly's check takes longer than all the drawing
def test_plotly_accepts_every_figure(figures):
    for figure in figures:
        assert len(go.Figure(figure).data) == len(figure["data"])


def test_a_panel_names_a_refused_option_by_its_label(examples):
    examples.audit("scored")
    client = app_of(examples.store).server.test_client()
    answer = client.get("/panels.json?audit=scored&min_size=0&_settings=1").json
    assert "“Minimum group size” (0)" in str(answer["alert"])
