"""Generated logs of ranked lists, and what a search of each claims, for tests and benchmarks."""

from collections.abc import Sequence
from dataclasses import dataclass
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import evenhand

JOBS = np.array(["driver", "nurse", "clerk"])
SHARE_OF_WOMEN = 0.3


@dataclass(frozen=True)
class Log:
    """A generated log. Unless it has a `bias`, nobody's gender, age or region bears on their score.

    Attributes:
        people: How many the pools are drawn from. With None, nobody recurs.
        pools: The smallest and the largest pool.
        talent: The standard deviation of what a person brings to all their scores. That of the rest is 1.
        stars: The share of people who are always near the top.
        stars_recur: How many times as often as others they are in a pool.
        women: Their share of the people.
        women_recur: How many times as often as men they are in a pool.
        sorting: How many times as often a woman is in a search for nurses, and a man in one for drivers.
        first_shown: What being shown first adds to a score.
        unknown: The share of people whose gender is missing.
        bias: What is taken off the scores of women in searches for drivers.
        where: The search's filter.
    """

    queries: int = 150
    people: int | None = 600
    pools: tuple[int, int] = (20, 20)
    top: int = 5
    talent: float = 1
    stars: float = 0
    stars_recur: float = 1
    women: float = SHARE_OF_WOMEN
    women_recur: float = 1
    sorting: float = 1
    first_shown: float = 0
    unknown: float = 0
    bias: float = 0
    where: tuple[str, ...] = ()
    over: tuple[str, ...] = ("gender", "age", "region", "job")

    def rows(self, random: np.random.Generator) -> pd.DataFrame:
        sizes = random.integers(self.pools[0], self.pools[1] + 1, self.queries)
        jobs = random.choice(JOBS, self.queries)
        people = self.people or self.queries * self.pools[1] * 2
        is_woman = random.random(people) < self.women
        is_star = random.random(people) < self.stars
        merit = self.talent * random.normal(size=people) + 6 * is_star
        activity = np.where(is_woman, self.women_recur, 1.0) * np.where(is_star, self.stars_recur, 1)
        pull = {"nurse": np.where(is_woman, self.sorting, 1), "driver": np.where(is_woman, 1, self.sorting)}
        pools = []
        for query, (size, job) in enumerate(zip(sizes, jobs, strict=True)):
            among = np.arange(people)
            if self.people is None:
                among = among[query :: self.queries]
            odds = (activity * pull.get(job, 1))[among]
            pools.append(random.permutation(random.choice(among, size, replace=False, p=odds / odds.sum())))
        person = np.concatenate(pools)
        job = np.repeat(jobs, sizes)
        is_first = np.concatenate([np.arange(size) < 2 for size in sizes])
        score = merit[person] + random.normal(size=len(person)) + self.first_shown * is_first
        gender = np.where(random.random(people) < self.unknown, None, np.where(is_woman, "woman", "man"))
        return pd.DataFrame(
            {
                "query": np.repeat(np.arange(self.queries), sizes),
                "id": person,
                "score": score - self.bias * (is_woman[person] & (job == "driver")),
                "job": job,
                "shown": np.where(is_first, "first", "later"),
                "gender": gender[person],
                "age": random.choice(["young", "middle", "old"], people)[person],
                "region": random.choice(["north", "south", "east", "west"], people)[person],
            }
        )


def verdicts(log: Log, seed: int, trials: int) -> pd.DataFrame:
    """Returns a row for each of some logs, which are stored together, with what its search claimed."""
    random = np.random.default_rng(seed)
    logs = []
    for trial in range(trials):
        rows = log.rows(random)
        logs.append(rows.assign(trial=trial, **{key: rows[key] * trials + trial for key in ("query", "id")}))
    with TemporaryDirectory() as folder:
        results = pd.concat(logs, ignore_index=True)
        audit = evenhand.open(folder).queries("trials", results=results, score="score", sensitive="gender")
        filters = [[f"trial={trial}", *log.where] for trial in range(trials)]
        return pd.DataFrame([_claims(audit, log, where) for where in filters])


def _claims(audit: evenhand.Audit, log: Log, where: Sequence[str]) -> dict[str, bool]:
    search = audit.scan(log.over, top=log.top, where=where, limit=3)
    planted = [row for row in search if (row["gender"], row["job"]) == ("woman", "driver")]
    return {
        "flagged": any(row["significant"] for row in search),
        "gap by gender": any(row["leads"] for row in search),
        "best treated": any(row["significant"] for row in search.best),
        "one query": any(row["significant"] for row in search.skewed),
        "planted": any(row["significant"] or row["leads"] for row in planted),
    }
