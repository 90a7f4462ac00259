"""Single nodes: where one's score comes from, who is like it, who moves most, and unequal pairs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.kinds.ranking.facts import RunFacts
from evenhand_warehouse.kinds.ranking.nodes import with_id
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.summary import NO_SIMILARITY
from evenhand_warehouse.kinds.ranking.why import flows
from evenhand_warehouse.kinds.ranking.why.exhibit import GROUP, NODE, DoesNotHoldError, Exhibit, column
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.messages import option

MAX_MOVERS = 8  # each way
MAX_PAIRS = 16
MAX_SIMILAR = 5

MODEL = column("model", "Model")
RANK = column("rank", "Rank", form=Form.COUNT)
BASE_RANK = column("base_rank", "Base rank", form=Form.COUNT)
SHIFT = column("shift", "Places gained", form=Form.COUNT, signed=True)
SCORE = column("score", "Score")
PASSES_ON = column("score", "Passes on")
SIMILARITY = column("similarity", "Similarity")
OTHER_NODE = column("other_id", "Similar node")
OTHER_RANK = column("other_rank", "Its rank", form=Form.COUNT)

# One node: its `id`, `group`, `rank`, `base_rank` and `score`, and as `node` the number of its stored row.
Row = dict[str, Any]


class NoSuchNodeError(EvenhandError):
    """No node has the id that was given."""


@dataclass(frozen=True)
class Individuals:
    """Explains single nodes. A method that takes a node takes it as `find` returns it."""

    selection: Selection
    cells: Cells

    def find(self, node: str | None) -> Row:
        """Returns the node with this id, or without an id the first of the selection."""
        if node is None:
            rows = self._rows("WHERE kept AND selected ORDER BY rank LIMIT 1")
            if not rows:
                raise DoesNotHoldError("No node that the filter keeps is in the selection.")
            return rows[0]
        rows = self._rows(f"WHERE {with_id(node)}")
        if not rows:
            raise NoSuchNodeError(
                f'{option("node")}: there is no node "{node}". Ids are matched exactly, letter case included.'
            )
        return rows[0]

    def ranks(self, node: Row) -> Exhibit:
        """Returns its position under each model."""
        run = self.selection.run
        records = []
        for model in run.manifest.models:
            sql = f"SELECT rank, score, tied FROM {run.scan(model.file)} LIMIT 1 OFFSET {node['node']}"
            [position] = run.query(sql).to_pylist()
            records.append({"model": model.label, **position})
        return Exhibit(records, (MODEL, RANK, SCORE))

    def teleport(self, node: Row) -> float:
        """Returns the part of its score that reaches it along no edge."""
        return float(flows.flow_columns(self.selection)["teleport"][node["node"]])

    def sources(self, node: Row) -> Exhibit:
        """Returns every node that links to it, with the score that it passes on, the largest first."""
        columns = flows.flow_columns(self.selection)
        points_at_it = f"target = {node['node']}"
        edges = flows.edges(self.selection, points_at_it)
        passed_by = dict(zip(edges.sources.tolist(), flows.passed(columns, edges).tolist(), strict=True))
        stored_edges = self.selection.run.scan("edges")
        rows = self._rows(f"WHERE node IN (SELECT source FROM {stored_edges} WHERE {points_at_it})")
        rows.sort(key=lambda row: (-passed_by[row["node"]], row["node"]))
        records = [_record(row, "rank") | {"score": passed_by[row["node"]]} for row in rows]
        return Exhibit(records, (NODE, GROUP, RANK, PASSES_ON))

    def neighbours(self, node: Row) -> Exhibit:
        """Returns every node that links to it, the best ranked first. Any model has these, given a graph."""
        run = self.selection.run
        if not RunFacts.of(run.manifest).has_graph:
            raise DoesNotHoldError(flows.NO_GRAPH)
        linking = f"SELECT source FROM {run.scan('edges')} WHERE target = {node['node']}"
        rows = self._rows(f"WHERE node IN ({linking}) ORDER BY rank NULLS LAST, node")
        return Exhibit([_record(row, "rank") for row in rows], (NODE, GROUP, RANK))

    def similar(self, node: Row) -> Exhibit:
        """Returns the nodes that are most like it."""
        remark = self._how_alike()
        scan = self.selection.run.scan
        its_profile = f"(SELECT profile FROM {scan('profiles')} LIMIT 1 OFFSET {node['node']})"
        nearest = f"(SELECT other, similarity FROM {scan('nearest')} WHERE profile = {its_profile})"
        rows = self._rows(
            f"JOIN {nearest} ON profile = other WHERE node <> {node['node']}"
            f" ORDER BY similarity DESC, node LIMIT {MAX_SIMILAR}",
            columns=("similarity",),
            beside=scan("profiles"),
        )
        if not rows:
            remark = "No node is like it enough to pass the audit's threshold."
        records = [_record(row, "similarity", "base_rank", "rank") for row in rows]
        return Exhibit(records, (NODE, GROUP, SIMILARITY, RANK), [remark])

    def movers(self) -> Exhibit:
        """Returns the cohort's largest moves, from the greatest gain to the greatest loss."""
        selection = self.selection
        if selection.base == selection.model:
            raise DoesNotHoldError("The base and the model are the same, so nobody moves.")
        gains = self._largest_moves("shift > 0", order="shift DESC")
        losses = self._largest_moves("shift < 0", order="shift")
        records = [_record(row, "base_rank", "rank", "shift") for row in (*gains, *reversed(losses))]
        cohort = {
            "either": f"the nodes in {selection.name} of either",
            "selected": f"the nodes in {selection.name}",
            "all": "the nodes",
        }[selection.cohort]
        remark = f"From {selection.base.label} to {selection.model.label}, among {cohort}."
        if not records:
            remark = "None of them moves."
        return Exhibit(records, (NODE, GROUP, BASE_RANK, RANK, SHIFT), [remark])

    def unequal_pairs(self) -> Exhibit:
        """Returns selected nodes, each with the similar one that ranks lowest, the widest gaps first."""
        remark = self._how_alike()
        file = self.selection.run.scan(self.selection.model.file)
        rivals_score = f"(SELECT m.score FROM (SELECT rank, score FROM {file}) m WHERE m.rank = rival_rank)"
        rows = self._rows(
            f"WHERE kept AND selected AND score <> {rivals_score}"
            f" ORDER BY rival_rank - rank DESC, rank LIMIT {MAX_PAIRS}",
            columns=("rival_rank", "rival_similarity AS similarity"),
            beside=f"(SELECT rival_rank, rival_similarity FROM {file})",
        )
        columns = (NODE, RANK, OTHER_NODE, OTHER_RANK, SIMILARITY)
        if not rows:
            return Exhibit([], columns, ["No selected node has a similar one with a worse score."])
        rival_ranks = ", ".join(str(row["rival_rank"]) for row in rows)
        rival_at = {rival["rank"]: rival for rival in self._rows(f"WHERE rank IN ({rival_ranks})")}
        records = []
        for row in rows:
            rival = rival_at[row["rival_rank"]]
            of_rival = {"other_id": rival["id"], "other_group": rival["group"], "other_rank": rival["rank"]}
            records.append(_record(row, "rank", "similarity") | of_rival)
        return Exhibit(records, columns, [remark])

    def across_models(self, count: int) -> Exhibit:
        """Returns the first `count` selected under the base and under the model, with every model's ranks."""
        run = self.selection.run
        under_base = self._rows(f"WHERE kept AND base_selected ORDER BY base_rank LIMIT {count}")
        under_model = self._rows(f"WHERE kept AND selected ORDER BY rank LIMIT {count}")
        rows = {row["node"]: row for row in (*under_base, *under_model)}
        row_numbers = np.array(list(rows), int)
        records = []
        for model in run.manifest.models:
            ranks = run.query(f"SELECT rank FROM {run.scan(model.file)}")["rank"].take(row_numbers)
            for row, rank in zip(rows.values(), ranks.to_pylist(), strict=True):
                records.append(_record(row) | {"model": model.label, "rank": rank})
        return Exhibit(records, (NODE, GROUP, MODEL, RANK))

    def _largest_moves(self, condition: str, *, order: str) -> list[Row]:
        return self._rows(
            f"WHERE kept AND in_cohort AND {condition} ORDER BY {order}, rank LIMIT {MAX_MOVERS}",
            columns=("base_rank - rank AS shift",),
        )

    def _rows(self, clauses: str, *, columns: tuple[str, ...] = (), beside: str = "") -> list[Row]:
        """Queries all nodes, whatever the filter.

        Args:
            clauses: The SQL that follows FROM. It can apply the filter as `kept`.
            columns: Any more to select.
            beside: A table with a row for each node, whose columns the query may read.
        """
        selection = self.selection
        nodes = f"({selection.everyone}) POSITIONAL JOIN range({selection.run.manifest.subjects}) AS n(node)"
        if beside:
            nodes += f" POSITIONAL JOIN {beside}"
        selected_columns = ", ".join(["node", "id", "rank", "base_rank", "score", *columns])
        sql = f"""
            SELECT {selected_columns}
            FROM (SELECT *, coalesce({selection.condition}, false) AS kept FROM {nodes}) {clauses}
        """
        rows: list[Row] = selection.run.query(sql).to_pylist()
        group_numbers = flows.group_of_each(selection, self.cells)
        groups: dict[int, Group | str] = {len(self.cells.sizes): flows.FILTERED_OUT}
        for row in rows:
            number = int(group_numbers[row["node"]])
            if number not in groups:
                groups[number] = self.cells.group(number)
            row["group"] = groups[number]
        return rows

    def _how_alike(self) -> str:
        """Returns a sentence on what makes nodes similar, or refuses if the run lists no similar pairs."""
        manifest = self.selection.run.manifest
        similarity = RunFacts.of(manifest).similarity
        if not similarity:
            raise DoesNotHoldError(NO_SIMILARITY)
        if "nearest" not in manifest.tables:
            raise DoesNotHoldError(
                "This audit's similarity lists no pairs. To have them, put a plain inform first."
            )
        return f"Nodes count as similar by {similarity}."


def _record(row: Row, *names: str) -> dict[str, Any]:
    """Returns a node's id and group, and the other values named."""
    return {name: row[name] for name in ("id", "group", *names)}
