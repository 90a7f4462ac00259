"""The pipeline, as the dashboard's forms see it."""

import re
import threading
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

from cachetools import LRUCache, cachedmethod
from pydantic import TypeAdapter

from evenhand._api.catalogues import models
from evenhand._jobs import arguments
from evenhand._jobs.forms import all_forms
from evenhand._jobs.reader import Reader
from evenhand_dashboard.labels import naming_by_labels
from evenhand_dashboard.workshop import Entries, Field, Form, Review, Sample, Values, listed
from evenhand_pipeline.builder import builders, generators
from evenhand_pipeline.own_code import refusing_import_paths
from evenhand_warehouse.errors import EvenhandError, find
from evenhand_warehouse.requests.surfaces import on_surface
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.uploads import Upload

# The options that change which rows and columns a file has.
SHAPING_OPTIONS = ("sheet", "no_header")
_REVIEWS = TypeAdapter(Review)


class Workshop:
    """Does what `evenhand_dashboard.workshop.Workshop` describes."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._samples: LRUCache[Any, Sample] = LRUCache(256)
        self._sampling = threading.Condition()  # those who ask for one sample at once wait for one reading
        self._reader = Reader(store.folder)

    @property
    def forms(self) -> Mapping[str, Form]:
        return all_forms()

    def models(self, form: Form) -> Sequence[Mapping[str, Any]]:
        if not form.about_models:
            return []
        known = self._all_models
        return [model for model in known if model["command"] == form.name]

    def get_ready(self) -> None:
        self._reader.get_ready()

    def sample(self, upload: Upload, role: str = "data", values: Values | None = None) -> Sample:
        reading = tuple((name, values[name]) for name in SHAPING_OPTIONS if values and values.get(name))
        try:
            return self._remembered_sample(upload, role, reading)
        except EvenhandError as error:  # not remembered, since the server may only have been busy
            return Sample(fault=str(error))

    def review(self, entries: Entries) -> Review:
        answer = self._reader.ask({"entries": asdict(entries)}, is_heavy=entries.whole)
        return _REVIEWS.validate_python(answer)

    def recognise(self, form: Form, values: Values) -> dict[str, str]:
        if form.generates:
            return {}
        builder = builders()[form.name]
        usual_names = builder.usual_columns()
        found = {}
        for field in form.fields:
            if field.name not in usual_names:
                continue
            columns = self._columns_offered(field, values)
            matches = [column for name in usual_names[field.name] if (column := find(name, columns))]
            if matches:
                found[field.name] = matches[0]
        return builder.preselected(found)

    def options(self, form: Form, values: Values) -> dict[str, Any]:
        """Returns the options that a filled form gives."""
        given = arguments.arguments(form, values, self._store.uploads)
        for name, column in self.recognise(form, values).items():
            # A column that was recognised is left unnamed, since each file may have its own name for it.
            if given.get(name) == column and name not in builders()[form.name].must_be_named:
                del given[name]
        if form.about_models and values.get("models"):
            given["models"] = arguments.model_specs(self.models(form), values["models"])
        return given

    def check_name(self, form: Form, name: str) -> None:
        if not name:
            raise EvenhandError("Give it a name.")
        if not form.generates:
            self._store.catalog.check_name(name, form.kind)
        elif not re.fullmatch(r"[\w -]{1,60}", name):
            raise EvenhandError(
                f'"{name}" cannot name its files. Use up to 60 letters, digits, spaces, _ and -.'
            )

    def check(self, form: Form, name: str, values: Values) -> None:
        self.check_name(form, name)
        with on_surface(naming_by_labels(form.options)):
            self.checked_options(form, values)

    def checked_options(self, form: Form, values: Values) -> dict[str, Any]:
        """Returns a form's options, having refused what can be told without reading its files."""
        given = self.options(form, values)
        if form.generates:
            arguments.refuse_large_numbers(form, generators()[form.name].recipe.of(given))
            return given
        builder = builders()[form.name]
        request = builder.request.of(given)
        arguments.refuse_large_numbers(form, request)
        with refusing_import_paths():
            builder.check(request)
        return given

    @cached_property
    def _all_models(self) -> list[dict[str, Any]]:
        return list(models())

    @cachedmethod(lambda self: self._samples, condition=lambda self: self._sampling)
    def _remembered_sample(self, upload: Upload, role: str, reading: tuple[tuple[str, Any], ...]) -> Sample:
        return self._fetch_sample(upload, role, dict(reading))

    def _fetch_sample(self, upload: Upload, role: str, reading: Values) -> Sample:
        return Sample(**self._reader.ask({"upload": asdict(upload), "role": role, "reading": reading}))

    def _columns_offered(self, field: Field, values: Values) -> list[str]:
        columns: list[str] = []
        for role in field.of:
            for key in listed(values.get(role)):
                columns += self.sample(self._store.uploads.get(key), role, values).names
        return columns
