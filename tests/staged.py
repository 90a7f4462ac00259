"""Funnels whose counts are given exactly, for tests of what covers every stage."""

import pandas as pd

STAGES = "screen,test,offer"
# For each group: how many applied, and then how many passed each stage.
EVEN = {"f": (400, 200, 100, 50), "m": (400, 200, 100, 50)}
HIDDEN = {"f": (400, 300, 90, 72), "m": (400, 300, 240, 72)}  # women lose at the test, and end up level
THIN = {"f": (400, 200, 10, 2), "m": (400, 200, 10, 8)}  # too few come to the offer


def applications(counts, stages=STAGES, **others):
    """Returns a row for each applicant. `others` are columns that all of them share."""
    rows = []
    for sex, (applied, *passed) in counts.items():
        came = [applied, *passed]
        for number in range(applied):
            row = {"sex": sex, **others}
            for position, stage in enumerate(stages.split(",")):
                row[stage] = None
                if number < came[position]:
                    row[stage] = "yes" if number < passed[position] else "no"
            rows.append(row)
    return pd.DataFrame(rows)


def funnel(warehouse, counts, stages=STAGES, name="f"):
    return warehouse.funnel(name, data=applications(counts, stages), stages=stages)
