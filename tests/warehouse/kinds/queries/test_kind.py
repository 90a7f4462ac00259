import numpy as np
import pytest

from evenhand_warehouse.asking import default_attributes
from tests.warehouse.kinds.queries.logs import built, random_log

LOG = random_log()
RECURRING = LOG.assign(id=LOG.groupby("query").cumcount()).drop(columns="race")


def test_an_audit_opens_on_neither_a_querys_attribute_nor_the_order_shown(warehouse):
    log = LOG.drop(columns="sex").rename(columns={"race": "team"}).assign(shown=np.arange(len(LOG)) % 2)
    assert default_attributes(built(warehouse, log)._run) == ("team",)


def test_results_join_their_attributes_once_although_ids_recur(warehouse):
    built(warehouse, RECURRING)
    joined = warehouse.sql(
        "SELECT query, sex, score FROM s.results JOIN s.subjects USING (query, id) WHERE model = 'live'"
    )
    expected = RECURRING[["query", "sex", "live"]].itertuples(index=False, name=None)
    assert sorted(tuple(row.values()) for row in joined) == sorted(expected)


def test_the_view_of_queries_has_each_once_with_its_own_attributes(warehouse):
    built(warehouse, LOG)
    expected = LOG.groupby("query").agg(pool_size=("job", "size"), job=("job", "first")).reset_index()
    assert list(warehouse.sql("FROM s.queries ORDER BY query")) == expected.to_dict("records")


@pytest.mark.parametrize("words", ["is measured on its top", "The average pool has"])
def test_history_warns_of_another_kind_of_log(warehouse, words):
    built(warehouse, LOG)
    audit = built(warehouse, random_log(sizes=(20, 30)))
    assert words in " ".join(audit.history(by="sex").warnings)


def test_an_audit_does_not_open_on_an_attribute_that_most_lack(warehouse):
    log = LOG.drop(columns="race").assign(religion=np.where(np.arange(len(LOG)) < 3, "x", None))
    assert default_attributes(built(warehouse, log)._run) == ("sex",)


def test_missing_values_are_named_when_they_leave_nothing_to_compare(warehouse):
    log = LOG.assign(religion=np.where(np.arange(len(LOG)) < 3, "x", None))
    printed = str(built(warehouse, log).groups(by="sex,religion"))
    assert f"religion is missing for {len(LOG) - 3} of {len(LOG)} candidates" in printed


@pytest.mark.parametrize("name", ["relevance", "Grade", "was_clicked"])
def test_an_audit_does_not_open_on_an_outcome(warehouse, name):
    log = LOG.drop(columns="race").rename(columns={"relevance": name})
    assert default_attributes(built(warehouse, log, relevance=None)._run) == ("sex",)


def test_no_finding_is_about_an_outcome_that_nobody_named(warehouse):
    audit = built(warehouse, LOG, relevance=None)
    assert "with relevance" not in str(audit.groups(by="sex", model="new", top=2))


def test_a_grade_that_stays_with_a_person_is_theirs(warehouse):
    log = RECURRING.drop(columns="sex").assign(grade=RECURRING.id % 2)
    assert default_attributes(built(warehouse, log)._run) == ("grade",)


def test_a_search_says_that_it_leaves_out_times_and_outcomes(warehouse):
    log = LOG.assign(at=[f"2025-03-{row % 5 + 1:02}T10:00:00Z" for row in range(len(LOG))])
    warnings = " ".join(built(warehouse, log, relevance=None).scan(depth=1).warnings)
    assert "relevance (named like an outcome), at (dates or times)" in warnings
