"""Public tables of decisions, and tables to train on."""

from evenhand_pipeline.datasets.download import GITHUB, Download
from evenhand_pipeline.datasets.public import Dataset
from evenhand_pipeline.kinds.classification.datasets import compas, uci

PROPUBLICA = f"{GITHUB}/propublica/compas-analysis/bafff5da3f2e45eca6c2d5055faad269defd135a"
UCI = "https://archive.ics.uci.edu/ml/machine-learning-databases"

COMPAS = Dataset(
    key="compas",
    command="classify",
    description="7,214 defendants in Broward County, their COMPAS risk scores, and who was charged again"
    " in two years",
    credit="ProPublica (Larson, Mattu, Kirchner and Angwin, 2016)",
    terms="none stated",
    downloads=(
        Download(
            f"{PROPUBLICA}/compas-scores-two-years.csv",
            "c451db85908b2f7fef1d83203bedf6b71ecda0d5af468d82ae62178f91d0cc7d",
        ),
    ),
    files={"data": compas.FILE},
    sensitive=("race",),
    convert=compas.convert,
    options={"label": "two_year_recid", "score": ("decile_score",), "threshold": ("5",), "adverse": True},
    derived=frozenset((*compas.RESTATEMENTS, "decile_score")),
    training={"label": "two_year_recid", "adverse": True, "drop": compas.NO_FEATURES},
)
ADULT = Dataset(
    key="adult",
    command="experiment",
    description="48,842 people in the 1994 US census survey, and who earned over $50,000",
    credit="Becker and Kohavi, 1996, at the UCI repository",
    terms="CC BY 4.0",
    downloads=(
        Download(
            f"{UCI}/adult/adult.data",
            "5b00264637dbfec36bdeaab5676b0b309ff9eb788d63554ca0a249491c86603d",
        ),
        Download(
            f"{UCI}/adult/adult.test",
            "a2a9044bc167a35b2361efbabec64e89d69ce82d9790d2980119aac5fd7e9c05",
        ),
    ),
    files=uci.ADULT_FILES,
    sensitive=("sex",),
    convert=uci.convert_adult,
    derived=frozenset(["fnlwgt"]),
    training={"label": "income", "positive": ">50K", "drop": ("fnlwgt",)},
)
GERMAN = Dataset(
    key="german",
    command="experiment",
    description="1,000 German loans, and which were good",
    credit="Hofmann, 1994, at the UCI repository",
    terms="CC BY 4.0",
    downloads=(
        Download(
            f"{UCI}/statlog/german/german.data",
            "b21f3d81db8071257d5ff1deaeba1fd4303b62712e6fcc9715c7a86202cb5871",
        ),
    ),
    files={"data": uci.GERMAN_FILE},
    sensitive=("sex",),
    convert=uci.convert_german,
    training={"label": "credit", "positive": "good"},
    caveat=uci.GERMAN_CAVEAT,
)

DATASETS = {dataset.key: dataset for dataset in (COMPAS, ADULT, GERMAN)}
