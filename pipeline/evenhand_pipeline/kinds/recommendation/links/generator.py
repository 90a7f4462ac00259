"""A network of friends in which a minority has fewer of them, and keeps to itself."""

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.recommendation.request import FriendshipRecipe

NEWCOMERS = 0.25  # their share of the people
CIRCLE_SIZE = 25
FRIENDS_SOUGHT = 8
IN_ONES_CIRCLE = 0.85  # the share of friends who are sought there


def generate_friendships(recipe: FriendshipRecipe) -> dict[str, pa.Table]:
    """Returns the tables of links and of people.

    People stand in a row that is cut into circles, and seek most friends in their own. With more disparity,
    more newcomers stand together at the end of the row, and each seeks fewer friends.
    """
    random = np.random.default_rng(recipe.seed)
    size = recipe.rows
    is_newcomer = random.random(size) < NEWCOMERS
    row = np.argsort(is_newcomer & (random.random(size) < recipe.disparity), kind="stable")

    sought = random.gamma(3, FRIENDS_SOUGHT / 3, size) * np.where(is_newcomer[row], 1 - recipe.disparity, 1)
    seekers = np.repeat(np.arange(size), 1 + random.poisson(sought))
    circle_starts = seekers - seekers % CIRCLE_SIZE
    nearby = random.integers(circle_starts, np.minimum(circle_starts + CIRCLE_SIZE, size))
    anyone = random.integers(size, size=len(seekers))
    found = np.where(random.random(len(seekers)) < IN_ONES_CIRCLE, nearby, anyone)

    ends = np.sort(row[np.column_stack([seekers, found])[seekers != found]], axis=1)
    sources, targets = np.unique(ends, axis=0).T + 1
    users = {
        "id": np.arange(1, size + 1),
        "background": np.where(is_newcomer, "newcomer", "local"),
        "gender": random.choice(["man", "woman"], size),
    }
    return {"links": pa.table({"source": sources, "target": targets}), "users": pa.table(users)}
