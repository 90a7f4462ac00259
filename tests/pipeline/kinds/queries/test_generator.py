"""The generated search log."""

import pytest

import evenhand
from evenhand import EvenhandError
from evenhand_pipeline.kinds.queries.generator import generate_searches
from evenhand_pipeline.kinds.queries.recipe import SearchRecipe


def generated(**options):
    tables = generate_searches(SearchRecipe(**options))
    return tables["results"].to_pandas().merge(tables["people"].to_pandas(), on="id")


def mark_down_by_job(log, model):
    means = log.pivot_table(model, index="job", columns="gender")
    return (means["man"] - means["woman"]).to_dict()


@pytest.fixture(scope="module")
def log():
    return generated(rows=100_000)


@pytest.mark.parametrize("rows", [10, 31, 1000])
def test_it_has_the_rows_asked_for(rows):
    assert len(generated(rows=rows)) == rows


@pytest.mark.parametrize("stars", [0, 1, 50])
def test_nobody_is_twice_in_a_pool_even_of_few_people(stars):
    assert not generated(rows=5000, pool=5, people=20, stars=stars).duplicated(["query", "id"]).any()


def test_people_recur(log):
    assert log.groupby("id").size().mean() == pytest.approx(8, abs=0.1)


def test_pools_differ_in_size(log):
    assert set(log.groupby("query").size()[:-1]) == set(range(15, 46))


def test_pools_differ_in_their_share_of_women(log):
    shares = (log["gender"] == "woman").groupby(log["job"]).mean()
    assert (shares["engineer"], shares["nurse"]) == pytest.approx((0.35, 0.7), abs=0.03)


def test_the_live_ranker_is_worst_for_engineers(log):
    planted = {"accountant": 0.2, "designer": 0.2, "engineer": 0.8, "nurse": 0.2}
    assert mark_down_by_job(log, "live") == pytest.approx(planted, abs=0.06)


def test_the_new_ranker_has_no_bias(log):
    assert max(map(abs, mark_down_by_job(log, "new").values())) < 0.06


def test_there_is_no_disparity_unless_asked_for():
    assert max(map(abs, mark_down_by_job(generated(rows=100_000, disparity=0), "live").values())) < 0.06


def test_stars_are_always_near_the_top():
    log = generated(stars=4)
    stars = log["id"].value_counts().index[:4]
    ranks = log.groupby("query")["live"].rank(ascending=False)
    assert (ranks[log["id"].isin(stars)] <= 5).mean() > 0.98


def test_too_few_people_are_refused(tmp_path):
    with pytest.raises(EvenhandError, match="Pools of 30 need 120 people"):
        evenhand.generate_searches(tmp_path, people=100)


def test_the_same_seed_writes_the_same_file(tmp_path):
    first = evenhand.generate_searches(tmp_path / "a", rows=200, seed=3)
    again = evenhand.generate_searches(tmp_path / "b", rows=200, seed=3)
    assert first["results"].read_bytes() == again["results"].read_bytes()
