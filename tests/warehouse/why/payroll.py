import numpy as np
import pandas as pd

ASKED = {"by": "sex", "reference": "sex=m", "controls": "job,tenure"}


def payroll(seed=0, *, people=400, sexes=("f", "m"), left=-0.06, tenure_gap=-2.0, job_gap=-0.2):
    """Beyond their jobs and tenure, the log pay of all but men differs by `left`."""
    random = np.random.default_rng(seed)
    sex = random.choice(sexes, people)
    behind = sex != "m"
    job = random.binomial(4, 0.55 + job_gap * behind)
    tenure = random.normal(12, 3, people) + tenure_gap * behind
    in_logs = 10.5 + 0.15 * job + 0.02 * tenure + left * behind + random.normal(0, 0.08, people)
    return pd.DataFrame(
        {
            "id": [f"e{number}" for number in range(people)],
            "sex": sex,
            "job": [f"job {number}" for number in job],
            "tenure": tenure,
            "pay": np.exp(in_logs),
        }
    )
