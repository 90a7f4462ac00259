"""Public logs of ratings."""

from evenhand_pipeline.datasets.download import Download
from evenhand_pipeline.datasets.public import Dataset
from evenhand_pipeline.kinds.recommendation import movielens_100k

GROUPLENS = "https://files.grouplens.org/datasets/movielens/ml-100k"

ML_100K = Dataset(
    key="ml-100k",
    command="recommend",
    description="100,000 ratings of 1,682 films by 943 MovieLens users",
    credit="GroupLens (Harper and Konstan, 2015)",
    terms="research use",
    downloads=(
        Download(f"{GROUPLENS}/u.data", "06416e597f82b7342361e41163890c81036900f418ad91315590814211dca490"),
        Download(f"{GROUPLENS}/u.user", "f120e114da2e8cf314fd28f99417c94ae9ddf1cb6db8ce0e4b5995d40e90e62c"),
        Download(f"{GROUPLENS}/u.item", "553841ebc7de3a0fd0d6b62a204ea30c1e651aacfb2814c7a6584ac52f2c5701"),
    ),
    files=movielens_100k.FILES,
    sensitive=("gender",),
    convert=movielens_100k.convert,
    options={"min_rating": 4.0},
)
DATASETS = (ML_100K,)
