import numpy as np
import openpyxl
import pytest

from evenhand_warehouse.groups.each_stratum import EachStratum
from evenhand_warehouse.groups.table import group_table
from evenhand_warehouse.kind import kind_of, outcomes_of
from tests.support import people_from

FEW = 5
LARGE = [
    (sex, job, size, size // 3) for sex in "fm" for job, size in (("clerk", 40), ("cook", 30), ("porter", 9))
]


def shown(audit, **asked):
    question = kind_of(audit._run).question(by=("sex",), within=("job",), private_under=FEW, **asked)
    return EachStratum.of(group_table(outcomes_of(audit._run, question))).to_arrow().to_pandas()


def test_large_strata_are_all_shown(decisions):
    assert set(shown(decisions("sex,job", LARGE))["job"]) == {"clerk", "cook", "porter"}


def test_a_stratum_of_one_takes_the_smallest_other_with_it(decisions):
    assert set(shown(decisions("sex,job", [*LARGE, ("f", "chief", 1, 1)]))["job"]) == {"clerk", "cook"}


@pytest.mark.parametrize("seed", range(6))
def test_neither_a_row_nor_what_is_left_of_a_total_is_of_a_few(decisions, seed):
    random = np.random.default_rng(seed)
    counts = [(sex, f"job{job}", int(random.integers(3, 25)), 2) for sex in "fmx" for job in range(5)]
    rows = shown(decisions("sex,job", counts), reference="sex=m")
    totals = people_from(["sex", "job"], counts).groupby("sex").size()
    of_the_reference = rows.drop_duplicates("job")["reference_size"]
    left = [*(totals - rows.groupby("sex")["size"].sum()).dropna(), totals["m"] - of_the_reference.sum()]
    assert not [people for people in (*rows["size"], *of_the_reference, *left) if 0 < people < FEW]


def test_a_report_names_no_small_stratum(decisions, report_text):
    audit = decisions("sex,job", [*LARGE, ("f", "chief", 1, 0), ("m", "chief", 2, 2)])
    text = report_text(audit, "sex", within="job")
    assert ("clerk" in text, "chief" in text) == (True, False)


def test_a_private_workbook_has_every_stratum(decisions, tmp_path):
    audit = decisions("sex,job", [*LARGE, ("f", "chief", 1, 0), ("m", "chief", 2, 2)])
    book = openpyxl.load_workbook(audit.report("sex", within="job", suppress=0, output=tmp_path / "r.xlsx"))
    [sheet] = [sheet for sheet in book if "Strata" in sheet.title]
    assert sheet.max_row == 1 + 8
