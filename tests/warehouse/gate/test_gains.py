"""Who gains and who loses, against counts made by hand and against the gate."""

import numpy as np
import pandas as pd
import pytest

from evenhand_warehouse.asking import question_for
from evenhand_warehouse.gate.gains import Effect, change_for_everyone, gains
from evenhand_warehouse.kind import each_model


@pytest.fixture(scope="module")
def people():
    """The new model selects many more of team a, many fewer of b, and the same of c."""
    random = np.random.default_rng(0)
    team = np.repeat(["a", "b", "c", "tiny"], [400, 400, 200, 5])
    old = random.random(len(team)) < 0.5
    new = random.random(len(team)) < np.where(team == "a", 0.8, 0.3)
    truth = random.random(len(team)) < 0.5
    return pd.DataFrame({"team": team, "old": old, "new": np.where(team == "c", old, new), "truth": truth})


def models_of(warehouse, name, **asked):
    run = warehouse._store.run(name)
    return each_model(run, question_for(run, {"by": "team", **asked}))


def by_team(warehouse, name, **asked):
    models = models_of(warehouse, name, **asked)
    return {row.group.values[0]: row for row in gains(models["old"], models["new"]).groups}


@pytest.fixture(scope="module")
def audit(shared_warehouse, people):
    return shared_warehouse.classify("gains", data=people, prediction=["old", "new"], label="truth")


@pytest.fixture(scope="module")
def rows(shared_warehouse, audit):
    return by_team(shared_warehouse, "gains")


def test_each_group_has_its_effect(rows):
    effects = [row.effect for row in rows.values()]
    assert effects == [Effect.GAINS, Effect.LOSES, Effect.NONE, Effect.NOT_JUDGED]


def test_the_tally_counts_only_changes_that_are_more_than_chance(shared_warehouse, audit):
    models = models_of(shared_warehouse, "gains")
    tally = gains(models["old"], models["new"]).tally()
    assert tally.startswith(
        "Of 4 groups, 1 is shown to be better off in selection rate, and 1 to be worse off."
    )


def test_those_who_rise_and_fall_are_counted_one_by_one(rows, people):
    for team, members in people.groupby("team"):
        counts = (members.new & ~members.old).sum(), (members.old & ~members.new).sum()
        assert (rows[team].rose, rows[team].fell) == counts


def test_the_intervals_are_the_gates(rows, audit):
    checked = audit.check(require="selection_rate>=@base", by="team", model="new", base="old")
    limits = [(row["value_low"], row["value_high"]) for row in checked if row["verdict"] != "skipped"]
    assert sorted(limits) == sorted(rows[team].change[1:] for team in "abc")


def test_more_of_a_harmful_outcome_is_a_loss(shared_warehouse, people):
    shared_warehouse.classify("harms", data=people, prediction=["old", "new"], adverse=True)
    assert by_team(shared_warehouse, "harms")["a"].effect is Effect.LOSES


def test_nobody_is_counted_where_each_model_counts_other_people(shared_warehouse, audit):
    assert by_team(shared_warehouse, "gains", measure="precision")["a"].rose is None


def test_everyones_change_is_the_mean_of_each_persons(shared_warehouse, audit, people):
    models = models_of(shared_warehouse, "gains")
    expected = (people.new == people.truth).mean() - (people.old == people.truth).mean()
    assert change_for_everyone(models["old"], models["new"], "accuracy").value == pytest.approx(expected)


def test_the_order_of_tied_nodes_makes_nobody_lose(shared_warehouse):
    """The old ranker ties everyone, and so lists team a first. The new one takes half from each team."""
    nodes = pd.DataFrame({"id": range(200), "team": np.repeat(["a", "b"], 100)})
    scores = pd.DataFrame({"id": range(200), "old": 1.0, "new": np.arange(200) % 2 + np.arange(200) / 1000})
    shared_warehouse.rank("tied_gains", nodes=nodes, scores=scores)
    assert by_team(shared_warehouse, "tied_gains", top=100)["a"].effect is Effect.NONE
