"""Generated people have the chances that were asked for."""

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError
from evenhand_pipeline.kinds.classification.generated_lending import generate_lending

NOISE = 0.012


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    paths = evenhand.generate_table(
        tmp_path_factory.mktemp("generated"),
        rows=60_000,
        features=2,
        eps=[0.1, 0.4],
        sensitive="sex,age",
        groups=["f+old:share=1,rate=0.2,flip_up=0.5", "m+old:share=3,rate=0.8,flip_down=0.25"],
        proxy=0.8,
    )
    return pd.read_csv(paths["data"])


def test_shares_are_scaled_to_sum_to_one(table):
    assert (table["sex"] == "f").mean() == pytest.approx(0.25, abs=NOISE)


def test_labels_are_drawn_and_then_flipped(table):
    rates = table.groupby("sex")["label"].mean().to_dict()
    assert rates == pytest.approx({"f": 0.2 + 0.8 * 0.5, "m": 0.8 * 0.75}, abs=NOISE)


@pytest.mark.parametrize(("feature", "chance"), [("x1", 0.6), ("x2", 0.9)])
def test_each_feature_echoes_the_label_as_strongly_as_asked(table, feature, chance):
    assert (table[feature] == table["label"]).mean() == pytest.approx(chance, abs=NOISE)


def test_the_proxy_gives_the_first_attribute_away(table):
    assert np.corrcoef(table["proxy"], table["sex"] == "m")[0, 1] == pytest.approx(0.8, abs=NOISE)


@pytest.mark.parametrize(
    ("groups", "message"), [("f:rate=2", "rate cannot be 2"), (["f", "f"], "each group once")]
)
def test_a_bad_group_is_refused(tmp_path, groups, message):
    with pytest.raises(EvenhandError, match=message):
        evenhand.generate_table(tmp_path, groups=groups)


def test_the_demos_current_model_marks_down_only_the_oldest_women():
    loans = generate_lending().to_pandas()
    women = loans[loans["gender"] == "woman"]
    change = (women["current"] - women["revised"]).groupby(women["age"]).mean()
    assert list(change.index[change < 0]) == ["60 and over"]
