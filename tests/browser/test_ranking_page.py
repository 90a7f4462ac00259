import csv
import re

import pytest
from playwright.sync_api import expect

from tests.browser.reading import arrives, choose, click, column, enter, lit, marks, parameters, shows_table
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


def test_home_leads_to_the_planted_finding_with_the_mapping_on_screen(visit, audit):
    page = visit("")
    card = page.locator(".audit", has_text="demo_network")
    expect(card).to_contain_text("gender “woman” and age “45 and over”")
    expect(card).to_contain_text("Generated")
    card.get_by_role("link").click()
    arrives(page, "audit", "demo_network")
    shows_table(page, audit.groups())
    squares = marks(page, "rank-mapping", "base") + marks(page, "rank-mapping", "model")
    frame = page.locator("#rank-mapping .body").bounding_box()
    assert len(squares) == 100
    assert max(square["y"] for square in squares) < min(900, frame["y"] + frame["height"])

    page.get_by_role("link", name="See the evidence").first.click()
    expect(page.locator(".ag-row.followed [col-id=label]")).to_contain_text("woman · age 45 and over")


def test_a_brush_selects_the_ranks_of_its_scores(visit, audit, demo):
    page = visit(DEMO)
    area = page.locator("#selection .nsewdrag").bounding_box()
    low, high = page.evaluate("document.querySelector('#selection .js-plotly-plot').layout.xaxis.range")
    start, end = round(area["x"] + 0.15 * area["width"]), round(area["x"] + 0.5 * area["width"])
    page.mouse.move(start, area["y"] + 30)
    page.mouse.down()
    page.mouse.move(end, area["y"] + 30, steps=5)
    page.mouse.up()
    page.wait_for_url(re.compile("ranks="))
    settle(page)

    def better_than(pixel):
        score = low + (high - low) * (pixel - area["x"]) / area["width"]
        return len(demo.sql(f"FROM demo_network.positions WHERE model = 'inform' AND score > {score}"))

    first, last = map(int, parameters(page)["ranks"][0].split(":"))
    assert better_than(end + 1) <= first - 1 <= better_than(end - 1)
    assert better_than(start + 1) <= last <= better_than(start - 1)
    expect(page.get_by_label("From rank")).to_have_value(str(first))
    expect(page.get_by_label("To rank")).to_have_value(str(last))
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
    expect(page.locator("#selection .barlayer .trace").first.locator(".point")).to_have_count(5)


def test_ticks_choose_the_attributes(visit, audit):
    page = visit(DEMO)
    page.get_by_role("checkbox", name="age", exact=True).uncheck()
    page.get_by_role("checkbox", name="posts").check()
    arrives(page, "by", "gender", "posts")
    shows_table(page, audit.groups("gender,posts"))


def test_bad_bins_are_refused_at_their_box_and_good_ones_applied(visit, audit):
    page = visit(f"{DEMO}&by=gender&by=posts")
    choose(page, "Bin or merge an attribute", "posts")
    enter(page, "Bins", "50,10")
    expect(page.locator("#binning")).to_contain_text(re.compile("“Bins”.*each above the one before"))
    page.get_by_label("Bins", exact=True).fill("10,50")
    page.get_by_role("button", name="Bin", exact=True).click()
    arrives(page, "bin", "posts=10,50")
    shows_table(page, audit.groups("gender,posts", bin="posts=10,50"))


def test_bins_are_merged_under_a_new_name(visit, audit):
    page = visit(f"{DEMO}&by=gender&by=posts&bin=posts=10,50")
    choose(page, "Bin or merge an attribute", "posts")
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
            assert [mark["cluster"] for mark in marks(page, "rank-mapping", side)] == starts
    page.get_by_role("slider", name="δ").press("End")
    expect(page.locator("#rank-mapping")).to_contain_text("1 under the model")


def test_hover_finds_a_node_everywhere_without_asking_the_server(visit, ranks):
    page = visit(DEMO)
    square = marks(page, "rank-mapping", "base")[7]
    node = square["node"]
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.mouse.move(square["x"], square["y"])
    expect(page.locator("#rank-mapping .ring")).to_have_count(2)
    expect(page.locator("#group-shift .ring")).to_have_count(2)
    tooltip = page.locator("#rank-mapping .hovertext")
    for words in (node, "pagerank: rank 8,", f"inform: rank {ranks['inform'][node]},", "gender: "):
        expect(tooltip).to_contain_text(words)
    twin = next(mark for mark in marks(page, "rank-mapping", "model") if mark["node"] == node)
    ring = page.locator("#rank-mapping .ring").last.bounding_box()
    assert (ring["x"] + 10, ring["y"] + 10) == pytest.approx((twin["x"], twin["y"]), abs=1.5)
    page.mouse.move(5, 5)
    expect(page.locator(".ring")).to_have_count(0)
    assert requests == []


def test_a_click_follows_a_cluster_and_a_second_lets_go(visit):
    page = visit(DEMO)
    squares = marks(page, "rank-mapping", "base")
    click(page, squares[30])
    arrives(page, "cluster", squares[30]["cluster"])
    members = {square["node"] for square in squares if square["cluster"] == squares[30]["cluster"]}
    assert 1 < len(members) < 50
    assert lit(page, "base") == members
    assert lit(page, "model") == members & {mark["node"] for mark in marks(page, "rank-mapping", "model")}
    page.mouse.move(5, 5)
    click(page, marks(page, "rank-mapping", "base")[30])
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
    assert page.locator("#group-proportion .bartext").all_text_contents()[-6:] == shares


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
    page.locator("#parallel-sets").scroll_into_view_if_needed()
    click(
        page, next(bar for bar in marks(page, "parallel-sets", "value") if bar["where"] == ["gender=woman"])
    )
    arrives(page, "where", "gender=woman")
    shows_table(page, audit.groups(where="gender=woman"))
    page.get_by_role("link", name="Remove filter").click()
    arrives(page, "where")


def test_a_filter_is_typed(visit, audit):
    page = visit(DEMO)
    page.get_by_role("textbox", name="Filter", exact=True).fill("posts>=30")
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
    letters = [mark["text"] for mark in marks(page, "rank-mapping", "model") if mark["text"]]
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
    assert len(buttons) == page.locator(".card").count() == 18
    for button in buttons:
        button.press("Enter")
        expect(page.locator(".prose p").first).to_be_visible()
        button.press("Enter")
        expect(page.locator(".prose")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 1024


def test_a_broken_link_explains_itself_and_can_be_mended(visit, audit):
    page = visit(f"{DEMO}&by=gendre")
    expect(page.locator("#groups")).to_contain_text('Did you mean "gender"?')
    page.get_by_role("link", name="Reset the view").click()
    arrives(page, "by")
    shows_table(page, audit.groups())


def test_a_server_that_has_gone_is_announced(visit):
    page = visit(DEMO)
    page.route("**/_dash-update-component*", lambda route: route.abort())
    page.get_by_role("switch", name="Promoted").click()
    expect(page.get_by_role("alert")).to_be_visible()
    page.close()
    visit.faults.clear()


def test_weibo_shows_the_papers_first_figure(visit, warehouse, data):
    data("weibo")
    warehouse.rank("weibo", dataset="weibo")
    with serving(warehouse.folder) as server:
        page = visit("audit=weibo", server)
        assert marks(page, "group-shift", "shift")[-1]["text"] == "+2.2"
        expect(column(page, "label").last).to_have_text("male · under 10k")
        expect(column(page, "shift").last).to_have_text("+2.2")
        expect(page.locator("#selection")).to_contain_text("Scores 0.004025 to 0.05513")
        expect(page.locator("#rank-mapping")).to_contain_text("6 clusters under the base, 5 under the model")


def test_a_model_with_no_flow_leads_to_one_that_has(visit):
    page = visit(DEMO)
    expect(page.locator("#flows")).to_contain_text("no flow to trace")
    page.locator("#flows").get_by_role("link", name="Show it for pagerank").click()
    expect(page.locator("#flows .sankey-link")).to_have_count(7 * 6)


def test_a_cut_off_sets_the_selection(visit):
    page = visit(f"{DEMO}&model=pagerank")
    chart = page.locator("#cut-offs .nsewdrag").first
    chart.scroll_into_view_if_needed()
    chart.hover()
    page.wait_for_selector("#cut-offs .hovertext")
    chart.click()
    # The middle of 1 to 2,000, on a log scale.
    expect(page.get_by_label("To rank")).to_have_value(re.compile("4[3-7]"))


def test_a_link_to_a_node_explains_it(visit, demo):
    page = visit(f"{DEMO}&model=pagerank")
    link = page.locator("#unequal-pairs a[href*=node]").first
    node = link.inner_text()
    link.click()
    rank = demo["demo_network"].explain(node=node, model="pagerank").summary["rank"]
    expect(page.locator("#node-ranks")).to_contain_text(f"{node}ModelRankScorepagerank{rank}0.")
