import numpy as np
import pytest

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.state import View
from evenhand_warehouse.store.folder import Store


@pytest.mark.slow
def test_findings_allow_for_every_attribute_tried(warehouse):
    alarms = 0
    for seed in range(30):
        random = np.random.default_rng(seed)
        columns = {f"a{n}": random.choice(list("xyz"), 400) for n in range(8)}
        warehouse.rank("luck", scores={**columns, "m": random.random(400)}, score="m")
        findings = Analysis(Store(warehouse.folder), View.from_query("audit=luck&top=150")).findings
        alarms += any("unlikely to be chance" in finding.sentence for finding in findings)
    assert alarms <= 3  # about 17 without the correction


def test_one_group_is_not_called_evenly_ranked(examples):
    assert examples.analyse("audit=network&by=gender&where=gender=man").summary["ndkl"] is None
