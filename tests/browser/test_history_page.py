from playwright.sync_api import expect

from tests.browser.reading import arrives, open_tab


def decisions(hired_of_b):
    hired = [1] * 250 + [0] * 250 + [1] * hired_of_b + [0] * (500 - hired_of_b)
    return {"team": ["a"] * 500 + ["b"] * 500, "prediction": hired}


def test_one_run_gets_a_sentence_and_no_chart(served):
    page = served(data=decisions(250))
    open_tab(page, "History")
    expect(page.locator("#changes-found")).to_contain_text("One run cannot tell")
    expect(page.locator("#across-runs")).to_be_hidden()


def test_a_fall_beyond_chance_leads_and_its_group_can_be_followed(served, warehouse):
    warehouse.classify("a", data=decisions(250))
    page = served(data=decisions(100))
    open_tab(page, "History")
    expect(page.locator("#changes-found li", has_text="team b")).to_have_text(
        "Worse For team b, the selection rate went from 50.0% in run 1 to 20.0% in run 2. That is unlikely"
        " to be chance."
    )
    page.locator("#changes-by-run").get_by_role("button", name="team b").click()
    arrives(page, "group", '["b"]')
    expect(page.locator("#across-runs .trace.followed")).to_have_count(1)


def test_runs_that_mean_something_else_are_not_called_one_run(served, warehouse):
    warehouse.classify("a", data=decisions(250), adverse=True)
    page = served(data=decisions(250))
    open_tab(page, "History")
    expect(page.locator("#changes-found .lead")).to_have_text("No other run can be set beside this one.")
