import docx
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def test_a_cover_is_typed_kept_corrected_and_downloaded(visit):
    page = visit("audit=demo_lending&by=gender")
    dialog = page.get_by_role("dialog", name="Download a report")
    page.get_by_role("button", name="Report").click()
    expect(dialog.get_by_label("Distribution date")).to_be_hidden()
    dialog.get_by_label("Hiring-audit tables").check()
    dialog.get_by_label("Employer").fill("Łódź <b>& Sons")
    dialog.get_by_label("Distribution date").fill("x" * 301)
    assert Axe().run(page).response["violations"] == []

    dialog.get_by_role("button", name="Close").click()
    expect(dialog).to_have_count(0)
    page.get_by_role("button", name="Report").click()
    with page.expect_console_message(lambda message: "400" in message.text):
        dialog.get_by_role("button", name="Download Word").click()
    expect(dialog.get_by_role("alert")).to_contain_text("“Distribution date” has 301 characters")
    visit.faults[:] = [fault for fault in visit.faults if "400" not in fault]

    dialog.get_by_label("Standard").check()  # which has no such box, so does not send it
    with page.expect_download(timeout=120_000) as download:
        dialog.get_by_role("button", name="Download Word").click()
    cover = docx.Document(str(download.value.path())).tables[0]
    assert [cell.text for cell in cover.rows[0].cells] == ["Employer", "Łódź <b>& Sons"]


def test_a_payroll_is_offered_the_pay_report_and_asked_for_its_categories(visit):
    page = visit("audit=demo_pay&by=ethnicity")
    dialog = page.get_by_role("dialog", name="Download a report")
    page.get_by_role("button", name="Report").click()
    expect(dialog.get_by_label("Pay gap report")).to_be_checked()
    dialog.get_by_role("combobox", name="Category of worker").select_option("category")
    with page.expect_download(timeout=120_000) as download:
        dialog.get_by_role("button", name="Download HTML").click()
    assert '(g) Gap in each category of worker</th><td class="words">See' in download.value.path().read_text(
        "utf-8"
    )
