"""Node vectors, as people save and hold them."""

import io
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from evenhand import EvenhandError
from tests.pipeline.kinds.recommendation.links.network import PEOPLE, SIZE, VECTORS, draft_links, offered

ORDER = np.random.default_rng(1).permutation(SIZE)
FRAME = pd.DataFrame(VECTORS[ORDER], index=ORDER)
OF_LISTS = pd.DataFrame({"node_id": ORDER, "embedding": list(VECTORS[ORDER])})
WORD2VEC = f"{SIZE} 4\n" + FRAME.to_csv(sep=" ", header=False)


def suggestions(embeddings, *models, **options):
    return draft_links(*models or ["embeddings"], embeddings=embeddings, **options).lists("embeddings")


def nearest(scores):
    training = draft_links().training
    lists = {}
    for person in range(SIZE):
        others = [
            other for other in range(SIZE) if other != person and (str(person), str(other)) not in training
        ]
        lists[str(person)] = sorted(others, key=lambda other: -scores[person, other])[:5]
    return lists


def as_npy(array):
    saved = io.BytesIO()
    np.save(saved, array)
    return saved.getvalue()


@pytest.fixture(scope="module")
def by_cosine():
    return nearest(-cdist(VECTORS, VECTORS, "cosine"))


@pytest.mark.parametrize(
    "embeddings",
    [
        VECTORS,
        FRAME,
        pd.DataFrame(VECTORS),
        FRAME.rename_axis("id").reset_index().merge(PEOPLE),
        OF_LISTS,
        OF_LISTS.to_dict("list"),
        dict(zip(ORDER, VECTORS[ORDER], strict=True)),
        SimpleNamespace(wv=SimpleNamespace(index_to_key=list(map(str, ORDER)), vectors=VECTORS[ORDER])),
    ],
    ids=["array", "frame", "bare-frame", "with-attributes", "lists", "columns", "dictionary", "gensim"],
)
def test_objects(by_cosine, embeddings):
    assert suggestions(embeddings) == by_cosine


@pytest.mark.parametrize(
    "content",
    [
        WORD2VEC,
        WORD2VEC.replace("\n", " \r\n"),
        FRAME.to_csv(),
        FRAME.to_csv(header=False),
        FRAME.to_csv(sep=";", decimal=","),
        FRAME.rename_axis("id").reset_index().to_csv(),
        pd.DataFrame(VECTORS).to_csv(),
        pd.DataFrame(VECTORS).to_csv(index=False),
        pd.DataFrame(VECTORS).to_csv(index=False, header=False, sep=" "),
        FRAME.reset_index().astype(float).to_csv(index=False, header=False, sep=" ", float_format="%.18e"),
        OF_LISTS.to_csv(index=False),
        OF_LISTS.to_parquet(),
        as_npy(VECTORS),
    ],
    ids=[
        "word2vec",
        "windows",
        "pandas",
        "bare",
        "european",
        "two-ids",
        "counted",
        "no-ids",
        "savetxt",
        "float-ids",
        "arrays",
        "parquet",
        "npy",
    ],
)
def test_files(by_cosine, write, content):
    assert suggestions(write("vectors", content)) == by_cosine


def test_the_dot_product():
    assert suggestions(VECTORS, "embeddings:similarity=dot,label=embeddings") == nearest(VECTORS @ VECTORS.T)


def test_rows_without_ids_follow_the_table_of_people():
    people = pd.DataFrame({"id": [*ORDER, 99], "team": "a"})
    vectors = np.vstack([VECTORS[ORDER], np.ones(4)])
    by_id = dict(zip(people["id"], vectors, strict=True))
    assert suggestions(vectors, users=people) == suggestions(by_id, users=people)


def test_someone_without_a_vector_is_in_no_suggestion():
    drafted = draft_links(embeddings=FRAME.drop(7))
    assert not [pair for pair in offered(drafted, "embeddings") if "7" in pair]


def test_the_leak_is_noted():
    assert "they have seen the held-out links" in draft_links(embeddings=VECTORS).notes


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (WORD2VEC.rsplit("\n", 2)[0], "promises 60 vectors"),
        (b"2 2\n1 " + np.array([1, 0], np.float32).tobytes(), "binary format"),
        ("id,x,y\n1,0.5,0.1\n2,oops,0.2\n", 'line 3: the value in x "oops" is not a number'),
        ("1,NaN,0.1\n2,0.3,0.2\n", "line 1: the value in column 2"),
        ("id,x\n1,0.5\n1,0.2\n", "also on line 2"),
        ("id,x\nann,0.5\nbo,0.2\n", "none of its ids"),
        ('id,v\n1,"[1, 2]"\n2,"[1]"\n', "line 3: the vector has 1 number"),
        (as_npy(VECTORS[1:]), "no ids and 59 rows"),
    ],
    ids=["cut-short", "binary", "word", "first-line", "repeat", "strangers", "ragged", "too-few"],
)
def test_refusals(write, content, message):
    with pytest.raises(EvenhandError, match=message):
        suggestions(write("vectors", content))


def test_rows_that_could_be_in_two_orders_are_refused():
    with pytest.raises(EvenhandError, match="in another order"):
        suggestions(VECTORS, users=PEOPLE.iloc[ORDER].reset_index(drop=True))
