"""Small generated logs of searches, in which people recur."""

import numpy as np
import pandas as pd


def searches(teams, *, queries=60, pool=12, seed=0, merit=1.0, prefix=""):
    """A row for each candidate of each query. `teams` has each one's people, and `s` owes nothing to it."""
    random = np.random.default_rng(seed)
    team = np.repeat(list(teams), list(teams.values()))
    ability = random.normal(0, merit, len(team))
    person = np.concatenate([random.choice(len(team), pool, replace=False) for _ in range(queries)])
    return pd.DataFrame(
        {
            "query": [f"{prefix}q{number}" for number in np.repeat(np.arange(queries), pool)],
            "id": [f"{prefix}p{number}" for number in person],
            "team": team[person],
            "s": ability[person] + random.normal(size=len(person)),
        }
    )


def with_a_regular(log, name, team, *, score=0.0):
    """The log with one more person, who is in every query and otherwise like its first candidate."""
    regular = log.drop_duplicates("query").assign(id=name, team=team, s=score)
    return pd.concat([log, regular], ignore_index=True)


def copied(log, times):
    """Every query several times over, with the same people in the same order."""
    return pd.concat(
        [log.assign(query=log["query"] + f"-{copy}") for copy in range(times)], ignore_index=True
    )
