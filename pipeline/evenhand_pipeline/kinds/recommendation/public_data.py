"""Public logs of ratings."""

from evenhand_pipeline.datasets.download import Download
from evenhand_pipeline.datasets.public import Dataset
from evenhand_pipeline.kinds.recommendation import movielens

GROUPLENS = "https://files.grouplens.org/datasets/movielens/ml-100k"

DATASETS = {
    dataset.key: dataset
    for dataset in (
        Dataset(
            "ml-100k",
            "recommend",
            "100,000 ratings of 1,682 films by 943 MovieLens users",
            "GroupLens (Harper and Konstan, 2015)",
            "research use",
            (
                Download(
                    f"{GROUPLENS}/u.data", "06416e597f82b7342361e41163890c81036900f418ad91315590814211dca490"
                ),
                Download(
                    f"{GROUPLENS}/u.user", "f120e114da2e8cf314fd28f99417c94ae9ddf1cb6db8ce0e4b5995d40e90e62c"
                ),
                Download(
                    f"{GROUPLENS}/u.item", "553841ebc7de3a0fd0d6b62a204ea30c1e651aacfb2814c7a6584ac52f2c5701"
                ),
            ),
            movielens.FILES,
            ("gender",),
            movielens.convert,
            {"min_rating": 4.0},
        ),
    )
}
