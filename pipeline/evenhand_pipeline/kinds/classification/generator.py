"""FairnessEval's generator: a label whose rate and noise depend on the group, and features that echo it."""

import numpy as np
import pyarrow as pa
from pydantic import Field

from evenhand_pipeline.kinds.classification.request import TableRecipe
from evenhand_pipeline.specs import Parameters, Spec
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option

PAPERS_GROUPS = (
    "man:share=0.48,rate=0.7,flip_up=0.2,flip_down=0.1",
    "woman:share=0.48,rate=0.65,flip_up=0.1,flip_down=0.2",
    "non-binary:share=0.04,rate=0.6,flip_up=0.1,flip_down=0.3",
)


class GroupRecipe(Parameters):
    """One group's size and labels."""

    share: float = Field(1, gt=0)  # shares are scaled to sum 1
    rate: float = Field(0.5, ge=0, le=1)  # P(Y = 1), before any flip
    flip_up: float = Field(0, ge=0, le=1)  # the chance that a 0 becomes 1
    flip_down: float = Field(0, ge=0, le=1)  # the chance that a 1 becomes 0


def generate_table(recipe: TableRecipe) -> dict[str, pa.Table]:
    """Returns a table of people, by the name of its file."""
    specs = [Spec.parse(text, option("groups")) for text in recipe.groups or PAPERS_GROUPS]
    groups = [GroupRecipe.from_spec(spec) for spec in specs]
    group_values = _values_of_groups(specs, recipe.sensitive)
    shares = np.array([group.share for group in groups])
    rates = np.array([group.rate for group in groups])
    flips_up = np.array([group.flip_up for group in groups])
    flips_down = np.array([group.flip_down for group in groups])

    random = np.random.default_rng(recipe.seed)
    size = recipe.rows
    group_of = random.choice(len(groups), size, p=shares / shares.sum())
    label = random.random(size) < rates[group_of]
    flipped = random.random(size) < np.where(label, flips_down[group_of], flips_up[group_of])
    label ^= flipped

    columns = {"id": np.arange(1, size + 1)}
    for position, attribute in enumerate(recipe.sensitive):
        columns[attribute] = pa.array([values[position] for values in group_values]).take(group_of)
    for number, eps in enumerate(np.resize(recipe.eps, recipe.features), 1):
        equals_label = random.random(size) < 0.5 + eps
        columns[f"x{number}"] = (label == equals_label).astype(np.int8)
    if recipe.proxy is not None:  # the first attribute's code, or else that of someone at random
        _, code_of_group = np.unique([values[0] for values in group_values], return_inverse=True)
        codes = code_of_group[group_of]
        gives_away = random.random(size) < recipe.proxy
        columns["proxy"] = np.where(gives_away, codes, random.permutation(codes))
    columns["label"] = label.astype(np.int8)
    return {"table": pa.table(columns)}


def _values_of_groups(specs: list[Spec], attributes: tuple[str, ...]) -> list[list[str]]:
    """Returns each group's value of each attribute."""
    group_values = [spec.name.split("+") for spec in specs]
    for spec, values in zip(specs, group_values, strict=True):
        if len(values) != len(attributes) or not all(values) or group_values.count(values) > 1:
            example = "+".join(f"a {name}" for name in attributes)
            raise EvenhandError(f"{spec.place}: give each group once, starting with {example}.")
    return group_values
