"""What New audit proposes and asks about a search log, and what it says the job will find."""

import pytest

from evenhand_pipeline.kinds.queries.generator import generate_searches
from evenhand_pipeline.kinds.queries.recipe import SearchRecipe
from tests.interface.test_interviews import Desk, numbers, open_keys

TABLES = generate_searches(SearchRecipe(rows=300, pool=10))
LOG = TABLES["results"].to_pandas()
PEOPLE = TABLES["people"].to_pandas()
RANKS = LOG.groupby("query")["live"].rank(ascending=False).astype(int)
WHOLE = LOG.merge(PEOPLE, on="id", how="left")
ANONYMOUS = WHOLE[["query", "job", "gender"]].assign(rank=RANKS, shown=LOG.groupby("query").cumcount() + 1)
RUN = "q1 Q0 a 1 2.5 mine\nq1 Q0 b 2 1.5 mine\nq2 Q0 a 1 2.5 mine\nq2 Q0 b 2 1.5 mine\n"
QRELS = "q1 0 a 0\nq1 0 b 1\nq2 0 a 1\nq2 0 b 0\n"
AUTHORS = "id,gender\na,f\nb,m\n"


@pytest.fixture
def desk(warehouse):
    return Desk(warehouse)


def applicants(**columns):
    return WHOLE[["id", "gender"]].assign(hired=(RANKS == 1).astype(int), **columns)


@pytest.mark.parametrize(
    ("content", "form"),
    [
        (LOG, "queries"),
        (ANONYMOUS, "queries"),
        (ANONYMOUS.rename(columns={"query": "prompt"}), "queries"),
        (ANONYMOUS.sample(frac=1, random_state=0), "queries"),
        (RUN, "queries"),
        (QRELS, ""),  # which has the shape of a log of ratings too
        (applicants(requisition_id=LOG["query"], score=LOG["live"]), "classify"),
        (applicants(topic=LOG["job"], rank=LOG["relevance"]), "classify"),
        (applicants(search=RANKS % 2, score=LOG["live"]), "classify"),
        (applicants(query=LOG["job"]), "classify"),
        (applicants(requisition_id=LOG["query"], rank=RANKS), ""),  # which may be either, and so is asked
    ],
    ids=lambda value: value if isinstance(value, str) else ",".join(value),
)
def test_the_kind_of_audit_is_proposed(desk, content, form):
    assert desk.drop(content).form == form


def test_a_log_that_says_all_is_asked_nothing(desk):
    assert open_keys(desk.drop(WHOLE)) == []


def test_a_named_rank_is_proposed_without_the_order_shown(desk):
    assert desk.drop(ANONYMOUS).values["rank"] == ["rank"]


def test_ids_with_an_unusual_name_are_proposed(desk):
    assert desk.drop(WHOLE.rename(columns={"id": "member"})).values["id"] == "member"


def test_no_id_is_proposed_for_a_log_that_has_none(desk):
    assert desk.drop(WHOLE.drop(columns="id")).values["id"] is None


def test_unnamed_scores_are_proposed(desk):
    assert desk.drop(WHOLE).values["score"] == ["live", "new"]


def test_unnamed_ranks_are_proposed(desk):
    assert desk.drop(WHOLE.assign(live=RANKS)).values["rank"] == ["live"]


def test_an_order_that_may_run_either_way_is_asked_about(desk):
    assert open_keys(desk.drop(ANONYMOUS.assign(rank=LOG["live"]))) == ["order.rank"]


def test_a_log_without_peoples_attributes_is_asked_for_them(desk):
    assert open_keys(desk.drop(LOG)) == ["subjects"]


def test_queries_rows_and_people_are_counted(desk):
    review = desk.drop(LOG, {"subjects": desk.upload(PEOPLE)}, "log.csv")
    assert numbers(review) == [LOG["query"].nunique(), len(LOG), len(PEOPLE)]


def test_a_groups_size_is_in_people(desk):
    [(_, sizes)] = desk.drop(WHOLE, {"sensitive": "gender"}).census.groups
    assert f"woman ({(PEOPLE['gender'] == 'woman').sum()})" in sizes


def test_a_trec_run_is_asked_for_its_other_files(desk):
    assert open_keys(desk.drop(RUN, name="run.txt")) == ["subjects", "qrels"]


@pytest.mark.parametrize("dropped", ["results", "qrels"])
def test_trec_files_make_an_audit_whichever_is_dropped(desk, dropped):
    contents = {"results": RUN, "qrels": QRELS, "subjects": AUTHORS}
    answers = {role: desk.upload(content, f"{role}.txt") for role, content in contents.items()}
    review = desk.drop(contents[dropped], answers | {"kind": "queries"}, "dropped.txt")
    assert desk.build(review).models == ["mine"]


def test_a_reranker_is_run_from_the_form(desk):
    review = desk.drop(WHOLE, values={"models": {"detgreedy": {"attribute": "gender"}}})
    assert desk.build(review).models == ["live", "new", "detgreedy:attribute=gender"]


def test_the_remedy_that_is_offered_balances_the_chosen_groups(desk):
    review = desk.drop(WHOLE, {"sensitive": "region", "remedy": "detconstsort"})
    assert desk.build(review).models[-1] == "detconstsort:attribute=region"


def test_a_reranker_that_does_not_fit_is_refused_before_the_job(desk):
    review = desk.drop(WHOLE, values={"models": {"detgreedy": {"attribute": "job"}}})
    assert "nothing to balance" in review.faults["models"]
