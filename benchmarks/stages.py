"""Whether one correction covers five stages and the whole, and how often a hidden stage is found anyway."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.timing import Line
from benchmarks.trials import BATCH, claims_a_gap, workers
from evenhand_pipeline.kinds.funnel.audit import draft_funnel
from evenhand_pipeline.kinds.funnel.request import FunnelRequest
from evenhand_warehouse.asking import question_for
from evenhand_warehouse.gate.stages import judge_with_stages
from evenhand_warehouse.groups import findings
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.table import group_table
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.search.options import SearchOptions
from evenhand_warehouse.search.stages import scan_with_stages
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.preview import Preview

TRIALS, BIASED_TRIALS = 400, 60
SIZES = (300, 500, 1_200)  # of the teams
PASS_RATES = {"screen": 0.7, "test": 0.6, "interview": 0.6, "references": 0.7, "offer": 0.6}
BAD_STAGE = "test"
RATIO_AT_THE_BAD_STAGE = 0.75
# Without bias every true ratio is 1, so this is the rule that is most often breached in error.
RULE = "impact_ratio>=1"


class Alarm(NamedTuple):
    stage: str | None
    group: Group | None

    @property
    def is_the_planted_one(self) -> bool:
        """Whether it is about the first team, or a part of it, at the bad stage."""
        return self.stage == BAD_STAGE and self.group is not None and self.group.as_dict().get("team") == "0"


def run(scratch: Path) -> Iterator[Line]:
    with workers() as pool:
        unbiased = list(pool.map(partial(_alarms, scratch, 1), range(TRIALS), chunksize=BATCH))
        biased = list(pool.map(partial(_alarms, scratch, RATIO_AT_THE_BAD_STAGE), range(BIASED_TRIALS)))
    for name in unbiased[0]:
        share = np.mean([bool(alarms[name]) for alarms in unbiased])
        yield Line(f"Five stages and no bias: false alarms, {name}", f"{share:.1%}", "≤ 6%", share <= 0.06)
    work = f"One stage at a ratio of {RATIO_AT_THE_BAD_STAGE}, and an even whole"
    for name in biased[0]:
        share = np.mean([any(alarm.is_the_planted_one for alarm in alarms[name]) for alarms in biased])
        yield Line(f"{work}: found by {name}", f"{share:.0%}")


def _applications(ratio: float, random: np.random.Generator) -> pd.DataFrame:
    """The first team passes one stage at this ratio, and makes that up evenly at the three that follow."""
    team = np.repeat(np.arange(len(SIZES)), SIZES)
    applications = pd.DataFrame({"team": team, "site": random.integers(3, size=len(team))})
    factors = {"screen": 1.0, BAD_STAGE: ratio}
    is_in = np.ones(len(team), bool)
    for stage, rate in PASS_RATES.items():
        factor = factors.get(stage, ratio ** (-1 / 3))
        passes = random.random(len(team)) < rate * np.where(team == 0, factor, 1)
        applications[stage] = pd.Series(passes, dtype="boolean").where(is_in)
        is_in &= passes
    return applications


def _alarms(scratch: Path, ratio: float, seed: int) -> dict[str, list[Alarm]]:
    """What the findings, the search and the gate each say of one funnel, which is never stored."""
    data = _applications(ratio, np.random.default_rng(seed))
    draft, _ = draft_funnel(FunnelRequest.of({"data": data, "stages": list(PASS_RATES)}))
    with Preview(draft) as preview:
        question = question_for(preview, {"by": "team"})
        outcomes = outcomes_of(preview, question)
        found = findings.find(group_table(outcomes))
        search = scan_with_stages(outcomes, SearchOptions(over=("team", "site"), limit=3))
        [rule] = judge_with_stages(Store(scratch), preview, question, [RULE])
    return {
        "findings": [Alarm(each.stage, each.group) for each in found if claims_a_gap(each.sentence)],
        "scan": [Alarm(row.stage, row.group) for row in search.worst if row.fields["significant"]],
        "check": [Alarm(each.stage, each.group) for each in rule.verdicts if each.fails("breach")],
    }
