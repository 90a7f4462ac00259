"""The built-in rankers. To add one, write its file and list it here."""

from evenhand_pipeline.kinds.ranking.models.attrirank import AttriRank
from evenhand_pipeline.kinds.ranking.models.degree import Degree
from evenhand_pipeline.kinds.ranking.models.detconstsort import DetConstSort
from evenhand_pipeline.kinds.ranking.models.detgreedy import DetGreedy
from evenhand_pipeline.kinds.ranking.models.fair import FaIR
from evenhand_pipeline.kinds.ranking.models.fairpr import FairPageRank
from evenhand_pipeline.kinds.ranking.models.inform import InFoRM
from evenhand_pipeline.kinds.ranking.models.pagerank import PageRank
from evenhand_pipeline.kinds.ranking.ranker import Ranker
from evenhand_pipeline.model_table import ModelTable

RANKERS: dict[str, type[Ranker]] = {
    "pagerank": PageRank,
    "attrirank": AttriRank,
    "degree": Degree,
    "inform": InFoRM,
    "fairpr": FairPageRank,
    "fair": FaIR,
    "detconstsort": DetConstSort,
    "detgreedy": DetGreedy,
}
MODELS = ModelTable(RANKERS, "evenhand.rankers")
