import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.stats import rankdata

from evenhand import EvenhandError
from evenhand_pipeline.kinds.queries import pools
from evenhand_warehouse.wording import impersonal
from tests.pipeline.kinds.queries.logs import (
    LOG,
    attribute,
    attribute_names,
    by_candidate,
    facts,
    labels,
    notes,
    stored,
    with_ranks,
)

PLACES = {("q1", "a"): 1, ("q1", "b"): 2, ("q1", "c"): 3, ("q2", "b"): 1, ("q2", "a"): 2}
BARE = "query,id,rank\nq1,a,1\nq1,b,2\nq1,c,3\nq2,b,1\nq2,a,2\n"
FEED = "user_id,item_id,rank\n1,1,1\n1,2,2\n"


@pytest.fixture
def build(warehouse, write):
    def build_from(log, subjects=None, **options):
        if subjects:
            options["subjects"] = write("people.csv", subjects)
        return warehouse.queries("a", results=write("log.csv", log), **options)

    return build_from


@pytest.mark.parametrize("seed", range(4))
def test_places_agree_with_scipy_however_the_rows_are_ordered_and_cut(warehouse, monkeypatch, seed):
    monkeypatch.setattr(pools, "BLOCK_ROWS", 50)
    random = np.random.default_rng(seed)
    rows = [(f"q{query}", f"p{person}") for query in range(9) for person in range(random.integers(1, 140))]
    log = pd.DataFrame(rows, columns=["query", "id"]).sample(frac=1, random_state=seed)
    log["live"] = np.where(random.random(len(log)) < 0.1, np.nan, random.integers(40, size=len(log)))
    expected = log.groupby("query")["live"].transform(lambda of: rankdata(-of, "min", nan_policy="omit"))

    firsts = by_candidate(warehouse.queries("a", results=log, score="live"), "model0", "first")

    found = [firsts[key] or np.nan for key in zip(log["query"], log["id"], strict=True)]
    np.testing.assert_array_equal(found, expected)


def test_a_tie_is_not_broken_by_the_order_of_the_file(warehouse):
    log = {"query": np.repeat(np.arange(400), 2), "score": np.zeros(800)}
    ranks_of_first_rows = stored(warehouse.queries("a", results=log), "model0", "rank")[::2]
    assert np.mean(ranks_of_first_rows) == pytest.approx(1.5, abs=0.1)


@pytest.mark.parametrize(
    "log",
    [
        LOG,
        LOG.replace("query,id,sex,rank", "QID,Doc_ID,sex,Position"),
        with_ranks(0.9, 0.5, -1, 7, 6, name="score"),
        with_ranks(0, 1, 2, 0, 1),
        with_ranks(1, 4, 9, 2, 3),
        "query,id,rank\nq1,a,1\nq2,b,1\nq1,c,3\nq2,a,2\nq1,b,2\n",
    ],
)
def test_logs_that_mean_the_same_lists(build, log):
    assert by_candidate(build(log), "model0", "rank") == PLACES


@pytest.mark.parametrize("convert", [lambda frame: frame, pl.from_pandas, lambda f: f.to_dict("records")])
def test_python_takes_frames_and_records(warehouse, write, convert):
    results = convert(pd.read_csv(write("log.csv", LOG)))
    assert by_candidate(warehouse.queries("a", results=results), "model0", "rank") == PLACES


def test_several_models_by_rank_and_by_score(build):
    audit = build("query,old,new\nq,1,0.1\nq,2,0.7\n", rank="old", score="new")
    assert [stored(audit, table, "rank") for table in ("model0", "model1")] == [[1, 2], [2, 1]]


def test_a_score_beside_a_rank_is_neither_a_model_nor_an_attribute(build):
    audit = build("query,sex,rank,score\nq,f,1,0.7\nq,m,2,0.1\n")
    assert (labels(audit), attribute_names(audit)) == (["rank"], ["sex"])


def test_a_querys_id_tells_lists_apart_before_its_words(build):
    assert facts(build("query_id,query,rank\n1,nurse,1\n1,nurse,2\n2,nurse,1\n2,nurse,2\n")).queries == 2


def test_ids_stay_text(build):
    assert stored(build("query,id,rank\n1,007,1\n1,7,2\n"), "subjects", "id") == ["007", "7"]


def test_without_an_id_each_row_is_a_person_named_by_its_row(build):
    audit = build("query,rank\nq1,1\nq2,1\nq1,2\nq2,2\n")
    assert stored(audit, "subjects", "id") == ["1", "3", "2", "4"]


def test_attributes_are_told_to_be_of_queries_of_people_or_of_rows(build):
    found = facts(build("query,id,job,sex,shown,rank\n1,a,x,f,1,1\n1,b,x,m,2,2\n2,a,y,f,2,1\n2,b,y,m,1,2\n"))
    assert (found.of_queries, found.of_people) == (["job"], ["sex"])


def test_a_declared_order_of_categories_is_kept(warehouse):
    level = pd.Categorical(["high", "low"], ["low", "mid", "high"], ordered=True)
    subjects = pd.DataFrame({"id": ["a", "b"], "level": level})
    results = {"query": [1, 1, 1], "id": ["a", "b", "c"], "rank": [1, 2, 3]}
    [level] = warehouse.queries("a", results=results, subjects=subjects)._run.manifest.attributes
    assert (level.order, level.distinct, level.missing) == (("low", "mid", "high"), 2, 1)


@pytest.mark.parametrize(
    ("log", "subjects", "options"),
    [
        (BARE, "user_id,sex\nc,m\nb,m\na,f\n", {}),
        (BARE.replace("id", "candidate_id"), "id,sex\nc,m\nb,m\na,f\n", {}),
        (BARE.replace("id", "who"), "id,sex\nc,m\nb,m\na,f\n", {"id": "who"}),
        (BARE, "who,sex\nc,m\nb,m\na,f\n", {"id": "who"}),
        (BARE.replace("id", "worker_id"), "worker_id,sex\nc,m\nb,m\na,f\n", {}),
        (BARE.replace("id", "user_id"), "id,user_id,sex\na,c,m\nb,b,m\nc,a,f\n", {}),
        (LOG, "id,sex\na,x\nb,x\nc,x\n", {}),
    ],
)
def test_attributes_come_from_a_second_file(build, log, subjects, options):
    assert attribute(build(log, subjects, **options), "sex") == ["f", "m", "m", "m", "f"]


def test_the_id_that_both_files_have_is_preferred(build):
    audit = build("query,item_id,seller_id,rank\nq,1,2,1\nq,2,1,2\n", "seller_id,size\n1,small\n2,large\n")
    assert attribute(audit, "size") == ["large", "small"]


def test_someone_whom_the_second_file_lacks_keeps_their_place(build):
    assert attribute(build(BARE, "id,sex\na,f\nb,m\n"), "sex") == ["f", "m", None, "m", "f"]


def test_a_blank_relevance_is_0_unless_the_whole_query_has_none(build):
    audit = build("query,rank,grade\n1,1,2\n1,2,\n2,1,\n2,2,\n", relevance="grade")
    assert stored(audit, "pools", "relevance") == [2, 0, None, None]


def test_a_code_for_no_rank_works_in_a_typed_table(warehouse):
    audit = warehouse.queries("a", results={"query": [1, 1], "rank": [-1, 1]}, missing="-1")
    assert stored(audit, "model0", "rank") == [None, 1]


@pytest.mark.parametrize(
    ("log", "options", "refusal"),
    [
        (LOG + "q1,b,m,4\n", {}, 'line 7: the candidate "b" is twice in the query "q1", here and on line 3'),
        (LOG + ",d,m,4\n", {}, "line 7: the query is empty"),
        (LOG + "q2,,m,4\n", {}, "line 7: the id is empty"),
        (with_ranks(1, 2, -1, 1, 2), {}, "line 4: in rank, the rank -1 is negative"),
        (with_ranks(1, 2, 2.5, 1, 2), {}, "line 4: in rank, the rank 2.5 is not a whole number"),
        (with_ranks(1, 0, 0, 1, 0), {}, "line 3: in rank, the rank 0 may be the first place, or no place"),
        (with_ranks(1, 2, "top", 1, 2), {}, 'line 4: the rank "top" is not a number'),
        (with_ranks("", "", "", "", ""), {}, 'column "rank" is empty'),
        (with_ranks(90, 80, 70, 60, 50, name="score"), {"rank": "score"}, "seems to be a score"),
        (LOG, {"score": "rank"}, "rank seems to hold ranks"),
        (LOG, {"rank": ["rank", "Rank"]}, "twice. Name each model once"),
        (LOG, {"rank": "rank", "score": "rank"}, "cannot be both the rank and the score"),
        (with_ranks(1, 2, 3, 1, 2, name="live"), {}, "not clear which column orders"),
        (LOG.replace("query", "when"), {}, "no column called query"),
        (LOG, {"id": "who"}, 'no column "who"'),
        ("query,rank\n1,1\n2,1\n", {}, "no two rows have the same query"),
        ("query,rank\n", {}, "has no rows"),
        ("query,rank,g\n1,1,1\n1,2,-2\n", {"relevance": "g"}, "line 3: the relevance -2 is negative"),
        (BARE, {"subjects": "id,sex\nx,f\n"}, "none of its ids"),
        (BARE, {"subjects": "id,sex\na,f\na,m\n"}, 'line 3: the id "a" is also on line 2'),
        (BARE, {"subjects": "sex,age\nf,1\n"}, "people.csv has no column called id"),
        ("query,rank\n1,1\n1,2\n", {"subjects": "id,sex\n1,f\n"}, "log.csv has no column called id"),
        (FEED, {"query": "user_id", "subjects": "user_id,sex\n1,f\n"}, "the query and not the candidate"),
        (LOG, {"relevance": "rank", "qrels": "qrels.txt"}, "both say who is relevant"),
    ],
)
def test_refusals(build, log, options, refusal):
    with pytest.raises(EvenhandError, match=refusal):
        build(log, **options)


@pytest.mark.parametrize(
    ("log", "options", "note"),
    [
        (with_ranks(1, 2, 5, 1, 2), {}, "rank 5 on line 4 counts as place 3"),
        (with_ranks(1, 2, 2, 1, 2), {}, "ties in 1 of 2 queries, first on line 3"),
        (with_ranks(0, 1, 2, 0, 1), {}, "start at 0"),
        (with_ranks(1, 2, "", 1, 2), {}, "gives no rank to 1 candidate"),
        (with_ranks(1, 2, 3, 1, 2, name="live"), {"score": "live"}, "as ranks do"),
        (LOG + "q3,a,f,1\n", {}, "only one candidate in 1 of 3 queries"),
        ("query,sex,rank\n1,f,1\n1,m,2\n", {}, "only one query"),
        (LOG + "q2,c,m,3\n", {}, "If the log was cut at the top 3"),
        (LOG.replace("q2,a,f", "q2,a,m"), {}, "except for 1 person, such as ‹a› on line 2 and line 6"),
        (LOG.replace("q2,a,f", "q2,a,m").replace("q2,b,m", "q2,b,f"), {}, "one person's rows differ in sex"),
        (LOG.replace("id", "worker_id"), {}, "worker_id looks like an id"),
        ("query,clicked,rank\n1,1,1\n1,0,2\n", {}, "it follows from the ranking"),
        ("query,relevance,rank\n1,1,1\n1,0,2\n", {}, "and not as their relevance"),
        (with_ranks(1, 2, 3, "", ""), {}, "no list at all for 1 of 2 queries"),
        (FEED, {"query": "user_id", "id": "item_id", "subjects": "user_id,sex\n1,f\n"}, "matched to user_id"),
        (BARE, {}, "no groups to compare"),
        (BARE, {"subjects": "id,sex\na,f\nc,m\n"}, "lacks 1 of the 3 candidates in .*, who have 2 rows"),
        (BARE, {"subjects": "id,sex\na,f\nb,m\nc,m\nd,f\n"}, "1 person in no query's pool"),
        (LOG, {"subjects": "id,sex\na,f\nb,m\nc,m\n"}, "give sex, and that of .*log.csv is used"),
    ],
)
def test_notes(build, log, options, note):
    assert re.search(note, notes(build(log, **options)))


@pytest.mark.parametrize("ranks", [(1, 1, 2), (1, 1, 3), (2, 2, 3), (1.5, 1.5, 3)])
def test_no_way_of_ranking_a_tie_is_taken_for_a_gap(build, ranks):
    assert "gaps" not in notes(build(with_ranks(*ranks, 1, 2)))


def test_a_sound_log_has_no_notes(build):
    assert notes(build(LOG)) == ""


def test_a_report_can_leave_out_whom_the_notes_name(build):
    log = LOG.replace("q2,a,f", "q2,a,m").replace(",a,", ",Zelda,") + "Zelda's job,b,m,1\n"
    audit = build(log, "id,age\nb,30\n")
    assert "Zelda" not in "".join(map(impersonal, notes(audit).splitlines()))


@pytest.mark.parametrize(
    ("lengths", "cut_at"),
    [([8] * 5, 8), ([*range(2, 10)] * 5 + [10] * 20, 10), ([*range(2, 11)] * 25, None), ([8], None)],
)
def test_a_cut_shows_as_many_lists_of_the_greatest_length(warehouse, lengths, cut_at):
    rows = [{"query": query, "rank": n + 1} for query, length in enumerate(lengths) for n in range(length)]
    assert facts(warehouse.queries("a", results=rows)).cut_at == cut_at


def test_pools_that_lack_a_relevant_candidate_cannot_be_called_whole(warehouse):
    results = {"query": [1, 1], "id": ["a", "b"], "rank": [1, 2]}
    qrels = {"query": [1, 1], "id": ["a", "c"], "relevance": [1, 1]}
    with pytest.raises(EvenhandError, match="it lacks 1 candidate"):
        warehouse.queries("a", results=results, qrels=qrels, whole_pools=True)


def test_a_log_that_holds_those_who_were_not_shown_is_not_cut(build):
    assert facts(build("query,rank\n1,1\n1,2\n1,\n2,1\n2,2\n2,\n")).cut_at is None
