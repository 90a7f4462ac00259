"""Why, with controls: the waterfall, the cost and the people, and who may see them."""

import json
import re

import flask
import pyarrow as pa
import pytest
from werkzeug.exceptions import HTTPException

import evenhand
from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.sessions import Person
from evenhand_dashboard.figures.elements import as_trees
from evenhand_dashboard.figures.waterfall import waterfall
from evenhand_dashboard.kinds.amounts import page
from evenhand_dashboard.pages import tabs
from evenhand_dashboard.pages.why_gap import gap_of, split_of
from evenhand_dashboard.report.charts import chart
from evenhand_dashboard.state import View
from tests.staff import staff
from tests.warehouse.why.payroll import ASKED, payroll

PLAIN = "audit=pay&tab=why&by=sex&reference=sex=m"
CONTROLLED = f"{PLAIN}&controls=job,tenure"


@pytest.fixture(scope="module")
def audits(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("why"))
    warehouse.amounts("pay", data=payroll(), amount="pay")
    return warehouse


def analysis_of(audits, query):
    return Analysis(audits._store, View.from_query(query))


def as_a(role, work):
    with flask.Flask(__name__).app_context():
        flask.g.person = Person("someone", role)
        return work()


def words_of(panel, analysis, role="analyst"):
    drawn = as_a(role, lambda: tabs.PANELS[panel].draw(analysis))
    return json.dumps(as_trees([drawn.body, drawn.note]), ensure_ascii=False)


def test_the_conclusion_is_that_of_explain(audits):
    rows = tabs.PANELS["conclusion"].numbers(analysis_of(audits, CONTROLLED))
    assert [row["sentence"] for row in rows] == audits["pay"].explain(**ASKED).conclusion


def test_without_controls_an_amounts_gap_is_compared_within_each_attribute(audits):
    assert "of the gap goes with job" in words_of("conclusion", analysis_of(audits, PLAIN))


def test_without_controls_one_link_chooses_the_likely_ones(audits):
    link = re.findall(r'"href": "([^"]*)"', words_of("waterfall", analysis_of(audits, PLAIN)))[0]
    assert analysis_of(audits, link).question.controls == ("job", "tenure")


@pytest.mark.parametrize("panel", ["conclusion", "search"])
def test_of_a_median_the_reader_is_sent_to_the_mean(audits, panel):
    [link] = re.findall(r'"href": "([^"]*)"', words_of(panel, analysis_of(audits, f"{PLAIN}&measure=median")))
    assert analysis_of(audits, link).outcomes.tested.name == "mean"


def test_a_gap_that_shows_only_after_controls_leads_the_findings(warehouse):
    rows = range(200)
    data = {
        "sex": ["f" if row % 2 else "m" for row in rows],
        "grade": [row // 20 for row in rows],
        "pay": [1000 + row // 20 * 500 - row % 2 * 100 + row % 7 * 10 for row in rows],
    }
    warehouse.amounts("pay", data=pa.table(data), amount="pay")
    words = words_of(page.FINDINGS.name, analysis_of(warehouse, "audit=pay&by=sex&controls=grade"))
    assert words.index("After controls for grade") < words.index("Before controls, no group")


def test_a_controls_values_are_still_shown(audits):
    assert "job 3" in words_of("strata", analysis_of(audits, f"{CONTROLLED}&log=1"))


@pytest.mark.parametrize(("role", "is_shown"), [("analyst", True), ("viewer", False)])
def test_only_an_analyst_is_shown_the_people(audits, role, is_shown):
    furthest = audits["pay"].explain(**ASKED).tables["individuals"][0]["id"]
    assert (f'"{furthest}"' in words_of("shortfalls", analysis_of(audits, CONTROLLED), role)) == is_shown


@pytest.mark.parametrize("panel", ["shortfalls", "cost-of-closing"])
def test_a_viewer_is_refused_the_csv(audits, panel):
    with pytest.raises(HTTPException) as refused:
        as_a("viewer", lambda: tabs.PANELS[panel].numbers(analysis_of(audits, CONTROLLED)))
    assert refused.value.response.status_code == 403


def test_the_waterfall_can_be_printed(audits):
    analysis = analysis_of(audits, CONTROLLED)
    assert "tenure" in chart(waterfall(split_of(analysis, gap_of(analysis)))).svg


@pytest.fixture(scope="module")
def with_a_bonus(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("bonus"))
    warehouse.amounts("staff", data=staff()[["sex", "team", "pay", "bonus"]], amount=["pay", "bonus"])
    return warehouse


def test_another_amount_has_its_bar_in_the_waterfall(with_a_bonus):
    analysis = analysis_of(with_a_bonus, "audit=staff&tab=why&by=sex&model=bonus&controls=pay,team")
    assert '"pay"' in words_of("waterfall", analysis)


def test_a_gap_in_a_share_has_no_cost(with_a_bonus):
    analysis = analysis_of(with_a_bonus, "audit=staff&by=sex&model=bonus&controls=team&measure=receiving")
    assert as_a("analyst", lambda: tabs.PANELS["cost-of-closing"].numbers(analysis)) == []
