"""The filter."""

import pytest

from evenhand import EvenhandError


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


@pytest.mark.parametrize(
    ("asked", "query"),
    [
        ({"where": "age=under 25", "bin": "age=25,45"}, "age < 25"),
        ({"where": {"age": "under 25"}}, "age < 25"),
        ({"where": "age=25 to under 45"}, "25 <= age < 45"),
        ({"where": "age=Under 25+45 and over"}, "age < 25 or age >= 45"),
        ({"where": "age!=under 25"}, "age >= 25 or age.isna()"),
        ({"where": {"age": ["under 25", 30, None]}}, "age < 25 or age == 30 or age.isna()"),
        ({"where": "age=all", "bin": "age=25", "merge": "age=under 25+25 and over:all"}, "age.notna()"),
        ({"where": "age=45+", "bin": "age=45", "merge": "age=45 and over:45+"}, "age >= 45"),
        ({"where": "size=few", "merge": "size=1+2:few"}, "size < 10"),
        ({"where": "size=large+1", "merge": "size=10:large"}, "size != 2"),
        ({"where": "size=1e+1+2"}, "size > 1"),
        ({"where": "team=letters+it's", "merge": "team=a+b:letters"}, "team in ['a', 'b', \"it's\"]"),
        ({"where": "team!=letters", "merge": "team=a+b:letters"}, "team not in ['a', 'b']"),
        ({"where": "team=a", "merge": "team=a+b:letters"}, "team == 'a'"),
        ({"where": "team=not a+b", "binary": "team=a+b"}, "team in ['65+', \"it's\"]"),
        ({"where": "size!=not 1+2+10", "binary": "size=1+2+10"}, "size > 0"),
    ],
)
def test_a_filter_takes_bins_and_merged_values_as_they_are_shown(audit, people, asked, query):
    assert sum(row["size"] for row in audit.groups("team", **asked)) == len(people.query(query))


@pytest.mark.parametrize("attribute", ["age", "income", "team"])
def test_a_filter_on_a_rows_label_keeps_that_row_as_it_was(audit, attribute):
    rows = [(row[attribute], row["size"]) for row in audit.groups(attribute)]
    kept = []
    for label, _ in rows:
        kept += [(row[attribute], row["size"]) for row in audit.groups(attribute, where={attribute: label})]
    assert kept == rows


def test_a_name_that_is_both_stored_and_merged_is_the_stored_one_with_a_warning(audit):
    result = audit.groups("team", where="team=a", merge="team=a+b:a")
    assert "For that, write team=a+b." in result.warnings[1]


def test_naming_every_value_of_a_merged_one_gives_no_such_warning(audit):
    result = audit.groups("team", where="team=a+b", merge="team=a+b:a")
    assert not any("as it is stored" in warning for warning in result.warnings)


def test_what_is_no_number_or_bin_is_refused_with_the_bins(audit):
    with pytest.raises(EvenhandError, match="choose from: under 25, 25 to under 45, 45 and over"):
        audit.groups("team", where="age=25-45", bin="age=25,45")


@pytest.fixture(scope="module")
def paid(shared_warehouse):
    people = {
        "band": ["$10,000–$24,999"] * 3 + ["25 - 45"] * 2 + ["none"],
        "pay": [-5, 900, 1200, 1200, 25_000, 1_500_000],
        "hired": [True, False] * 3,
    }
    return shared_warehouse.classify("paid", data=people, prediction="hired")


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("band=$10,000-$24,999", 3),
        ("band=$10000 - $24999", 3),
        ("band=25–45", 2),
        ("pay=1,200", 2),
        ("pay>=1,500,000", 1),
        ("pay=−5", 1),
        ("pay=1,200 to under 25,000", 2),
    ],
)
def test_dashes_and_thousands_may_be_typed_either_way(paid, condition, kept):
    assert sum(row["size"] for row in paid.groups("band", where=condition)) == kept


def test_a_comma_that_parts_no_thousands_is_refused(paid):
    with pytest.raises(EvenhandError, match="not a number"):
        paid.groups("band", where="pay>=1,5")
