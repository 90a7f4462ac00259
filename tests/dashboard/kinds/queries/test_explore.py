"""What Explore draws for a log of ranked lists, without a browser."""

import json
import re

import pytest
from plotly.io.json import to_json_plotly

import evenhand
from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.gap_bars import Gap, gap_bars
from evenhand_dashboard.pages import filtering, history, tabs
from evenhand_dashboard.pages.leads import lead_of
from evenhand_dashboard.state import View
from evenhand_warehouse.kinds.queries.measures import REPRESENTATION
from tests.dashboard.kinds.ranking.marks import elements, text_of
from tests.support import app_of

ODD = "it's <img src=x> 100%"
# Each query's candidates, in the order of `live`. Those up to "d" are of the red team.
LISTS = {"even": "aebfcgdh", "Skewed": "abcdefgh", "skewed": "abecdfgh", ODD: "ea"}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    rows = []
    for query, order in LISTS.items():
        for rank, person in enumerate(order, 1):
            team = "red" if person <= "d" else "blue"
            job = "clerk" if query == "even" else "cook"
            rows.append((query, job, person, team, rank, len(order) + 1 - rank, 1, rank % 3))
    names = ("query", "job", "id", "team", "live", "reversed", "flat", "relevance")
    warehouse = evenhand.open(tmp_path_factory.mktemp("log"))
    log = dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
    warehouse.queries("log", results=log, rank=["live", "flat", "reversed"], relevance="relevance")
    scores = list(range(3000))
    long = {
        "query": ["q"] * 3000,
        "team": [f"t{score % 30}" for score in scores],
        "a": scores,
        "b": scores[::-1],
    }
    warehouse.queries("long", results=long, score=["a", "b"])
    return warehouse._store


@pytest.fixture(scope="module")
def analyse(store):
    def analysis_of(audit="log", **parameters):
        view = View().changed({"audit": audit, "by": "team", "top": "4"} | parameters)
        return Analysis(store, view)

    return analysis_of


@pytest.fixture(scope="module")
def draw(analyse):
    return lambda panel, **parameters: tabs.PANELS[panel].draw(analyse(**parameters)).body


def drawn_ids(body):
    return "".join(attributes["data-candidate"] for _, attributes, _ in elements(body, "candidate"))


def test_the_most_skewed_query_opens_first(draw):
    assert "Query “Skewed”" in text_of(draw("one-query", model="live"))


def test_the_base_stands_beside_the_model(draw):
    assert drawn_ids(draw("one-query", query="even")) == "aebfcgdh" + "hdgcfbea"


def test_the_base_itself_stands_beside_its_pool(draw):
    body = draw("one-query", model="live", query="skewed")
    assert "red 4 (50.0%) 3  in the top, 2 by chance" in text_of(body)


def test_tied_candidates_share_the_top(draw):
    assert "red 4 (50.0%) 4 2 2" in text_of(draw("one-query", model="flat", query="Skewed"))


def test_the_edge_of_a_top_that_is_a_share_goes_by_the_pool(draw):
    [(_, _, words)] = elements(draw("one-query", model="live", query="even", top="30%"), "top-edge")
    assert words == ["end of the top 3"]


@pytest.mark.parametrize(("typed", "opened"), [(" EVEN ", "even"), ("skewed", "skewed"), (ODD, ODD)])
def test_a_query_is_found_by_its_name(draw, typed, opened):
    assert f"Query “{opened}”" in text_of(draw("one-query", query=typed))


def test_part_of_a_name_offers_the_queries_that_hold_it(draw):
    assert text_of(draw("one-query", query="KEW")).endswith("2 names hold it: Skewed skewed")


def test_a_per_cent_sign_is_no_wildcard(draw):
    assert "1 name holds it" in text_of(draw("one-query", query="%"))


def test_a_query_that_the_filter_leaves_out_says_so(draw):
    assert "The filter leaves out this query" in text_of(draw("one-query", query="even", where="job=cook"))


def test_stepping_stays_inside_the_filter(draw):
    assert "1 of 3, by strength of evidence" in text_of(draw("one-query", where="job=cook"))


def test_candidates_whom_the_filter_leaves_out_keep_their_places(draw):
    assert drawn_ids(draw("one-query", model="live", query="even", where="team=red")) == "aebfcgdh"


def test_a_querys_numbers_are_its_whole_pool_in_the_models_order(analyse):
    rows = tabs.PANELS["one-query"].numbers(analyse(query=ODD))
    assert [(row["id"], row["model_rank"], row["base_rank"]) for row in rows] == [("a", 1, 2), ("e", 2, 1)]


def test_a_long_list_stays_small(draw):
    assert len(to_json_plotly(draw("one-query", audit="long"))) < 100_000


def test_a_position_says_its_counts(draw):
    tips = [
        attributes.get("data-tip")
        for _, attributes, _ in elements(draw("positions", model="live"), "position")
    ]
    lines = [
        "red",
        "Position 1, in 4 lists",
        "Holds 3 of 4 places: 75.0%",
        "Its share of the pools would give 2: 50.0%",
        "That is a ratio of 1.50",
    ]
    assert "\n".join(lines) in tips


def test_the_positions_in_the_top_add_up_to_the_group_table(analyse):
    analysis = analyse(model="live")
    in_top = [row for row in tabs.PANELS["positions"].numbers(analysis) if row["last_position"] <= 4]
    added = {team: sum(row["held"] for row in in_top if row["team"] == team) for team in ("blue", "red")}
    assert added == {row["team"]: row["selected"] for row in analysis.table.flat_rows()}


def test_representation_is_drawn_against_1(draw):
    assert "in proportion 1.00" in text_of(draw("dots"))


def test_homes_bars_of_representation_start_at_1():
    bars = elements(gap_bars(Gap(REPRESENTATION, "red", 0.75, "blue", 1.25)), "sample")
    assert [attributes["style"] for _, attributes, _ in bars] == [
        "left:25.00%;width:25.00%",
        "left:50.00%;width:25.00%",
    ]


def test_home_does_not_call_rows_candidates(analyse):
    assert lead_of(analyse()).sizes == ("26 rows", "3 models")


def test_an_attributes_bar_is_the_gap_of_its_table(analyse):
    analysis = analyse(model="live", min_size="1")
    bars = {row["attribute"]: row["value"] for row in tabs.PANELS["query-attributes"].numbers(analysis)}
    assert bars == {"job": None, "team": pytest.approx(analysis.summary["gap"])}


def test_history_does_not_call_the_loss_of_an_advantage_worse(warehouse, as_the_owner):
    for red_first in (380, 240):
        teams = ["red", "blue"] * red_first + ["blue", "red"] * (400 - red_first)
        log = {"query": [row // 2 for row in range(800)], "team": teams, "rank": [1, 2] * 400}
        warehouse.queries("log", results=log, rank="rank")
    analysis = Analysis(warehouse._store, View.from_query("audit=log&by=team&top=1"))
    tags = elements(history.ANSWER.draw(analysis).body, "tag")
    assert [words for _, _, [words] in tags] == ["Better", "Nearer its share"]


def test_who_gains_counts_people_and_not_their_rows(draw):
    assert "4 candidates. Of their 13 rows" in text_of(draw("gains", chosen="reversed"))


def test_ndkl_stands_beside_its_level_by_chance(draw):
    assert re.search(r"NDKL +[\d.]+ +[\d.]+ by chance", text_of(draw("query-findings")))


def test_every_measure_on_offer_is_the_one_that_is_then_shown(analyse):
    offered = [choice["value"] for choice in tabs.settings(analyse())["measure"]["data"]]
    assert [analyse(measure=name).outcomes.tested.name for name in offered] == offered


def test_the_filter_counts_people_and_not_their_rows(store, analyse):
    assert filtering.offered(store, analyse().view, "team") == {"blue": 4, "red": 4}


@pytest.mark.parametrize(
    "query",
    [
        "audit=log&by=",
        "audit=log&by=job",
        "audit=log&by=team&by=job&model=flat&top=100%25&beside=nothing",
        "audit=log&by=team&where=team=red&top=99&beside=(pool)",
        "audit=log&by=team&within=job&min_size=1&query=%00",
        "audit=log&by=team&min_size=1&tab=compare",
        "audit=log&by=team&tab=history",
        "audit=long&by=team&top=2000&model=a",
    ],
)
def test_no_panel_fails(store, query, as_the_owner):
    view = View.from_query(query)
    layout = to_json_plotly(tabs.layout(store, store.run(view.text("audit")), view))
    names = [name for name in tabs.PANELS if f'"{name}-title"' in layout]
    link = view.changed({"_panel": names, "_settings": "1"}).link
    answer = app_of(store).server.test_client().get(f"/panels.json{link}").json
    failed = [name for name in names if "failure" in json.dumps(answer["panels"][name]["note"])]
    assert failed == []
