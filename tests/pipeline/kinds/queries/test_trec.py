import gzip
import re

import pytest

from evenhand import EvenhandError
from evenhand_pipeline.kinds.queries import trec
from tests.pipeline.kinds.queries.logs import by_candidate, labels, notes, stored

RUN = "q1 Q0 a 1 2.5 mine\nq1 Q0 b 2 1.5 mine\nq2 Q0 b 1 -1 mine\nq2 Q0 a 2 -2 mine\n"
OTHER = "q1 Q0 c 1 9 yours\nq1 Q0 a 2 8 yours\n"
QRELS = "q1 0 a 0\nq1 0 b 1\nq2 0 a 2\nq2 0 b 0\n"
PLACES = {("q1", "a"): 1, ("q1", "b"): 2, ("q2", "b"): 1, ("q2", "a"): 2}
GRADES = {("q1", "a"): 0, ("q1", "b"): 1, ("q2", "a"): 2, ("q2", "b"): 0}


@pytest.fixture
def build(warehouse, write):
    def build_from(*runs, qrels=None, **options):
        if qrels:
            options["qrels"] = write("qrels.txt", qrels)
        results = [write(f"run{number}.txt", run) for number, run in enumerate(runs)]
        return warehouse.queries("a", results=results, **options)

    return build_from


@pytest.mark.parametrize(
    "run",
    [
        RUN,
        RUN.replace(" ", "\t"),
        RUN.replace(" Q0 ", "\t0   ").replace("\n", " \r\n\r\n"),
        "# a baseline\n" + RUN,
        RUN.replace(" 1 ", " 0 ").replace(" 2 ", " 1 "),
        RUN.replace(" 1 ", " 3 "),
        re.sub(r"\S+ mine", "0 mine", RUN),
        pytest.param(gzip.compress(RUN.encode()), id="gzipped"),
    ],
)
def test_runs_that_mean_the_same_lists(build, run):
    assert by_candidate(build(run), "model0", "rank") == PLACES


def test_an_id_may_hold_commas_and_quotation_marks(build):
    audit = build('q Q0 "Paris,_Texas 1 2 t\nq Q0 Rome,_Ohio 2 1 t\n')
    assert stored(audit, "subjects", "id") == ['"Paris,_Texas', "Rome,_Ohio"]


@pytest.mark.parametrize("runs", [[RUN + OTHER], [RUN, OTHER]])
def test_the_pool_is_all_that_any_model_returned(build, runs):
    assert by_candidate(build(*runs), "model1", "rank") == dict.fromkeys(PLACES) | {
        ("q1", "c"): 1,
        ("q1", "a"): 2,
    }


def test_tags_name_the_models(build):
    assert labels(build(RUN, OTHER)) == ["mine", "yours"]


def test_files_with_one_tag_name_their_models(build):
    assert labels(build(RUN, RUN)) == ["run0", "run1"]


def test_python_can_name_the_runs(warehouse, write):
    path = write("run.txt", RUN)
    assert labels(warehouse.queries("a", results={"old": path, "new": path})) == ["old", "new"]


def test_a_fault_far_into_a_long_run_has_its_line(build, monkeypatch):
    monkeypatch.setattr(trec, "BATCH_BYTES", 100)
    lines = "".join(f"q Q0 d{n} {n} {-n} t\n\n" for n in range(50))
    with pytest.raises(EvenhandError, match=r"line 101: .* twice in the query .* line 81\."):
        build(lines + "q Q0 d40 1 1 t\n")


@pytest.mark.parametrize(
    "qrels",
    [
        QRELS,
        QRELS.replace(" 0 a", "\tQ0\ta"),
        QRELS + "q1 0 b 1\nq3 0 a 1\n",
        "q1 0 b 1\nq2 0 a 2\nq2 0 b -2\n",
        "query-id\tcorpus-id\tscore\nq1\tb\t1\nq2\ta\t2\n",
    ],
)
def test_qrels_that_mean_the_same_grades(build, qrels):
    assert by_candidate(build(RUN, qrels=qrels), "pools", "relevance") == GRADES


def test_a_table_takes_qrels_from_a_table(warehouse):
    results = {"query": [1, 1], "id": [5, 6], "rank": [1, 2]}
    audit = warehouse.queries("a", results=results, qrels={"qid": [1], "docno": [6], "label": [3]})
    assert stored(audit, "pools", "relevance") == [0, 3]


def test_a_query_that_was_not_judged_has_no_grades(build):
    assert stored(build(RUN, qrels="q1 0 b 1\n"), "pools", "relevance") == [0, 1, None, None]


def test_only_relevant_documents_that_nobody_returned_are_kept_for_the_ideal(build):
    audit = build(RUN, qrels=QRELS + "q2 0 x 3\nq2 0 y 0\nq9 0 z 1\n")
    assert (stored(audit, "unreturned", "pool"), stored(audit, "unreturned", "relevance")) == ([1], [3])


@pytest.mark.parametrize(
    ("runs", "options", "refusal"),
    [
        ([RUN + "q1 Q0 a 3 1 mine\n"], {}, 'line 5: the document "a" is twice in the query "q1", .* line 1'),
        ([RUN + "q1 Q0 c 3 1\n"], {}, "line 5: it has 5 fields, and a line of a TREC run has 6"),
        (["q1 Q0 c 3 1\n" + RUN], {}, "line 1: it has 5 fields"),
        ([RUN + "q1 Q0 c 3 high mine\n"], {}, 'line 5: the score "high" is not a number'),
        ([RUN], {"rank": "rank"}, "Leave out rank="),
        ([QRELS], {}, "looks like qrels"),
        ([RUN, "query,rank\n1,1\n1,2\n"], {}, "several files only if each is a TREC run"),
        ([RUN], {"qrels": RUN}, "is a TREC run, and not judgements"),
        ([RUN], {"qrels": QRELS + "q1 0 a 1\n"}, "line 5: .* another grade for the same query on line 1"),
        ([RUN], {"qrels": "1 0 a 1\n"}, 'column "query": none of its values'),
        ([RUN], {"qrels": "q1 0 A 1\n"}, 'column "id": none of its values'),
        ([RUN], {"qrels": "query,id\nq1,a\n"}, "no column called relevance"),
    ],
)
def test_refusals(build, runs, options, refusal):
    with pytest.raises(EvenhandError, match=refusal):
        build(*runs, **options)


@pytest.mark.parametrize(
    ("run", "qrels", "note"),
    [
        (RUN.replace(" 1 ", " 3 "), None, "disagree with its scores, as on line 1"),
        (RUN + OTHER, None, "did not return the same documents"),
        (RUN, QRELS + "q2 0 x 3\n", "1 relevant candidate whom no model returned"),
        (RUN, QRELS + "q9 0 x 3\n", "judges 1 query with no results"),
        (RUN, "q1 0 b 1\n", "judges nobody for 1 of 2 queries"),
        (RUN, "q1 0 b 1\n", "no relevance for 1 candidate"),
        (RUN, "q1 0 b 1\nq1 0 a -1\n", "negative grade was read as 0"),
    ],
)
def test_notes(build, run, qrels, note):
    assert note in notes(build(run, qrels=qrels))


def test_tied_scores_do_not_disagree_with_ranks(build):
    assert "disagree" not in notes(build(RUN.replace("1.5", "2.5")))
