"""What New audit proposes and asks about an applicant tracker's export."""

import pandas as pd
import pytest

from evenhand_pipeline.kinds.funnel.generator import generate_applications
from evenhand_pipeline.kinds.funnel.recipe import ApplicationsRecipe
from tests.interface.test_interviews import Desk, numbers, open_keys
from tests.pipeline.kinds.funnel.tracker import STAGES, tracker_tables, tracker_workbook
from tests.spreadsheets import hiring

GENERATED = generate_applications(ApplicationsRecipe(rows=400))["applications"].to_pandas()
COLUMNS = ["screen", "assessment", "interview", "references", "offer"]
APPLICATIONS, ANSWERS = tracker_tables(200)
WORKBOOK = tracker_workbook(200)
SETTLED = {"sheet": "Applications", "counts.withdrew": "exclude"}
LAST = "sex,Last stage\nf,Applied\nm,Applied\nf,Interview\nm,Hired\n"
DATES = "sex,Interview date,Offer date\nf,2024-01-02,2024-01-09\nm,2024-01-03,\nf,,\n"
PASSES = "sex,exam,promotion\nf,yes,yes\nm,yes,no\nf,no,\n"


@pytest.fixture
def desk(warehouse):
    return Desk(warehouse)


@pytest.mark.parametrize(
    ("content", "form"),
    [
        (GENERATED, "funnel"),
        (APPLICATIONS, "funnel"),
        (LAST, "funnel"),
        (DATES, "funnel"),
        (PASSES, "funnel"),
        (hiring(), "classify"),
        ("sex,approved,repaid\nf,yes,yes\nm,yes,no\nf,no,\n", "classify"),
        ("sex,applied,hired,hire date\nf,2024-01-02,yes,2024-02-02\nm,2024-01-02,no,\n", "classify"),
        ("sex,test score,hired\nf,1,no\nm,7,yes\nf,0,no\nm,1,no\n", "classify"),
        ("sex,job,hired\nf,Team lead,yes\nm,Test engineer,no\nf,Phone sales,no\n", "classify"),
        ("sex,status\nf,Hired\nm,Rejected\nf,Offer declined\nm,Interview scheduled\n", "classify"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else ",".join(value)[:30],
)
def test_the_kind_of_audit_is_proposed(desk, content, form):
    assert desk.drop(content).form == form


def test_columns_are_put_in_order_whatever_the_files(desk):
    assert desk.drop(GENERATED[sorted(GENERATED)]).values["stages"] == COLUMNS


def test_values_are_put_in_order_and_end_with_the_hires_status(desk):
    assert desk.drop(APPLICATIONS).values["stages"] == [*STAGES, "Hired"]


def test_a_stage_with_no_usual_name_is_placed_before_the_offer(desk):
    review = desk.drop(f"{LAST}f,Offer\nf,Offer\nm,Meet the team\n")
    assert review.values["stages"] == ["Applied", "Interview", "Meet the team", "Offer", "Hired"]


def test_a_workbook_is_asked_only_about_withdrawals(desk):
    assert open_keys(desk.drop(WORKBOOK, {"sheet": "Applications"}, "export.xlsx")) == ["counts.withdrew"]


def test_each_stage_is_counted_before_the_job(desk):
    reached = [APPLICATIONS["Stage"].isin(STAGES[place:]).sum() for place in range(len(STAGES))]
    assert numbers(desk.drop(WORKBOOK, SETTLED, "export.xlsx"))[: len(STAGES)] == reached


def test_a_workbook_becomes_an_audit_of_people_by_their_own_answers(desk):
    audit = desk.build(desk.drop(WORKBOOK, SETTLED, "export.xlsx"))
    assert {row["Gender"] for row in audit.groups()} == {"Female", "Male"}


def test_a_file_without_attributes_is_asked_for_them(desk):
    assert "attributes" in open_keys(desk.drop(APPLICATIONS))


def test_attributes_come_from_a_second_file(desk):
    review = desk.drop(APPLICATIONS, SETTLED | {"attributes": desk.upload(ANSWERS, "eeo.csv")})
    assert [name for name, _ in review.census.groups] == ["Gender"]


@pytest.mark.parametrize(
    ("content", "answers", "counts"),
    [
        (DATES, {"blanks": "rejected"}, [3, 2, 1]),
        (f"{PASSES}m,no,yes\n" + "f,yes,yes\n" * 10, {"contradictory": "exclude"}, [14, 12, 11, 1]),
        (f"{PASSES}m,yes,Withdrew\n", {"counts.withdrew": "negative"}, [4, 3, 1]),
        (f"{LAST}f,Withdrew\n", {"belongs.Last stage.Withdrew": "exclude"}, [5, 2, 1, 1]),
        (f"{LAST}f,Rejected\n", {"belongs.Last stage.Rejected": "after.Interview"}, [5, 3, 1]),
        (f"{LAST}f,Offer declined\n", {"belongs.Last stage.Offer declined": "positive"}, [5, 3, 2]),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
class TestDoubts:
    def test_it_is_asked_about(self, desk, content, answers, counts):
        assert open_keys(desk.drop(content)) == list(answers)

    def test_its_answer_settles_the_counts(self, desk, content, answers, counts):
        assert numbers(desk.drop(content, answers)) == counts


def test_many_dispositions_are_asked_about_together(desk):
    codes = [f"Code {number}" for number in range(12)]
    table = pd.DataFrame({"sex": list("fm") * 7, "Stage": ["Applied", "Interview"] * 6 + ["Hired"] * 2})
    review = desk.drop(table.assign(Status=[*codes, "Hired", "Hired"]))
    assert open_keys(review)[-1] == "rest.Status"


def test_a_status_that_is_waved_away_stops_the_job(desk):
    review = desk.drop(APPLICATIONS.merge(ANSWERS).query("Status != 'Hired'"), {"status": "(none)"})
    assert "would be counted as rejected" in review.faults["ask.status"]


def test_a_count_names_both_ends_of_its_step(desk):
    assert (1, "of 2 went from “Interview” to “Hired” (50%)") in desk.drop(LAST).census.counts


def test_the_counts_say_that_a_declined_offer_is_among_the_hires(desk):
    content = "sex,Last stage,Status\nf,Applied,Rejected\nm,Offer,Offer declined\nf,Hired,Hired\n"
    remarks = desk.drop(content, {"counts.offer declined": "positive"}).census.remarks
    assert "Those with “Offer declined” count as having reached “Hired”." in remarks
