from playwright.sync_api import expect

from tests.browser.reading import arrives
from tests.browser.serving import serving
from tests.segregated import audit_of_pay, staff

ADJUSTED = "controls=job&controls=tenure&log=true"


def test_a_search_after_controls_opens_its_finding_in_explore(visit, warehouse):
    audit_of_pay(warehouse, staff(of_older_women=-0.08))
    with serving(warehouse.folder) as address:
        page = visit(f"audit=a&tab=search&{ADJUSTED}", address)
        expect(page.locator("#search")).to_contain_text("After controls, the group is")
        page.locator("#search-ends a.chart-row").first.click()
        arrives(page, "group", '["F","older"]')


def test_history_leads_with_a_gap_that_has_widened(visit, warehouse):
    audit_of_pay(warehouse, staff())
    audit_of_pay(warehouse, staff(of_women=-0.04))
    with serving(warehouse.folder) as address:
        page = visit(f"audit=a&tab=history&{ADJUSTED}", address)
        expect(page.locator("#changes-found li").first).to_contain_text("Gap wider")


def test_an_amount_opens_in_explore_from_compare(visit, warehouse):
    audit_of_pay(warehouse, staff().assign(extra=lambda data: data["pay"] / 10), amount="pay,extra")
    with serving(warehouse.folder) as address:
        page = visit("audit=a&tab=compare", address)
        page.locator("#side-by-side").get_by_role("link", name="extra").click()
        arrives(page, "model", "extra")
