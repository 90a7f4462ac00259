"""Rules against a number, with intervals from statsmodels."""

import json
import pickle

import pandas as pd
import pytest
from statsmodels.stats.proportion import proportion_confint

from evenhand import EvenhandError

NEAR_LOW, NEAR_HIGH = proportion_confint(11, 30, method="wilson")


def verdicts(result):
    return [row["verdict"] for row in result]


@pytest.fixture(scope="module")
def floor_of_40(teams):
    return teams.check(require="selection_rate>=0.4")


def test_each_group_has_a_verdict(floor_of_40):
    assert verdicts(floor_of_40) == ["pass", "breach", "inconclusive", "skipped", "skipped"]


def test_a_skipped_group_has_its_reason(floor_of_40):
    assert [row["reason"] for row in floor_of_40][3:] == ["it is small", "it has a missing value"]


def test_a_breach_fails_the_gate(floor_of_40):
    assert not floor_of_40


def test_verdicts_can_be_pickled(floor_of_40):
    assert str(pickle.loads(pickle.dumps(floor_of_40))) == str(floor_of_40)


@pytest.mark.parametrize(
    ("limit", "verdict"),
    [
        (NEAR_LOW - 1e-6, "pass"),
        (NEAR_LOW + 1e-6, "inconclusive"),
        (NEAR_HIGH - 1e-6, "inconclusive"),
        (NEAR_HIGH + 1e-6, "breach"),
    ],
)
def test_a_verdict_turns_at_wilsons_limits(teams, limit, verdict):
    assert verdicts(teams.check(require=f"selection_rate>={limit}"))[2] == verdict


@pytest.mark.parametrize(
    ("limit", "passing"),
    [(0.1, [True] * 3), (0.3, [True, True, False]), (0.4, [True, False, False]), (0.7, [False] * 3)],
)
def test_what_fails_the_gate(teams, limit, passing):
    asked = {"require": f"selection_rate>={limit}", "where": "team=high+near+tiny"}
    ways = ("breach", "estimate", "inconclusive")
    assert [teams.check(**asked, fail_on=way).passed for way in ways] == passing


def test_rules_on_the_summary_go_by_its_intervals(teams):
    rules = [
        "demographic_parity_difference<=0.1",
        "overall.selection_rate>0.3",
        "demographic_parity_ratio>=0.33",
    ]
    assert verdicts(teams.check(require=rules)) == ["breach", "pass", "inconclusive"]


def test_a_count_is_judged_by_its_value(teams):
    assert verdicts(teams.check(require="selected>=100"))[:3] == ["pass", "pass", "breach"]


@pytest.mark.parametrize(
    "options",
    [
        {"require": "impact_ratio>=0.8", "where": "team=low+tiny"},
        {"require": "fpr<0.1"},
        {"require": "selected>=0", "min_size": 999},
    ],
)
def test_a_rule_that_judges_no_group_fails(teams, options):
    result = teams.check(**options)
    assert set(verdicts(result)) == {"skipped"}
    assert not result.passed
    assert "could not be judged" in result.answer


@pytest.fixture
def spec(warehouse, add_run, write):
    add_run(warehouse, "a")
    top = 'require = "overall.selection_rate>0.3"\nmin_size = 50\n'
    write("gate.toml", top + '[[check]]\nwhere = "team!=low"\nrequire = ["selection_rate>0.45"]')
    return "--spec", "gate.toml"


def test_the_command_takes_rules_from_a_file(command, spec):
    assert "Passed." in command("check", "a", *spec).stdout


def test_a_rule_on_the_command_line_is_added_to_the_files(command, spec):
    done = command("check", "a", *spec, "--require", "impact_ratio>=0.8", "--format", "json", status=1)
    failing = [(row["rule"], row["group"]) for row in json.loads(done.stdout) if row["fails"]]
    assert failing == [("impact_ratio>=0.8", {"team": "low"})]
    assert "Failed: impact_ratio>=0.8 is not met" in done.stderr


def test_a_flag_overrides_the_top_of_the_file(command, spec):
    assert (
        "Failed" in command("check", "a", *spec, "--min-size", 20, "--fail-on", "estimate", status=1).stdout
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('requires = "x"', 'gate.toml: there is no option "requires"'),
        ("where = 1", "write a condition like"),
        ("bin = [[1]]", "write it like age=25,45"),
        ("min_size = true", "give a whole number"),
        ("fail_on = false", "there is no choice"),
        ("[[check]]\nfail_on = 'estimate'", "gate.toml: .*fail_on"),
    ],
)
def test_odd_toml_is_refused(teams, write, line, message):
    with pytest.raises(EvenhandError, match=message):
        teams.check(spec=write("gate.toml", f"require = 'selected>1'\n{line}"))


@pytest.mark.parametrize(
    ("name", "options", "passes"),
    [
        ("demo_shop", {"model": "ease", "require": "ndcg>=0.2"}, False),
        ("demo_shop", {"model": "more tail", "require": "tail_exposure>=0.2"}, True),
        ("demo_network", {"model": "pagerank", "top": 200, "require": "impact_ratio>=0.8"}, False),
        (
            "demo_lending",
            {
                "by": "gender",
                "model": "revised",
                "within": "region",
                "require": "within_ratio>=0.8",
                "fail_on": "inconclusive",
            },
            True,
        ),
    ],
)
def test_every_kind_can_be_checked(demo, name, options, passes):
    assert demo[name].check(**options).passed == passes


def test_one_of_several_models_must_be_named(demo):
    with pytest.raises(EvenhandError, match="model=, from: simple, revised, current"):
        demo["demo_lending"].check(require="impact_ratio>=0.8")


def test_export_writes_each_view_and_overwrites_nothing(demo, tmp_path):
    for audit, count in (("demo_network", 4), ("demo_experiment", 4), ("demo_shop", 7)):
        paths = demo[audit].export(tmp_path / audit)
        assert len(paths) == count
        for view, path in paths.items():
            assert (
                len(pd.read_parquet(path))
                == next(iter(demo.sql(f"SELECT count(*) AS n FROM {audit}.{view}")))["n"]
                > 0
            )
    assert list(pd.read_parquet(paths["subjects"]))[:3] == ["id", "gender", "age"]
    with pytest.raises(EvenhandError, match="would be lost"):
        demo["demo_lending"].export(tmp_path / "demo_shop")


def test_a_reference_that_is_matched_only_with_a_small_group_passes_nothing(warehouse):
    table = pd.DataFrame(
        {
            "team": ["a"] * 100 + ["small"] * 4 + ["b"] * 100,
            "site": ["north"] * 104 + ["south"] * 100,
            "hired": [1, 0] * 52 + [0] * 100,
        }
    )
    audit = warehouse.classify("a", data=table, prediction="hired")
    check = audit.check("team", within="site", reference="team=a", require="within_ratio>=0.8")
    assert "could not be judged" in check.answer
