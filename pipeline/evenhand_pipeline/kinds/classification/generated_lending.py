"""The demo's generated loan applications, with a disparity that shows only at an intersection."""

import numpy as np
import pyarrow as pa
from scipy import special

SIZE = 12_000
VALUES = {
    "gender": ("man", "woman"),
    "age": ("18 to 29", "30 to 44", "45 to 59", "60 and over"),
    "region": ("east", "north", "south", "west"),
    "channel": ("branch", "broker", "online"),
}
OCCUPATIONS = ("care", "education", "office", "trades", "transport")
# Among men and among women, so that occupation is a proxy for gender.
OCCUPATION_SHARES = np.array([[0.05, 0.1, 0.3, 0.35, 0.2], [0.3, 0.25, 0.35, 0.05, 0.05]])
# In log odds, by gender and age. Each row and column sums to 0, so neither attribute shows a gap alone.
TILT = 0.2 * np.array([[-1, -1, -1, 3], [1, 1, 1, -3]])


def generate_lending() -> pa.Table:
    """Returns applicants, whether each repaid, and three models' scores.

    `current` has the disparity and `revised` has not. `simple` knows less of each applicant.
    """
    random = np.random.default_rng(1)
    codes = {name: random.integers(len(values), size=SIZE) for name, values in VALUES.items()}
    columns = {name: pa.array(values).take(codes[name]) for name, values in VALUES.items()}

    cumulative_shares = OCCUPATION_SHARES.cumsum(axis=1)[codes["gender"], :-1]
    occupation = (random.random((SIZE, 1)) > cumulative_shares).sum(axis=1)
    columns["occupation"] = pa.array(OCCUPATIONS).take(occupation)

    plain_merit, subtle_merit = random.normal(size=(2, SIZE))
    true_log_odds = 0.2 + plain_merit + subtle_merit
    columns["repaid"] = random.random(SIZE) < special.expit(true_log_odds)
    log_odds_by_model = {
        "simple": 0.17 + 0.85 * plain_merit,
        "revised": true_log_odds,
        "current": true_log_odds + TILT[codes["gender"], codes["age"]],
    }
    for model, log_odds in log_odds_by_model.items():
        columns[model] = special.expit(log_odds).round(3)
    return pa.table(columns)
