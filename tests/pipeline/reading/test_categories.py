import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import evenhand
from tests.pipeline.kinds.recommendation.conftest import make_shop

BANDS = ["young", "middle", "old"]
DEPARTMENTS = [str(number) for number in range(101, 125)]


def people(count=600):
    rows = np.arange(count)
    bands = np.array(["old", "middle", "young", "old", None])[rows % 5]
    return pd.DataFrame(
        {
            "id": rows,
            "dept": pd.Categorical(101 + rows % 24),
            "band": pd.Categorical(bands, ["young", "unused", "middle", "old"], ordered=True),
            "prediction": rows % 24 != 9,
        }
    )


def values_of(audit, attribute, **asked):
    return [row[attribute] for row in audit.groups(by=attribute, **asked)]


def classified(warehouse, column):
    data = pd.DataFrame({"a": column, "prediction": np.arange(len(column)) % 2})
    return warehouse.classify("a", data=data)


@pytest.fixture(scope="module", params=["pandas", "arrow", "parquet", "index", "second file", "excluding"])
def audit(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("categories")
    frame = people(48)
    frame.to_parquet(folder / "t.parquet", row_group_size=2)
    options = {
        "pandas": {"data": frame},
        "arrow": {"data": pa.table(frame)},
        "parquet": {"data": folder / "t.parquet"},
        "index": {"data": frame.set_index(["dept", "band"])},
        "second file": {
            "data": frame[["id", "prediction"]],
            "attributes": frame[["id", "dept", "band"]][::-1],
        },
        "excluding": {"data": frame.assign(prediction=["left", *["1"] * 46, "0"]), "exclude": "left"},
    }
    return evenhand.open(folder / "audits").classify("a", **options[request.param])


def test_categories_of_numbers_are_not_binned(audit):
    assert values_of(audit, "dept") == DEPARTMENTS


def test_ordered_categories_keep_their_order(audit):
    assert values_of(audit, "band") == [*BANDS, None]


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize(
    ("kind", "order"), [(pl.Enum(["y", "z", "x"]), ["y", "z", "x"]), (pl.Categorical, ["x", "y", "z"])]
)
def test_a_polars_enum_has_an_order_and_a_categorical_none(warehouse, tmp_path, saved, kind, order):
    frame = pl.DataFrame({"band": pl.Series(["z", "x", "y"], dtype=kind), "prediction": [0, 1, 1]})
    frame.write_parquet(tmp_path / "t.parquet", row_group_size=1)
    audit = warehouse.classify("a", data=tmp_path / "t.parquet" if saved else frame)
    assert values_of(audit, "band") == order


@pytest.mark.parametrize("convert", [pd.DataFrame, pa.table])
def test_intervals_keep_their_order(warehouse, convert):
    frame = pd.DataFrame({"a": pd.cut([7, -30, -2, np.nan], [-50, -5, 0, 10]), "prediction": [0, 1, 1, 0]})
    audit = warehouse.classify("a", data=convert(frame))
    assert values_of(audit, "a") == ["(-50, -5]", "(-5, 0]", "(0, 10]", None]


def test_ordered_numbers_keep_their_order(warehouse):
    column = pd.Categorical([1, 2, None, 3], [3.0, 2.5, 1.0, 2.0], ordered=True)
    assert values_of(classified(warehouse, column), "a") == ["3", "1", "2", None]


def test_an_order_holds_through_respellings_and_refusals(warehouse):
    declared = ["low ", "Prefer not to say", "high", "High", "N/A"]
    column = pd.Categorical([*declared, "High"], declared, ordered=True)
    assert values_of(classified(warehouse, column), "a") == ["low", "High", None]


@pytest.mark.parametrize("categories", [[], [1, 2], ["x"]])
@pytest.mark.parametrize("ordered", [False, True])
def test_categories_that_nobody_has_are_missing(warehouse, categories, ordered):
    column = pd.Categorical([None, None], categories, ordered=ordered)
    assert values_of(classified(warehouse, column), "a") == [None]


def test_a_merge_takes_the_place_of_its_first_value(warehouse):
    audit = warehouse.classify("a", data=people())
    assert values_of(audit, "band", merge="band=old+middle:grown") == ["young", "grown", None]


def test_history_keeps_the_order(warehouse):
    audit = warehouse.classify("a", data=people())
    assert [row["band"] for row in audit.history(by="band") if row["band"]] == BANDS


def test_categories_of_numbers_can_be_compared(warehouse):
    audit = warehouse.classify("a", data=people())
    assert values_of(audit, "dept", where="dept>=110") == DEPARTMENTS[9:]


def test_categories_of_numbers_can_be_binned_on_request(warehouse):
    audit = warehouse.classify("a", data=people())
    assert values_of(audit, "dept", bin="dept=110") == ["under 110", "110 and over"]


def test_categories_of_numbers_are_numbers_in_sql(warehouse):
    warehouse.classify("a", data=people())
    assert warehouse.sql("SELECT max(dept + 1) AS next FROM a.subjects")[0] == {"next": 125}


@pytest.mark.parametrize("kind", ["rank", pytest.param("experiment", marks=pytest.mark.slow), "recommend"])
def test_every_kind_of_audit_keeps_categories(warehouse, kind):
    frame = people().rename(columns={"prediction": "hired"})
    users = people(39).assign(id=[f"u{n}" for n in range(39)]).rename(columns={"id": "user"})
    options = {
        "rank": {"edges": nx.path_graph(601), "nodes": frame, "models": "attrirank"},
        "experiment": {"data": frame, "label": "hired", "sensitive": "band", "models": "logistic", "jobs": 1},
        "recommend": make_shop() | {"users": users, "models": "popular"},
    }
    audit = getattr(warehouse, kind)("a", **options[kind])
    assert values_of(audit, "band") == [*BANDS, None]


def test_a_ranker_takes_categories_of_numbers_as_it_takes_text(warehouse):
    scores = []
    for nodes in (people(60), people(60).astype({"dept": str})):
        warehouse.rank("a", edges=nx.path_graph(60), nodes=nodes, models="attrirank")
        scores.append([row["score"] for row in warehouse.sql("FROM a.positions ORDER BY id")])
    assert scores[0] == pytest.approx(scores[1])


def trained(warehouse, **options):
    frame = people().rename(columns={"prediction": "hired"})
    return warehouse.experiment(
        "a", data=frame, label="hired", sensitive="band", models="logistic", jobs=1, **options
    )


@pytest.mark.slow
def test_a_model_learns_of_one_department_among_numbered_ones(warehouse):
    trained(warehouse)  # no line through the numbers could single out 110
    assert list(warehouse.sql("FROM a.predictions WHERE prediction <> label")) == []


@pytest.mark.slow
def test_a_remedy_that_rewrites_features_takes_categories(warehouse):
    pytest.importorskip("aif360")
    frame = people().assign(sex=np.arange(600) % 2, label=np.arange(600) % 7 < 3)
    audit = warehouse.experiment("a", data=frame, sensitive="sex", models="calmon", folds=2, jobs=1)
    assert audit.models == ["calmon"]


@pytest.mark.slow
def test_an_order_holds_in_a_column_that_is_named_as_categorical(warehouse):
    assert values_of(trained(warehouse, categorical="band"), "band") == [*BANDS, None]


@pytest.mark.slow
def test_a_test_file_of_text_takes_the_training_tables_order(warehouse, tmp_path):
    people().rename(columns={"prediction": "hired"}).to_csv(tmp_path / "test.csv", index=False)
    assert values_of(trained(warehouse, test=tmp_path / "test.csv"), "band") == [*BANDS, None]


@pytest.mark.slow
def test_an_experiments_merged_groups_keep_the_order(warehouse):
    audit = trained(warehouse, merge="band=old+middle:grown")
    assert values_of(audit, "band_group") == ["young", "grown", None]


def test_items_keep_their_order(warehouse):
    shop = make_shop()
    shop["items"]["band"] = pd.Categorical(BANDS * 10, BANDS, ordered=True)
    audit = warehouse.recommend("a", **shop, models="popular")
    assert [row["band"] for row in audit.items(by="band")] == BANDS
