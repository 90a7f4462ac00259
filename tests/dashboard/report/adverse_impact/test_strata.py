"""The document's comparisons of like with like."""

import pytest
from statsmodels.stats.contingency_tables import StratifiedTable

from tests.dashboard.report.applications import STAGES, composed, two_stages

COUNTS = [("a", "x", 60, 40, 20), ("b", "x", 50, 20, 8), ("a", "y", 40, 30, 10), ("b", "y", 70, 35, 12)]


@pytest.fixture(scope="module")
def report(shared):
    audit = shared.funnel("strata", data=two_stages(["race", "job"], COUNTS), stages=STAGES)
    return composed(audit, by="race", within="job", reference="race=a", stage="exam")


def test_no_table_leaves_a_workbook_with_an_empty_sheet(report):
    assert all(section.records for section in report.sections if section.tables)


def test_a_workbook_has_the_pooled_odds_ratio(report):
    records = [record for section in report.sections for record in section.records]
    [pooled] = [record for record in records if "within_odds_ratio" in record]
    expected = StratifiedTable([[[20, 30], [40, 20]], [[35, 35], [30, 10]]]).oddsratio_pooled
    assert pooled["within_odds_ratio"] == pytest.approx(expected)
