import pytest

import evenhand
from evenhand_warehouse.kind import kind_of, outcomes_of
from tests.warehouse.kinds.funnel.conftest import STAGES, of_counts, random_applications


def counts(result, attribute):
    return {row[attribute]: (row["size"], row["selected"]) for row in result}


def outcomes(audit, **options):
    return outcomes_of(audit._run, kind_of(audit._run).question(**options))


@pytest.mark.parametrize(
    ("stage", "published"),
    [
        (None, {"Black": (48, 11), "White": (259, 35)}),
        ("exam", {"Black": (48, 26), "White": (259, 206)}),
        ("promotion", {"Black": (26, 11), "White": (206, 35)}),
    ],
)
def test_teals_counts_are_those_published(teal, stage, published):
    assert counts(teal.groups("race", stage=stage), "race") == published


@pytest.mark.parametrize(("stage", "published"), [("exam", 0.68), (None, 1.70)])
def test_teals_ratios_are_those_in_the_opinion(teal, stage, published):
    black, _ = teal.groups("race", reference="race=White", stage=stage)
    assert black["ratio"] == pytest.approx(published, abs=0.005)


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_counts_those_who_were_decided_there(audit, applications, stage):
    decided = applications[applications[stage].isin(["yes", "no"])]
    expected = {team: (len(rows), (rows[stage] == "yes").sum()) for team, rows in decided.groupby("team")}
    assert counts(audit.groups(stage=stage), "team") == expected


def test_the_whole_counts_no_withdrawal_as_a_rejection(audit, applications):
    decided = applications[(applications[STAGES] != "Withdrew").all(axis=1)]
    expected = {team: (len(rows), (rows["offer"] == "yes").sum()) for team, rows in decided.groupby("team")}
    assert counts(audit.groups(), "team") == expected


@pytest.mark.parametrize("stage", [None, *STAGES])
def test_every_row_of_the_file_is_accounted_for(audit, applications, stage):
    kept = outcomes(audit, stage=stage)
    assert kept.size + sum(each.rows for each in kept.left_out()) == len(applications)


def test_a_warning_counts_the_withdrawals_that_a_filter_keeps(audit, applications):
    withdrew = ((applications["test"] == "Withdrew") & (applications["site"] == "x")).sum()
    assert f"Withdrew ({withdrew})" in " ".join(audit.groups(stage="test", where="site=x").warnings)


def test_a_stage_is_found_in_any_letter_case(teal):
    assert list(teal.groups("race", stage="EXAM")) == list(teal.groups("race", stage="exam"))


def test_an_unknown_stage_is_refused_with_the_choices(teal):
    with pytest.raises(evenhand.EvenhandError, match="exam"):
        teal.groups("race", stage="interview")


def test_the_stage_at_which_everyone_starts_has_no_rate(funnels):
    data = {"sex": ["f", "m"] * 30, "last": ["Applied", "Screened", "Hired"] * 20}
    audit = funnels.funnel("reached", data=data, reached="last", stages="Applied,Screened,Hired")
    with pytest.raises(evenhand.EvenhandError, match=r"everyone starts there.*Screened"):
        audit.groups("sex", stage="Applied")


def test_a_group_that_withdraws_more_often_is_warned_of(funnels):
    data = random_applications(1, withdrawing=(0.05, 0.3, 0.05))
    audit = funnels.funnel("leaving", data=data, stages=STAGES, exclude="Withdrew")
    assert "of those with team “b” got no decision" in " ".join(audit.groups("team").warnings)


def test_getting_further_is_not_taken_for_withdrawing_more(funnels):
    data = of_counts({"a": (1000, 800, 400), "b": (1000, 200, 100)}, ["first", "second"], "team")
    data.loc[data["second"].notna() & (data.index % 4 == 0), "second"] = "Withdrew"
    audit = funnels.funnel("further", data=data, stages="first,second", exclude="Withdrew")
    assert [warning for warning in audit.groups("team").warnings if "drove them away" in warning] == []


def test_the_view_of_stages_has_the_files_answers(funnels, audit, applications):
    rows = funnels.sql(
        "SELECT count(*) FILTER (passed) AS yes, count(*) FILTER (NOT passed) AS no,"
        " count(left_as) AS Withdrew FROM teams.stages WHERE stage = 'test'"
    )
    assert rows[0] == applications["test"].value_counts().to_dict()


def test_the_view_of_applications_says_where_each_was_left(funnels, audit, applications):
    rows = funnels.sql(
        "SELECT left_at, count(*) AS n FROM teams.applications WHERE left_as NOT NULL GROUP BY ALL"
    )
    assert {row["left_at"]: row["n"] for row in rows} == (applications[STAGES] == "Withdrew").sum().to_dict()
