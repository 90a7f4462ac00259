"""What Explore and Home draw for amounts, and how a link's controls are mended, without a browser."""

import json

import flask
import pyarrow as pa
import pytest

import evenhand
from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.sessions import OWNER, Person
from evenhand_dashboard.figures.elements import as_trees
from evenhand_dashboard.kinds.amounts import page, spread
from evenhand_dashboard.pages import after_controls, held_constant
from evenhand_dashboard.pages.few_people import refuse_a_list_of_amounts
from evenhand_dashboard.pages.leads import lead_of
from evenhand_dashboard.pages.mending import mend
from evenhand_dashboard.state import View
from evenhand_pipeline.kinds.amounts.generator import generate_payroll
from evenhand_pipeline.kinds.amounts.recipe import PayrollRecipe

PANELS = (
    page.FINDINGS,
    spread.DISTRIBUTIONS,
    spread.QUARTILE_BANDS,
    after_controls.PANEL,
    held_constant.PANEL,
)
PAYROLL = generate_payroll(PayrollRecipe(rows=600))["payroll"]
VIEWER = Person("vi", "viewer")


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    data = PAYROLL.append_column("years, all", PAYROLL["tenure"])
    data = data.append_column("chief", pa.array(["yes"] + ["no"] * 599))
    data = data.append_column("badge", pa.array([f"b{row // 2 if row < 4 else row}" for row in range(600)]))
    warehouse = evenhand.open(tmp_path_factory.mktemp("pay"))
    warehouse.amounts("pay", data=data, **PayrollRecipe().audit_options)
    return warehouse


@pytest.fixture
def view(audit):
    def opened(query, person=OWNER, name="pay"):
        flask.g.person = person
        return Analysis(audit._store, View.from_query(f"audit={name}&{query}"))

    with flask.Flask(__name__).app_context():
        yield opened


def drawn(panel, analysis):
    shown = panel.draw(analysis)
    return json.dumps(as_trees([shown.body, shown.note]), ensure_ascii=False)


@pytest.mark.parametrize("person", [OWNER, VIEWER])
@pytest.mark.parametrize(
    "query",
    [
        "by=&controls=grade",
        "by=job_title&by=ethnicity&controls=tenure&log=1&min_size=1",
        "by=department&controls=job_title",
        "model=bonus&controls=base_pay&by=grade",
        "model=bonus&measure=receiving&controls=grade",
        "where=chief=yes&controls=grade",
        "measure=median&within=",
    ],
)
def test_every_panel_draws_numbers(view, query, person):
    analysis = view(query, person)
    for panel in PANELS:
        panel.numbers(analysis)
        assert "nan" not in drawn(panel, analysis).replace("inanc", "").replace("tenan", "")


def test_the_gap_after_controls_is_that_of_the_table(view, audit):
    [women, _] = audit["pay"].groups(by="sex", controls="job_title,grade", log=True)
    expected = f"−{1 - women['adjusted_ratio']:.1%}"
    assert expected in drawn(after_controls.PANEL, view("controls=job_title,grade&log=1"))


def test_a_notebook_draws_the_gap_before_and_after_controls(audit):
    groups = audit["pay"].groups(by="sex", controls="grade")
    [women, _] = groups
    assert list(groups.plot().data[0].x) == [women["ratio"], women["adjusted_ratio"]]


def test_a_notebook_draws_medians_beside_means(audit):
    assert [trace.name for trace in audit["pay"].groups(by="sex").plot().data] == ["mean", "median"]


def test_without_controls_one_line_offers_them(view):
    assert after_controls.PANEL.draw(view("")).body is None


def test_a_group_that_a_control_gives_away_is_told_why_it_has_no_figure(view):
    assert "no figure after controls" in drawn(after_controls.PANEL, view("by=department&controls=job_title"))


def test_a_bands_shares_are_those_of_the_sorted_payroll(view):
    highest = PAYROLL.sort_by([("base_pay", "descending")])["sex"].to_pylist()[:150]
    shares = {(row["band"], row["sex"]): row["share"] for row in spread.QUARTILE_BANDS.numbers(view(""))}
    assert shares["upper", "Female"] == pytest.approx(highest.count("Female") / 150, abs=1 / 150)


@pytest.mark.parametrize(("person", "sees"), [(OWNER, True), (VIEWER, False)])
def test_only_an_analyst_sees_one_persons_pay_in_a_chart(view, person, sees):
    own = f"{PAYROLL['base_pay'][0].as_py():,}"
    assert (own in drawn(spread.DISTRIBUTIONS, view("by=chief&min_size=1", person))) is sees


def test_a_viewer_sees_no_bands_of_a_few_people(view):
    assert spread.QUARTILE_BANDS.draw(view("where=job_title=Director", VIEWER)).body is None


def test_home_leads_with_the_two_means(view):
    means = PAYROLL.to_pandas().groupby("sex").base_pay.mean()
    gap = lead_of(view("")).gap
    assert [gap.value, gap.reference_value] == pytest.approx(list(means))


def test_the_square_of_a_name_with_a_comma_can_be_linked(view):
    terms = [held_constant.linked(term) for term in ("years, all", "years, all^2")]
    [control] = held_constant.chosen(view("&".join(f"controls={term}" for term in terms)))
    assert control.powers == (1, 2)


@pytest.mark.parametrize(
    ("asked", "left"),
    [
        ("within=location&controls=grade", "controls=grade"),
        ("controls=grade&log=1&within=location", "within=location"),
        ("measure=median&controls=grade", "controls=grade"),
        ("controls=grade&measure=median", "measure=median"),
        ("controls=age,grade,grade^2&by=grade", "by=grade&controls=age"),
        ("controls=grade&categorical=grade&log=1&by=grade", "by=grade"),
        ("controls=age,age^2&bin=age=40", "bin=age=40&controls=age"),
        ("controls=base_pay,age&model=base_pay", "model=base_pay&controls=age"),
        ("controls=age&log=1&measure=in_upper_quartile", "controls=age&measure=in_upper_quartile"),
        ("controls=age&categorical=grade", "controls=age"),
        ("controls=badge,age", "controls=age"),
        ("log=1", ""),
        ("controls=grade&reference=grade=3&by=age&within=location", "by=age&within=location"),
    ],
)
def test_what_a_choice_makes_impossible_is_dropped(audit, asked, left):
    mended = mend(audit._store, View.from_query(f"audit=pay&{asked}"))
    assert (mended.view, bool(mended.note)) == (View.from_query(f"audit=pay&{left}"), True)


def test_a_control_that_the_audit_lacks_is_refused(audit):
    with pytest.raises(evenhand.EvenhandError, match="grde"):
        mend(audit._store, View.from_query("audit=pay&controls=grde"))


def test_a_viewer_is_refused_groups_that_would_list_everyones_pay(view):
    with pytest.raises(evenhand.EvenhandError, match="most people are in groups of under 5"):
        refuse_a_list_of_amounts(view("by=badge", VIEWER))


@pytest.mark.parametrize(("query", "person"), [("by=badge", OWNER), ("by=job_title&by=sex", VIEWER)])
def test_wider_groups_and_analysts_are_not_refused(view, query, person):
    refuse_a_list_of_amounts(view(query, person))


def test_a_gap_in_percentages_is_drawn_in_points_as_its_finding_has_it(audit, view):
    rates = pa.array([f"{pay / 10_000:.2f}%" for pay in PAYROLL["base_pay"].to_pylist()])
    audit.amounts("loans", data=PAYROLL.append_column("rate", rates), amount="rate", sensitive="sex")
    analysis = view("controls=tenure&reference=sex%3DMale", name="loans")
    assert "minus that of Male, in points" in drawn(after_controls.PANEL, analysis)
