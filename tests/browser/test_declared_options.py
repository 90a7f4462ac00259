"""An option that is only declared gets a working control, whether it is shared or a kind's own."""

import threading
from typing import Annotated, Literal

import pytest
from playwright.sync_api import expect
from pydantic import Field
from werkzeug.serving import make_server

import evenhand
from evenhand_dashboard.pages import kind_page, tabs
from evenhand_warehouse.kind import kind_named
from evenhand_warehouse.question import Question
from evenhand_warehouse.requests.option import Option
from evenhand_warehouse.requests.shapes import Texts
from tests.browser.reading import arrives, choose, enter
from tests.support import app_of, applicants

KIND = kind_named("classification")
AUDIT = "audit=hiring"


class LaterQuestion(Question):
    level: Annotated[float, Option("Level", "A shared number.")] = 0.95


class QuestionOfAKind(KIND.question, LaterQuestion):
    rounds: Annotated[int, Field(ge=1), Option("Rounds", "A whole number.")] = 5
    last: Annotated[int | None, Option("Last", "A name that another kind's control has too.")] = None
    share: Annotated[float | None, Option("Portion", "A number.")] = None
    side: Annotated[Literal["left", "right"], Option("Side", "A choice.")] = "left"
    exact: Annotated[bool, Option("Exact", "A switch.")] = False
    pooled: Annotated[bool, Option("Pooled", "A switch that starts on.")] = True
    remark: Annotated[str | None, Option("Remark", "A text.")] = None
    tags: Annotated[Texts, Option("Tags", "Several texts.")] = ()


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    """A server in this process, whose audits of decisions have the options above and no page of their own."""
    warehouse = evenhand.open(tmp_path_factory.mktemp("declared"))
    warehouse.classify("hiring", data=applicants(), prediction="hired", sensitive="sex")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(KIND), "question", QuestionOfAKind)
        patch.setattr(kind_page, "_page_named", lambda kind: kind_page.Page())
        patch.setitem(tabs.PANELS, kind_page.MODEL.name, kind_page.MODEL)
        server = make_server("127.0.0.1", 0, app_of(warehouse._store).server, threaded=True)
        thread = threading.Thread(target=server.serve_forever)
        thread.start()
        yield f"http://127.0.0.1:{server.port}/"
        server.shutdown()
        thread.join()


def box(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


@pytest.mark.parametrize(
    ("label", "name", "typed"),
    [
        ("Rounds", "rounds", "7"),
        ("Last", "last", "3"),
        ("Portion", "share", "1e-4"),
        ("Remark", "remark", "a, b"),
        ("Tags", "tags", "a, b"),
    ],
)
def test_what_is_typed_enters_the_link(visit, label, name, typed):
    page = visit(AUDIT)
    enter(page, label, typed)
    arrives(page, name, typed)
    expect(page.locator(".failure:not(.tag):visible")).to_have_count(0)


def test_a_cleared_box_goes_back_to_its_default(visit):
    page = visit(f"{AUDIT}&rounds=7")
    expect(box(page, "Rounds")).to_have_value("7")
    enter(page, "Rounds", "")
    arrives(page, "rounds")
    expect(box(page, "Rounds")).to_have_value("5")


def test_a_refused_value_stays_in_its_box_to_be_mended(visit):
    page = visit(AUDIT)
    enter(page, "Rounds", "0")
    arrives(page, "rounds", "0")
    expect(page.locator("#alert .failure")).to_contain_text("“Rounds” (0)")
    expect(box(page, "Rounds")).to_have_value("0")
    enter(page, "Rounds", "5")
    expect(page.locator(".failure:not(.tag):visible")).to_have_count(0)


def test_a_choice_enters_the_link(visit):
    page = visit(AUDIT)
    choose(page, "Side", "right")
    arrives(page, "side", "right")
    expect(box(page, "Side")).to_have_value("right")


@pytest.mark.parametrize(("label", "value"), [("Exact", "1"), ("Pooled", "0")])
def test_a_switch_stays_as_it_is_put(visit, label, value):
    page = visit(AUDIT)
    page.get_by_role("switch", name=label).click()
    arrives(page, label.lower(), value)
    expect(page.get_by_role("switch", name=label)).to_be_checked(checked=value == "1")


@pytest.mark.parametrize("tab", ["explore", "search"])
def test_a_shared_option_has_its_own_card_in_the_sidebar(visit, tab):
    page = visit(f"{AUDIT}&tab={tab}")
    expect(box(page.locator("#more-options"), "Level")).to_have_value("0.95")
    enter(page, "Level", "0.9")
    arrives(page, "level", "0.9")
