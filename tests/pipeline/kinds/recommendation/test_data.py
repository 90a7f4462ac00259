"""The public data set, and the generated shop."""

import pytest

import evenhand
from tests.pipeline.kinds.recommendation.conftest import Drafted


def test_movielens_gives_the_published_figures(warehouse, data):
    data("ml-100k")
    audit = warehouse.recommend("films", dataset="ml-100k")
    assert [row["ndcg"] for row in audit.compare()] == pytest.approx([0.080065, 0.146251], abs=1e-6)


def test_movielens_has_the_published_number_of_interactions(data):
    data("ml-100k")
    assert len(Drafted(dataset="ml-100k", models="popular").training) == 43_933


@pytest.fixture
def grouplens(tmp_path, monkeypatch):
    """Made-up files where the downloads would be, so that nothing is fetched."""
    folder = tmp_path / "ml-100k"
    folder.mkdir()
    ratings = [3, 4, 4, 4, 4, 4, 4]
    (folder / "u.data").write_text("".join(f"1\t{n}\t{rating}\t{n}\n" for n, rating in enumerate(ratings, 1)))
    (folder / "u.user").write_text("1|24|M|writer|01002\n")
    films = "".join(f"{n}|Léon, {n}|||{'|0|1|1' + '|0' * 16}\n" for n in range(1, 8))
    (folder / "u.item").write_bytes(films.encode("latin-1"))
    monkeypatch.setenv("EVENHAND_DATA", str(tmp_path))
    return Drafted(dataset="ml-100k")


def test_movielens_counts_ratings_of_4_or_more(grouplens):
    assert grouplens.training == {("1", item) for item in "2345"}


def test_movielens_opens_on_gender(grouplens):
    assert grouplens.draft.sensitive == ["gender"]


def test_its_titles_are_read_as_latin_1(grouplens):
    assert grouplens.facet("title")["1"] == "Léon, 1"


def test_its_flags_become_genres(grouplens):
    assert grouplens.facet("category")["1"] == ["Action", "Adventure"]


@pytest.fixture
def first_finding(demo):
    return next(iter(demo["demo_shop"].scan()))


def test_the_demos_planted_group_is_found_first(first_finding):
    group = {name: value for name, value in first_finding.items() if isinstance(value, str)}
    assert group == {"age": "60 and over", "area": "rural"}


def test_the_demos_planted_group_is_significant(first_finding):
    assert first_finding["significant"]


@pytest.mark.slow
def test_nothing_is_found_where_nothing_was_planted(warehouse, tmp_path):
    audit = warehouse.recommend("even", **evenhand.generate_interactions(tmp_path, disparity=0))
    assert not any(row["significant"] for row in audit.scan(over="gender,age,area,device"))
