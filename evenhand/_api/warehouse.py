"""A folder of audits."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from evenhand._api import options
from evenhand._api.audit import Audit
from evenhand._api.commands import command
from evenhand._api.options import Reading, Rules, Texts
from evenhand._results.rows import Rows, from_records
from evenhand_pipeline import cluster, progress
from evenhand_pipeline.reading import conventions
from evenhand_warehouse.readable import escaped, readable
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.writing import Draft

if TYPE_CHECKING:
    from evenhand_pipeline.kinds.classification.experiments.plan import Plan as ExperimentPlan

logger = logging.getLogger("evenhand")


def _make_readable(record: logging.LogRecord) -> bool:
    """Rewrites a record for whichever terminal or log it reaches, and lets it pass."""
    record.msg, record.args = readable(record.getMessage()), ()
    return True


logger.addFilter(_make_readable)


def open(folder: str | os.PathLike[str] | None = None) -> "Warehouse":
    """The warehouse in `folder`, else in EVENHAND_WAREHOUSE, else in ./audits. Its first audit creates it."""
    return Warehouse(folder)


class Warehouse:
    """Builds audits, keeps every run of them, and answers SQL."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self._store = Store(folder)
        self.folder: Path = self._store.folder

    def __repr__(self) -> str:
        return f"<evenhand warehouse at {escaped(str(self.folder))}>"

    def __getitem__(self, name: str) -> Audit:
        """`"name"` is an audit's latest run, and `"name@2"` its second."""
        return Audit(self._store, self._store.run(name))

    def __iter__(self) -> Iterator[str]:
        return (audit["name"] for audit in self._store.audits())

    def __contains__(self, name: str) -> bool:
        entries = self._store.catalog.entries()
        return any(name.lower() in (entry.audit.lower(), entry.reference.lower()) for entry in entries)

    @options.also_taking(Reading)
    def rank(
        self,
        name: str,
        *,
        edges: Any = None,
        nodes: Any = None,
        scores: Any = None,
        dataset: str | None = None,
        models: Any = None,
        sweep: Rules | None = None,
        score: Texts | None = None,
        ascending: bool = False,
        undirected: bool = False,
        id: str | None = None,
        source: str | None = None,
        target: str | None = None,
        weight: str | None = None,
        sensitive: Texts | None = None,
        scheduler: str | None = None,
        **reading: Unpack[Reading],
    ) -> Audit:
        """Ranks a graph by each model, or takes ready scores, and stores the result as a run of `name`.

        A table is a path, or a pandas, Polars or Arrow table. `edges` may also be a networkx graph or a
        scipy sparse matrix, and `scores` a list of tables or a dictionary of them by name. A model is written
        as on the command line, or is a function `f(adjacency, nodes)`.
        """
        made_by = command("rank", name, locals())
        from evenhand_pipeline.datasets.public import dataset_for
        from evenhand_pipeline.kinds.ranking.audit import Plan, draft_ranking, with_dataset
        from evenhand_pipeline.kinds.ranking.edges import EdgeColumns
        from evenhand_pipeline.kinds.ranking.network import Sources

        self._store.catalog.check_name(name, "ranking")
        columns = EdgeColumns(source, target, weight)
        ready = options.named_tables(scores)
        sources = Sources(edges, nodes, ready, id, columns, options.several(score), undirected, ascending)
        plan = Plan(
            sources, options.models(models), options.names(sensitive), sweep=options.rules(sweep, ",")
        )
        if dataset is not None:
            files = {"--edges": edges, "--nodes": nodes, "--scores": ready or None}
            plan = with_dataset(plan, dataset_for(dataset, "rank", files))
        with conventions.following(reading), cluster.using(scheduler):
            return self._publish(name, draft_ranking(plan), made_by)

    @options.also_taking(Reading)
    def classify(
        self,
        name: str,
        *,
        data: Any = None,
        attributes: Any = None,
        dataset: str | None = None,
        label: str | None = None,
        prediction: Texts | None = None,
        score: Texts | None = None,
        threshold: float | str | Iterable[float | str] | None = None,
        positive: object = None,
        exclude: object = None,
        adverse: bool = False,
        id: str | None = None,
        weight: str | None = None,
        task: str = "classification",
        sensitive: Texts | None = None,
        **reading: Unpack[Reading],
    ) -> Audit:
        """Stores decisions already made as a run of `name`. Each column of predictions or scores is a model.

        A table is a path, or a pandas, Polars or Arrow table. `attributes` is joined to `data` by id.
        """
        made_by = command("classify", name, locals())
        from evenhand_pipeline.datasets.public import dataset_for
        from evenhand_pipeline.kinds.classification.audit import (
            Options,
            Plan,
            draft_classification,
            with_dataset,
        )

        self._store.catalog.check_name(name, "classification")
        cut, wanted = tuple(map(str, options.several(threshold))), options.one(positive, "--positive")
        models = options.columns(prediction, "prediction"), options.columns(score, "score")
        for option, column in (("label", label), ("id", id), ("weight", weight)):
            options.columns(column, option)
        chosen = Options(
            label, *models, cut, wanted, adverse, id, weight, task, tuple(map(str, options.several(exclude)))
        )
        plan = Plan(data, attributes, chosen, options.names(sensitive))
        if dataset is not None:
            plan = with_dataset(plan, dataset_for(dataset, "classify", {"--data": data}))
        with conventions.following(reading):
            return self._publish(name, draft_classification(plan), made_by)

    @options.also_taking(Reading)
    def experiment(
        self,
        name: str,
        *,
        data: Any = None,
        dataset: Texts | None = None,
        datasets: Iterable[str | Mapping[str, Any]] | None = None,
        spec: str | os.PathLike[str] | None = None,
        models: Any = None,
        label: str | None = None,
        positive: object = None,
        adverse: bool | None = None,
        sensitive: Texts | None = None,
        use_sensitive: bool | None = None,
        drop: Texts | None = None,
        categorical: Texts | None = None,
        bin: Rules | None = None,
        merge: Rules | None = None,
        binary: Rules | None = None,
        id: str | None = None,
        task: str | None = None,
        folds: int | None = None,
        holdout: float | None = None,
        test: Any = None,
        stratify: str | None = None,
        seeds: int | str | Iterable[int] | None = None,
        fractions: float | str | Iterable[float] | None = None,
        min_size: int | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        **reading: Unpack[Reading],
    ) -> Audit:
        """Trains and tests each model, and stores its held-out predictions as a run of `name`.

        A model is written as on the command line, or is a class or an unfitted object with `fit` and
        `predict`, or a dictionary of a `name` and the values to try. With several data sets the audits are
        `name_<data set>`. The first is returned, and its `trials` cover them all.
        """
        given = {
            key: value
            for key, value in locals().items()
            if key not in ("self", "name", "spec", "reading", "scheduler")
        }
        given |= {key: value for key, value in reading.items() if value is not False}
        from evenhand_pipeline.kinds.classification.experiments.plan import read_plan

        self._store.catalog.check_name(name, "classification")
        made_by = command("experiment", name, {"spec": spec} | given)
        given["models"] = None if models is None else options.models(models)
        plan = read_plan({key: value for key, value in given.items() if value is not None}, spec)
        with conventions.following(plan.reading), cluster.using(scheduler):
            return self._experiment(name, plan, made_by, spec=spec)

    @options.also_taking(Reading)
    def recommend(
        self,
        name: str,
        *,
        interactions: Any = None,
        users: Any = None,
        items: Any = None,
        test: Any = None,
        dataset: str | None = None,
        models: Any = None,
        lists: Any = None,
        k: int = 10,
        min_rating: float | None = None,
        split: str | None = None,
        negatives: int | None = None,
        seed: int = 0,
        id: str | None = None,
        item: str | None = None,
        rating: str | None = None,
        time: str | None = None,
        price: str | None = None,
        categories: str | None = None,
        provider: str | None = None,
        sensitive: Texts | None = None,
        scheduler: str | None = None,
        **reading: Unpack[Reading],
    ) -> Audit:
        """Measures what each user gets from each model's lists, and stores that as a run of `name`.

        A table is a path, or a pandas, Polars or Arrow table, and `lists` one or a list of them. A model is
        written as on the command line, or is a class or an object with `fit` and `score`. Either may
        also be a dictionary by name.
        """
        made_by = command("recommend", name, locals())
        from evenhand_pipeline.datasets.public import dataset_for
        from evenhand_pipeline.kinds.recommendation.audit import Plan, draft_recommendation, with_dataset
        from evenhand_pipeline.kinds.recommendation.columns import Chosen
        from evenhand_pipeline.kinds.recommendation.history import Sources
        from evenhand_warehouse.kind import each_model
        from evenhand_warehouse.question import Question

        self._store.catalog.check_name(name, "recommendation")
        columns, least = (
            Chosen(id, item, rating, time, price, categories, provider),
            options.number(min_rating, "min_rating"),
        )
        sources = Sources(
            interactions, users, items, test, columns, least, split, options.whole(seed, "seed")
        )
        sampled = None if negatives is None else options.whole(negatives, "negatives")
        plan = Plan(
            sources,
            options.models(models),
            options.named_tables(lists),
            options.whole(k, "k"),
            sampled,
            options.names(sensitive),
        )
        if dataset is not None:
            files = {"--interactions": interactions, "--users": users, "--items": items}
            plan = with_dataset(plan, dataset_for(dataset, "recommend", files))
        with conventions.following(reading), cluster.using(scheduler):
            audit = self._publish(name, draft_recommendation(plan), made_by)
        gaps = (warning for each in each_model(audit._run, Question()).values() for warning in each.warnings)
        for warning in dict.fromkeys(gaps):
            logger.warning("Warning: %s", warning)
        return audit

    def remove(self, name: str) -> Sequence[str]:
        """Hides every run of `"name"`, or the one that `"name@2"` is, until `restore`. Returns those runs."""
        entries = self._store.entries(name)
        self._store.trash.remove_runs(entries, "the warehouse's owner")
        return [entry.reference for entry in entries]

    def restore(self, name: str) -> Sequence[str]:
        """Undoes `remove`."""
        return self._store.trash.restore_runs(name)

    def list(self, *, removed: bool = False) -> Rows:
        """One row for each audit; or for each run, upload, view and job that was removed and not purged."""
        if removed:
            return Rows(from_records([asdict(each) for each in self._store.trash.all()], ["kind", "name"]))
        return Rows(from_records(self._store.audits(), ["name", "kind"]))

    def verify(self) -> Rows:
        """Checks every stored file against its hash. It has a row for each fault, and none if all is well."""
        from evenhand_warehouse.store.verifying import Fault, faults

        return Rows(from_records([asdict(f) for f in faults(self._store)], [f.name for f in fields(Fault)]))

    def sql(self, query: str) -> Rows:
        """Runs a query in DuckDB's SQL. Each audit is a schema of views, such as `name.positions`."""
        from evenhand_warehouse.sql import views

        return Rows(views.query(self._store, query))

    def _experiment(
        self, name: str, plan: "ExperimentPlan", made_by: Sequence[str], origin: str = "", spec: Any = None
    ) -> Audit:
        from evenhand_pipeline.kinds.classification.experiments.audit import audit_names, draft_experiment
        from evenhand_pipeline.kinds.classification.experiments.running import run_trials
        from evenhand_pipeline.kinds.classification.experiments.schedule import schedule
        from evenhand_pipeline.reading.files import load

        written = [] if spec is None else [load(spec, "--spec").as_input("plan")]
        planned, checkpoints = schedule(plan, origin), self._store.checkpoints
        for audit in audit_names(name, planned).values():
            self._store.catalog.check_name(audit, "classification")
        try:
            results, resumed = run_trials(planned.trials, planned.materials, checkpoints, plan.jobs)
        except KeyboardInterrupt:
            logger.warning("Interrupted. The finished trials are kept: run the same plan again to go on.")
            raise
        if resumed:
            logger.warning("Note: %s of %s trials were kept from an earlier attempt.", resumed, len(results))
        drafts = draft_experiment(name, planned, results, written)
        audits = [self._publish(*named, made_by) for named in drafts.items()]
        checkpoints.discard(results)
        return audits[0]

    def _publish(self, name: str, draft: Draft, made_by: Sequence[str]) -> Audit:
        progress.report("Storing the run")
        notes = [escaped(note) for note in draft.provenance.notes]
        provenance = replace(draft.provenance, command=list(made_by), notes=notes)
        audit = Audit(self._store, self._store.publish(name, replace(draft, provenance=provenance)))
        for note in audit.notes:
            logger.warning("Note: %s", note)
        return audit
