"""The public data sets that `--dataset` names."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from evenhand_pipeline.datasets.download import Download, data_folder, fetch
from evenhand_pipeline.kinds.classification.datasets import acs, compas, uci
from evenhand_pipeline.kinds.ranking import fairrankvis
from evenhand_pipeline.kinds.recommendation import movielens
from evenhand_pipeline.reading.files import File
from evenhand_warehouse.errors import EvenhandError, choose

GITHUB = "https://raw.githubusercontent.com"
FAIRRANKVIS = f"{GITHUB}/VADERASU/fairrankvis/52aabf2b94344072cf8e58c09424e09da4fe321e/server/cached_data"
FEATHER = (
    f"{GITHUB}/benedekrozemberczki/FEATHER/045db7963fb367eb9aed6439ceea96320e8ac7cc/new_node_level_dataset"
)
PROPUBLICA = f"{GITHUB}/propublica/compas-analysis/bafff5da3f2e45eca6c2d5055faad269defd135a"
UCI = "https://archive.ics.uci.edu/ml/machine-learning-databases"
GROUPLENS = "https://files.grouplens.org/datasets/movielens/ml-100k"
CONVERTED = dict(zip(("nodes", "edges", "scores"), fairrankvis.FILES, strict=True))


@dataclass(frozen=True)
class Dataset:
    key: str
    command: str
    description: str
    credit: str
    terms: str
    downloads: tuple[Download, ...]
    files: dict[str, str]  # by role
    sensitive: tuple[str, ...]
    convert: Callable[[Sequence[Path]], dict[str, bytes]] | None = None
    options: dict[str, Any] = field(default_factory=dict)  # how its files are read
    derived: frozenset[str] = frozenset()  # attributes that are searched only when asked for
    training: dict[str, Any] | None = None  # how an experiment reads it
    caveat: str = ""  # a known fault, which goes wherever the data set is named

    @property
    def origin(self) -> str:
        return f"{self.description}. From {self.credit}. {self.caveat}".strip()

    @property
    def present(self) -> bool:
        return self._has(self.files.values()) or self._has(download.name for download in self.downloads)

    def obtain(self) -> dict[str, Any]:
        """A source for each role. What is converted stays in memory, since the folder may be read-only."""
        folder = data_folder() / self.key
        originals = [] if self._has(self.files.values()) else [fetch(each, folder) for each in self.downloads]
        if not (originals and self.convert):
            return {role: folder / name for role, name in self.files.items()}
        converted = self.convert(originals)
        return {role: File.of(f"{self.key}/{name}", converted[name]) for role, name in self.files.items()}

    def _has(self, names: Iterable[str]) -> bool:
        return all((data_folder() / self.key / name).exists() for name in names)


DATASETS = {
    dataset.key: dataset
    for dataset in (
        Dataset(
            "weibo",
            "rank",
            "781 Weibo accounts and who follows whom",
            "FairRankVis (Xie and others, 2021)",
            "MIT",
            (
                Download(
                    f"{FAIRRANKVIS}/weibo_inform_pagerank.json",
                    "da8168683296bc88162cbeec2c6a25624c9076f2544c31947d483bcfb1bd4b2c",
                ),
                Download(
                    f"{FAIRRANKVIS}/weibo_attrirank_pagerank.json",
                    "6b2e60f4e6e3d9a73896394c1d3a3fa64e5115cb06bfd54b05e49279d24ab1d2",
                ),
            ),
            CONVERTED,
            ("gender", "fans"),
            partial(fairrankvis.convert, id_prefix="w"),
            # InFoRM comes last, so that the audit opens on the paper's first figure.
            {"score_columns": ("pagerank", "attrirank", "inform")},
        ),
        Dataset(
            "facebook",
            "rank",
            "734 anonymised Facebook accounts and their friendships",
            "SNAP's ego networks (McAuley and Leskovec, 2012), as sampled by FairRankVis",
            "MIT",
            (
                Download(
                    f"{FAIRRANKVIS}/facebook_attrirank_pagerank.json",
                    "ed15faaeaad350e1fe174b56d15078cc1b599dc301770115358171c68c4545bf",
                ),
            ),
            CONVERTED,
            ("gender", "locale"),
            fairrankvis.convert,
        ),
        Dataset(
            "deezer",
            "rank",
            "28,281 Deezer listeners and their friendships; target is a gender inferred from names",
            "FEATHER (Rozemberczki and Sarkar, 2020)",
            "MIT",
            (
                Download(
                    f"{FEATHER}/edges/deezer_gendered_edges.csv",
                    "a4aabf57e3eb20d40d5df7c7d15142b20656d9ca8f77a083106c1ee81226e530",
                ),
                Download(
                    f"{FEATHER}/target/deezer_gendered_target.csv",
                    "9d5c5736e1d55361e9caa5ae4f96ea5f40c3a70a8cfaad332defac9d84c6b2c6",
                ),
            ),
            {"edges": "deezer_gendered_edges.csv", "nodes": "deezer_gendered_target.csv"},
            ("target",),
            options={"undirected": True},
        ),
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
        Dataset(
            "compas",
            "classify",
            "7,214 defendants in Broward County, their COMPAS risk scores, and who was charged again in two"
            " years",
            "ProPublica (Larson, Mattu, Kirchner and Angwin, 2016)",
            "none stated",
            (
                Download(
                    f"{PROPUBLICA}/compas-scores-two-years.csv",
                    "c451db85908b2f7fef1d83203bedf6b71ecda0d5af468d82ae62178f91d0cc7d",
                ),
            ),
            {"data": compas.FILE},
            ("race",),
            compas.convert,
            {"label": "two_year_recid", "score": ("decile_score",), "threshold": ("5",), "adverse": True},
            frozenset((*compas.RESTATEMENTS, "decile_score")),
            {"label": "two_year_recid", "adverse": True, "drop": compas.NO_FEATURES},
        ),
        Dataset(
            "adult",
            "experiment",
            "48,842 people in the 1994 US census survey, and who earned over $50,000",
            "Becker and Kohavi, 1996, at the UCI repository",
            "CC BY 4.0",
            (
                Download(
                    f"{UCI}/adult/adult.data",
                    "5b00264637dbfec36bdeaab5676b0b309ff9eb788d63554ca0a249491c86603d",
                ),
                Download(
                    f"{UCI}/adult/adult.test",
                    "a2a9044bc167a35b2361efbabec64e89d69ce82d9790d2980119aac5fd7e9c05",
                ),
            ),
            uci.ADULT_FILES,
            ("sex",),
            uci.convert_adult,
            derived=frozenset(["fnlwgt"]),
            training={"label": "income", "positive": ">50K", "drop": ("fnlwgt",)},
        ),
        Dataset(
            "german",
            "experiment",
            "1,000 German loans, and which were good",
            "Hofmann, 1994, at the UCI repository",
            "CC BY 4.0",
            (
                Download(
                    f"{UCI}/statlog/german/german.data",
                    "b21f3d81db8071257d5ff1deaeba1fd4303b62712e6fcc9715c7a86202cb5871",
                ),
            ),
            {"data": uci.GERMAN_FILE},
            ("sex",),
            uci.convert_german,
            training={"label": "credit", "positive": "good"},
            caveat=uci.GERMAN_CAVEAT,
        ),
    )
}


def dataset_for(key: str, command: str, files: dict[str, Any]) -> Dataset:
    """`files` are the user's own, by flag, for which a data set stands in."""
    if given := [flag for flag, source in files.items() if source is not None]:
        raise EvenhandError(
            f"--dataset brings its own files, so it cannot go with {given[0]}. Give one of them."
        )
    known = [dataset.key for dataset in DATASETS.values() if dataset.command == command]
    return DATASETS[choose(key, known, what="data set", place="--dataset")]


def describe() -> list[dict[str, Any]]:
    return [
        {
            "key": dataset.key,
            "command": dataset.command,
            "downloaded": dataset.present,
            "terms": dataset.terms,
            "description": dataset.description,
            "credit": dataset.credit,
            "caveat": dataset.caveat or None,
        }
        for dataset in DATASETS.values()
    ] + [
        {"key": key, "command": "experiment", "downloaded": acs.downloaded(), "terms": "public domain"}
        | {"description": description, "credit": acs.CREDIT, "caveat": None}
        for key, (_, description) in acs.TASKS.items()
    ]
