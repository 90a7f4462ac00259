"""The built-in rankers. To add one, write its file and list it here."""

from evenhand_pipeline.ranking.models.attrirank import AttriRank
from evenhand_pipeline.ranking.models.degree import Degree
from evenhand_pipeline.ranking.models.detconstsort import DetConstSort
from evenhand_pipeline.ranking.models.fair import FaIR
from evenhand_pipeline.ranking.models.fairpr import FairPageRank
from evenhand_pipeline.ranking.models.inform import InFoRM
from evenhand_pipeline.ranking.models.pagerank import PageRank
from evenhand_pipeline.ranking.ranker import Ranker

RANKERS: dict[str, type[Ranker]] = {
    "pagerank": PageRank,
    "attrirank": AttriRank,
    "degree": Degree,
    "inform": InFoRM,
    "fairpr": FairPageRank,
    "fair": FaIR,
    "detconstsort": DetConstSort,
}
