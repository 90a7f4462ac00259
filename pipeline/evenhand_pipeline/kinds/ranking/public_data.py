"""Public graphs."""

from functools import partial

from evenhand_pipeline.datasets.download import GITHUB, Download
from evenhand_pipeline.datasets.public import Dataset, dataset_for
from evenhand_pipeline.kinds.ranking import fairrankvis
from evenhand_pipeline.kinds.ranking.request import RankRequest

FAIRRANKVIS = f"{GITHUB}/VADERASU/fairrankvis/52aabf2b94344072cf8e58c09424e09da4fe321e/server/cached_data"
FEATHER = (
    f"{GITHUB}/benedekrozemberczki/FEATHER/045db7963fb367eb9aed6439ceea96320e8ac7cc/new_node_level_dataset"
)

WEIBO = Dataset(
    key="weibo",
    command="rank",
    description="781 Weibo accounts and who follows whom",
    credit="FairRankVis (Xie and others, 2021)",
    terms="MIT",
    downloads=(
        Download(
            f"{FAIRRANKVIS}/weibo_inform_pagerank.json",
            "da8168683296bc88162cbeec2c6a25624c9076f2544c31947d483bcfb1bd4b2c",
        ),
        Download(
            f"{FAIRRANKVIS}/weibo_attrirank_pagerank.json",
            "6b2e60f4e6e3d9a73896394c1d3a3fa64e5115cb06bfd54b05e49279d24ab1d2",
        ),
    ),
    files=fairrankvis.FILES,
    sensitive=("gender", "fans"),
    convert=partial(fairrankvis.convert, id_prefix="w"),
    # InFoRM comes last, so that the audit opens on the paper's first figure.
    options={"score": ("pagerank", "attrirank", "inform")},
)
FACEBOOK = Dataset(
    key="facebook",
    command="rank",
    description="734 anonymised Facebook accounts and their friendships",
    credit="SNAP's ego networks (McAuley and Leskovec, 2012), as sampled by FairRankVis",
    terms="MIT",
    downloads=(
        Download(
            f"{FAIRRANKVIS}/facebook_attrirank_pagerank.json",
            "ed15faaeaad350e1fe174b56d15078cc1b599dc301770115358171c68c4545bf",
        ),
    ),
    files=fairrankvis.FILES,
    sensitive=("gender", "locale"),
    convert=fairrankvis.convert,
)
DEEZER = Dataset(
    key="deezer",
    command="rank",
    description="28,281 Deezer listeners and their friendships; target is a gender inferred from names",
    credit="FEATHER (Rozemberczki and Sarkar, 2020)",
    terms="MIT",
    downloads=(
        Download(
            f"{FEATHER}/edges/deezer_gendered_edges.csv",
            "a4aabf57e3eb20d40d5df7c7d15142b20656d9ca8f77a083106c1ee81226e530",
        ),
        Download(
            f"{FEATHER}/target/deezer_gendered_target.csv",
            "9d5c5736e1d55361e9caa5ae4f96ea5f40c3a70a8cfaad332defac9d84c6b2c6",
        ),
    ),
    files={"edges": "deezer_gendered_edges.csv", "nodes": "deezer_gendered_target.csv"},
    sensitive=("target",),
    options={"undirected": True},
)
DATASETS = {dataset.key: dataset for dataset in (WEIBO, FACEBOOK, DEEZER)}


def with_dataset(request: RankRequest) -> tuple[RankRequest, str]:
    """Returns the request with the files of any data set that it names, and a line that credits them.

    A data set's published scores are its models, unless the user names others.
    """
    if request.dataset is None:
        return request, ""
    own_files = {"edges": request.edges, "nodes": request.nodes, "scores": request.scores or None}
    dataset = dataset_for(request.dataset, DATASETS.values(), own_files)
    files = dataset.obtain()
    published = files.pop("scores", None)
    request = request.but(**files, **dataset.options, sensitive=request.sensitive or dataset.sensitive)
    if published is None:
        return request, dataset.origin
    if request.models:
        return request.but(score=()), dataset.origin
    return request.but(scores=((None, published),)), f"{dataset.origin} The scores are the published ones."
