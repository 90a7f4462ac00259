import csv
import re

import pytest
from playwright.sync_api import expect

from tests.browser.reading import (
    arrives,
    choose,
    column,
    data_of,
    enter,
    parameters,
    requests_of,
    shows_table,
)
from tests.browser.serving import serving, settle

DEMO = "audit=demo_network"


@pytest.fixture(scope="module")
def audit(demo):
    return demo["demo_network"]


@pytest.fixture(scope="module")
def ranks(demo):
    rows = list(demo.sql("FROM demo_network.positions"))
    return {
        model: {r["id"]: r["rank"] for r in rows if r["model"] == model} for model in ("pagerank", "inform")
    }


def squares(page, side):
    return page.locator(f"#rank-mapping [data-side={side}] [data-node]")


def lit(page, side):
    return set(data_of(squares(page, side).and_(page.locator(":not(.faded)")), "node"))


def test_the_mapping_is_on_the_first_screen(visit):
    page = visit(DEMO)
    expect(page.locator("#rank-mapping [data-node]")).to_have_count(100)
    expect(squares(page, "base").last).to_be_in_viewport()
    expect(squares(page, "model").last).to_be_in_viewport()


def test_the_leading_finding_links_to_its_row(visit, audit):
    page = visit(DEMO)
    shows_table(page, audit.groups())
    page.get_by_role("link", name="See the evidence").first.click()
    followed = page.locator(".ag-row.followed [col-id=label]")
    expect(followed).to_contain_text("woman · age 45 and over")
    expect(followed).to_be_in_viewport()


def test_a_brush_selects_the_ranks_of_the_bars_that_it_crosses(visit, audit, demo):
    page = visit(f"{DEMO}&bins=10")
    bars = page.locator("#selection .score-bars > div")
    bars.nth(1).hover()
    page.mouse.down()
    bars.nth(4).hover()
    page.mouse.up()
    page.wait_for_url(re.compile("ranks="))
    settle(page)

    scores = [row["score"] for row in demo.sql("FROM demo_network.positions WHERE model = 'inform'")]
    width = (max(scores) - min(scores)) / 10
    first = 1 + sum(score >= min(scores) + 5 * width for score in scores)
    last = sum(score >= min(scores) + width for score in scores)
    assert parameters(page)["ranks"] == [f"{first}:{last}"]
    expect(page.get_by_label("From rank")).to_have_value(str(first))
    shows_table(page, audit.groups(ranks=(first, last)))


def test_typed_ranks_and_the_slider_stay_in_step(visit):
    page = visit(f"{DEMO}&ranks=11:40")
    enter(page, "To rank", "100")
    arrives(page, "ranks", "11:100")
    page.get_by_role("slider", name="Last rank").press("ArrowRight")
    arrives(page, "ranks", "11:150")
    expect(page.get_by_label("To rank")).to_have_value("150")
    expect(page.locator("#selection")).to_contain_text("140 nodes of 2,000 selected")


def test_the_histogram_has_the_bars_that_are_asked_for(visit):
    page = visit(DEMO)
    enter(page, "Bars", "5")
    arrives(page, "bins", "5")
    expect(page.locator("#selection .score-bars > div")).to_have_count(5)


def test_ticks_choose_the_attributes(visit, audit):
    page = visit(DEMO)
    page.get_by_role("checkbox", name="age", exact=True).uncheck()
    page.get_by_role("checkbox", name="posts").check()
    arrives(page, "by", "gender", "posts")
    shows_table(page, audit.groups("gender,posts"))


def test_bad_bins_are_refused_at_their_box_and_good_ones_applied(visit, audit):
    page = visit(f"{DEMO}&by=gender&by=posts")
    choose(page, "Bin, merge or order", "posts")
    enter(page, "Bins", "50,10")
    expect(page.locator("#binning")).to_contain_text(re.compile("“Bins”.*each above the one before"))
    page.get_by_label("Bins", exact=True).fill("10,50")
    page.get_by_role("button", name="Bin", exact=True).click()
    arrives(page, "bin", "posts=10,50")
    shows_table(page, audit.groups("gender,posts", bin="posts=10,50"))


def test_bins_are_merged_under_a_new_name(visit, audit):
    page = visit(f"{DEMO}&by=gender&by=posts&bin=posts=10,50")
    choose(page, "Bin, merge or order", "posts")
    page.get_by_placeholder("Values to merge").click()
    page.get_by_role("option", name="10 to under 50").click()
    page.get_by_role("option", name="50 and over").click()
    page.keyboard.press("Escape")
    page.get_by_label("New name").fill("active")
    page.get_by_role("button", name="Merge", exact=True).click()
    arrives(page, "merge", "posts=10 to under 50+50 and over:active")
    shows_table(page, audit.groups("gender,posts", bin="posts=10"))


def test_the_bars_show_the_chosen_divergence(visit, audit):
    page = visit(DEMO)
    page.get_by_role("textbox", name="Divergence shown").click()
    page.get_by_role("option", name="Total variation").click()
    arrives(page, "divergence", "tv")
    expected = audit.groups("gender", divergence="tv").summary["divergence"]["gender"]
    expect(page.locator(".divergence").first).to_have_text(f"{expected:.3f}")


def test_delta_changes_the_clusters_down_to_zero(visit, audit):
    page = visit(DEMO)
    for delta in ("0.002", "0"):
        page.get_by_label("Cluster width δ").fill(delta)
        page.get_by_label("Cluster width δ").press("Enter")
        arrives(page, "delta", delta)
        for side, model in (("base", "pagerank"), ("model", "inform")):
            starts = [
                f"{side}:{c['first_rank']}"
                for c in audit.clusters(float(delta), model=model)
                for _ in range(c["size"])
            ]
            assert data_of(squares(page, side), "inCluster") == starts
    page.get_by_role("slider", name="δ").press("End")
    expect(page.locator("#rank-mapping")).to_contain_text("1 under the model")


def test_hover_finds_a_node_everywhere_without_asking_the_server(visit, ranks):
    page = visit(DEMO)
    square = squares(page, "base").nth(7)
    node = square.get_attribute("data-node")
    with requests_of(page) as sent:
        square.hover()
        assert data_of(page.locator("#rank-mapping .hovered"), "node") == [node, node]
        assert data_of(page.locator("#group-shift .hovered"), "node") == [node, node]
        for words in (node, "pagerank: rank 8,", f"inform: rank {ranks['inform'][node]},", "gender: "):
            expect(page.locator("#tip")).to_contain_text(words)
        page.mouse.move(5, 5)
        expect(page.locator(".hovered")).to_have_count(0)
    assert sent == []


def test_a_click_follows_a_cluster_and_a_second_lets_go(visit):
    page = visit(DEMO)
    square = squares(page, "base").nth(30)
    cluster = square.get_attribute("data-in-cluster")
    members = set(data_of(page.locator(f"#rank-mapping [data-in-cluster='{cluster}']"), "node"))
    square.click()
    arrives(page, "cluster", cluster)
    assert 1 < len(members) < 50
    assert lit(page, "base") == members
    assert lit(page, "model") == members & set(data_of(squares(page, "model"), "node"))
    square.click()
    arrives(page, "cluster")
    assert len(lit(page, "base")) == 50


def test_the_switches_light_the_promoted_and_the_demoted(visit, ranks):
    page = visit(DEMO)
    top = {node: ranks["pagerank"][node] - rank for node, rank in ranks["inform"].items() if rank <= 50}
    page.get_by_role("switch", name="Promoted").click()
    arrives(page, "promoted", "1")
    assert lit(page, "model") == {node for node, gain in top.items() if gain > 0}
    page.get_by_role("switch", name="Demoted").click()
    page.get_by_role("switch", name="Promoted").click()
    arrives(page, "promoted")
    assert lit(page, "model") == {node for node, gain in top.items() if gain < 0}


def test_proportions_show_the_same_shares_in_both_modes(visit, audit):
    page = visit(DEMO)
    shares = [f"{row['selected'] / 50:.0%}" for row in audit.groups()]
    expect(page.locator("#group-proportion")).to_contain_text(f"E {shares[4]}")
    page.get_by_text("Side by side").click()
    arrives(page, "mode", "side-by-side")
    assert page.locator("#group-proportion .bar:last-child").all_text_contents() == shares


def test_a_reloaded_link_and_back_restore_the_view(visit, audit):
    page = visit(f"{DEMO}&by=region&ranks=11:90&delta=0.0005&demoted=1&cohort=selected")
    page.get_by_role("textbox", name="Model", exact=True).click()
    page.get_by_role("option", name="attrirank").click()
    arrives(page, "model", "attrirank")
    before = lit(page, "model")
    page.reload()
    settle(page)
    shows_table(page, audit.groups("region", ranks="11:90", model="attrirank", cohort="selected"))
    assert lit(page, "model") == before
    expect(page.get_by_label("Cluster width δ")).to_have_value("0.0005")
    expect(page.get_by_role("switch", name="Demoted")).to_be_checked()
    page.go_back()
    arrives(page, "model")
    expect(page.get_by_role("textbox", name="Model", exact=True)).to_have_value("inform")
    shows_table(page, audit.groups("region", ranks="11:90", cohort="selected"))


def test_a_click_in_the_parallel_sets_filters(visit, audit):
    page = visit(DEMO)
    page.locator("#parallel-sets .set", has_text="woman").click()
    arrives(page, "where", "gender=woman")
    shows_table(page, audit.groups(where="gender=woman"))
    page.get_by_role("link", name="Remove filter").click()
    arrives(page, "where")


def test_a_filter_is_typed(visit, audit):
    page = visit(DEMO)
    choose(page, "Filter by", "posts")
    page.get_by_text("Type a condition").click()
    page.get_by_role("textbox", name="Condition", exact=True).fill("posts>=30")
    page.get_by_role("button", name="Add").click()
    arrives(page, "where", "posts>=30")
    shows_table(page, audit.groups(where="posts>=30"))


def test_a_node_is_found_by_its_id(visit, ranks):
    page = visit(DEMO)
    page.get_by_label("Find a node").fill("p0007")
    page.get_by_label("Find a node").press("Enter")
    expect(page.locator("#rank-mapping .found")).to_contain_text(
        f"inform: rank {ranks['inform']['p0007']:,},"
    )


def test_a_click_on_a_row_follows_its_group_and_enter_lets_go(visit, audit):
    page = visit(DEMO)
    column(page, "label").nth(1).click()
    arrives(page, "group", '["man","30 to 44"]')
    assert len(lit(page, "model")) == list(audit.groups())[1]["selected"]
    page.keyboard.press("Enter")
    arrives(page, "group")


def test_only_a_pinned_group_keeps_its_letter(visit, audit):
    page = visit(DEMO)
    page.get_by_label("Pin man · age 18 to 29").click()
    arrives(page, "pin", '["man","18 to 29"]')
    letters = [letter for letter in squares(page, "model").all_text_contents() if letter]
    assert letters == ["A"] * next(iter(audit.groups()))["selected"]


def test_a_sorted_table_is_downloaded_in_its_own_order(visit, audit):
    page = visit(DEMO)
    rows = list(audit.groups())
    page.locator(".ag-header-cell[col-id=size]").click()
    expect(column(page, "size")).to_have_text([str(size) for size in sorted(row["size"] for row in rows)])
    with page.expect_download() as download:
        page.locator("#groups .download").click()
    saved = csv.DictReader(download.value.path().read_text("utf-8").splitlines())
    assert [float(row["p_value"]) for row in saved] == [row["p_value"] for row in rows]


def test_every_panel_has_help_and_fits_a_small_window(visit):
    page = visit(DEMO)
    page.set_viewport_size({"width": 1024, "height": 768})
    buttons = page.locator(".card .help").all()
    assert len(buttons) == page.locator(".card").count()
    for button in buttons:
        button.press("Enter")
        expect(page.locator(".prose p").first).to_be_visible()
        button.press("Enter")
        expect(page.locator(".prose")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 1024


def test_a_broken_link_explains_itself_and_can_be_mended(visit, audit):
    page = visit(f"{DEMO}&by=gendre")
    expect(page.locator("#alert")).to_contain_text('Did you mean "gender"?')
    page.get_by_role("link", name="Start again").click()
    arrives(page, "by")
    shows_table(page, audit.groups())


def test_a_server_that_has_gone_is_announced(visit):
    page = visit(DEMO)
    page.route("**/panels.json*", lambda route: route.abort())
    enter(page, "To rank", "60")
    expect(page.get_by_role("alert")).to_be_visible()
    page.close()
    visit.faults.clear()


def test_weibo_shows_the_papers_first_figure(visit, warehouse, data):
    data("weibo")
    warehouse.rank("weibo", dataset="weibo")
    with serving(warehouse.folder) as server:
        page = visit("audit=weibo", server)
        row = page.locator('#group-shift .chart-row[data-group=\'["male","under 10k"]\']')
        expect(row.locator(".shift")).to_have_text("+2.2")
        expect(page.locator("#selection")).to_contain_text("Scores 0.004025 to 0.05513")
        expect(page.locator("#rank-mapping")).to_contain_text("6 clusters under the base, 5 under the model")


def test_the_first_releases_link_to_a_node_opens_its_explanation(visit):
    page = visit(f"{DEMO}&model=pagerank&node=p0007#node-sources")
    expect(page.locator("nav [aria-current=true]")).to_have_text("Why")
    expect(page.locator("#node-sources")).to_be_in_viewport()
