"""`check`, against intervals from statsmodels, and `export`."""

import json

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from evenhand import EvenhandError


@pytest.fixture
def store(warehouse):
    """A run in which each team has so many selected, of so many."""

    def run(teams, **options):
        rows = [(team, n < selected) for team, (selected, size) in teams.items() for n in range(size)]
        return warehouse.classify(
            "a", data=pd.DataFrame(rows, columns=["team", "prediction"]), sensitive="team", **options
        )

    return run


TEAMS = {"high": (300, 500), "low": (100, 500), "near": (11, 30), "tiny": (0, 5), None: (0, 100)}


def verdicts(result):
    return [row["verdict"] for row in result]


def test_a_rule_is_judged_by_its_interval(store):
    audit = store(TEAMS)
    result = audit.check(require="selection_rate>=0.4")
    assert verdicts(result) == ["pass", "breach", "inconclusive", "skipped", "skipped"]
    assert [row["reason"] for row in result][3:] == ["it is small", "it has a missing value"]
    assert not result
    low, high = proportion_confint(11, 30, method="wilson")
    for limit, verdict in (
        (low - 1e-6, "pass"),
        (low + 1e-6, "inconclusive"),
        (high - 1e-6, "inconclusive"),
        (high + 1e-6, "breach"),
    ):
        assert verdicts(audit.check(require=f"selection_rate>={limit}"))[2] == verdict


@pytest.mark.parametrize(
    ("limit", "passing"),
    [(0.1, [True] * 3), (0.3, [True, True, False]), (0.4, [True, False, False]), (0.7, [False] * 3)],
)
def test_what_fails_the_gate(store, limit, passing):
    audit = store({name: TEAMS[name] for name in ("high", "near", "tiny")})
    ways = ("breach", "estimate", "inconclusive")
    assert [audit.check(require=f"selection_rate>={limit}", fail_on=way).passed for way in ways] == passing


def test_summary_rules_and_exact_measures(store):
    audit = store(TEAMS)
    rules = [
        "demographic_parity_difference<=0.1",
        "overall.selection_rate>0.3",
        "demographic_parity_ratio>=0.33",
    ]
    assert verdicts(audit.check(require=rules)) == ["breach", "pass", "inconclusive"]
    assert verdicts(audit.check(require="selected>=100"))[:3] == ["pass", "pass", "breach"]


@pytest.mark.parametrize(
    "options",
    [
        {"require": "impact_ratio>=0.8", "where": "team=low+tiny"},
        {"require": "fpr<0.1"},
        {"require": "selected>=0", "min_size": 999},
    ],
)
def test_a_rule_that_judges_no_group_fails(store, options):
    result = store(TEAMS).check(**options)
    assert (result.passed, set(verdicts(result))) == (False, {"skipped"})
    assert "could not be judged" in result.answer


def test_a_change_has_newcombes_interval(store):
    store({"a": (300, 500), "gone": (9, 30)})
    audit = store({"a": (200, 400), "new": (9, 30)})
    first, *others = audit.check(require="selection_rate>=@previous")
    expected = confint_proportions_2indep(200, 400, 300, 500, method="newcomb")
    assert [first[name] for name in ("before", "value", "value_low", "value_high")] == pytest.approx(
        [0.6, -0.1, *expected]
    )
    assert [first["verdict"], *(row["reason"] for row in others)] == [
        "breach",
        "in a@1, it had no members",
        "it has no members now",
    ]
    assert [verdicts(audit.check(require=f"selection_rate >= @1 - {slack}"))[0] for slack in (0.05, 0.2)] == [
        "inconclusive",
        "pass",
    ]


def test_unchanged_models_seldom_breach_however_many_groups(warehouse):
    random = np.random.default_rng(0)
    for _ in range(2):
        people = {"trial": np.repeat(np.arange(40), 1200), "team": np.tile(np.arange(12), 4000)}
        audit = warehouse.classify("a", data=people | {"prediction": random.random(48_000) < 0.4})
    failed = [not audit.check("team", where=f"trial={n}", require="selection_rate>=@1") for n in range(40)]
    assert sum(failed) <= 3  # each group on its own would give about ten


def test_bins_and_the_reference_stay_as_they_were(warehouse):
    ages = np.tile(np.arange(100), 40)
    turn = np.repeat(np.arange(40), 100) / 40
    warehouse.classify("a", data={"age": ages, "prediction": turn < np.where(ages < 25, 0.6, 0.5)})
    older = np.minimum(ages * 2, 99)
    audit = warehouse.classify(
        "a",
        data={"age": older, "prediction": turn < np.where(older < 25, 0.6, np.where(older < 50, 0.9, 0.3))},
    )
    rows = list(audit.check("age", require="impact_ratio>=@previous"))
    assert [row["group"] for row in rows] == [
        "age=under 25",
        "age=25 to under 50",
        "age=50 to under 75",
        "age=75 and over",
    ]
    assert [row["before"] + row["value"] for row in rows] == pytest.approx([2 / 3, 1.5, 0.5, 0.5])
    assert [row["verdict"] for row in rows] == ["breach", "pass", "breach", "breach"]


def test_rules_from_a_file_on_the_command_line(store, command, write):
    store(TEAMS)
    write(
        "gate.toml",
        'require = "overall.selection_rate>0.3"\nmin_size = 50\n[[check]]\nwhere = "team!=low"\nrequire ='
        ' ["selection_rate>0.45"]',
    )
    assert "Passed." in command("check", "a", "--spec", "gate.toml").stdout
    done = command(
        "check", "a", "--spec", "gate.toml", "--require", "impact_ratio>=0.8", "--format", "json", status=1
    )
    assert [(row["rule"], row["group"]) for row in json.loads(done.stdout) if row["fails"]] == [
        ("impact_ratio>=0.8", {"team": "low"})
    ]
    assert "Failed: impact_ratio>=0.8 is not met" in done.stderr
    command("check", "a", "--spec", "gate.toml", "--min-size", 20, "--fail-on", "estimate", status=1)
    write("gate.toml", 'requires = "x"')
    assert (
        'gate.toml: there is no option "requires"'
        in command("check", "a", "--spec", "gate.toml", status=2).stderr
    )


def test_every_kind_can_be_checked(demo):
    assert not demo["demo_shop"].check(model="ease", require="ndcg>=0.2")
    assert demo["demo_shop"].check(model="more tail", require="tail_exposure>=0.2")
    assert not demo["demo_network"].check(model="pagerank", top=200, require="impact_ratio>=0.8")
    assert demo["demo_lending"].check(
        "gender", model="revised", within="region", require="within_ratio>=0.8", fail_on="inconclusive"
    )
    with pytest.raises(EvenhandError, match="--model, from: simple, revised, current"):
        demo["demo_lending"].check(require="impact_ratio>=0.8")


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (None, "nothing to check"),
        ("impact_ratoi>=0.8", 'Did you mean "impact_ratio"'),
        ("impact_ratio_low>=0.8", "already goes by the interval"),
        ("selection_rate>=@last", "name an earlier run"),
        ("selection_rate>=@previous-10%", "points or a share"),
        ("selected>=50%", "is no share"),
        ("selection_rate>=@base", "in an audit that has both"),
        ("selection_rate>=@2", "the runs before a@2 are: 1"),
        ("selection_rate>=@1", "differ in --adverse"),
    ],
)
def test_a_bad_rule_is_refused(store, rule, message):
    store(TEAMS)
    with pytest.raises(EvenhandError, match=message):
        store(TEAMS, adverse=True).check(require=rule)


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


def test_harm_to_the_old_reference_shows_and_a_lone_group_passes_nothing(store):
    rule = "impact_ratio>=@1-0.2"
    store({"a": (500, 1000), "b": (480, 1000), "c": (29, 30)})
    assert verdicts(store({"a": (100, 1000), "b": (480, 1000), "c": (5, 9)}).check(require=rule))[::2] == [
        "breach",
        "skipped",
    ]
    renamed = store({"a": (500, 1000), "z": (50, 1000)}).check(require=rule)
    assert (renamed.passed, set(verdicts(renamed))) == (False, {"skipped"})
    assert "so not compared: team=b, team=c, team=z" in renamed.warnings[-1]


@pytest.mark.parametrize(
    "line",
    ["where = 1", "bin = [[1]]", "min_size = true", "fail_on = false", "[[check]]\nfail_on = 'estimate'"],
)
def test_odd_toml_is_refused(store, write, line):
    with pytest.raises(EvenhandError, match=r"gate\.toml: |--fail-on"):
        store(TEAMS).check(spec=write("gate.toml", f"require = 'selected>1'\n{line}"))
