"""The Jobs, Data and Removed pages, the SQL tab and the menus, with a real mouse and keyboard."""

import io
from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from filelock import FileLock
from playwright.sync_api import expect

import evenhand
from tests.browser.reading import parameters
from tests.browser.serving import serving, settle
from tests.support import applicants

SQL_TAB = "audit=hiring&tab=sql"
DRAFT = "SELECT 'a draft'"


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    warehouse = evenhand.open(tmp_path_factory.mktemp("team"))
    warehouse.classify("hiring", data=applicants(), prediction="hired", sensitive="sex")
    return warehouse._store


@pytest.fixture(scope="module")
def server(browser, team):
    with serving(team.folder) as served:
        yield served


@pytest.fixture
def open_page(browser, server):
    """Opens a link. The page lists the addresses that it posts to, and the test fails on a logged error."""
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    page = context.new_page()
    faults = []
    page.posted = []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on(
        "request", lambda sent: sent.method == "POST" and page.posted.append(sent.url.removeprefix(server))
    )

    def at(query):
        page.goto(f"{server}?{query}")
        settle(page)
        return page

    yield at
    context.close()
    assert faults == []


def upload(store, name):
    return store.uploads.add(name, io.BytesIO(applicants().to_csv(index=False).encode()), "ana")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    settle(page)


@pytest.fixture
def held_job(team):
    """A job that waits, as if another server were busy, until it is released."""
    team.jobs.folder.mkdir(exist_ok=True)
    with FileLock(team.jobs.folder / "lock") as lock:
        values = {"data": upload(team, "people.csv").id, "prediction": ["hired"], "sensitive": ["sex"]}
        lock.job = team.jobs.add("screen", {"form": "classify", "values": values}, "ana")
        yield lock


def test_a_double_click_on_remove_is_sent_once(open_page, team):
    upload(team, "twice.csv")
    page = open_page("page=data")
    button(page, "Remove twice.csv").dblclick()
    expect(page.locator("#notice")).to_contain_text("Removed twice.csv.")
    settle(page)
    assert page.posted.count("action") == 1


def test_a_slow_double_click_does_not_restore_the_row_that_moves_up(open_page, team):
    for name in ("second.csv", "first.csv"):
        team.trash.remove("upload", upload(team, name).id, "ana")
    page = open_page("page=removed")
    button(page, "Restore first.csv").click()
    expect(button(page, "Restore first.csv")).to_have_count(0)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    settle(page)
    assert page.posted.count("action") == 1


def test_a_double_click_on_cancel_does_not_go_on_to_remove(open_page, held_job):
    page = open_page("page=jobs")
    page.locator(f"#job-{held_job.job}").get_by_role("button", name="Cancel").dblclick(delay=100)
    expect(page.locator(f"#job-{held_job.job} .tag")).to_have_text("Cancelled")
    assert page.posted.count("action") == 1


def test_a_view_is_saved_once_for_two_presses_of_enter(open_page):
    page = open_page("audit=hiring")
    button(page, "Share").dblclick()
    page.get_by_label("Title").fill("By sex")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator(".saved")).to_contain_text("By sex")
    assert page.posted.count("action") == 1


def test_a_view_without_a_title_is_not_sent(open_page):
    page = open_page("audit=hiring")
    button(page, "Share").click()
    button(page, "Save this view").click()
    expect(page.get_by_label("Title")).to_be_focused()
    assert "action" not in page.posted


def test_a_watched_job_opens_its_audit_and_back_returns_to_the_job(open_page, held_job):
    page = open_page(f"page=jobs&job={held_job.job}")
    expect(page.locator(f"#job-{held_job.job} .tag")).to_have_text("Waiting")
    held_job.release()
    expect(page.locator(".audit-name h1")).to_have_text("screen", timeout=120_000)
    page.go_back()
    expect(page.locator(f"#job-{held_job.job} .log")).to_contain_text("Storing the run")
    settle(page)
    assert parameters(page)["page"] == ["jobs"]


def with_draft(page):
    page.locator("#editor").click()
    page.keyboard.press("Control+a")
    page.keyboard.type(DRAFT)
    return page


@pytest.mark.parametrize("query", [SQL_TAB, f"{SQL_TAB}&sql=SELECT+1"])
def test_a_draft_survives_a_change_of_tab_and_a_reload(open_page, query):
    page = with_draft(open_page(query))
    follow(page, "History")
    follow(page, "SQL")
    expect(page.locator("#editor")).to_have_value(DRAFT)
    page.reload()
    expect(page.locator("#editor")).to_have_value(DRAFT)


def test_a_link_with_its_own_query_is_not_hidden_by_a_draft(open_page):
    with_draft(open_page(SQL_TAB))
    assert open_page(f"{SQL_TAB}&sql=SELECT+2").locator("#editor").input_value() == "SELECT 2"


def test_reset_drops_a_draft(open_page):
    page = with_draft(open_page(SQL_TAB))
    follow(page, "Reset the view")
    expect(page.locator("#editor")).to_have_value("")


@pytest.mark.parametrize("is_run", [False, True])
def test_a_draft_is_in_the_shared_link_only_once_it_is_run(open_page, is_run):
    page = with_draft(open_page(SQL_TAB))
    if is_run:
        page.keyboard.press("Control+Enter")
    button(page, "Share").click()
    button(page, "Copy the link").click()
    expect(page.locator("#transfer")).to_contain_text("copied")
    settle(page)
    assert ("draft" in page.evaluate("navigator.clipboard.readText()")) == is_run


def test_a_double_click_on_run_runs_the_query_once(open_page):
    page = with_draft(open_page(SQL_TAB))
    button(page, "Run").dblclick()
    expect(page.locator("#result .ag-cell")).to_have_text(["a draft"])
    settle(page)
    assert page.posted.count("query.json") == 1


def test_a_query_that_is_saved_is_the_one_in_the_editor(open_page, team):
    page = with_draft(open_page(f"{SQL_TAB}&sql=SELECT+1"))
    button(page, "Save").click()
    page.get_by_label("Title").fill("A query")
    button(page, "Save this query").click()
    expect(page.locator(".saved")).to_contain_text("A query")
    expect(page.locator("#result .ag-cell")).to_have_text(["a draft"])
    assert urlencode({"sql": DRAFT}) in team.views.all()[0].link


def test_a_mistake_in_a_query_is_said_in_the_place_of_its_rows(open_page):
    page = open_page(f"{SQL_TAB}&sql=SELECT+sexx+FROM+subjects")
    expect(page.locator("#result [role=alert]")).to_contain_text('"sexx"')


def test_of_300_columns_few_are_drawn_and_the_last_can_be_reached(open_page):
    columns = ", ".join(f"{number} AS c{number}" for number in range(300))
    page = open_page(f"{SQL_TAB}&{urlencode({'sql': f'SELECT {columns} FROM subjects'})}")
    page.locator("#result .ag-cell").first.hover()
    assert page.locator("#result .ag-header-cell").count() < 30
    page.mouse.wheel(100_000, 0)
    expect(page.locator('#result [row-index="0"] [col-id="299"]')).to_have_text("299")


@pytest.mark.parametrize(
    "query", ["page=jobs&job=1", "page=data", "page=removed", f"{SQL_TAB}&sql=FROM+subjects"]
)
def test_a_page_that_lists_things_passes_axe_and_fits_a_telephone(open_page, team, held_job, query):
    team.trash.remove("upload", upload(team, f"{'long-' * 20}.csv").id, "ana")
    page = open_page(query)
    team.jobs.cancel(held_job.job, "ana")
    page.set_viewport_size({"width": 390, "height": 844})
    settle(page)
    found = Axe().run(page).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"][:200]) for each in found] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
