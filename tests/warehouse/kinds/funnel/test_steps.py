"""Where the file gives the last stage reached, a loss is never put down to the stage that follows it."""

import pytest

from tests.dashboard.report.applications import composed, said

STEP = "Test → Onsite"
IN_A_SENTENCE = "from “Test” to “Onsite”"


@pytest.fixture(scope="module")
def audit(funnels):
    """The test rejects most women, and the later stage treats both sexes alike."""
    women = ["Test"] * 160 + ["Onsite", "Hired"] * 20
    men = ["Test"] * 40 + ["Onsite", "Hired"] * 80
    data = {"sex": ["f"] * 200 + ["m"] * 200, "race": ["a", "a", "b", "b"] * 100, "last": women + men}
    return funnels.funnel("steps", data=data, reached="last", stages="Test,Onsite,Hired")


def test_the_stage_that_loses_most_is_named_as_a_step(audit):
    [line] = [line for line in str(audit.groups("sex")).splitlines() if line.endswith("loses most")]
    assert line.startswith(STEP)


def test_programs_get_the_name_that_the_option_takes(audit):
    assert {row["stage"] for row in audit.groups("sex").stages} == {"Onsite", "Hired"}


def test_the_gate_names_the_step_that_fails(audit):
    assert f"is not met {IN_A_SENTENCE}" in str(audit.check(by="sex", require="impact_ratio>=0.8"))


def test_the_search_names_the_step(audit):
    assert STEP in str(audit.scan(over="sex"))


def test_the_public_summary_names_the_step(audit):
    assert f"below four fifths: “{STEP}”" in said(composed(audit, "hiring").sections)


def test_the_document_says_what_is_ruled_out_at_a_step(audit):
    assert "at “Onsite → Hired”" in said(composed(audit).sections)


def test_the_scope_has_the_stage_at_which_everyone_starts(audit):
    assert "Stages, in order: “Test”, “Onsite”, “Hired”" in said(composed(audit).sections)
