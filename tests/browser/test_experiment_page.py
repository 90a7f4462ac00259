from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.reading import arrives, click, marks, parameters, places
from tests.browser.serving import serving

GAP = "demographic_parity_difference"


def test_the_charts_show_the_trials_and_follow_their_controls(visit, demo):
    def means(x, y, where):
        sql = f"SELECT avg({x}), avg({y}) FROM demo_experiment.trials WHERE {where}"
        sql += " GROUP BY model, fraction, split"
        return [pytest.approx(row) for row in sorted(list(row.values()) for row in demo.sql(sql))]

    page = visit("audit=demo_experiment&tab=compare")
    assert sorted(places(page, "trial-selection")[:10]) == means(GAP, "accuracy", "fraction = 1")
    page.locator("#trial-validation").get_by_role("textbox").click()
    page.get_by_role("option", name="hardt", exact=True).click()
    arrives(page, "validate", "hardt")
    assert places(page, "trial-validation")[3:6] == means(
        "fraction", "accuracy", "model = 'hardt' AND split = 'test'"
    )
    expect(page.locator("#trial-table tbody tr")).to_have_count(3)
    page.locator("#trial-any").get_by_role("textbox", name="Y axis").click()
    page.get_by_role("option", name="Recall", exact=True).click()
    arrives(page, "y", "recall")
    assert sorted(places(page, "trial-any")) == means(
        "(parameters->>'eps')::DOUBLE", "recall", "method = 'zafar' AND fraction = 1"
    )


def test_a_click_on_a_trials_mark_follows_its_model_and_another_lets_go(visit):
    page = visit("audit=demo_experiment&tab=compare")
    page.locator("#trial-selection").evaluate("(card) => card.scrollIntoView()")
    click(page, marks(page, "trial-selection", "models")[0])
    expect(page.locator("#models tr.followed")).to_contain_text("hardt")
    expect(page.locator("#trial-selection .trace[data-chosen=logistic]").first).to_have_css("opacity", "0.25")
    arrives(page, "chosen", "hardt")
    page.mouse.move(0, 0)
    page.wait_for_timeout(400)  # or Plotly takes the two for a double click
    click(page, marks(page, "trial-selection", "models")[0])
    expect(page.locator("#models tr.followed")).to_have_count(0)


def test_both_gaps_of_a_model_stand_side_by_side_and_say_what_they_are_of(visit, demo):
    card = visit("audit=demo_experiment&tab=compare").locator("#trial-gaps")
    pooled = next(iter(demo["demo_experiment"].compare()))[GAP]
    where = "model = 'hardt' AND split = 'test' AND fraction = 1"
    [folds] = demo.sql(f"SELECT avg({GAP}) AS gap FROM demo_experiment.trials WHERE {where}")
    expect(card.locator("tr[data-chosen=hardt] td")).to_contain_text(
        [f"{100 * pooled:.2g} points", f"{100 * folds['gap']:.2g} ±"]  # both are under one point
    )
    expect(card.locator(".body p")).to_contain_text(["all 3 test folds, pooled", "mean of 3 trials"])


def test_a_link_opens_the_models_groups_in_its_own_data_set(visit, warehouse):
    datasets = [f"generated:rows=600,label={name}" for name in ("one", "two")]
    warehouse.experiment("plan", dataset=datasets, models=["hardt", "logistic"], binary="gender=man", jobs=1)
    with serving(warehouse.folder) as server:
        for place, audit in enumerate(["plan_one", "plan_two"]):
            page = visit("audit=plan_one&tab=compare&by=x1", server)
            page.locator("#trial-table tr[data-chosen=hardt] a").nth(place).click()
            expect(page.locator(".masthead h1")).to_have_text(audit)
            expect(page.locator("#groups")).to_be_visible()
            assert parameters(page) == {"audit": [f"{audit}@1"], "model": ["hardt"]} | (
                {} if place else {"by": ["x1"]}
            )


def test_the_labels_of_a_long_sweep_stand_apart(visit, warehouse):
    sweep = "zafar:eps=0.01+0.03+0.05+0.1+0.11+0.25+0.3"
    warehouse.experiment("sweep", dataset="generated:rows=600", models=sweep, binary="gender=man", jobs=1)
    with serving(warehouse.folder) as server:
        labels = visit("audit=sweep&tab=compare", server).locator("#trial-any .xtick text")
        expect(labels).to_have_text(["0.01", "0.03", "0.05", "0.1", "0.3"])
        boxes = [label.bounding_box() for label in labels.all()]
    assert all(one["x"] + one["width"] < two["x"] for one, two in pairwise(boxes))
