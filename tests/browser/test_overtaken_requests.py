"""A card that is out of sight is asked for late, and the reader may have moved on by then."""

from playwright.sync_api import expect

from tests.browser.reading import parameters

NETWORK = "audit=demo_network&by=gender&ranks=1:20"


def hold(page, is_held):
    """Keeps back some requests for panels, and returns the list that they are put in."""
    held = []
    page.route(
        "**/panels.json*", lambda sent: held.append(sent) if is_held(sent.request.url) else sent.continue_()
    )
    return held


def wait_for(page, condition):
    for _ in range(400):
        if condition():
            return
        page.wait_for_timeout(50)
    raise AssertionError("It never came about.")


def set_last_rank(page, rank):
    page.get_by_role("textbox", name="To rank").fill(str(rank))
    page.keyboard.press("Enter")
    wait_for(page, lambda: parameters(page)["ranks"] == [f"1:{rank}"])


def test_no_card_stays_dimmed_after_a_change_is_taken_back_at_once(visit):
    page = visit(NETWORK)
    held = hold(page, lambda url: "1%3A30" in url)
    set_last_rank(page, 30)
    wait_for(page, lambda: held)
    page.go_back()
    for sent in held:
        sent.continue_()
    expect(page.locator(".card[aria-busy]")).to_have_count(0)


def test_a_late_answer_for_the_view_before_is_not_shown_as_current(visit):
    page = visit(NETWORK)
    held = hold(page, lambda url: "1%3A400" in url or "_panel=histograms" in url)
    set_last_rank(page, 30)
    wait_for(page, lambda: held)
    set_last_rank(page, 400)
    with page.expect_event("requestfinished", lambda sent: "_panel=histograms" in sent.url):
        held[0].continue_()
    page.wait_for_timeout(500)  # for the page to show it, if it would
    assert page.locator("#histograms").get_attribute("aria-busy") == "true"
