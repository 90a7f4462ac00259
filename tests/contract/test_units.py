"""More rows of the same units are no more evidence, in every kind of audit whose outcomes have a unit.

Each case is unbiased, but its units differ, so its two groups have a gap by chance. It is copied many times
over: once with the same units, and once with new ones, where that gap must be found.
"""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand_warehouse import kinds
from tests.dashboard.report.reading import words
from tests.searches import searches
from tests.support import people_from

pytestmark = pytest.mark.slow

COPIES = 30


def stacked(table, renamed):
    """The copies of a table, each with its own names in some columns."""
    copies = [
        table.assign(**{column: table[column].astype(str) + f"-{copy}" for column in renamed})
        for copy in range(COPIES)
    ]
    return pd.concat(copies, ignore_index=True)


def log_of_searches(warehouse, *, same_units):
    log = searches({"a": 30, "b": 30}, queries=40, merit=2, seed=4)
    log = stacked(log, ["query"] if same_units else ["query", "id"])
    return warehouse.queries("a", results=log, score="s"), {"top": 3}, "representation>=1"


def shop(warehouse, *, same_units):
    random = np.random.default_rng(0)
    providers = 50
    items = pd.DataFrame({"item": np.arange(providers), "provider": np.arange(providers)})
    items["team"] = np.resize(["a", "b"], providers)
    appeal = random.lognormal(0, 1, providers)
    listed = [random.choice(providers, 3, replace=False, p=appeal / appeal.sum()) for _ in range(40)]
    lists = pd.DataFrame({"user": np.repeat(np.arange(40), 3), "item": np.concatenate(listed)})
    lists["rank"] = np.resize([1, 2, 3], len(lists))
    history = pd.DataFrame({"user": np.arange(providers) % 40, "item": np.arange(providers)})
    held_out = pd.DataFrame({"user": np.arange(40), "item": np.arange(40) + 1})
    audit = warehouse.recommend(
        "a",
        interactions=stacked(history, ["user", "item"]),
        test=stacked(held_out, ["user", "item"]),
        lists=stacked(lists, ["user", "item"]),
        items=stacked(items, ["item"] if same_units else ["item", "provider"]),
        k=3,
    )
    return audit, {"side": "items"}, "demand_ratio>=1"


def applications(*, same_units):
    people = people_from(["team"], [("a", 30, 12), ("b", 30, 16)]).assign(who=np.arange(60))
    return stacked(people, [] if same_units else ["who"])


def decisions(warehouse, *, same_units):
    data = applications(same_units=same_units)
    return warehouse.classify("a", data=data, prediction="hired", person="who"), {}, "impact_ratio>=0.95"


def funnel(warehouse, *, same_units):
    data = applications(same_units=same_units)
    data["started"] = data["hired"].where(data["hired"])
    return warehouse.funnel("a", data=data, stages="hired,started", person="who"), {}, "impact_ratio>=0.95"


def payroll(warehouse, *, same_units):
    data = applications(same_units=same_units)
    data["pay"] = 20_000 + 30_000 * data.pop("hired").astype(int)
    return warehouse.amounts("a", data=data, amount="pay", person="who"), {}, "ratio>=0.95"


CASES = {
    "queries": log_of_searches,
    "recommendation": shop,
    "classification": decisions,
    "funnel": funnel,
    "amounts": payroll,
}


@pytest.fixture(scope="module", params=list(CASES))
def kind(request):
    return request.param


@pytest.fixture(scope="module", params=[True, False], ids=["the same units", "new units"])
def same_units(request):
    return request.param


@pytest.fixture(scope="module")
def case(kind, same_units, tmp_path_factory):
    """An audit, the options that ask about its units, and a rule that any gap breaks."""
    return CASES[kind](evenhand.open(tmp_path_factory.mktemp(kind) / "audits"), same_units=same_units)


def test_every_kind_that_has_a_unit_has_a_case():
    sets_a_unit = re.compile(r"^\s+(self\.)?unit(: [^=]+)? = ", re.MULTILINE)
    folder = Path(kinds.__file__).parent
    sources = [path for path in folder.rglob("*.py") if sets_a_unit.search(path.read_text("utf-8"))]
    assert {path.relative_to(folder).parts[0] for path in sources} == set(CASES)


def test_groups_finds_the_gap_only_among_new_units(case, same_units):
    audit, options, _ = case
    assert any(row["significant"] for row in audit.groups("team", **options)) != same_units


def test_scan_finds_it_only_among_new_units(case, same_units):
    audit, options, _ = case
    assert any(row["significant"] for row in audit.scan(over="team", **options)) != same_units


def test_check_proves_a_breach_only_among_new_units(case, same_units):
    audit, options, rule = case
    verdicts = {row["verdict"] for row in audit.check(by="team", require=rule, **options)}
    assert ("breach" in verdicts) != same_units


def test_the_report_calls_it_more_than_chance_only_among_new_units(case, same_units):
    audit, options, _ = case
    text = words(audit, "team", why=True, **options)
    assert bool(re.search("unlikely to be chance|even allowing for chance", text)) != same_units
