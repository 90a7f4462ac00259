import pytest


def history_of(warehouse, *red_first, **options):
    """Each run has 400 lists of a red and a blue candidate, and red leads so many of them."""
    for lists in red_first:
        teams = ["red", "blue"] * lists + ["blue", "red"] * (400 - lists)
        log = {"query": [row // 2 for row in range(800)], "team": teams, "rank": [1, 2] * 400}
        audit = warehouse.queries("log", results=log, rank="rank")
    return audit.history(by="team", top=1, **options)


@pytest.mark.parametrize(
    ("red_first", "words", "worse"),
    [
        ((380, 240), "nearer its share", None),
        ((380, 195), "nearer its share", None),
        ((380, 140), "worse", True),
        ((240, 380), "further above its share", None),
        ((100, 300), "now above its share", None),
        ((100, 205), "better", False),
    ],
)
def test_a_change_is_judged_against_the_groups_share(warehouse, red_first, words, worse):
    history = history_of(warehouse, *red_first)
    line = [line for line in str(history).splitlines() if line.startswith("team=red")][-1]
    row = [row for row in history if row["team"] == "red"][-1]
    assert (f", {words}" in line, row["worse"]) == (True, worse)


def test_everyone_is_left_out_where_they_can_only_get_their_share(warehouse):
    assert not any(row["everyone"] for row in history_of(warehouse, 380, 240))


def test_everyone_is_listed_where_a_filter_keeps_part_of_each_pool(warehouse):
    assert any(row["everyone"] for row in history_of(warehouse, 380, 240, where="team=red"))
