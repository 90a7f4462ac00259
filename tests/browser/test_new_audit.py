"""From a spreadsheet to a finding, with a mouse and a keyboard."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import evenhand
from tests.browser.reading import parameters
from tests.browser.serving import serving, settle
from tests.spreadsheets import hiring, workbook

JOB_MILLISECONDS = 180_000


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return evenhand.open(tmp_path_factory.mktemp("new") / "audits")._store


@pytest.fixture(scope="module")
def address(browser, store):
    with serving(store.folder) as served:
        yield served


@pytest.fixture
def spreadsheet(write):
    return write("Applicants 2025.xlsx", workbook(Applicants=hiring()))


def drop(page, path, target):
    """Drags a file from the desktop, as the browser's own input sees it."""
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    point = {"x": box["x"] + 30, "y": box["y"] + 10}
    dragged = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "data": dragged, **point})


def choose_file(page, label, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_label(label).click()
    chooser.value.set_files(path)


def answer(page, question, reply):
    page.get_by_role("group", name=question).get_by_role("radio", name=reply).click()
    settle(page)


def answer_about_hiring(page):
    answer(page, "means yes", "Hired")
    answer(page, "How should “Withdrew”", "Leave them out")
    answer(page, "is blank for 9 people", "Leave them out")
    answer(page, "good or bad", "Good for them")
    answer(page, "11 rows of “Age”", "not known")


def with_spreadsheet(visit, spreadsheet):
    page = visit("page=new")
    drop(page, spreadsheet, page.locator(".drop-zone"))
    expect(page.locator("#prompts")).to_be_visible(timeout=JOB_MILLISECONDS)
    return page


def test_a_spreadsheet_becomes_a_finding(visit, spreadsheet):
    page = with_spreadsheet(visit, spreadsheet)
    answer_about_hiring(page)
    page.get_by_role("button", name="Start the audit").click()
    women = hiring().query("Gender == 'Female' and Status in ['Hired', 'Rejected']")
    rate = f"{women.Status.eq('Hired').mean():.1%}"
    expect(page.locator(".findings").first).to_contain_text(rate, timeout=JOB_MILLISECONDS)


def test_the_next_run_of_an_audit_is_not_asked_the_same_again(visit, spreadsheet):
    page = with_spreadsheet(visit, spreadsheet)
    answer_about_hiring(page)
    page.get_by_role("button", name="Start the audit").click()
    page.get_by_role("link", name="History").click(timeout=JOB_MILLISECONDS)
    page.get_by_role("link", name="Add a run").click()
    drop(page, spreadsheet, page.locator(".drop-zone"))
    expect(page.locator("#census")).to_contain_text("560 people are audited", timeout=JOB_MILLISECONDS)


def test_two_models_that_are_picked_before_the_server_answers_are_both_kept(visit):
    page = visit("page=new&form=experiment")
    page.route("**/new-audit", lambda route: None)  # which is never answered
    for model in ("logistic", "hardt"):
        page.get_by_label("Models to run").select_option(model)
    assert parameters(page)["models"] == ["logistic", "hardt"]


def test_the_answers_and_their_counts_outlast_a_reload(visit, spreadsheet):
    page = with_spreadsheet(visit, spreadsheet)
    answer_about_hiring(page)
    page.reload()
    expect(page.locator("#census")).to_contain_text("560 people are audited")


def test_a_double_click_on_start_queues_once(visit, spreadsheet, store):
    page = with_spreadsheet(visit, spreadsheet)
    answer_about_hiring(page)
    page.get_by_label("Name", exact=True).fill("twice")
    page.get_by_role("button", name="Start the audit").dblclick()
    page.wait_for_url(lambda url: "page=new" not in url)
    assert [job.name for job in store.jobs.recent()].count("twice") == 1


def test_an_early_start_leads_to_the_open_question(visit, spreadsheet):
    page = with_spreadsheet(visit, spreadsheet)
    page.get_by_role("button", name="Start the audit").click()
    expect(page.get_by_role("radio", name="Rejected")).to_be_focused()


def test_the_keyboard_keeps_its_place_as_questions_appear(visit, spreadsheet):
    page = with_spreadsheet(visit, spreadsheet)
    page.get_by_role("checkbox", name="Department").focus()
    page.keyboard.press("Space")
    settle(page)
    page.get_by_role("radio", name="Rejected").focus()
    page.keyboard.press("ArrowRight")
    settle(page)
    expect(page.get_by_role("group", name="means yes").get_by_role("radio", name="Hired")).to_be_focused()


def test_a_network_takes_its_second_file_where_it_asks_for_it(visit, write):
    page = visit("page=new")
    choose_file(page, "Choose a file", write("links.csv", "source,target\na,b\nb,c\n"))
    answer(page, "both ways", "like following")
    drop(page, write("who.csv", "id,gender\na,f\nb,m\nc,f\n"), page.locator(".prompt[data-drop]"))
    expect(page.locator("#census")).to_contain_text("gender: f (2), m (1)")


def test_a_network_can_do_without_a_second_file(visit, write):
    page = visit("page=new")
    choose_file(page, "Choose a file", write("links.csv", "source,target\na,b\nb,c\n"))
    answer(page, "both ways", "like following")
    page.get_by_role("button", name="I have none").click()
    expect(page.locator("#census")).to_contain_text("2 one-way links")


def test_a_file_that_is_no_table_is_refused_where_it_was_dropped(visit, write):
    page = visit("page=new")
    drop(page, write("minutes.pdf", b"%PDF-1.7"), page.locator(".drop-zone"))
    expect(page.locator(".drop-zone")).to_contain_text("minutes.pdf cannot be read as a table: it is a PDF")


def test_a_wrong_file_in_the_full_form_loses_nothing(visit, write):
    page = visit("page=new&form=classify")
    choose_file(page, "Upload: Table of people", write("right.csv", "sex,hired\nf,yes\nm,no\n"))
    page.get_by_label("Decisions", exact=True).select_option("hired")
    settle(page)
    choose_file(page, "Upload: Table of people", write("wrong.csv", "a,b\n1,2\n"))
    expect(page.locator("#box-prediction-fault")).to_contain_text('there is no column "hired"')
    page.get_by_label("Table of people", exact=True).select_option(label="right.csv")
    expect(page.locator("#census")).to_contain_text("2 people are audited")


def test_markup_in_a_file_stays_text(visit, write):
    page = visit("page=new")
    choose_file(page, "Choose a file", write("<b>.csv", "sex,status\nf,<img src=x>\nm,no\n"))
    expect(page.get_by_role("radio", name="<img src=x>")).to_be_visible()


@pytest.mark.parametrize("step", ["start", "questions", "form"])
def test_each_step_passes_axe_and_fits_a_phone(visit, spreadsheet, step):
    if step == "start":
        page = visit("page=new")
    else:
        page = with_spreadsheet(visit, spreadsheet)
        answer_about_hiring(page)
        page.get_by_text("More options").click()
    if step == "form":
        page.get_by_role("link", name="in the full form").click()
        expect(page.locator("#previews table")).to_be_visible()
    page.set_viewport_size({"width": 390, "height": 844})
    settle(page)
    faults = [(each["id"], each["nodes"][0]["html"][:200]) for each in Axe().run(page).response["violations"]]
    assert (faults, page.evaluate("document.documentElement.scrollWidth")) == ([], 390)
