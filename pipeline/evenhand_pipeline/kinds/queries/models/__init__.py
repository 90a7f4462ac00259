"""The built-in re-rankers. To add one, write its file and list it here."""

from evenhand_pipeline.kinds.queries.models.detconstsort import DetConstSort
from evenhand_pipeline.kinds.queries.models.detgreedy import DetGreedy
from evenhand_pipeline.kinds.queries.models.fair import FaIR
from evenhand_pipeline.kinds.queries.models.reranker import Reranker
from evenhand_pipeline.model_table import ModelTable

RERANKERS: dict[str, type[Reranker]] = {"detgreedy": DetGreedy, "detconstsort": DetConstSort, "fair": FaIR}
MODELS = ModelTable(RERANKERS, entry_point_group=None)
