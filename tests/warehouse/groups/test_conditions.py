"""The filter."""

import pytest


@pytest.mark.parametrize(
    ("condition", "query"),
    [
        ("team=a+65+", "team in ['a', '65+']"),
        ("team!=a", "team != 'a'"),
        ("team=it's", 'team == "it\'s"'),
        ("team=(missing)", "team.isna()"),
        ("age < 30", "age < 30"),
        ("size=1+10", "size in [1, 10]"),
    ],
)
def test_filters_keep_what_pandas_keeps(audit, people, condition, query):
    result = audit.groups("team", where=condition)
    assert sum(row["size"] for row in result) == len(people.query(query))


def test_a_warning_says_how_many_the_filter_leaves_out(audit, people):
    left_out = (people.team != "a").sum()
    assert f"leaves out {left_out}." in audit.groups("team", where="team=a").warnings[0]
