"""The pipeline, as the dashboard's forms see it."""

import re
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import evenhand
from evenhand._jobs import arguments, sampling
from evenhand._jobs.forms import FORMS
from evenhand_dashboard.workshop import Field, Form, Sample, Values, listed
from evenhand_warehouse.errors import EvenhandError, find
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.memo import Memo
from evenhand_warehouse.store.uploads import Upload


class Workshop:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._memo = Memo(256)
        self._readers = threading.Semaphore(2)

    @property
    def forms(self) -> Mapping[str, Form]:
        return {
            name: replace(form, fields=tuple(_with_datasets(form, field) for field in form.fields))
            for name, form in FORMS.items()
        }

    def models(self, form: Form) -> Sequence[Mapping[str, Any]]:
        known = self._memo.get("models", lambda: list(evenhand.models())) if form.about_models else []
        return [model for model in known if model["command"] == form.name]

    def sample(self, upload: Upload, role: str = "data", sheet: str | None = None) -> Sample:
        def read() -> Sample:
            with self._readers:
                return sampling.sample_of(upload.name, self._store.uploads.path(upload), role, sheet)

        try:
            return self._memo.get((upload.id, role, sheet), read)
        except EvenhandError as error:  # not remembered, since the server may only have been busy
            return Sample(fault=str(error))

    def recognise(self, form: Form, values: Values) -> dict[str, str]:
        usual, found = _usual_names(form.name), {}
        for field in form.fields:
            files = [
                (self._store.uploads.get(key), role)
                for role in field.of
                if field.name in usual
                for key in listed(values.get(role))
            ]
            names = [name for file in files for name in self.sample(*file, values.get("sheet") or None).names]
            if column := next(filter(None, (find(name, names) for name in usual.get(field.name, ()))), None):
                found[field.name] = column
        if "prediction" in found:
            found.pop("score", None)
        return found

    def options(self, form: Form, values: Values) -> dict[str, Any]:
        """A column that was recognised is left unnamed, since each file may have its own name for it."""
        recognised = self.recognise(form, values)
        given = arguments.arguments(form, values, self._store.uploads)
        kept = {
            k: v
            for k, v in given.items()
            if v != recognised.get(k) or (k, form.name) == ("label", "experiment")
        }
        models = arguments.model_specs(self.models(form), values.get("models") or {})
        return kept | ({"models": models} if models else {})

    def check(self, form: Form, name: str, values: Values) -> None:
        if not name:
            raise EvenhandError("Give it a name.")
        if form.generates and not re.fullmatch(r"[\w -]{1,60}", name):
            raise EvenhandError(
                f'"{name}" cannot name its files. Use up to 60 letters, digits, spaces, _ and -.'
            )
        if not form.generates:
            self._store.catalog.check_name(name, form.kind)
        try:
            _check_plan(form, self.options(form, values))
        except EvenhandError as error:
            raise EvenhandError(arguments.in_the_forms_words(form, str(error))) from error


def _with_datasets(form: Form, field: Field) -> Field:
    """Only those that are here already, so that no form makes the server call another host."""
    if field.name != "dataset":
        return field
    from evenhand_pipeline.datasets.public import DATASETS

    fitting = (
        d for d in DATASETS.values() if (d.training if form.name == "experiment" else d.command == form.name)
    )
    return replace(field, choices=tuple(dataset.key for dataset in fitting if dataset.present))


def _usual_names(form: str) -> Mapping[str, Sequence[str]]:
    from evenhand_pipeline.kinds.classification.audit import LABELS, PREDICTIONS, SCORES
    from evenhand_pipeline.kinds.ranking import edges, network
    from evenhand_pipeline.kinds.recommendation.columns import USUAL

    usual: dict[str, Mapping[str, Sequence[str]]] = {
        "classify": {"id": ("id",), "label": LABELS, "prediction": PREDICTIONS, "score": SCORES},
        "experiment": {"id": ("id",), "label": LABELS},
        "rank": {
            "id": network.IDS,
            "source": edges.SOURCES,
            "target": edges.TARGETS,
            "weight": edges.WEIGHTS,
        },
        "recommend": USUAL,
    }
    return usual.get(form, {})


def _check_plan(form: Form, options: dict[str, Any]) -> None:
    """What can be told without reading the files."""
    from evenhand_pipeline.kinds.classification.experiments.candidates import choose_candidates
    from evenhand_pipeline.kinds.classification.experiments.plan import read_plan
    from evenhand_pipeline.kinds.ranking.choosing import choose_rankers
    from evenhand_pipeline.kinds.recommendation.choosing import name_models
    from evenhand_pipeline.own_code import refusing_import_paths

    if not form.generates and not {form.fields[0].name, "scores", "dataset"} & set(options):
        raise EvenhandError(f"Choose a file for --{form.fields[0].name}, or upload one.")
    if form.name == "classify" and not {"prediction", "score", "dataset"} & set(options):
        raise EvenhandError("Choose the column of --prediction, or of --score.")
    if form.name == "classify" and "score" in options and not {"threshold", "task"} & set(options):
        raise EvenhandError("Scores need a --threshold, such as 0.5 or median. Give one, or clear --score.")
    with refusing_import_paths():
        if form.name == "experiment":
            plan = read_plan(options)
            choose_candidates(plan.models, plan.task)
        if form.name == "rank":
            choose_rankers(options.get("models", ()))
        if form.name == "recommend":
            name_models(options.get("models", ()))
