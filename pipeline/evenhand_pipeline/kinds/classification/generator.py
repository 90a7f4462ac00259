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
    share: float = Field(1, gt=0)  # shares are scaled to sum 1
    rate: float = Field(0.5, ge=0, le=1)  # P(Y = 1), before any flip
    flip_up: float = Field(0, ge=0, le=1)  # the chance that a 0 becomes 1
    flip_down: float = Field(0, ge=0, le=1)


def generate_table(recipe: TableRecipe) -> dict[str, pa.Table]:
    specs = [Spec.parse(text, option("groups")) for text in recipe.groups or PAPERS_GROUPS]
    groups, values = [GroupRecipe.from_spec(spec) for spec in specs], [spec.name.split("+") for spec in specs]
    for spec, own in zip(specs, values, strict=True):
        if len(own) != len(recipe.sensitive) or not all(own) or values.count(own) > 1:
            example = "+".join(f"a {name}" for name in recipe.sensitive)
            raise EvenhandError(f"{spec.place}: give each {option('groups')} once, starting with {example}.")
    random, size = np.random.default_rng(recipe.seed), recipe.rows
    share, rate, up, down = np.array([(g.share, g.rate, g.flip_up, g.flip_down) for g in groups]).T
    member = random.choice(len(groups), size, p=share / share.sum())
    label = random.random(size) < rate[member]
    label ^= random.random(size) < np.where(label, down[member], up[member])

    columns = {"id": np.arange(1, size + 1)}
    columns |= {
        name: pa.array(own).take(member)
        for name, own in zip(recipe.sensitive, zip(*values, strict=True), strict=True)
    }
    for number, eps in enumerate(np.resize(recipe.eps, recipe.features), 1):
        columns[f"x{number}"] = (label == (random.random(size) < 0.5 + eps)).astype(np.int8)
    if recipe.proxy is not None:  # the first attribute's code, or else that of someone at random
        codes = np.unique([own[0] for own in values], return_inverse=True)[1][member]
        columns["proxy"] = np.where(random.random(size) < recipe.proxy, codes, random.permutation(codes))
    return {"table": pa.table(columns | {"label": label.astype(np.int8)})}
