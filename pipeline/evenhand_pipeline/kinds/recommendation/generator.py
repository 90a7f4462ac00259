"""A shop in which a few items and providers take most sales, and one group of users is badly served."""

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.recommendation.request import ShopRecipe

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
SECONDS_IN_A_YEAR, START = 31_536_000, 1_735_689_600


def generate_shop(recipe: ShopRecipe) -> dict[str, pa.Table]:
    """Rural users aged 60 and over keep to no category, so their past says little of what they will want."""
    random, size, kinds = np.random.default_rng(recipe.seed), recipe.rows, len(CATEGORIES)
    profile = dict(list(PROFILE.items())[: recipe.attributes])
    codes = {name: random.integers(len(values), size=size) for name, values in profile.items()}
    planted = (codes["age"] == PROFILE["age"].index("60 and over")) & (
        codes["area"] == PROFILE["area"].index("rural")
    )

    # Item n is in category n % kinds, and the lower its number the better it sells.
    shelf = np.arange(recipe.items) // kinds
    buyers = np.repeat(np.arange(size), 6 + random.poisson(random.gamma(3, 3, size)))
    loyal = random.random(len(buyers)) < LOYALTY * (1 - recipe.disparity * planted[buyers])
    category = np.where(
        loyal, random.integers(kinds, size=size)[buyers], random.integers(kinds, size=len(buyers))
    )
    appeal = np.cumsum(1 / (np.arange(recipe.items // kinds) + 2.0))
    bought = np.searchsorted(appeal, random.random(len(buyers)) * appeal[-1]) * kinds + category
    pairs = np.unique(buyers * recipe.items + bought)
    large = np.minimum(
        shelf / shelf.max() * len(PROVIDERS) * random.uniform(0.3, 1.7, recipe.items), len(PROVIDERS) - 1
    )
    return {
        "interactions": pa.table(
            {"user": pairs // recipe.items + 1, "item": pairs % recipe.items + 1}
            | {"timestamp": START + random.integers(SECONDS_IN_A_YEAR, size=len(pairs))}
        ),
        "users": pa.table(
            {"user": np.arange(1, size + 1)} | {n: pa.array(profile[n]).take(codes[n]) for n in profile}
        ),
        "items": pa.table(
            {
                "item": np.arange(1, recipe.items + 1),
                "category": pa.array(CATEGORIES).take(np.arange(recipe.items) % kinds),
                "provider": pa.array(PROVIDERS).take(large.astype(int)),
                "price": random.lognormal(3, 0.6, recipe.items).round(2),
            }
        ),
    }
