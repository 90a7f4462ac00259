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
OCCUPATION_SHARES = np.array(
    [[0.05, 0.1, 0.3, 0.35, 0.2], [0.3, 0.25, 0.35, 0.05, 0.05]]
)  # a proxy for gender
# By gender and age. Each row and column sums to 0, so neither attribute shows a gap alone.
TILT = 0.2 * np.array([[-1, -1, -1, 3], [1, 1, 1, -3]])


def generate_lending() -> pa.Table:
    """`current` has the disparity and `revised` has not; `simple` knows less of each applicant."""
    random = np.random.default_rng(1)
    codes = {name: random.integers(len(values), size=SIZE) for name, values in VALUES.items()}
    occupation = (random.random((SIZE, 1)) > OCCUPATION_SHARES.cumsum(axis=1)[codes["gender"], :-1]).sum(
        axis=1
    )
    plain, subtle = random.normal(size=(2, SIZE))
    odds = 0.2 + plain + subtle
    scores = {
        "simple": 0.17 + 0.85 * plain,
        "revised": odds,
        "current": odds + TILT[codes["gender"], codes["age"]],
    }
    return pa.table(
        {
            **{name: pa.array(values).take(codes[name]) for name, values in VALUES.items()},
            "occupation": pa.array(OCCUPATIONS).take(occupation),
            "repaid": random.random(SIZE) < special.expit(odds),
            **{name: special.expit(score).round(3) for name, score in scores.items()},
        }
    )
