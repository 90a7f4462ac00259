"""The Why tab's panels, as the server sends them."""

import json
import re
from urllib.parse import parse_qs

import flask
import pytest
from plotly.io.json import to_json_plotly

import evenhand
from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.sessions import Person
from evenhand_dashboard.figures.elements import as_trees
from evenhand_dashboard.pages import tabs
from evenhand_dashboard.state import View
from tests.warehouse.kinds.ranking.test_account import EDGES, NODES, SCORES

VIEWS = [
    "audit=imported&by=team&model=by_links",
    "audit=imported&by=team&model=by_links&where=side=left&within=side&within=out_degree&node=nobody",
    "audit=imported&by=in_degree&ranks=500:600",
    "audit=imported&by=team&measure=shift&cohort=all&base=by_links&bin=in_degree=3,9",
    "audit=imported&by=team&top=600",
    "audit=imported&by=",
    "audit=bare&top=2",
    "audit=gaps&node=b",
    "audit=odd&min_size=1&top=1",
    "audit=scored&model=s&measure=fpr",
    "audit=amounts&measure=mean_error&strata=nothing",
    "audit=shop&min_size=2&within=activity",
    pytest.param(
        "audit=network&model=pagerank&by=posts&by=gender&bin=posts=none&min_size=2", marks=pytest.mark.slow
    ),
]


@pytest.fixture(scope="module")
def analyse(examples, tmp_path_factory):
    """Gives a view of Why, in the examples or in a ranking with a graph and imported scores."""
    warehouse = evenhand.open(tmp_path_factory.mktemp("why"))
    warehouse.rank("imported", edges=EDGES, nodes=NODES, scores=SCORES)

    def analysis_of(query):
        if query.startswith("audit=imported"):
            return Analysis(warehouse._store, View.from_query(f"{query}&tab=why"))
        return examples.analyse(f"{query}&tab=why")

    return analysis_of


@pytest.fixture(scope="module", params=VIEWS)
def view(request, analyse, as_the_owner):
    """An analysis, and each panel of the tab with what it draws."""
    analysis = analyse(request.param)
    layout = to_json_plotly(tabs.tabs_of(analysis.run)["why"].layout(analysis.run))
    panels = [panel for panel in tabs.PANELS.values() if f'"{panel.name}-title"' in layout]
    return analysis, [(panel, panel.draw(analysis)) for panel in panels]


def words_of(panel, analysis):
    drawn = tabs.PANELS[panel].draw(analysis)
    return json.dumps(as_trees([drawn.body, drawn.note]), ensure_ascii=False)


def test_the_tab_leads_with_a_conclusion(view):
    _, panels = view
    [conclusion] = [drawn for panel, drawn in panels if panel.name.endswith("conclusion")]
    assert conclusion.body is not None


def test_no_panel_names_a_flag_or_shows_an_undefined_number(view):
    _, panels = view
    shown = [[drawn.note, drawn.body if panel.form == "content" else None] for panel, drawn in panels]
    text = json.dumps(as_trees(shown), ensure_ascii=False)
    assert re.findall(r'"[^"]*(?:\s--[a-z]|\w="|\bnan\b|\binf\b|\bNone\b)[^"]*"', text) == []


def test_each_claim_links_to_a_panel_that_is_drawn(view):
    _, panels = view
    [conclusion] = [drawn for panel, drawn in panels if panel.name.endswith("conclusion")]
    linked = set(re.findall(r'"href": "#([\w-]+)"', json.dumps(as_trees(conclusion.body))))
    assert linked <= {panel.name for panel, drawn in panels if drawn.body is not None}


def test_what_is_drawn_has_numbers(view):
    analysis, panels = view
    drawn_panels = [panel for panel, drawn in panels if drawn.body is not None]
    assert [panel.name for panel in drawn_panels if not panel.numbers(analysis)] == []


def test_the_controls_have_settings(view):
    analysis, _ = view
    assert {"group", "strata", "reference", "within"} <= tabs.settings(analysis).keys()


def test_the_conclusion_is_that_of_explain(analyse):
    analysis = analyse("audit=imported&by=team&model=by_links")
    explained = evenhand.open(analysis.store.folder)["imported"].explain("team", model="by_links")
    rows = tabs.PANELS["ranking-conclusion"].numbers(analysis)
    assert [row["sentence"] for row in rows] == explained.conclusion


def test_the_followed_group_is_explained(analyse):
    analysis = analyse('audit=imported&by=team&model=by_links&reference=team=a&group=["b"]')
    assert {row["explained"] for row in tabs.PANELS["degrees"].numbers(analysis)} == {"team=b"}


def test_following_the_reference_says_that_another_group_is_explained(analyse):
    view = "audit=imported&by=team&model=by_links&reference=team=a"
    before = words_of("ranking-conclusion", analyse(view))
    after = words_of("ranking-conclusion", analyse(f'{view}&group=["a"]'))
    assert ("is the reference group" in before, "is the reference group" in after) == (False, True)


def offered_links(analysis, role):
    with flask.Flask(__name__).app_context():
        flask.g.person = Person("someone", role)
        return re.findall(r'"href": "\?([^"]*)"', words_of("flows", analysis))


def test_an_analyst_is_offered_a_form_that_takes_the_stored_graph(analyse):
    [link] = offered_links(analyse("audit=imported"), "analyst")
    expected = {
        "page": ["new"],
        "form": ["rank"],
        "name": ["imported_computed"],
        "from_audit": ["imported@1"],
    }
    assert parse_qs(link) == expected


def test_a_viewer_is_offered_no_form(analyse):
    assert offered_links(analyse("audit=imported"), "viewer") == []
