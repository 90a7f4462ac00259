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
