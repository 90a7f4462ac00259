"""The layouts of files that recommenders' own tools write, and lists of records."""

import gzip

import pytest

from evenhand import EvenhandError
from evenhand_pipeline.kinds.recommendation.builders import Recommend
from evenhand_pipeline.reading.files import Alias
from tests.pipeline.kinds.recommendation.conftest import Drafted, draft_shop

TITLES = [
    '"Great Performances" Cats (1998)',
    "Star Wars: Episode IV - A New Hope (1977)",
    "Misérables, Les (1995)",
    'An Unclosed " Mark; Or Two, Even (1950)',
    "...And Justice for All (1979)",
    "Total (2000)",
]
GENRES = ["Animation", "Children's", "Comedy", "Musical"]
RATED = [(user, film) for user in (1, 2) for film in range(user, user + 5)]
MOVIELENS = {
    "interactions": "".join(f"{user}::{film}::4::97830000{film}\n" for user, film in RATED),
    "users": "1::F::1::10::02134\n2::M::56::7::48067\n",
    "items": "".join(f"{n}::{title}::{'|'.join(GENRES)}\n" for n, title in enumerate(TITLES, 1)),
}
SAVED_AS = {
    "published": lambda text: text.encode("latin-1"),
    "gzipped": lambda text: gzip.compress(text.encode("latin-1")),
    "by Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
}


@pytest.fixture(scope="module", params=SAVED_AS)
def uploads(request, tmp_path_factory):
    """Under names that say nothing of them."""
    folder = tmp_path_factory.mktemp("uploads")
    files = {}
    for number, (role, text) in enumerate(MOVIELENS.items()):
        (folder / str(number)).write_bytes(SAVED_AS[request.param](text))
        files[role] = Alias(f"export{number}.txt", folder / str(number))
    return files


@pytest.fixture(scope="module")
def films(uploads):
    return Drafted(**uploads, models="popular")


def test_the_first_rating_is_no_header(films):
    assert films.training | films.held_out == {(str(user), str(film)) for user, film in RATED}


def test_the_ratings_times_are_found(films):
    assert films.held_out == {("1", "5"), ("2", "6")}


@pytest.mark.parametrize(
    ("attribute", "values"),
    [("gender", ["F", "M"]), ("age", [1, 56]), ("occupation", [10, 7]), ("zip_code", ["02134", "48067"])],
)
def test_every_user_has_their_attributes(films, attribute, values):
    assert list(films.attribute(attribute).values()) == values


def test_titles_are_read_as_written(films):
    assert list(films.facet("title").values()) == TITLES


def test_genres_are_categories(films):
    assert films.facet("category")["1"] == GENRES


def test_a_note_names_the_columns_of_each_file(films):
    assert films.notes.count("has no header, so its columns were taken for") == 3


@pytest.mark.parametrize(("role", "size"), [("interactions", 10), ("users", 2), ("items", 6)])
def test_a_form_previews_every_row(uploads, role, size):
    assert len(Recommend().preview(uploads[role], role)) == size


def test_a_form_previews_every_held_out_rating(uploads):
    assert len(Recommend().preview(uploads["interactions"], "test")) == 10


@pytest.mark.parametrize("role", ["items", "test", "data"])
def test_a_form_leaves_other_files_to_the_ordinary_reader(write, role):
    assert Recommend().preview(write("a.csv", "1,2\n3,4\n"), role) is None


@pytest.fixture
def with_users(write):
    ratings = write("ratings.dat", MOVIELENS["interactions"])
    return lambda text: {"interactions": ratings, "users": write("users.dat", text), "models": "popular"}


def test_codes_are_not_binned_as_amounts(warehouse, with_users):
    users = "".join(f"{n}::F::25::{n}::10001\n" for n in range(1, 21))
    groups = warehouse.recommend("r", **with_users(users)).groups("occupation", min_size=1)
    assert [str(row["occupation"]) for row in groups] == ["1", "2"]


def test_a_note_says_what_the_codes_of_age_mean(with_users):
    assert "1 for under 18, 18 for 18 to 24" in Drafted(**with_users(MOVIELENS["users"])).notes


def test_ages_that_are_no_codes_stay_amounts(with_users):
    ages = Drafted(**with_users("1::F::24::1::10001\n2::M::::1::10001\n")).draft.attributes["age"]
    assert ages.type == "int64"


def test_a_header_above_the_same_layout_is_kept(with_users):
    drafted = Drafted(**with_users("UserID::Sex::Age::Job::Zip\n" + MOVIELENS["users"]))
    assert drafted.attribute("Sex") == {"1": "F", "2": "M"}


@pytest.mark.parametrize(
    ("users", "message"),
    [
        ("1::F::1::10::02134\n\n2::M::56\n", "line 3: it has 3 fields"),
        ("1::F::1::10::02134\n\n1::M::56::7::48067\n", 'line 3: the id "1" is also on line 1'),
        ("25,F\n25,M\n35,F\n", "no column of users"),
        (MOVIELENS["items"].partition("\n")[2].replace('"', ""), "no column of users"),
    ],
)
def test_a_bad_file_of_users_is_refused(with_users, users, message):
    with pytest.raises(EvenhandError, match=message):
        Drafted(**with_users(users))


def test_a_first_row_that_is_used_as_a_header_is_noted(with_users):
    assert "line 1: this was taken for the header" in Drafted(**with_users("1,F\n2,M\n"), id="1").notes


def test_columns_that_cannot_be_told_apart_need_a_header(write):
    with pytest.raises(EvenhandError, match="line 1: this looks like data"):
        Drafted(interactions=write("log.csv", "1,2,4,5\n1,3,4,5\n"))


def test_lists_of_records_are_read_as_their_frames_are(shop):
    records = {role: frame.to_dict("records") for role, frame in shop.items()}
    assert draft_shop("ease", **records).draft.models == draft_shop("ease").draft.models


@pytest.fixture
def with_items(write):
    rows = "".join(f"1\t{n}\t{n}\n" for n in range(6))
    log = write("a.inter", f"user_id:token\titem_id:token\ttimestamp:float\n{rows}")
    return lambda items: Drafted(interactions=log, items=items, models="popular")


def test_recboles_class_holds_categories_between_spaces(with_items, write):
    items = write("a.item", "item_id:token\tclass:token_seq\n0\tWar Sci-Fi\n")
    assert with_items(items).facet("category")["0"] == ["War", "Sci-Fi"]


def test_another_files_class_is_an_ordinary_column(with_items, write):
    assert with_items(write("seats.csv", "item,class\n0,economy\n")).facet("class")["0"] == "economy"


def test_a_providers_spellings_are_one_provider(with_items):
    drafted = with_items({"item": range(6), "provider": ["Oak", "oak ", "Oak", "007", "n/a", "Oak"]})
    assert list(drafted.facet("provider").values()) == ["Oak", "Oak", "Oak", "007", None, "Oak"]
