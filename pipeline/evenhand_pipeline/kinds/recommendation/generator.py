"""A shop in which a few items and providers take most sales, and one group of users is badly served."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.recommendation.request import ShopRecipe
from evenhand_warehouse.statistics.tally import Flags, Integers

PROFILE = {
    "gender": ("man", "woman"),
    "age": ("18 to 29", "30 to 44", "45 to 59", "60 and over"),
    "area": ("rural", "urban"),
    "device": ("computer", "phone", "tablet"),
    "plan": ("basic", "plus"),
    "region": ("east", "north", "south", "west"),
    "language": ("English", "French", "Spanish"),
    "joined": ("2021", "2022", "2023", "2024", "2025"),
}
CATEGORIES = ("books", "clothes", "food", "games", "garden", "home", "music", "pets", "sport", "toys")
PROVIDERS = ("Alder", "Birch", "Cedar", "Elm", "Hazel", "Larch", "Maple", "Oak", "Rowan", "Willow")
LOYALTY = 0.8  # the share of purchases in one's favourite category
MIN_PURCHASES = 6
SECONDS_IN_A_YEAR = 31_536_000
START_OF_2025 = 1_735_689_600


def generate_shop(recipe: ShopRecipe) -> dict[str, pa.Table]:
    """Returns the tables of interactions, users and items.

    Rural users aged 60 and over keep to no category, so their past says little of what they will want.
    Items stand on shelves with one of each category, and the lower the shelf the better they sell.
    """
    random = np.random.default_rng(recipe.seed)
    users = {"user": np.arange(1, recipe.rows + 1)}
    for name in list(PROFILE)[: recipe.attributes]:
        values = PROFILE[name]
        users[name] = pa.array(values).take(random.integers(len(values), size=recipe.rows))
    is_planted = np.asarray(pc.and_(pc.equal(users["age"], "60 and over"), pc.equal(users["area"], "rural")))

    buyers, bought = _purchases(recipe, is_planted, random)
    providers = _providers(recipe.items, random)
    times = START_OF_2025 + random.integers(SECONDS_IN_A_YEAR, size=len(buyers))
    items = {
        "item": np.arange(1, recipe.items + 1),
        "category": pa.array(CATEGORIES).take(np.arange(recipe.items) % len(CATEGORIES)),
        "provider": providers,
        "price": random.lognormal(3, 0.6, recipe.items).round(2),
    }
    return {
        "interactions": pa.table({"user": buyers + 1, "item": bought + 1, "timestamp": times}),
        "users": pa.table(users),
        "items": pa.table(items),
    }


def _purchases(
    recipe: ShopRecipe, is_planted: Flags, random: np.random.Generator
) -> tuple[Integers, Integers]:
    """Returns the user and the item of each distinct purchase, both counted from 0."""
    counts = MIN_PURCHASES + random.poisson(random.gamma(3, 3, recipe.rows))
    buyers = np.repeat(np.arange(recipe.rows), counts)

    loyalty = np.where(is_planted, LOYALTY * (1 - recipe.disparity), LOYALTY)
    is_loyal = random.random(len(buyers)) < loyalty[buyers]
    favourites = random.integers(len(CATEGORIES), size=recipe.rows)
    at_random = random.integers(len(CATEGORIES), size=len(buyers))
    categories = np.where(is_loyal, favourites[buyers], at_random)

    full_shelves = recipe.items // len(CATEGORIES)
    cumulative_appeal = np.cumsum(1 / (np.arange(full_shelves) + 2.0))
    shelves = np.searchsorted(cumulative_appeal, random.random(len(buyers)) * cumulative_appeal[-1])
    bought = shelves * len(CATEGORIES) + categories
    return np.divmod(np.unique(buyers * recipe.items + bought), recipe.items)


def _providers(item_count: int, random: np.random.Generator) -> pa.Array:
    """The first providers have most of the items that sell well."""
    shelves = np.arange(item_count) // len(CATEGORIES)
    by_shelf = shelves / shelves.max() * len(PROVIDERS)
    with_noise = by_shelf * random.uniform(0.3, 1.7, item_count)
    return pa.array(PROVIDERS).take(np.minimum(with_noise, len(PROVIDERS) - 1).astype(int))
