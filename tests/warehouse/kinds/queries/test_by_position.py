"""The places at each position, against a count of every order that ties and shuffles allow."""

from collections import Counter, defaultdict
from itertools import permutations

import numpy as np
import pytest

import evenhand
from evenhand_warehouse.asking import question_for
from evenhand_warehouse.groups.table import asked_cells
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.kinds.queries.by_position import ByPosition, bands_of


def log_of(sizes, seed=0):
    """Rows with many ties, and some candidates whom the model leaves out."""
    random = np.random.default_rng(seed)
    rows = []
    for query, size in enumerate(sizes):
        for place in range(size):
            is_ranked = place == 0 or random.random() > 0.15
            score = float(random.integers(3)) if is_ranked else None
            team = str(random.choice(list("abc")))
            rows.append({"query": f"q{query}", "job": f"j{query % 2}", "team": team, "score": score})
    return rows


def build(folder, rows):
    warehouse = evenhand.open(folder)
    warehouse.queries("log", results={name: [row[name] for row in rows] for name in rows[0]}, score="score")
    return warehouse._store.run("log")


def ask(run, **options):
    results = outcomes_of(run, question_for(run, {"by": "team", **options}))
    cells = asked_cells(results)
    teams = [cells.group(index).values[0] for index in range(len(cells.sizes))]
    return ByPosition.of(results, cells), teams


def mean_over_orders(rows, *, shuffled):
    """Each team's places at each position, averaged over every order that is allowed."""
    pools = defaultdict(list)
    for row in rows:
        pools[row["query"]].append(row)
    places = Counter()
    for pool in pools.values():
        scores = sorted((row["score"] for row in pool if row["score"] is not None), reverse=True)
        orders = list(permutations(pool, len(scores)))
        if not shuffled:
            orders = [order for order in orders if [row["score"] for row in order] == scores]
        for order in orders:
            for position, row in enumerate(order, 1):
                places[row["team"], position] += 1 / len(orders)
    return places


def in_bands(places, teams, bands):
    def total(team, band):
        return sum(places[team, position] for position in range(band.first, band.last + 1))

    return np.array([[total(team, band) for band in bands] for team in teams])


@pytest.fixture(scope="module")
def rows():
    return log_of([1, 2, 3, 4, 5, 6, 4, 5, 6, 3, 2, 6])


@pytest.fixture(scope="module")
def run(tmp_path_factory, rows):
    return build(tmp_path_factory.mktemp("short"), rows)


@pytest.fixture(scope="module")
def long_run(tmp_path_factory):
    return build(tmp_path_factory.mktemp("long"), log_of([40] * 10 + [300]))


def test_tied_candidates_share_their_places(run, rows):
    counts, teams = ask(run)
    assert counts.held == pytest.approx(in_bands(mean_over_orders(rows, shuffled=False), teams, counts.bands))


def test_chance_is_the_mean_over_every_shuffle(run, rows):
    counts, teams = ask(run)
    expected = in_bands(mean_over_orders(rows, shuffled=True), teams, counts.bands)
    assert counts.by_chance == pytest.approx(expected)


def test_a_filter_on_queries_keeps_only_their_lists(run, rows):
    counts, teams = ask(run, where="job=j1")
    kept = [row for row in rows if row["job"] == "j1"]
    assert counts.held == pytest.approx(in_bands(mean_over_orders(kept, shuffled=False), teams, counts.bands))


def test_a_filter_on_candidates_leaves_their_pools_whole(run, rows):
    counts, teams = ask(run, where="team!=a")
    expected = in_bands(mean_over_orders(rows, shuffled=True), teams, counts.bands)
    assert counts.by_chance == pytest.approx(expected)


def test_every_place_is_held_by_somebody(long_run):
    counts, _ = ask(long_run)
    assert counts.held.sum(axis=0) == pytest.approx(counts.places)


def test_a_band_ends_where_the_top_does(long_run):
    counts, _ = ask(long_run, top=14)
    assert (counts.in_top / counts.places).tolist() == [float(band.last <= 14) for band in counts.bands]


def test_a_share_of_each_pool_puts_a_position_in_the_top_of_only_some_lists(long_run):
    counts, _ = ask(long_run, top="5%")
    assert counts.in_top[:4].tolist() == [11, 11, 1, 1]


def test_a_depth_that_few_lists_reach_joins_the_band_before_it(tmp_path):
    rows = [row | {"score": 1.0} for row in log_of([4] * 9 + [7])]
    counts, _ = ask(build(tmp_path, rows), top=2)
    assert counts.bands == [(1, 1), (2, 2), (3, 3), (4, 7)]


@pytest.mark.parametrize("length", [0, 1, 9, 10, 11, 99, 100, 101, 1234])
def test_bands_cover_a_list_once(length):
    bands = bands_of(length, singles=10, top=25)
    covered = [position for band in bands for position in range(band.first, band.last + 1)]
    assert covered == list(range(1, length + 1))
