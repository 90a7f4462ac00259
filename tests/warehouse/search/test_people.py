"""Fifty copies of each of some people prove no more than the people do, to the search and to the gate."""

import numpy as np
import pandas as pd
import pytest

import evenhand


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return evenhand.open(tmp_path_factory.mktemp("people"))


@pytest.fixture(scope="module")
def people():
    """Of 20 women 3 are hired, and of 20 men 10. Another model drops two of those women."""
    number = np.arange(40)
    is_a_man = number % 2 == 1
    hired = np.where(is_a_man, number < 20, number < 6)
    columns = {"pid": number, "sex": np.where(is_a_man, "m", "f"), "site": number // 2 % 2, "hired": hired}
    return pd.DataFrame(columns).assign(other=hired & (is_a_man | (number < 2)))


@pytest.fixture(scope="module")
def once(shared, people):
    return shared.classify("once", data=people.drop(columns="pid"), prediction=["other", "hired"])


@pytest.fixture(scope="module")
def copied(shared, people):
    data = pd.concat([people] * 50, ignore_index=True)
    return shared.classify("copied", data=data, prediction=["other", "hired"], person="pid")


def test_a_searchs_p_is_that_of_the_people(once, copied):
    assert copied.scan()[0]["p_adjusted"] == pytest.approx(once.scan()[0]["p_adjusted"], abs=0.025)


def test_the_test_against_the_others_alike_is_no_surer(once, copied):
    assert copied.scan(sensitive="sex")[0]["p_alike"] >= once.scan(sensitive="sex")[0]["p_alike"]


def test_the_minimum_size_counts_people(copied):
    with pytest.raises(evenhand.EvenhandError, match="No group has 21 people"):
        copied.scan(min_size=21)


@pytest.mark.parametrize(
    "options",
    [
        {"by": "sex", "require": "impact_ratio>=0.8"},
        {"by": "sex", "within": "site", "require": "within_ratio>=0.8"},
        {"by": "sex", "base": "hired", "require": "selection_rate>=@base*0.9"},
        {"over": "sex,site", "base": "hired", "require": "selection_rate>=@base"},
    ],
    ids=str,
)
def test_a_gates_limits_are_those_of_the_people(once, copied, options):
    def limits(audit):
        rows = sorted(audit.check(model="other", **options), key=lambda row: row["group"])
        return [row[end] for row in rows for end in ("value_low", "value_high")]

    assert limits(copied) == pytest.approx(limits(once))


def test_a_gate_knows_whom_it_cannot_protect(copied):
    check = copied.check("sex", model="other", base="hired", require="selection_rate>=@base*0.9")
    assert "cannot protect 1 group" in check.warnings[-1]


def test_the_search_of_a_funnel_goes_by_people_at_every_stage(shared, people):
    screened = people["hired"] | (people["pid"] > 25)
    stages = people[["pid", "sex"]].assign(screen=screened, offer=people["hired"].where(screened))
    data = pd.concat([stages] * 50, ignore_index=True)
    audit = shared.funnel("funnel", data=data, stages="screen,offer", person="pid")
    assert not any(row["significant"] for row in audit.scan(min_size=10))


@pytest.mark.parametrize("weight", [None, "w"])
def test_a_searchs_intervals_are_those_of_the_group_table(shared, weight):
    random = np.random.default_rng(0)
    person = (150 * random.random(900) ** 2).astype(int)
    columns = {"pid": person, "sex": person % 2, "site": random.integers(3, size=900)}
    columns["hired"] = random.random(900) < random.beta(1, 2, 150)[person]
    if weight:
        columns["w"] = random.lognormal(0, 0.5, 900)
    audit = shared.classify(f"uneven_{weight}", data=columns, prediction="hired", person="pid", weight=weight)
    found = {(row["sex"], row["site"]): row["value_low"] for row in audit.scan("sex,site", full=True)}
    table = {(row["sex"], row["site"]): row["selection_rate_low"] for row in audit.groups("sex,site")}
    assert found == pytest.approx(table)
