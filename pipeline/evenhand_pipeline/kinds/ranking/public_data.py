"""Public graphs."""

from functools import partial

from evenhand_pipeline.datasets.download import GITHUB, Download
from evenhand_pipeline.datasets.public import Dataset
from evenhand_pipeline.kinds.ranking import fairrankvis

FAIRRANKVIS = f"{GITHUB}/VADERASU/fairrankvis/52aabf2b94344072cf8e58c09424e09da4fe321e/server/cached_data"
FEATHER = (
    f"{GITHUB}/benedekrozemberczki/FEATHER/045db7963fb367eb9aed6439ceea96320e8ac7cc/new_node_level_dataset"
)
CONVERTED = dict(zip(("nodes", "edges", "scores"), fairrankvis.FILES, strict=True))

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
    )
}
