"""A generated log of recruiters' searches for candidates, with a planted bias."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline import progress
from evenhand_pipeline.generated_columns import drawn, numbered
from evenhand_pipeline.kinds.queries.recipe import SearchRecipe
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers


class Job(NamedTuple):
    """What a search is for.

    Attributes:
        women: Their share of its pools, on average.
        bias: The part of the recipe's disparity by which the live ranker marks them down.
    """

    women: float
    bias: float


JOBS = {
    "accountant": Job(women=0.5, bias=0.25),
    "designer": Job(women=0.55, bias=0.25),
    "engineer": Job(women=0.35, bias=1),
    "nurse": Job(women=0.7, bias=0.25),
}
EMPLOYERS = {"agency": 0.3, "large firm": 0.4, "small firm": 0.3}
AGES = {"18 to 29": 0.3, "30 to 44": 0.4, "45 and over": 0.3}
REGIONS = {"east": 0.25, "north": 0.3, "south": 0.25, "west": 0.2}

LIKENESS_OF_POOLS = 12  # the higher, the closer a pool's share of women keeps to that of its job
STAR_MERIT = 7  # in standard deviations of everyone else's
STAR_REACH = 0.5  # the chance that a star is in a pool, if it has room
MAX_SHARE_OF_STARS = 1 / 3
# How well a candidate suits a search is partly their own merit, and partly luck. The squares add up to 1.
WEIGHT_OF_MERIT = 0.6
WEIGHT_OF_LUCK = 0.8
GRADE_LIMITS = (-0.5, 0.3, 1.0, 1.7)  # of that fit, between the grades of relevance from 0 to 4
NOISE = 0.5  # in both rankers' scores


@dataclass(frozen=True)
class _People:
    """Everyone who may be a candidate, in the order of their ids."""

    is_woman: Flags
    is_star: Flags
    merit: Floats


def generate_searches(recipe: SearchRecipe) -> dict[str, pa.Table]:
    """Returns the tables `results` and `people`. Someone who was in no search is in neither."""
    random = np.random.default_rng(recipe.seed)
    progress.report("Generating the searches")
    people = _people(random, recipe)
    sizes = _pool_sizes(random, recipe)
    job = random.integers(len(JOBS), size=len(sizes))
    usual_women, bias = np.array(list(JOBS.values()))[job].T
    women = random.beta(LIKENESS_OF_POOLS * usual_women, LIKENESS_OF_POOLS * (1 - usual_women))
    pool, person = _candidates(random, people, sizes=sizes, women=women)

    fit = WEIGHT_OF_MERIT * people.merit[person] + random.normal(0, WEIGHT_OF_LUCK, recipe.rows)
    mark_down = recipe.disparity * bias[pool] * people.is_woman[person]
    ids = numbered("p", len(people.merit))
    results = {
        "query": numbered("q", len(sizes)).take(pool),
        "job": pa.array(list(JOBS)).take(job[pool]),
        "employer": drawn(random, EMPLOYERS, len(sizes)).take(pool),
        "id": ids.take(person),
        "relevance": np.digitize(fit, GRADE_LIMITS).astype(np.int8),
        "live": np.round(fit - mark_down + random.normal(0, NOISE, recipe.rows), 6),
        "new": np.round(fit + random.normal(0, NOISE, recipe.rows), 6),
    }
    everyone = {
        "id": ids,
        "gender": pc.if_else(people.is_woman, "woman", "man"),
        "age": drawn(random, AGES, len(ids)),
        "region": drawn(random, REGIONS, len(ids)),
    }
    was_a_candidate = np.bincount(person, minlength=len(ids)) > 0
    return {"results": pa.table(results), "people": pa.table(everyone).filter(was_a_candidate)}


def _people(random: np.random.Generator, recipe: SearchRecipe) -> _People:
    count = recipe.population + recipe.stars
    ticket = random.permutation(count)
    is_star = ticket >= recipe.population
    # A star's gender is a toss of a coin, so that a few stars can favour one by chance alone.
    is_woman = np.where(is_star, random.random(count) < 0.5, ticket % 2 == 0)
    merit = np.where(is_star, STAR_MERIT, random.normal(size=count))
    return _People(is_woman, is_star, merit)


def _pool_sizes(random: np.random.Generator, recipe: SearchRecipe) -> Integers:
    """Returns sizes from half to one and a half times the usual one. The last is cut to fit the rows."""
    spread = recipe.pool // 2
    smallest = recipe.pool - spread
    sizes = random.integers(smallest, recipe.pool + spread + 1, recipe.rows // smallest + 1)
    ends = np.cumsum(sizes)
    return np.diff(ends[ends < recipe.rows], prepend=0, append=recipe.rows)


def _candidates(
    random: np.random.Generator, people: _People, *, sizes: Integers, women: Floats
) -> tuple[Integers, Integers]:
    """Returns each row's pool and person, sorted by both. `women` is their likely share of each pool."""
    room_for_stars = (sizes * MAX_SHARE_OF_STARS).astype(np.int64)
    stars = np.minimum(random.binomial(people.is_star.sum(), STAR_REACH, len(sizes)), room_for_stars)
    other_women = random.binomial(sizes - stars, women)
    rows = []
    for is_eligible, counts in (
        (people.is_star, stars),
        (people.is_woman & ~people.is_star, other_women),
        (~people.is_woman & ~people.is_star, sizes - stars - other_women),
    ):
        eligible = np.flatnonzero(is_eligible)
        pool = np.repeat(np.arange(len(sizes)), counts)
        person = eligible[_distinct_draws(random, counts, len(eligible))]
        rows.append(pool * len(people.merit) + person)
    pool, person = np.divmod(np.sort(np.concatenate(rows)), len(people.merit))
    return pool, person


def _distinct_draws(random: np.random.Generator, counts: Integers, limit: int) -> Integers:
    """Draws so many distinct numbers under `limit` for each pool in turn.

    Draws that may repeat are sorted, and the nth is raised by n, which parts them with no second try.
    """
    pool = np.repeat(np.arange(len(counts)), counts)
    draws = random.integers(limit - counts[pool] + 1)
    in_order = np.sort(pool * limit + draws) - pool * limit
    earlier_draws = np.cumsum(counts) - counts
    return np.asarray(in_order + np.arange(len(pool)) - earlier_draws[pool])
