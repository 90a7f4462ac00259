"""`explain` and `clusters`."""

from __future__ import annotations

from dataclasses import asdict, fields
from itertools import islice
from typing import TYPE_CHECKING, Annotated

from pydantic import BeforeValidator, Field

from evenhand._verbs.verb import Asked, Verb
from evenhand_warehouse.asking import default_attributes
from evenhand_warehouse.requests.option import Option
from evenhand_warehouse.requests.request import Request
from evenhand_warehouse.requests.shapes import Shape

if TYPE_CHECKING:
    from evenhand._kinds.ranking.explanation import Explanation
    from evenhand._results.rows import Rows


class ExplainRankingOptions(Request):
    node: Annotated[
        str | None,
        BeforeValidator(str),
        Shape("ID", str | int, "text"),
        Option("Node", "In a ranking, explain this node, and not the groups."),
    ] = None
    delta: Annotated[
        float | None,
        Field(ge=0),
        Option(
            "Cluster width",
            "Scores this close are near-equal; else a width is chosen to suit the selection.",
            metavar="D",
        ),
    ] = None


class ExplainRankingVerb(Verb[ExplainRankingOptions]):
    """For a ranking, it shows why that is skewed, or where one node's score comes from. Groups are compared
    among nodes of like degree, unless other attributes are given to compare within.
    """

    name = "explain"
    own = ExplainRankingOptions
    returns = "Explanation"
    kind = "ranking"

    def answer(self, asked: Asked[ExplainRankingOptions]) -> Explanation:
        from evenhand._kinds.ranking.explanation import Explanation
        from evenhand_warehouse.groups.table import group_table
        from evenhand_warehouse.kinds.ranking.clusters import readable_delta
        from evenhand_warehouse.kinds.ranking.selection import Selection

        node, delta = asked.options.node, asked.options.delta
        has_groups = asked.question.by or default_attributes(asked.run)
        if node is not None and not has_groups:  # one node can be explained without any
            selection = Selection(asked.run, asked.question.without_groups().but(measure=None))
        else:
            selection = Selection(asked.run, asked.grouped)
        if delta is None:
            delta = readable_delta(selection)
        return Explanation(selection, group_table(selection), node, delta)


class ClusterOptions(Request):
    delta: Annotated[
        float,
        Field(ge=0),
        Option("Cluster width", "The widest span of scores within a cluster.", metavar="D"),
    ]


class ClustersVerb(Verb[ClusterOptions]):
    """Show the fewest runs of consecutive ranks in the selection whose scores are nearly equal."""

    name = "clusters"
    own = ClusterOptions
    returns = "Rows"
    positional = "delta"
    takes_only = ("model", "base", "top", "ranks", "cohort")
    kind = "ranking"
    refusal = "only a ranking has clusters."

    def answer(self, asked: Asked[ClusterOptions]) -> Rows:
        from evenhand._results.rows import Rows, from_records
        from evenhand_warehouse.kinds.ranking.clusters import Cluster, clusters
        from evenhand_warehouse.kinds.ranking.selection import Selection

        selection = Selection(asked.run, asked.question)
        ids_by_rank = iter(selection.select("id", "WHERE selected ORDER BY rank")["id"].to_pylist())
        records = []
        for cluster in clusters(selection, asked.options.delta):
            ids = list(islice(ids_by_rank, cluster.size))
            records.append({"model": selection.model.label, **asdict(cluster), "ids": ids})
        names = [field.name for field in fields(Cluster)]
        return Rows(from_records(records, names), selection.warnings)


VERBS = (ExplainRankingVerb(), ClustersVerb())
