"""Which groups a search leads with, and what it says of them."""

import json
from functools import cache

import numpy as np
import pandas as pd
import pytest

import evenhand

SIZE = 20_000


@cache
def people(seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({name: random.choice(list("wxyz"), SIZE) for name in ("team", "site")})
    frame["sex"] = random.choice(["f", "m"], SIZE)
    frame["race"] = random.choice(["p", "q"], SIZE, p=[0.9, 0.1])
    frame["savings"] = random.choice(["none", "some"], SIZE, p=[0.4, 0.6])
    return frame


def decide(warehouse, frame, rate, *, sensitive="sex", seed=0, **options):
    decisions = np.random.default_rng([seed, 1]).random(len(frame)) < rate
    data = frame.assign(y=decisions != options.get("adverse", False))
    return warehouse.classify("d", data=data, prediction="y", sensitive=sensitive, **options)


def rows_of(result):
    return json.loads(result.to_json())["groups"]


def leading(result):
    return [row["group"] for row in rows_of(result) if row["leads"]]


def savings_then_sex(frame):
    return 0.8 - 0.4 * (frame["savings"] == "none") - 0.06 * (frame["sex"] == "f")


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    frame = people()
    return decide(evenhand.open(tmp_path_factory.mktemp("audits")), frame, savings_then_sex(frame))


@pytest.fixture(scope="module")
def result(audit):
    return audit.scan()


@pytest.mark.parametrize("adverse", [False, True])
@pytest.mark.slow
def test_a_weaker_gap_by_sex_leads(warehouse, adverse):
    frame = people()
    result = decide(warehouse, frame, savings_then_sex(frame), adverse=adverse).scan()
    assert leading(result) == [rows_of(result)[0]["group"]] == [{"sex": "f"}]


def test_the_first_finding_is_the_gap_by_sex_and_is_not_called_the_strongest(result):
    first = result.findings[0]
    assert "The clearest is for people with sex “f”:" in first
    assert "strongest" not in first


@pytest.mark.parametrize("limit", [1, 20])
def test_the_strongest_group_is_still_reported(audit, limit):
    result = audit.scan(limit=limit)
    assert result.summary["strongest"]["group"] == {"savings": "none"}
    assert "the evidence is strongest for people with savings “none”:" in result.findings[1]


@pytest.mark.slow
def test_the_strongest_group_keeps_a_row_behind_many_gaps(warehouse):
    frame = people()
    rate = savings_then_sex(frame) - 0.15 * (frame["race"] == "q")
    result = decide(warehouse, frame, rate, sensitive="sex,race").scan(limit=2)
    assert [row["group"] for row in rows_of(result)] == [{"race": "q"}, {"savings": "none"}]


@pytest.mark.slow
def test_leading_changes_no_group_and_no_figure(warehouse):
    def figures(result):
        rows = rows_of(result)
        rows += [echo for row in rows for echo in row["echoes"]]
        return sorted((str(row["group"]), row["z"], row["p_adjusted"]) for row in rows)

    frame = people()
    audit = decide(warehouse, frame, savings_then_sex(frame), sensitive=None)
    assert figures(audit.scan(limit=10_000, sensitive="sex")) == figures(audit.scan(limit=10_000))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_a_group_that_only_rides_on_another_attribute_does_not_lead(warehouse, seed):
    frame = people(seed)
    result = decide(warehouse, frame, 0.8 - 0.4 * (frame["savings"] == "none"), seed=seed).scan()
    assert leading(result) == []
    assert "The search cannot show a gap by sex" in result.findings[1]


def test_a_strongest_group_that_names_sex_by_luck_is_no_evidence_about_it(warehouse):
    counts = {"none": {"f": (100, 1000), "m": (9, 30)}, "some": {"f": (100, 500), "m": (1, 20)}}
    rows = []
    for savings, by_sex in counts.items():
        for sex, (selected, size) in by_sex.items():
            rows += [(savings, sex, person < selected) for person in range(size)]
    frame = pd.DataFrame(rows, columns=["savings", "sex", "y"])
    result = warehouse.classify("d", data=frame, prediction="y", sensitive="sex").scan()
    assert "savings “none” and sex “f”" in result.findings[0]
    assert "is 30.0%. The test for a gap by sex cannot rule out chance" in result.findings[1]


def test_one_case_among_a_few_others_makes_no_gap_by_sex(warehouse):
    rows = [("x", "m", False)] * 2000 + [("x", "f", False)] * 19 + [("x", "f", True)]
    rows += [("y", "m", True)] * 4000 + [("y", "f", True)] * 40
    frame = pd.DataFrame(rows, columns=["job", "sex", "y"])
    assert leading(warehouse.classify("d", data=frame, prediction="y", sensitive="sex").scan()) == []


@pytest.mark.slow
def test_a_gap_in_one_team_leads_with_that_team_and_the_others_in_it(warehouse):
    frame = people()
    women = frame["sex"] == "f"
    team = frame["team"] == "w"
    audit = decide(warehouse, frame, 0.8 - 0.4 * (frame["savings"] == "none") - 0.2 * (women & team))
    result = audit.scan()
    men = audit.groups("sex", where="team=w")[1]
    assert leading(result) == [{"team": "w", "sex": "f"}]
    assert result[0]["others_alike"] == pytest.approx(men["selection_rate"])
    assert f"against {men['selection_rate']:.1%} for other people with team “w”." in result.findings[0]


def counted(warehouse, counts, **options):
    """Each pair of a job and a sex has so many selected, of so many."""
    rows = []
    for (job, sex), (selected, size) in counts.items():
        rows += [(job, sex, person < selected) for person in range(size)]
    frame = pd.DataFrame(rows, columns=["job", "sex", "y"])
    return warehouse.classify("d", data=frame, prediction="y", sensitive="sex").scan(**options)


SENIOR_WOMEN = {
    ("senior", "f"): (135, 300),
    ("senior", "m"): (252, 300),
    ("junior", "f"): (810, 2700),
    ("junior", "m"): (810, 2700),
}


@pytest.fixture(scope="module")
def senior_women(tmp_path_factory):
    return counted(evenhand.open(tmp_path_factory.mktemp("audits")), SENIOR_WOMEN)


def test_a_group_that_does_better_than_most_leads_if_those_alike_do_better_still(senior_women):
    first = rows_of(senior_women)[0]
    assert first["group"] == {"job": "senior", "sex": "f"}
    assert first["leads"]
    assert first["p_alike"] < 0.001


def test_such_a_group_is_not_flagged(senior_women):
    assert not rows_of(senior_women)[0]["significant"]


def test_the_sentence_of_a_lead_has_its_own_comparison_and_says_why_it_has_no_flag(senior_women):
    first, second, *_ = senior_women.findings
    assert "84.0% for other people with job “senior”. That is unlikely to be chance (p < 0.001)." in first
    assert second.startswith("That group is not flagged")


def test_the_plot_fills_the_dot_of_a_lead_and_marks_its_others(senior_women):
    figure = senior_women.plot()
    assert figure.data[0].marker.color[0] != "white"
    assert [note.x for note in figure.layout.annotations if (note.text, note.y) == ("◆", 0)] == [0.84]


def test_a_group_leads_though_none_is_flagged(warehouse):
    counts = {("a", "f"): (50, 100), ("a", "m"): (22, 25), ("b", "f"): (470, 1000), ("b", "m"): (470, 1000)}
    result = counted(warehouse, counts)
    assert result.summary["strongest"] is None
    assert leading(result) == [{"job": "a", "sex": "f"}]


def by_sex(warehouse, counts):
    in_each_job = {}
    for sex, count in counts.items():
        in_each_job |= {("a", sex): count, ("b", sex): count}
    return counted(warehouse, in_each_job)


@pytest.mark.parametrize("unknown", ["Unknown", None])
def test_people_of_unknown_sex_neither_hide_a_gap_nor_come_before_it(warehouse, unknown):
    result = by_sex(warehouse, {"f": (530, 1000), "m": (600, 1000), unknown: (60, 200)})
    assert leading(result)[0] == {"sex": "f"}
    assert "against 60.0% for other people with a known sex." in result.findings[0]


def test_favoured_people_of_unknown_sex_make_no_gap_by_sex(warehouse):
    assert leading(by_sex(warehouse, {"f": (500, 1000), "m": (500, 1000), "Unknown": (900, 1000)})) == []


def test_a_lead_of_unknown_sex_is_not_passed_off_as_a_gap_between_the_sexes(warehouse):
    result = by_sex(warehouse, {"f": (500, 1000), "m": (500, 1000), "Unknown": (60, 200)})
    assert "The search shows no gap between the known values" in result.findings[1]


def test_the_opposite_of_an_answer_is_a_known_value(warehouse):
    result = by_sex(warehouse, {"Disclosed": (300, 1000), "Not disclosed": (500, 1000)})
    assert leading(result) == [{"sex": "Disclosed"}]


@pytest.mark.slow
def test_a_wider_gap_in_a_part_keeps_its_own_row(warehouse):
    frame = people()
    women = frame["sex"] == "f"
    result = decide(warehouse, frame, 0.8 - 0.2 * women - 0.12 * (women & (frame["team"] == "w"))).scan()
    assert leading(result) == [{"sex": "f"}, {"team": "w", "sex": "f"}]


@pytest.mark.slow
def test_a_sensitive_attribute_that_adds_nothing_is_not_named_beside_one_that_does(warehouse):
    frame = people()
    result = decide(warehouse, frame, savings_then_sex(frame), sensitive="sex,race").scan()
    assert leading(result) == [{"sex": "f"}]


@pytest.mark.slow
def test_a_gap_by_sex_is_no_echo_of_its_proxy(warehouse):
    frame = people().copy()
    frame["savings"] = frame["savings"].where(frame["sex"] == "f", "some")
    audit = decide(warehouse, frame, 0.8 - 0.4 * (frame["savings"] == "none"), sensitive=None)
    assert {"sex": "f"} in [echo["group"] for echo in rows_of(audit.scan())[0]["echoes"]]
    assert leading(audit.scan(sensitive="sex")) == [{"sex": "f"}]


def test_a_guess_from_a_name_asks_and_does_not_reorder(warehouse):
    frame = people()
    result = decide(warehouse, frame, savings_then_sex(frame), sensitive=None).scan()
    assert rows_of(result)[0]["group"] == {"savings": "none"}
    assert "To see gaps by sex, race first, name them with sensitive=." in " ".join(result.warnings)


@pytest.mark.parametrize("options", [{"full": True}, {"over": "savings,team"}, {"over": "sex"}])
def test_nothing_leads_where_all_groups_or_none_name_it(audit, options):
    assert leading(audit.scan(**options)) == []


def test_the_table_says_what_comes_first(result):
    assert "The first row is the clearest gap by sex." in str(result)


def test_the_plot_leads_with_the_gap_and_says_so(result):
    layout = result.plot().layout
    assert layout.yaxis.ticktext[:2] == ("sex=f", "savings=none")
    assert "gaps by sex" in [note.text for note in layout.annotations]
