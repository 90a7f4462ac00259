"""What the adverse-impact document says."""

import re

import numpy as np
import openpyxl
import pandas as pd
import pypdfium2
import pytest
from scipy import stats

from evenhand import EvenhandError
from tests.dashboard.report.applications import STAGES, TEAL, composed, said, section, two_stages
from tests.support import people_from

HIRED = ["sex", "race"]


@pytest.fixture(scope="module")
def teal_audit(shared):
    return shared.funnel("teal", data=two_stages(["race"], TEAL), stages=STAGES)


@pytest.fixture(scope="module")
def teal(teal_audit):
    return composed(teal_audit, reference="race=White")


def test_the_summary_leads_with_the_bad_stage(teal):
    first = section(teal, "Summary")[0].bullets[0]
    assert re.match(r"At the stage “exam”, Black applicants .* \(26 of 48\).* a ratio of 0\.68 ", first)


def test_a_good_bottom_line_is_no_excuse(teal):
    assert re.search(r"a ratio of 1\.70 .* does not undo the gap", section(teal, "Summary")[0].bullets[-1])


def test_a_table_has_the_exact_test(teal):
    black, _ = section(teal, "At the stage “exam”")[0].records
    assert black["fisher_p_value"] == pytest.approx(stats.fisher_exact([[26, 22], [206, 53]]).pvalue)


def test_four_fifths_goes_by_the_best_rate_whichever_the_reference(teal):
    _, white = section(teal, "For the whole process")[0].records
    assert white["impact_ratio"] == pytest.approx((35 / 259) / (11 / 48))


def test_a_chart_has_the_ratio_at_each_stage_and_over_all(teal):
    [chart] = section(teal, "By race")[0].figures
    assert list(chart["data"][0]["x"]) == pytest.approx([0.681, 2.490, 1.696], abs=0.001)


def test_a_sheet_is_named_after_its_attribute_and_its_stage(teal_audit, tmp_path):
    path = teal_audit.report(template="adverse-impact", by="race", output=tmp_path / "teal.xlsx")
    assert any(name.endswith("race, exam") for name in openpyxl.load_workbook(path).sheetnames)


def test_one_stage_alone_says_so(teal_audit):
    assert "of one stage, “exam”" in section(composed(teal_audit, stage="exam"), "Summary")[0].alerts[0]


def test_no_name_is_made_up(teal):
    assert (teal.cover.author, [label for label, _ in teal.cover.facts]) == ("", ["Report written"])


def test_by_default_it_is_by_sex_and_by_race(hiring):
    report = composed(hiring([("f", "a", 30, 10), ("m", "b", 30, 20)]))
    assert [part.title for part in report.sections if part.level == 2] == ["By sex", "By race"]


def test_a_reference_may_be_named_for_one_attribute_of_two(hiring):
    report = composed(hiring([("f", "a", 30, 10), ("m", "b", 30, 20)]), reference="race=a")
    references = [section(report, f"By {name}")[1].records[0]["compared_with"] for name in HIRED]
    assert references == ["sex=m", "race=a"]


def test_where_nothing_is_found_it_says_what_is_ruled_out(hiring):
    audit = hiring([("f", "a", 100, 48), ("m", "a", 100, 50)])
    limit = audit.groups("sex")[0]["ratio_low"]
    assert f"rule out only a ratio below {limit:.2f}" in said(section(composed(audit, by="sex"), "Summary"))


def test_it_says_what_one_person_would_turn(hiring):
    report = composed(hiring([("f", "a", 20, 7), ("m", "a", 20, 10)]), by="sex")
    assert "would rise from 0.70 to 0.80" in said(section(report, "Summary"))


def test_a_harmful_outcome_is_against_those_who_have_more_of_it(shared):
    data = people_from(["sex"], [("Female", 200, 100), ("Male", 200, 40)]).rename(columns={"hired": "fired"})
    report = composed(shared.classify("harm", data=data, prediction="fired", adverse=True))
    assert section(report, "Summary")[0].paragraphs[0].endswith(": females fared worse than males.")


def test_a_gap_that_jobs_explain_is_not_announced_bare(shared):
    counts = [
        ("f", "clerk", 200, 20),
        ("m", "clerk", 40, 4),
        ("f", "driver", 40, 20),
        ("m", "driver", 200, 100),
    ]
    audit = shared.classify("jobs", data=people_from(["sex", "job"], counts), prediction="hired")
    lead = section(composed(audit, within="job"), "Summary")[0].paragraphs[0]
    assert lead.endswith("(not established among those with the same job).")


def test_the_prose_names_no_option(shared):
    data = people_from(["sex"], [("f", 40, 10), ("m", 40, 20)]).rename(columns={"hired": "rejected"})
    audit = shared.classify("doubts", data=data.assign(user_id=np.arange(80) // 2), prediction="rejected")
    prose = [part for part in composed(audit).sections if not part.commands]
    assert not re.search("--|\ufdd0|[a-z]_[a-z]", said(prose).replace("user_id", ""))


def test_the_summary_of_many_gaps_is_one_page(shared, tmp_path):
    races = [f"{name} or of some other such descent" for name in "ABCDEF"]
    counts = []
    for rank, race in enumerate(races):
        for sex, edge in (("Female", 0), ("Male", 30)):
            counts.append((sex, race, 200, 150 - 20 * rank + edge, 100 - 18 * rank + edge))
    data = two_stages(HIRED, [*counts, ("Male", "Few", 3, 2, 1), ("Male", "Small", 12, 8, 4)])
    audit = shared.funnel("many", data=data, stages=STAGES)
    path = audit.report(template="adverse-impact", output=tmp_path / "r.pdf")
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]
    [page] = [text for text in pages if "This analysis is of" in text]
    assert "These are statistics." in page


@pytest.mark.parametrize(
    ("built_with", "asked", "message"),
    [
        ({"prediction": "hired", "weight": "w"}, {}, "counts people"),
        ({"prediction": "hired", "label": "y"}, {"measure": "fpr"}, "tests the selection rate"),
        ({"prediction": "hired"}, {"reference": "White"}, "give a value for one or more of sex"),
        ({"prediction": "hired"}, {"each": "sex"}, "a section would have only one"),
        ({"prediction": "hired"}, {"each": "w"}, "would make 60 sections, and a document takes 50"),
        ({"prediction": "hired"}, {"suppress": 100}, "would hide every group"),
        ({"prediction": "hired"}, {"individuals": True}, "has no place for individuals"),
    ],
)
def test_what_it_cannot_honour_is_refused(shared, built_with, asked, message):
    data = people_from(["sex"], [("f", 30, 10), ("m", 30, 20)])
    data = data.assign(w=np.arange(1, 61), y=np.arange(60) % 2)
    with pytest.raises(EvenhandError, match=message):
        composed(shared.classify("refused", data=data, **built_with), **asked)


def test_a_ranking_is_refused(shared):
    edges = pd.DataFrame({"source": [1, 2, 3], "target": [2, 3, 1]})
    audit = shared.rank("ranked", edges=edges, nodes=pd.DataFrame({"id": [1, 2, 3], "sex": list("ffm")}))
    with pytest.raises(EvenhandError, match="holds no such decisions"):
        composed(audit)


def test_a_group_that_beats_the_reference_can_still_be_below_four_fifths(hiring):
    audit = hiring([("f", "Asian", 100, 80), ("f", "Black", 100, 50), ("f", "White", 100, 45)])
    report = composed(audit, by="race", reference="race=White")
    assert "Black people are below it too, at 0.62" in said(section(report, "By race"))


def test_the_summary_says_who_fared_worse_than_whom(teal):
    lead = section(teal, "Summary")[0].paragraphs[0]
    assert "Black applicants fared worse than White applicants at the stage “exam”" in lead


def test_a_gap_that_only_the_mid_p_test_finds_says_that_the_exact_test_does_not(hiring):
    assert stats.fisher_exact([[10, 20], [18, 12]]).pvalue > 0.05
    audit = hiring([("f", "a", 30, 10), ("f", "b", 30, 18), ("f", "c", 30, 14)])
    assert "but not by Fisher's more cautious one" in said(composed(audit, by="race").sections)


def test_on_a_full_page_the_lead_names_only_the_first_gap(teal_audit, monkeypatch):
    monkeypatch.setattr("evenhand_dashboard.report.adverse_impact.summary.PAGE", 100)
    assert section(composed(teal_audit), "Summary")[0].paragraphs[0].endswith("“exam”; and 1 more.")
