"""False alarms about items and providers, where a few of them get most of the exposure.

The shop has MovieLens 100K's size and skew. Its groups are dealt at random, so any finding is false.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import evenhand
from benchmarks.timing import Line

TRIALS = 100
LABELS_IN_A_SHOP = 25
MOST_FALSE_ALARMS = 0.06
USERS, ITEMS, PROVIDERS, INTERACTIONS, K = 943, 1_682, 400, 100_000, 10
SMALL = 6  # a seller with fewer items
GROUP_SHARES = (0.55, 0.25, 0.12, 0.08)
# Lists favour an item by this power of its demand. That gives them a Gini coefficient of about 0.95.
POPULARITY_BIAS = 2.0

Alarm = Callable[[evenhand.Audit, int], bool]


def _in_a_table(label: str, **question: Any) -> Alarm:
    return lambda audit, n: any(row["significant"] for row in audit.groups(f"{label}{n}", **question))


def _like_with_like(audit: evenhand.Audit, n: int) -> bool:
    rows = audit.groups(f"dealt_to_providers{n}", side="items", within="popularity")
    return any((row["adjusted_ratio_p_value"] or 1) < 0.05 for row in rows)


def _in_a_search(side: str) -> Alarm:
    def alarm(audit: evenhand.Audit, n: int) -> bool:
        over = [f"dealt_to_providers{(n + step) % LABELS_IN_A_SHOP}" for step in range(3)]
        return any(row["significant"] for row in audit.scan(over, side=side))

    return alarm


def _in_a_gate(audit: evenhand.Audit, n: int) -> bool:
    by = f"dealt_to_providers{n}"
    return not audit.check(by, side="providers", model="new", base="live", require="demand_ratio>=@base")


OF_LABELS = {
    "Items, dealt over items": _in_a_table("dealt_to_items", side="items"),
    "Items, dealt over items, against the catalogue": _in_a_table(
        "dealt_to_items", side="items", measure="catalogue_ratio"
    ),
    "Items, dealt over providers": _in_a_table("dealt_to_providers", side="items"),
    "Items, dealt over providers, against the catalogue": _in_a_table(
        "dealt_to_providers", side="items", measure="catalogue_ratio"
    ),
    "Items, dealt over providers, coverage": _in_a_table(
        "dealt_to_providers", side="items", measure="coverage"
    ),
    "Items, dealt over providers, like with like": _like_with_like,
    "Items, dealt over providers, scan": _in_a_search("items"),
    "Providers": _in_a_table("dealt_to_providers", side="providers"),
    "Providers, against the catalogue": _in_a_table(
        "dealt_to_providers", side="providers", measure="catalogue_ratio"
    ),
    "Providers, scan": _in_a_search("providers"),
    "Providers, a breach of demand_ratio>=@base": _in_a_gate,
}


def run(scratch: Path, trials: int = TRIALS) -> Iterator[Line]:
    warehouse = evenhand.open(scratch)
    random = np.random.default_rng(0)
    shops = [
        _shop(warehouse, random, labels=LABELS_IN_A_SHOP) for _ in range(max(trials // LABELS_IN_A_SHOP, 1))
    ]
    for work, alarm in OF_LABELS.items():
        yield _line(work, [alarm(shop, n) for shop in shops for n in range(LABELS_IN_A_SHOP)])

    # These are no labels that one shop can have many of.
    by_category = []
    by_size = []
    for _ in range(trials // 2):
        by_category.append(_has_a_finding(_shop(warehouse, random), by="category", side="items"))
        fair_shop = _shop(warehouse, random, popularity_bias=1)
        by_size.append(_has_a_finding(fair_shop, by="items", bin="items=2,6", side="providers"))
    yield _line("Items, each in up to three categories", by_category)
    yield _line("Providers by size, where exposure follows demand", by_size)

    cut = [_shop(warehouse, random, small_sellers_keep=0.5) for _ in range(trials // 5)]
    for rule in ("exposure_share", "demand_ratio"):
        failed = np.mean([not _gate_of_small_sellers(shop, rule) for shop in cut])
        yield Line(
            f"Small sellers' exposure is halved: a gate on {rule} fails", f"{failed:.0%} of {len(cut)}"
        )
    found = np.mean(
        [_has_a_finding(shop, by="items", bin=f"items={SMALL}", side="providers") for shop in cut]
    )
    yield Line("Small sellers' exposure is halved: their table has a finding", f"{found:.0%} of {len(cut)}")


def _gate_of_small_sellers(audit: evenhand.Audit, measure: str) -> bool:
    rule = f"overall.{measure}>=@base*0.9"
    return audit.check(
        side="providers", where=f"items<{SMALL}", model="new", base="live", require=rule
    ).passed


def _has_a_finding(audit: evenhand.Audit, **question: Any) -> bool:
    return any(row["significant"] for row in audit.groups(**question))


def _line(work: str, alarms: list[bool]) -> Line:
    share = float(np.mean(alarms))
    result = f"{share:.1%} of {len(alarms):,}"
    return Line(f"{work}: false alarms", result, f"{MOST_FALSE_ALARMS:.0%}", share <= MOST_FALSE_ALARMS)


def _shop(
    warehouse: evenhand.Warehouse,
    random: np.random.Generator,
    *,
    labels: int = 0,
    popularity_bias: float = POPULARITY_BIAS,
    small_sellers_keep: float | None = None,
) -> evenhand.Audit:
    """Returns an audit of two models, each of which has its own liking for every provider and item.

    With `small_sellers_keep`, the new one differs from the live one only in giving them that much.
    """
    providers = random.choice(PROVIDERS, ITEMS, p=_shares(1 / (np.arange(PROVIDERS) + 3)))
    appeal = _shares(random.gamma(0.55, size=ITEMS))
    history = pd.DataFrame(
        {
            "user": random.integers(USERS, size=INTERACTIONS),
            "item": random.choice(ITEMS, INTERACTIONS, p=appeal),
        }
    ).drop_duplicates()
    demand = np.bincount(history["item"], minlength=ITEMS)

    def favour() -> np.ndarray:
        liking = random.lognormal(0, 1, PROVIDERS)[providers] * random.lognormal(0, 0.5, ITEMS)
        return demand**popularity_bias * liking

    live, new = favour(), favour()
    if small_sellers_keep is not None:
        new = np.where(np.bincount(providers)[providers] < SMALL, small_sellers_keep * live, live)
    lists = {"live": _lists(random, live), "new": _lists(random, new)}

    items = {"item": np.arange(ITEMS), "provider": providers, "category": _categories(random)}
    for n in range(labels):
        items[f"dealt_to_items{n}"] = _dealt(random, ITEMS)
        items[f"dealt_to_providers{n}"] = _dealt(random, PROVIDERS)[providers]
    held_out = {"user": np.arange(USERS), "item": random.choice(ITEMS, USERS, p=appeal)}
    return warehouse.recommend(
        "shop", interactions=history, test=held_out, items=pd.DataFrame(items), lists=lists
    )


def _lists(random: np.random.Generator, favour: np.ndarray) -> pd.DataFrame:
    places = {"user": np.repeat(np.arange(USERS), K), "rank": np.tile(np.arange(1, K + 1), USERS)}
    return pd.DataFrame({**places, "item": random.choice(ITEMS, USERS * K, p=_shares(favour))})


def _shares(amounts: np.ndarray) -> np.ndarray:
    return amounts / amounts.sum()


def _dealt(random: np.random.Generator, size: int) -> np.ndarray:
    return random.choice(list("abcd"), size, p=GROUP_SHARES)


def _categories(random: np.random.Generator) -> list[str]:
    drawn = random.choice(list("pqrstuvwxy"), (ITEMS, 3), p=_shares(1 / np.arange(1, 11)))
    counts = random.integers(1, 4, ITEMS)
    return ["|".join(names[:count]) for names, count in zip(drawn, counts, strict=True)]
