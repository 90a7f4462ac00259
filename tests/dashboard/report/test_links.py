"""A link to a report does what the command does."""

import pytest

from tests.support import app_of, people_from


@pytest.fixture(scope="module")
def get(shared):
    counts = [("f", "White", 500, 200), ("m", "White", 500, 200), ("f", "Asian", 5, 4), ("m", "Asian", 5, 4)]
    shared.classify("a", data=people_from(["sex", "race"], counts), prediction="hired", sensitive="sex")
    client = app_of(shared._store).server.test_client()
    return lambda query: client.get(f"/report.html?audit=a&{query}")


@pytest.mark.parametrize(
    "query", ["hiring=1", "template=hiring", "hiring=true&by=sex&reference=sex=f&within=race"]
)
def test_the_hiring_tables_are_by_sex_and_race(get, query):
    assert "<h2>By sex and race</h2>" in get(query).text


def test_a_link_that_names_the_template_keeps_its_own_attributes(get):
    assert "<h2>By race and sex</h2>" in get("template=hiring&by=race&by=sex").text


@pytest.mark.parametrize(("ticked", "reference"), [(0, "White"), (1, "Asian")])
def test_a_link_can_switch_the_two_per_cent_rule_off(get, ticked, reference):
    assert f"Ratios compare with {reference}." in get(f"hiring=1&suppress=0&all_categories={ticked}").text


def test_the_menu_with_nothing_ticked_gives_the_standard_report(get):
    sent = get("hiring=0&all_categories=0&individuals=0&suppress=5")
    assert '-standard.html"' in sent.headers["Content-Disposition"]


def test_a_report_of_individuals_is_named_as_private(get):
    assert '-standard-PRIVATE.html"' in get("individuals=true").headers["Content-Disposition"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("all_categories=1", "“All categories” is for “Template” (hiring)"),
        ("hiring=1&individuals=true", "is for publishing"),
        ("template=hiring&by=sex", "needs two attributes"),
        ("template=hiring&within=race", "compares with the most selected category"),
        ("suppress=-1", "0 or more"),
    ],
)
def test_what_the_command_refuses_a_link_refuses(get, query, cause):
    refusal = get(query)
    assert refusal.status_code == 400
    assert cause in refusal.text


@pytest.fixture(scope="module")
def client(get, shared):
    return app_of(shared._store).server.test_client()


@pytest.mark.parametrize(("suffix", "start"), [("pdf", b"%PDF"), ("docx", b"PK")])
def test_a_link_gives_a_pdf_or_a_word_file(client, suffix, start):
    assert client.get(f"/report.{suffix}?audit=a&hiring=1").data.startswith(start)


def test_a_link_gives_a_covers_texts(get):
    assert "<dd>A &amp; B</dd>" in get("hiring=1&cover_employer=A+%26+B").text


def test_a_link_cannot_name_a_covers_file(get, write):
    cover = write("cover.toml", 'employer = "A"')
    assert "cannot name a cover's file" in get(f"cover={cover}").text


def test_the_dialogs_template_sets_aside_how_the_page_is_grouped(client):
    sent = client.post(
        "/report.html", data={"audit": "a", "template": "hiring", "by": "sex", "within": "race"}
    )
    assert "<h2>By sex and race</h2>" in sent.text


@pytest.mark.parametrize(("ticked", "flag"), [("1", "--by sex,race "), ("", "--by sex ")])
def test_the_dialog_can_add_race_to_an_adverse_impact_analysis(client, ticked, flag):
    sent = {"audit": "a", "template": "adverse-impact", "sex_and_race": ticked, "why": "1"}
    assert flag in client.post("/report.html", data=sent).text


@pytest.mark.parametrize(
    ("template", "has_them"), [("standard", True), ("adverse-impact", False), ("hiring", False)]
)
def test_the_dialog_keeps_the_controls_only_for_a_template_that_uses_them(client, template, has_them):
    sent = {"audit": "a", "by": "sex", "template": template, "controls": "race"}
    command = client.post("/report.html", data=sent).text.split("evenhand report")[1]
    assert ("--controls race" in command) == has_them


def test_a_link_to_an_adverse_impact_analysis_tests_what_the_command_would(get):
    assert "--by sex,race " in get("template=adverse-impact").text
