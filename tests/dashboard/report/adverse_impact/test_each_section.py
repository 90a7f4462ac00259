"""A section for each department."""

import pytest
from scipy import stats

from tests.dashboard.report.applications import composed, said, section
from tests.support import people_from

# Hired of 200 women and of 200 men. The gaps cancel in the whole.
HIRED = {
    "R&D + QA": (60, 120),
    "Sales": (121, 100),
    "Stores": (100, 86),
    "Works": (100, 86),
    "Yard": (100, 89),
}


@pytest.fixture(scope="module")
def report(shared):
    counts = [("Tiny", "f", 8, 4), ("Tiny", "m", 9, 4)]
    for department, (women, men) in HIRED.items():
        counts += [(department, "f", 200, women), (department, "m", 200, men)]
    audit = shared.classify("each", data=people_from(["department", "sex"], counts), prediction="hired")
    return composed(audit, each="department")


def results(report):
    return {row["section"]: row["result"] for row in section(report, "Each department")[0].records}


def test_a_section_has_its_own_people(report):
    start = [part.title for part in report.sections].index("Department: R&D + QA")
    assert [row["selected"] for row in report.sections[start + 1].records] == [60, 120]


def test_a_clear_gap_holds_among_all_the_sections(report):
    assert (
        results(report)["R&D + QA"]
        == "Unlikely to be chance: people with sex “f” against people with sex “m”."
    )


def test_a_slight_gap_holds_only_alone(report):
    assert 0.05 / len(HIRED) < stats.fisher_exact([[121, 79], [100, 100]]).pvalue < 0.05
    assert results(report)["Sales"].startswith("Unlikely to be chance only if this section is taken alone")


def test_an_even_whole_does_not_hide_a_section(report):
    assert "But there is such a gap in at least one department" in section(report, "Summary")[0].paragraphs[0]


def test_a_department_of_a_few_gets_a_sentence(report):
    assert "nothing is concluded either way" in said(section(report, "Department: Tiny"))
