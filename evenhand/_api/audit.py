"""One run of an audit, and the questions that it answers."""

import logging
import os
from dataclasses import asdict, fields, replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, cast

from evenhand._api import options
from evenhand._api.options import Asking, Rules, Texts
from evenhand._results.rows import Rows, from_records
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.question import DEFAULT_SUPPRESS, Budget, Question, SearchOptions
from evenhand_warehouse.readable import readable
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted

if TYPE_CHECKING:
    from evenhand._kinds.classification.trials import Trials
    from evenhand._kinds.ranking.explanation import Explanation
    from evenhand._kinds.recommendation.items import Items
    from evenhand._results.check import Check
    from evenhand._results.comparison import Comparison
    from evenhand._results.groups import Groups
    from evenhand._results.history import History
    from evenhand._results.scan import Scan
    from evenhand_warehouse.gate.verdicts import Judged


class Audit:
    """Get one from `Warehouse.rank`, `classify`, `experiment` or `recommend`, or as `warehouse["name"]`."""

    def __init__(self, store: Store, run: Run) -> None:
        self._store = store
        self._run = run
        self.name: str = run.entry.audit
        self.kind: str = run.entry.kind
        self.run: int = run.entry.number
        self.subjects: int = run.entry.subjects
        self.models: list[str] = list(run.entry.models)
        self.attributes: list[str] = [attribute.name for attribute in run.manifest.attributes]
        self.notes: list[str] = list(run.manifest.provenance.notes)

    def __repr__(self) -> str:
        return readable(
            f"<{self.kind} audit {self._run.entry.reference}: {counted(self.subjects, 'subject')};"
            f" models {', '.join(self.models)}; attributes {', '.join(self.attributes) or 'none'}>"
        )

    @options.also_taking(Asking)
    def groups(
        self,
        by: Texts | None = None,
        *,
        measure: str | None = None,
        model: str | None = None,
        reference: Rules | None = None,
        within: Texts | None = None,
        divergence: str = "kl",
        **asked: Unpack[Asking],
    ) -> "Groups":
        """Every measure for each combination of the attributes in `by`, with intervals and tests.

        The options are those of `evenhand groups`. Rules may also be dictionaries, such as
        `bin={"age": [25, 45]}` or `reference={"race": "White"}`.
        """
        from evenhand._results.groups import Groups
        from evenhand_warehouse.groups.table import group_table
        from evenhand_warehouse.kind import outcomes_of

        question = self._contrast(by, measure, model, reference, within, **asked)
        return Groups(group_table(outcomes_of(self._run, replace(question, divergence=divergence))))

    @options.also_taking(Asking)
    def scan(
        self,
        over: Texts | None = None,
        *,
        measure: str | None = None,
        depth: int = SearchOptions.depth,
        full: bool = False,
        limit: int = SearchOptions.limit,
        seed: int = SearchOptions.seed,
        method: str = SearchOptions.method,
        budget: int | str | None = None,
        sensitive: Texts | None = None,
        model: str | None = None,
        **asked: Unpack[Asking],
    ) -> "Scan":
        """Searches every conjunction of up to `depth` attribute values for the worst- and best-treated.

        Groups that show a gap by a `sensitive` attribute, or else by one of the audit's own, come first.
        """
        from evenhand._results.scan import Scan
        from evenhand_warehouse.groups.attributes import default_attributes
        from evenhand_warehouse.kind import outcomes_of
        from evenhand_warehouse.search.proxies import proxies
        from evenhand_warehouse.search.scan import scan

        numbers = {
            name: options.whole(n, name) for name, n in (("depth", depth), ("limit", limit), ("seed", seed))
        }
        search = SearchOptions(
            options.names(over, self.attributes),
            full=full,
            method=method,
            budget=None if budget is None else Budget.parse(budget),
            sensitive=options.names(sensitive, self.attributes),
            **numbers,
        )
        outcomes = outcomes_of(self._run, replace(options.question(asked), measure=measure, model=model))
        named = proxies(outcomes, search.sensitive or default_attributes(self._run.manifest))
        return Scan(scan(outcomes, search), named)

    @options.also_taking(Asking)
    def compare(
        self,
        by: Texts | None = None,
        *,
        measure: str | None = None,
        models: Texts | None = None,
        best: str | None = None,
        require: Texts | None = None,
        **asked: Unpack[Asking],
    ) -> "Comparison":
        """One row for each model, with its quality beside its fairness to the groups of `by`.

        `require` keeps the models that meet each rule, such as `"demographic_parity_difference<=0.05"`, and
        `best` the best of them on a measure. `models` narrows them first.
        """
        from evenhand._results.comparison import Comparison
        from evenhand_warehouse.groups.choice import choose_model
        from evenhand_warehouse.groups.comparison import compare, of_fairness
        from evenhand_warehouse.kind import each_model, outcomes_of

        question = replace(options.question(asked), by=self._by(by))
        fairness = measure and of_fairness(measure, outcomes_of(self._run, replace(question, threshold=None)))
        each = each_model(self._run, replace(question, measure=None if fairness else measure))
        labels = [self._run.model(name, "--model").label for name in options.several(models)]
        compared = compare({label: each[label] for label in labels or each}, fairness)
        return Comparison(
            compared, choose_model(compared, best, options.several(require)) if best or require else None
        )

    def trials(self, model: str | None = None) -> "Trials":
        """An experiment's means and spreads over folds and seeds, by data set, model, fraction and split."""
        from evenhand._kinds.classification.trials import Trials
        from evenhand_warehouse.kinds.classification.experiments.trials import summarise_trials

        summary = summarise_trials(self._run)
        return Trials(summary if model is None else summary.of_model(model, "--model"))

    def items(
        self, by: str = "popularity", *, model: str | None = None, where: Rules | None = None
    ) -> "Items":
        """A recommender's exposure by popularity, category, provider or another column of the items.

        `where` keeps the lists and the history of only some users.
        """
        from evenhand._kinds.recommendation.items import Items
        from evenhand_warehouse.kinds.recommendation.outcomes import Lists

        if self.kind != "recommendation":
            raise EvenhandError(f"{self.name} is a {self.kind} audit, and only a recommender has items.")
        return Items(Lists(self._run, replace(options.question({"where": where}), model=model)), by)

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
        from evenhand_warehouse.kinds.ranking.clusters import Cluster, clusters
        from evenhand_warehouse.kinds.ranking.selection import Selection

        if self.kind != "ranking":
            raise EvenhandError(f"{self.name} is a {self.kind} audit, and only a ranking has clusters.")
        question = replace(
            options.question({"base": base, "top": top, "ranks": ranks, "cohort": cohort}), model=model
        )
        selection = Selection(self._run, question)
        ids = iter(selection.select("id", "WHERE selected ORDER BY rank")["id"].to_pylist())
        found = [
            {"model": selection.model.label, **asdict(cluster), "ids": list(islice(ids, cluster.size))}
            for cluster in clusters(selection, delta)
        ]
        return Rows(from_records(found, [field.name for field in fields(Cluster)]), selection.warnings)

    @options.also_taking(Asking)
    def explain(
        self,
        by: Texts | None = None,
        *,
        node: str | int | None = None,
        delta: float | None = None,
        measure: str | None = None,
        model: str | None = None,
        reference: Rules | None = None,
        within: Texts | None = None,
        **asked: Unpack[Asking],
    ) -> "Explanation":
        """Why a ranking treats the groups of `by` as it does, or where a `node`'s score comes from."""
        from evenhand._kinds.ranking.explanation import Explanation
        from evenhand_warehouse.groups.attributes import default_attributes
        from evenhand_warehouse.groups.table import group_table
        from evenhand_warehouse.kinds.ranking.clusters import readable_delta
        from evenhand_warehouse.kinds.ranking.selection import Selection

        if self.kind != "ranking":
            raise EvenhandError(
                f"{self.name} is a {self.kind} audit, and only a ranking is explained. Try `scan`."
            )
        if node is None or by or default_attributes(self._run.manifest):
            question = self._contrast(by, measure, model, reference, within, **asked)
        else:
            question = replace(options.question(asked), model=model)
        selection, width = Selection(self._run, question), options.number(delta, "delta")
        width = readable_delta(selection) if width is None else width
        return Explanation(selection, group_table(selection), None if node is None else str(node), width)

    @options.also_taking(Asking)
    def check(
        self,
        by: Texts | None = None,
        *,
        require: Texts | None = None,
        spec: str | os.PathLike[str] | None = None,
        fail_on: str | None = None,
        over: Texts | None = None,
        depth: int | None = None,
        measure: str | None = None,
        model: str | None = None,
        reference: Rules | None = None,
        within: Texts | None = None,
        **asked: Unpack[Asking],
    ) -> "Check":
        """Judges rules such as `"impact_ratio>=0.8"` or `"fnr<=@previous+0.02"` by their intervals.

        `over` judges a rule against the base on every group that up to `depth` of those attributes make.
        """
        from evenhand._api.check_spec import read_checks
        from evenhand._results.check import Check
        from evenhand_warehouse.gate.verdicts import FAIL_ON

        named = {
            "by": by,
            "over": over,
            "depth": depth,
            "require": require,
            "measure": measure,
            "model": model,
            "reference": reference,
            "within": within,
        }
        checks, usual = read_checks(
            {key: value for key, value in (named | asked).items() if value is not None}, spec
        )
        fail_on = choose(
            str(usual if fail_on is None else fail_on), FAIL_ON, what="choice", place="--fail-on"
        )
        return Check([judged for check in checks for judged in self._judge(fail_on, **check)], fail_on)

    @options.also_taking(Asking)
    def history(
        self,
        by: Texts | None = None,
        *,
        measure: str | None = None,
        model: str | None = None,
        **asked: Unpack[Asking],
    ) -> "History":
        """This run's groups across all the audit's runs, with the changes that exceed chance."""
        from evenhand._results.history import History
        from evenhand_warehouse.history import history
        from evenhand_warehouse.kind import outcomes_of

        outcomes = outcomes_of(self._run, self._contrast(by, measure, model, **asked))
        return History(history(self._store, outcomes), outcomes)

    @options.also_taking(Asking)
    def report(
        self,
        by: Texts | None = None,
        *,
        output: str | os.PathLike[str],
        template: str = "standard",
        suppress: int = DEFAULT_SUPPRESS,
        individuals: bool = False,
        all_categories: bool = False,
        measure: str | None = None,
        model: str | None = None,
        reference: Rules | None = None,
        within: Texts | None = None,
        **asked: Unpack[Asking],
    ) -> Path:
        """Writes one HTML file or a workbook, which hides the outcomes of groups under `suppress` people.

        `all_categories` switches off the 2% rule of the hiring template, so that every category has a ratio.
        """
        from evenhand_dashboard.report import content, document, files

        path = Path(os.path.expanduser(output))  # noqa: PTH111 (pathlib's raises on ~nobody)
        chosen = document.Options(
            files.suffix_of(path),
            template=template,
            suppress=options.whole(suppress, "suppress"),
            individuals=individuals,
            all_categories=all_categories,
        )
        question = self._contrast(by, measure, model, reference, within, **asked)
        report = content.compose(self._run, question if by else replace(question, by=()), chosen)
        files.save(path, files.WRITERS[chosen.suffix](report))
        for alert in report.alerts:
            logging.getLogger("evenhand").warning("Warning: %s", alert)
        return path

    def export(self, folder: str | os.PathLike[str]) -> dict[str, Path]:
        """Writes each of the run's SQL views as Parquet, and returns their paths by name."""
        from evenhand_pipeline.datasets.saving import save_files
        from evenhand_warehouse.sql.views import as_parquet

        views = as_parquet(self._store, self._run)
        paths = save_files(Path(folder), {f"{name}.parquet": content for name, content in views.items()})
        return dict(zip(views, paths, strict=True))

    def _judge(
        self, fail_on: str, require: Texts, over: Texts | None = None, depth: int | None = None, **asked: Any
    ) -> list["Judged"]:
        from evenhand_warehouse.gate.every_group import judge_every_group
        from evenhand_warehouse.gate.ties import either_way
        from evenhand_warehouse.gate.verdicts import judge

        rules = [str(rule) for rule in options.several(require)]
        if over is None and depth is None:
            return either_way(
                lambda each: judge(self._store, self._run, each, rules), self._contrast(**asked), fail_on
            )
        if named := [name for name in ("by", "reference", "within") if name in asked]:
            raise EvenhandError(
                f"--over and --depth search for groups, so they cannot go with --{named[0]}. Leave one out."
            )
        search = SearchOptions(
            options.names(over, self.attributes),
            SearchOptions.depth if depth is None else options.whole(depth, "depth"),
        )
        measure, model = asked.pop("measure", None), asked.pop("model", None)
        question = replace(options.question(cast(Asking, asked)), measure=measure, model=model)
        return either_way(lambda each: judge_every_group(self._run, each, rules, search), question, fail_on)

    def _contrast(
        self,
        by: Texts | None = None,
        measure: str | None = None,
        model: str | None = None,
        reference: Rules | None = None,
        within: Texts | None = None,
        **asked: Unpack[Asking],
    ) -> Question:
        return replace(
            options.question(asked),
            by=self._by(by),
            measure=measure,
            model=model,
            reference=",".join(options.rules(reference, "+")) or None,
            within=options.names(within, self.attributes),
        )

    def _by(self, by: Texts | None) -> tuple[str, ...]:
        from evenhand_warehouse.groups.attributes import attributes_to_group_by

        return attributes_to_group_by(self._run, options.names(by, self.attributes))
