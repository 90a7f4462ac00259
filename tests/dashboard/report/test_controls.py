"""Reports with controls, and the standard report of amounts."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest

from evenhand import EvenhandError
from tests.dashboard.report.reading import sheets, whatever_the_run, words
from tests.support import people_from, row_of

# Each team hires both sexes alike, and most women apply to the one that hires few.
TEAMS = [("f", "a", 100, 80), ("f", "b", 400, 80), ("m", "a", 400, 320), ("m", "b", 100, 20)]
ASKED = {"reference": "sex=m", "controls": "tenure,job"}


def payroll(size=200):
    random = np.random.default_rng(0)
    is_woman = np.arange(size) % 2 == 0
    tenure = random.uniform(0, 20, size) - 2 * is_woman
    job = random.integers(3, size=size)
    pay = 40_000 + 500 * tenure + 4_000 * job - 1_500 * is_woman + random.normal(0, 1_000, size)
    return pd.DataFrame(
        {
            "id": [f"worker{row}" for row in range(size)],
            "sex": np.where(is_woman, "f", "m"),
            "site": np.where(np.arange(size) % 4 < 2, "north", "south"),
            "tenure": tenure,
            "job": np.array(["a", "b", "c"])[job],
            "wage": pay.round(),
        }
    )


@pytest.fixture(scope="module")
def paid(shared):
    return shared.amounts("paid", data=payroll(), amount="wage")


@pytest.fixture(scope="module")
def text(paid):
    return words(paid, "sex", **ASKED)


@pytest.fixture(scope="module")
def workbook(paid):
    return sheets(paid, "sex", **ASKED)


def decided(warehouse, counts):
    return warehouse.classify("a", data=people_from(["sex", "team"], counts), prediction="hired")


def after_controls(text):
    return text.partition("Before and after controls The unadjusted")[2].partition("Summary")[0]


@pytest.mark.parametrize(
    "expected",
    [
        "Ratio, unadjusted Ratio after controls",
        "The fit rests on all 200 people",
        "(R²)",
        "What accounts for the gap: sex f against sex m",
        "least-squares regression",
        "Oaxaca–Blinder",
        "Quartile bands",
    ],
)
def test_a_report_of_amounts_has_each_part(text, expected):
    assert expected in text


def test_a_report_of_amounts_does_not_speak_of_models_or_selection(text):
    assert not re.search("model|select", text.partition("Inputs")[0], re.I)


def test_its_command_names_the_controls(text):
    command = shlex.split("evenhand report" + text.partition("evenhand report")[2].partition("--output")[0])
    assert command[command.index("--controls") + 1] == "tenure,job"


def test_a_workbook_has_the_gap_of_the_group_table(paid, workbook):
    women = row_of(paid.groups("sex", **ASKED), sex="f")
    assert workbook["After controls, sex"]["adjusted_difference"][0] == pytest.approx(
        women["adjusted_difference"]
    )


def test_a_workbooks_parts_add_up_to_the_gap(workbook):
    parts = workbook["Parts, sex f against sex m"].groupby("figure")["value"].sum()
    assert parts["part"] + parts["unexplained"] == pytest.approx(parts["difference"])


def test_it_names_nobody_unasked(text):
    assert "worker" not in text


def test_it_lists_the_furthest_below_when_asked(paid):
    listed = words(paid, "sex", individuals=True, **ASKED).partition("Furthest from what")[2]
    assert "worker" in listed.partition("Summary")[0]


@pytest.mark.parametrize("suffix", ["pdf", "docx"])
def test_it_can_be_printed(paid, tmp_path, suffix):
    assert paid.report("sex", output=tmp_path / f"r.{suffix}", **ASKED).stat().st_size


def test_a_report_on_a_median_says_why_it_has_no_account(paid):
    assert "cannot be accounted for" in words(paid, "sex", measure="median", why=True)


def test_a_report_of_decisions_gives_their_method(shared):
    assert "Peters and Belson" in words(decided(shared, TEAMS), "sex", controls="team")


def test_a_funnel_has_each_stage_after_controls(shared):
    rows = people_from(["sex", "team"], TEAMS)
    rows["stayed"] = pd.Series(rows.index % 2 == 0, dtype="boolean").where(rows["hired"])
    funnel = shared.funnel("stages", data=rows, stages=["hired", "stayed"])
    stages = sheets(funnel, "sex", controls="team")["Each stage, after controls"]
    assert stages.groupby("stage")["adjusted_size"].sum().to_dict() == {"hired": 1_000, "stayed": 500}


@pytest.mark.parametrize("template", ["hiring", "adverse-impact"])
def test_the_templates_that_count_people_refuse_controls(shared, template):
    with pytest.raises(EvenhandError, match="controls"):
        words(decided(shared, TEAMS), "sex", controls="team", template=template)


class TestWhatItHides:
    def test_nothing_depends_on_the_amounts_of_a_hidden_group(self, shared):
        def report(wage):
            hidden = payroll(6).assign(id=list("uvwxyz"), sex=list("xxxyyy"), wage=wage + np.arange(6))
            audit = shared.amounts("wages", data=pd.concat([payroll(), hidden]), amount="wage")
            return whatever_the_run(words(audit, "sex", **ASKED))

        assert report(10_000) == report(90_000)

    def test_one_who_lacks_a_control_is_left_out_with_four_others(self, shared):
        rows = payroll()
        rows.loc[0, "tenure"] = None
        audit = shared.amounts("wages", data=rows, amount="wage")
        assert sheets(audit, "sex", **ASKED)["After controls, sex"]["adjusted_size"].tolist() == [95, 100]

    def test_so_is_one_who_is_like_nobody_in_the_reference(self, shared):
        audit = decided(shared, [*TEAMS, ("f", "c", 1, 1)])
        table = sheets(audit, "sex", reference="sex=m", controls="team")["After controls, sex"]
        assert table["adjusted_size"].tolist() == [496, 500]

    def test_their_category_is_not_named(self, shared):
        audit = decided(shared, [*TEAMS, ("f", "cellar", 1, 1)])
        assert "cellar" not in after_controls(words(audit, "sex", reference="sex=m", controls="team"))

    def test_a_private_copy_leaves_out_nobody_else(self, shared):
        audit = decided(shared, [*TEAMS, ("f", "c", 1, 1)])
        table = sheets(audit, "sex", reference="sex=m", controls="team", suppress=0)["After controls, sex"]
        assert table["adjusted_size"].tolist() == [500, 500]

    @pytest.mark.parametrize(("lacking", "has_it"), [(0, True), (6, False)])
    def test_one_attribute_alone_has_controls_only_if_nobody_is_left_out(self, shared, lacking, has_it):
        rows = payroll()
        rows.loc[rows.index < lacking, "tenure"] = None
        audit = shared.amounts("wages", data=rows, amount="wage")
        assert ("After controls, site" in sheets(audit, "sex,site", controls="tenure")) == has_it
