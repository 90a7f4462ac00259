import pandas as pd
import pytest

NODES = pd.DataFrame({"id": range(210), "sex": ["f", "m"] * 105, "mine": range(210)})


@pytest.fixture
def ranked(warehouse):
    return warehouse.rank("r", nodes=NODES.drop(columns="mine"), scores=NODES[["id", "mine"]])


def test_a_share_selects_as_its_count_does_rounded_up(ranked):
    assert list(ranked.groups(by="sex", top="5%")) == list(ranked.groups(by="sex", top=11))


def test_the_heading_says_the_share_and_the_count(ranked):
    assert "the top 5% (11 nodes) of" in str(ranked.groups(by="sex", top="5%"))


def test_a_rule_in_a_file_takes_a_share(ranked, write):
    spec = write("rules.toml", '[[check]]\nby = "sex"\ntop = "10%"\nrequire = ["selection_rate>=0.01"]\n')
    assert sorted(row["value"] for row in ranked.check(spec=spec)) == pytest.approx([10 / 105, 11 / 105])


def test_each_run_in_a_history_has_its_own_count(warehouse, ranked):
    later = warehouse.rank("r", nodes=NODES[:100].drop(columns="mine"), scores=NODES[:100][["id", "mine"]])
    assert [row["value"] for row in later.history(by="sex", top="10%") if row["everyone"]] == [0.1, 0.1]
