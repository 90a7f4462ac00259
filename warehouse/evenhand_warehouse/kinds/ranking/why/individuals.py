"""Single nodes: where one's score comes from, who is like it, who moves most, and unequal pairs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.kinds.ranking.nodes import with_id
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.summary import NO_SIMILARITY
from evenhand_warehouse.kinds.ranking.why import flows
from evenhand_warehouse.kinds.ranking.why.exhibit import GROUP, NODE, DoesNotHoldError, Exhibit, column
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.manifest import Model

MOST = 8
RANK, SIMILARITY = column("rank", "Rank", form=Form.COUNT), column("similarity", "Similarity")
BASE_RANK, SCORE = column("base_rank", "Base rank", form=Form.COUNT), column("score", "Score")


@dataclass(frozen=True)
class Individuals:
    selection: Selection
    cells: Cells

    def _rows(self, rest: str, columns: str = "", joined: str = "") -> list[dict[str, Any]]:
        """Of all nodes, whatever the filter, which a query can apply as `kept`."""
        selection = self.selection
        sql = f"""
            SELECT node, id, rank, base_rank, score{columns} FROM (
                SELECT *, coalesce({selection.condition}, false) AS kept FROM ({selection.everyone})
                POSITIONAL JOIN range({selection.run.manifest.subjects}) AS n(node) {joined}
            ) {rest}
        """
        rows: list[dict[str, Any]] = selection.run.query(sql).to_pylist()
        groups = flows.group_of_each(selection, self.cells)
        known = {
            n: self.cells.group(n)
            for n in {int(groups[row["node"]]) for row in rows} - {len(self.cells.sizes)}
        }
        return [row | {"group": known.get(groups[row["node"]], "filtered out")} for row in rows]

    def find(self, node: str | None) -> dict[str, Any]:
        """Without an id, the first of the selection."""
        rest = "WHERE kept AND selected ORDER BY rank LIMIT 1" if node is None else f"WHERE {with_id(node)}"
        for row in self._rows(rest):
            return row
        if node is None:
            raise DoesNotHoldError("No node that the filter keeps is in the selection.")
        raise EvenhandError(
            f'{option("node")}: there is no node "{node}". Ids are matched exactly, letter case included.'
        )

    def ranks(self, node: dict[str, Any]) -> Exhibit:
        run = self.selection.run
        records = [
            {"model": model.label}
            | run.query(
                f"SELECT rank, score, tied FROM {run.scan(model.file)} LIMIT 1 OFFSET {node['node']}"
            ).to_pylist()[0]
            for model in run.manifest.models
        ]
        return Exhibit(records, (column("model", "Model"), RANK, SCORE))

    def teleport(self, node: dict[str, Any]) -> float:
        return float(flows.flow_columns(self.selection)["teleport"][node["node"]])

    def sources(self, node: dict[str, Any]) -> Exhibit:
        """Every node that links to it, with the score that it passes on, the largest first."""
        columns, links = flows.flow_columns(self.selection), f"target = {node['node']}"
        sources, targets, weights = flows.edges(self.selection, links)
        amounts = dict(
            zip(sources.tolist(), flows.passed(columns, sources, targets, weights).tolist(), strict=True)
        )
        rows = self._rows(
            f"WHERE node IN (SELECT source FROM {self.selection.run.scan('edges')} WHERE {links})"
        )
        rows.sort(key=lambda row: (-amounts[row["node"]], row["node"]))
        records = [_of(row, "rank") | {"score": amounts[row["node"]]} for row in rows]
        return Exhibit(records, (NODE, GROUP, RANK, column("score", "Passes on")))

    def similar(self, node: dict[str, Any]) -> Exhibit:
        scan, how = self.selection.run.scan, self._how_alike()
        own = f"(SELECT profile FROM {scan('profiles')} LIMIT 1 OFFSET {node['node']})"
        rows = self._rows(
            f"JOIN (SELECT other, similarity FROM {scan('nearest')} WHERE profile = {own}) ON profile = other"
            f" WHERE node <> {node['node']} ORDER BY similarity DESC, node LIMIT 5",
            ", similarity",
            f"POSITIONAL JOIN {scan('profiles')}",
        )
        records = [_of(row, "similarity", "base_rank", "rank") for row in rows]
        return Exhibit(
            records,
            (NODE, GROUP, SIMILARITY, RANK),
            [how if rows else "No node is like it enough to pass the audit's threshold."],
        )

    def movers(self) -> Exhibit:
        selection = self.selection
        if selection.base == selection.model:
            raise DoesNotHoldError("The base and the model are the same, so nobody moves.")
        gained, lost = (
            self._rows(
                f"WHERE kept AND in_cohort AND shift * {sign} > 0 ORDER BY shift * {sign} DESC, rank LIMIT"
                f" {MOST}",
                ", base_rank - rank AS shift",
            )
            for sign in (1, -1)
        )
        records = [_of(row, "base_rank", "rank", "shift") for row in (*gained, *reversed(lost))]
        shift = column("shift", "Places gained", form=Form.COUNT, signed=True)
        among = {"either": f" in {selection.name} of either", "selected": f" in {selection.name}", "all": ""}
        said = (
            f"From {selection.base.label} to {selection.model.label}, among the"
            f" nodes{among[selection.cohort]}."
        )
        return Exhibit(
            records, (NODE, GROUP, BASE_RANK, RANK, shift), [said if records else "None of them moves."]
        )

    def unequal_pairs(self) -> Exhibit:
        """Each selected node with the similar one that ranks lowest, the widest gaps first."""
        how, file = self._how_alike(), self.selection.run.scan(self.selection.model.file)
        uppers = self._rows(
            f"WHERE kept AND selected AND score <> (SELECT m.score FROM (SELECT rank, score FROM {file}) m"
            f" WHERE m.rank = rival_rank) ORDER BY rival_rank - rank DESC, rank LIMIT {2 * MOST}",
            ", rival_rank, rival_similarity AS similarity",
            f"POSITIONAL JOIN (SELECT rival_rank, rival_similarity FROM {file})",
        )
        lowers = {row["rank"]: row for row in self._rows(f"WHERE rank IN (0{_listed(uppers, 'rival_rank')})")}
        records = [
            _of(row, "rank", "similarity")
            | {f"other_{k}": v for k, v in _of(lowers[row["rival_rank"]], "rank").items()}
            for row in uppers
        ]
        other = column("other_id", "Similar node"), column("other_rank", "Its rank", form=Form.COUNT)
        said = how if records else "No selected node has a similar one with a worse score."
        return Exhibit(records, (NODE, RANK, *other, SIMILARITY), [said])

    def across_models(self, most: int) -> Exhibit:
        """The first `most` selected under the base and under the model, with their ranks under each."""
        scan, models = self.selection.run.scan, self.selection.run.manifest.models
        nodes = [
            row
            for side in ("base_", "")
            for row in self._rows(f"WHERE kept AND {side}selected ORDER BY {side}rank LIMIT {most}")
        ]

        def ranks(model: Model) -> Any:
            return self.selection.run.query(f"SELECT rank FROM {scan(model.file)}")["rank"].take(
                np.array(list(rows), int)
            )

        rows = {row["node"]: row for row in nodes}
        records = [
            _of(row) | {"model": model.label, "rank": rank}
            for model in models
            for row, rank in zip(rows.values(), ranks(model).to_pylist(), strict=True)
        ]
        return Exhibit(records, (NODE, GROUP, column("model", "Model"), RANK))

    def _how_alike(self) -> str:
        manifest = self.selection.run.manifest
        if not manifest.facts["similarity"]:
            raise DoesNotHoldError(NO_SIMILARITY)
        if "nearest" not in manifest.files:
            raise DoesNotHoldError(
                "This audit's similarity lists no pairs. To have them, put a plain inform first."
            )
        return f"Nodes count as similar by {manifest.facts['similarity']}."


def _of(row: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: row[name] for name in ("id", "group", *names)}


def _listed(rows: list[dict[str, Any]], name: str) -> str:
    return "".join(f", {row[name]}" for row in rows)
