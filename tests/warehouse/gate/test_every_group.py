"""Rules on every group that some attributes can make."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from evenhand import EvenhandError

AGAINST_LIVE = {"model": "new", "base": "live", "require": "selection_rate>=@base*0.8"}
SEARCH = 'over = "b,c"\nrequire = "selection_rate>=@base-0.1"'


@pytest.fixture(scope="module")
def people():
    """The candidate drops half of those who have both a=x and c=z."""
    random = np.random.default_rng(0)
    people = pd.DataFrame({name: random.choice(list("xyz"), 3000) for name in ("a", "b", "c")})
    merit = random.random(3000)
    for model in ("live", "new"):
        people[model] = merit + random.normal(0, 0.1, 3000) > 0.6
    people.loc[(people.a == "x") & (people.c == "z") & (people.index % 2 == 0), "new"] = False
    return people


@pytest.fixture(scope="module")
def audit(shared_warehouse, people):
    return shared_warehouse.classify("search", data=people, prediction=["live", "new"])


@pytest.fixture(scope="module")
def searched(audit):
    return audit.check(over="a,b,c", **AGAINST_LIVE)


def test_the_harmed_group_hides_in_the_groups_of_one_attribute(audit):
    assert audit.check("a", **AGAINST_LIVE)


def test_a_search_lists_the_harmed_group_first(searched):
    assert {searched[0]["group"]: searched[0]["verdict"]} == {"a=x, c=z": "breach"}


def test_a_search_judges_every_group(searched):
    assert len(searched) == 4**3 - 1


def test_the_command_prints_only_the_worst_of_a_search(command, warehouse, people):
    warehouse.classify("a", data=people, prediction=["live", "new"])
    flags = [f"--{name}={value}" for name, value in AGAINST_LIVE.items()]
    assert "16 more rows" in command("check", "a", "--over", "a,b,c", "--depth", "2", *flags, status=1).stdout


def test_the_intervals_of_a_search_allow_for_every_group_in_it(audit, people):
    rows = list(audit.check(over="a,b", model="new", base="live", require="selection_rate>=@base"))
    z = stats.norm.isf((1 - 0.95 ** (1 / 15)) / 2)
    for row in rows:
        own = people.query(" and ".join(f"{each[0]} == '{each[2]}'" for each in row["group"].split(", ")))
        n = len(own) + 2
        gained, lost = ((own.new > own.live).sum() + 1) / n, ((own.new < own.live).sum() + 1) / n
        reach = z * np.sqrt((gained + lost - (gained - lost) ** 2) / n)
        assert row["value_high"] == pytest.approx(gained - lost + reach)
    assert len(rows) == 15


@pytest.mark.parametrize(
    ("given", "remedy"),
    [
        ({"require": "impact_ratio>=0.8"}, "only a rate or a mean against the base"),
        ({"require": "overall.selection_rate>=@base"}, "with by="),
        ({"by": "a"}, "cannot go with by="),
        ({"over": None, "depth": 2}, "[Nn]ame the attributes"),
        ({"over": "a,nonsense"}, "over=.*nonsense"),
    ],
)
def test_what_a_search_cannot_judge_is_refused(audit, given, remedy):
    with pytest.raises(EvenhandError, match=remedy):
        audit.check(**({"over": "a,b"} | AGAINST_LIVE | given))


def test_a_block_of_rules_may_search_where_the_file_names_its_groups(audit, write):
    rules = f'by = "a"\nrequire = "impact_ratio>=0.5"\n[[check]]\n{SEARCH}'
    assert len(audit.check(spec=write("gate.toml", rules), model="new", base="live")) == 3 + 15


def test_a_search_in_a_file_takes_the_files_depth_and_not_its_reference(audit, write):
    rules = f'by = "a"\nreference = "a=x"\ndepth = 1\nrequire = "impact_ratio>=0.5"\n[[check]]\n{SEARCH}'
    assert len(audit.check(spec=write("gate.toml", rules), model="new", base="live")) == 3 + 6


def test_no_option_cancels_a_search_in_a_file(audit, write):
    with pytest.raises(EvenhandError, match="would cancel the search"):
        audit.check("a", spec=write("search.toml", SEARCH), model="new", base="live")
