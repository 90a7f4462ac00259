"""New York's public summary, and the released templates on a decision made in stages."""

import pytest

from tests.dashboard.report.applications import STAGES, TEAL, composed, said, section, two_stages

GIVEN = {"date": "1 May", "distribution_date": "2 June", "source": "Our tracker.", "justification": "Few."}


@pytest.fixture(scope="module")
def audit(hiring):
    counts = [(sex, race, 200, 80) for sex in "fm" for race in "ab"]
    return hiring([*counts, ("f", "c", 6, 3), (None, "a", 7, 2), ("m", "Unknown", 11, 5)])


def facts(report):
    return dict(section(report, "Public summary")[0].facts)


def test_what_was_not_given_is_marked_and_never_guessed(audit):
    assert list(facts(composed(audit, "hiring")).values()).count("Not given") == len(GIVEN)


def test_the_report_warns_of_what_is_missing(audit):
    report = composed(audit, "hiring", suppress=0, cover=GIVEN | {"date": ""})
    assert report.alerts == ["The public summary is not complete. Not given: date of the bias audit."]


def test_what_was_given_is_printed(audit):
    assert set(GIVEN.values()) < set(facts(composed(audit, "hiring", cover=GIVEN)).values())


def test_the_unknown_are_counted(audit):
    unknown = facts(composed(audit, "hiring"))["People in an unknown category"]
    assert unknown == "Unknown sex: 7; race: 11; sex or race: 18"


def test_the_categories_under_two_per_cent_are_named(audit):
    assert facts(composed(audit, "hiring"))["Categories with no impact ratio"].endswith(
        "race c; sex f · race c."
    )


def test_with_every_ratio_no_justification_is_asked_for(audit):
    assert list(facts(composed(audit, "hiring", all_categories=True)).values()).count("Not given") == 3


@pytest.fixture(scope="module")
def teal(shared):
    data = two_stages(["race"], TEAL)
    return shared.funnel("teal", data=data.assign(sex=[*"fm" * len(data)][: len(data)]), stages=STAGES)


def test_the_summary_names_a_stage_that_is_under_four_fifths(teal):
    assert facts(composed(teal, "hiring"))["Stages with a ratio below four fifths"].startswith("“exam”")


def test_the_hiring_tables_cover_each_stage(teal):
    black, _ = section(composed(teal, "hiring"), "By race: exam")[0].records
    assert black["impact_ratio"] == pytest.approx((26 / 48) / (206 / 259))


def test_the_standard_report_has_each_stage(teal):
    assert "0.68" in said(section(composed(teal, "standard", by="race"), "Each stage, by race"))


@pytest.mark.parametrize("template", ["standard", "hiring"])
def test_a_report_of_one_stage_says_so_in_its_title(teal, template):
    assert composed(teal, template, stage="exam").title.endswith(", only the stage “exam”")


def test_a_table_that_hides_a_large_category_says_so_before_its_verdict(hiring):
    counts = [("f", "a", 100, 60), ("m", "a", 100, 60), ("f", "b", 100, 20), ("m", "b", 100, 50)]
    report = composed(hiring([*counts, ("f", "c", 2, 1)]), "hiring")
    assert section(report, "By sex")[0].paragraphs[0].startswith("This table is incomplete")


@pytest.mark.parametrize("template", ["hiring", "adverse-impact"])
def test_a_document_says_that_a_declined_offer_counts_as_a_hire(shared, template):
    last = ["Applied", "Hired", "Offer declined"] * 40
    data = {"sex": ["f", "m"] * 60, "race": ["a"] * 60 + ["b"] * 60, "last": last}
    audit = shared.funnel(
        "declined", data=data, reached="last", stages="Applied,Hired", positive="Offer declined"
    )
    assert "marked “Offer declined” counts as passing" in said(composed(audit, template).sections)
