"""One run of an audit, and the questions that it answers."""

from dataclasses import asdict, fields
from itertools import islice
from typing import TYPE_CHECKING

from evenhand._api import options
from evenhand._api.options import Rules, Texts
from evenhand._api.rows import Rows, from_records
from evenhand_warehouse.question import DEFAULT_MIN_SIZE, Question
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted

if TYPE_CHECKING:
    from evenhand._api.groups import Groups


class Audit:
    """Get one from `Warehouse.rank`, or as `warehouse["name"]`."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.name: str = run.entry.audit
        self.kind: str = run.entry.kind
        self.run: int = run.entry.number
        self.subjects: int = run.entry.subjects
        self.models: list[str] = list(run.entry.models)
        self.attributes: list[str] = [attribute.name for attribute in run.manifest.attributes]
        self.notes: list[str] = list(run.manifest.provenance.notes)

    def __repr__(self) -> str:
        return (
            f"<{self.kind} audit {self._run.entry.reference}: {counted(self.subjects, 'subject')};"
            f" models {', '.join(self.models)}; attributes {', '.join(self.attributes) or 'none'}>"
        )

    def groups(
        self,
        by: Texts | None = None,
        *,
        measure: str | None = None,
        where: Texts | None = None,
        bin: Rules | None = None,
        merge: Rules | None = None,
        binary: Rules | None = None,
        min_size: int = DEFAULT_MIN_SIZE,
        model: str | None = None,
        base: str | None = None,
        top: int | None = None,
        ranks: str | tuple[int, int] | None = None,
        cohort: str = "either",
        divergence: str = "kl",
    ) -> "Groups":
        """Every measure for each combination of the attributes in `by`, with intervals and tests.

        The options are those of `evenhand groups`. Bins and merges may also be dictionaries, such as
        `bin={"age": [25, 45]}`.
        """
        from evenhand._api.groups import Groups
        from evenhand_warehouse.groups.attributes import required
        from evenhand_warehouse.groups.table import group_table
        from evenhand_warehouse.kinds import outcomes_of

        question = Question(
            by=required(self._run, options.names(by, self.attributes)),
            measure=measure,
            where=options.several(where),
            bin=options.rules(bin, ","),
            merge=options.rules(merge, "+"),
            binary=options.rules(binary, "+"),
            min_size=options.whole(min_size, "min_size"),
            model=model,
            base=base,
            top=None if top is None else options.whole(top, "top"),
            ranks=options.rank_range(ranks),
            cohort=cohort,
            divergence=divergence,
        )
        return Groups(group_table(outcomes_of(self._run, question)))

    def clusters(
        self,
        delta: float,
        *,
        model: str | None = None,
        base: str | None = None,
        top: int | None = None,
        ranks: str | tuple[int, int] | None = None,
        cohort: str = "either",
    ) -> Rows:
        """The fewest runs of consecutive ranks in the selection whose scores span at most `delta`."""
        from evenhand_warehouse.ranking.clusters import Cluster, clusters
        from evenhand_warehouse.ranking.selection import Selection

        top = None if top is None else options.whole(top, "top")
        question = Question(model=model, base=base, top=top, ranks=options.rank_range(ranks), cohort=cohort)
        selection = Selection(self._run, question)
        ids = iter(selection.select("id", "WHERE selected ORDER BY rank")["id"].to_pylist())
        found = [
            {"model": selection.model.label, **asdict(cluster), "ids": list(islice(ids, cluster.size))}
            for cluster in clusters(selection, delta)
        ]
        return Rows(from_records(found, [field.name for field in fields(Cluster)]), selection.warnings)
