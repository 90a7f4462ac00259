"""What holds for both layouts: columns that were not named, people, and a second table."""

import pandas as pd
import pytest

from evenhand import EvenhandError
from evenhand_pipeline.kinds.funnel.generator import generate_applications
from evenhand_pipeline.kinds.funnel.recipe import ApplicationsRecipe
from tests.pipeline.kinds.funnel.stored import endings, notes, query, rates

STAGES = {"reached": "stage", "stages": "Applied,Screen,Hired"}
ENDED = ["Applied,Rejected", "Screen,Rejected", "Hired,Hired"]
APPLICATIONS = pd.DataFrame({"candidate_id": list("abca"), "stage": ["Applied", "Screen", "Hired", "Hired"]})
ANSWERS = pd.DataFrame({"candidate_id": list("cba"), "sex": list("mmf")})


def derived(audit):
    return {attribute.name for attribute in audit._run.manifest.attributes if attribute.derived}


def test_both_layouts_of_the_same_applications_agree(warehouse):
    found = []
    for layout in ("columns", "reached"):
        recipe = ApplicationsRecipe(rows=500, layout=layout)
        audit = warehouse.funnel(
            "a", data=generate_applications(recipe)["applications"], **recipe.audit_options
        )
        found.append(sorted(rates(audit).values()))
    assert found[0] == found[1]


@pytest.mark.parametrize("status", ["Active", "In Progress", "Withdrawn by candidate"])
def test_a_status_that_was_not_named_is_not_overlooked(funnel, status):
    with pytest.raises(EvenhandError, match=r'(?s)counted as rejected \(line 5\).*status="Disposition"'):
        funnel("stage,Disposition", [*ENDED, f"Screen,{status}"], **STAGES)


def test_an_excluded_value_finds_its_column_of_statuses(funnel):
    audit = funnel("stage,Status", [*ENDED, "Screen,Withdrew"], exclude="Withdrew", **STAGES)
    assert endings(audit)[-1] == ("Withdrew", "Hired")


def test_an_open_requisition_is_no_open_application(funnel):
    audit = funnel("stage,Job status", ["Applied,Open", "Screen,Closed", "Hired,Open"], **STAGES)
    assert "Job status" not in notes(audit)


def test_a_column_that_marks_withdrawals_is_noted(funnel):
    audit = funnel("stage,Withdrawn on", ["Applied,2024-03-01", "Screen,", "Hired,"], **STAGES)
    assert "1 application counted as rejected (line 2)" in notes(audit)


def test_an_excluded_value_that_is_nowhere_is_noted(funnel):
    assert 'No row has "Withdrew"' in notes(funnel("stage,why", ENDED, exclude="Withdrew", **STAGES))


def test_an_excluded_value_of_another_column_is_refused(funnel):
    with pytest.raises(EvenhandError, match="but source has it"):
        funnel("stage,source", ["Applied,Agency", "Screen,Web", "Hired,Web"], exclude="Agency", **STAGES)


def test_values_given_as_columns_point_to_their_column(funnel):
    with pytest.raises(EvenhandError, match='reached="stage"'):
        funnel("stage,status", ENDED, stages=STAGES["stages"])


def test_columns_that_restate_the_outcome_are_derived(funnel):
    rows = ["Applied,Rejected,,Skills,H1B,web", "Screen,Rejected,3,Fit,,web", "Hired,Hired,5,,H1B,"] * 30
    header = "stage,Result,Panel score,Rejection reason,Veteran status,source"
    rows += ["Applied,Rejected,,Skills,,", "Screen,Rejected,3,Fit,H1B,", "Hired,Hired,5,,,web"] * 30
    assert derived(funnel(header, rows, **STAGES)) == {"Result", "Panel score", "Rejection reason"}


def test_a_race_that_is_known_only_for_hires_is_noted(funnel):
    audit = funnel("stage,race", ["Applied,", "Screen,", "Hired,Asian", "Hired,White"] * 20, **STAGES)
    assert "race is known only for some outcomes" in notes(audit)


def test_a_repeated_id_points_to_the_option_for_people(warehouse):
    audit = warehouse.funnel("a", data=APPLICATIONS.merge(ANSWERS), **STAGES)
    assert 'person="candidate_id"' in notes(audit)


def test_one_person_with_two_sexes_is_noted_with_lines(funnel):
    audit = funnel("stage,who", ["Applied,a", "Screen,a", "Hired,b"], person="who", **STAGES)
    assert '"a" is "f" on line 2 and "m" on line 3' in notes(audit)


def test_a_second_table_is_joined_by_person(warehouse):
    audit = warehouse.funnel("a", data=APPLICATIONS, attributes=ANSWERS, person="candidate_id", **STAGES)
    rows = query(
        audit, "SELECT person || sex AS pair FROM a.applications JOIN a.subjects USING (id) ORDER BY id"
    )
    assert [row["pair"] for row in rows] == ["af", "bm", "cm", "af"]


def test_attributes_come_from_another_sheet(warehouse, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "export.xlsx") as book:
        APPLICATIONS.to_excel(book, sheet_name="Applications", index=False)
        ANSWERS.to_excel(book, sheet_name="EEO", index=False)
    audit = warehouse.funnel("a", data=path, attributes_sheet="EEO", person="candidate_id", **STAGES)
    assert [row["sex"] for row in query(audit, "SELECT sex FROM a.subjects ORDER BY id")] == list("fmmf")


def test_a_sheet_of_attributes_needs_a_workbook(funnel):
    with pytest.raises(EvenhandError, match="no such second sheet"):
        funnel("stage,why", ENDED, attributes_sheet="EEO", **STAGES)


def test_a_doubt_is_refused_in_the_terms_of_the_command_line(command, write):
    data = write("export.csv", "sex,screen,offer\nf,Withdrew,\nm,yes,Pending\n")
    result = command("funnel", "a", "--data", data, "--stages", "screen,offer", status=2)
    assert "--exclude Withdrew --exclude Pending" in result.stderr
