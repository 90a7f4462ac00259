"""The parts of a form that depend on its files: its options, and the previews of the files."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dash import html

from evenhand_dashboard.pages.team import data, fields
from evenhand_dashboard.pages.team.fields import COLUMNS, DATASET, FILES, SHEET
from evenhand_dashboard.workshop import Field, Form, Sample, Values, Workshop, listed
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.uploads import Upload


@dataclass
class FilledForm:
    """A form, with what its boxes hold at the moment."""

    store: Store
    workshop: Workshop
    form: Form
    values: Values

    def options(self, recognised: Mapping[str, str], recognised_before: Mapping[str, str]) -> list[Any]:
        """Returns the boxes of all the fields but those that choose what is read.

        Args:
            recognised: The column that each field gets by its usual name.
            recognised_before: The same, for the files that were chosen when the boxes were last drawn.
        """
        usual_boxes = []
        rare_boxes = []
        for field in self.form.fields:
            if field.kind in FILES or field.name in (DATASET, SHEET):
                continue
            value = self.values.get(field.name)
            if field.kind in COLUMNS:
                box = self._column_box(field, recognised.get(field.name), recognised_before.get(field.name))
            elif field.kind == "value":
                box = fields.box(field, value, listed(value))  # the rest of its choices come later
            else:
                box = fields.box(field, value)
            if field.rare:
                rare_boxes.append(box)
            else:
                usual_boxes.append(box)

        sections: list[Any] = [html.Div(usual_boxes, className="fields")]
        if rare_boxes:
            in_use = any(self.values.get(field.name) for field in self.form.fields if field.rare)
            content = [html.Summary("More options"), html.Div(rare_boxes, className="fields")]
            sections.append(html.Details(content, open=in_use))
        return sections

    def previews(self) -> list[Any]:
        """Returns a card for each chosen file, which shows what its columns are taken for."""
        cards = []
        for field in self.form.fields:
            if field.kind in FILES:
                uses = self._uses_of_columns(field.name)
                cards += [
                    data.preview(upload, sample, uses) for upload, sample in self._samples([field.name])
                ]
        return cards

    def choices_for(self, name: str) -> list[str]:
        """Returns what the field of that name offers: the values of the columns that it is about."""
        by_name = {field.name: field for field in self.form.fields}
        columns = []
        file_fields: list[str] = []
        for column_field in by_name[name].of:
            columns += listed(self.values.get(column_field))
            file_fields += by_name[column_field].of

        spellings: dict[str, str] = {}
        for _, sample in self._samples(dict.fromkeys(file_fields)):
            for column, distinct in zip(sample.names, sample.values, strict=True):
                if column in columns:
                    for value in distinct:
                        spellings.setdefault(value.strip().casefold(), value)
        return list(spellings.values())

    def _column_box(self, field: Field, recognised: str | None, recognised_before: str | None) -> Any:
        names: list[str] = []
        for _, sample in self._samples(field.of):
            names += [name for name in sample.names if name]
        offered = list(dict.fromkeys(names))

        value = fields.still_offered(field, self.values.get(field.name), offered)
        # Someone who has cleared a column that was recognised is not given it again.
        was_cleared = field.kind == "columns" and recognised == recognised_before
        if not value and not was_cleared:
            value = fields.still_offered(field, recognised, offered)
        # Left empty, it would be recognised again, so it can be changed but not cleared.
        return fields.box(field, value, offered, clearable=recognised is None)

    def _uses_of_columns(self, file_field: str) -> dict[str, list[str]]:
        """Returns, for each chosen column of a field's files, the labels of the fields that chose it."""
        uses: dict[str, list[str]] = {}
        for field in self.form.fields:
            if field.kind in COLUMNS and file_field in field.of:
                for column in listed(self.values.get(field.name)):
                    uses.setdefault(column, []).append(field.label)
        return uses

    def _samples(self, file_fields: Iterable[str]) -> list[tuple[Upload, Sample]]:
        """Returns the files that these fields have chosen, each with its start."""
        sheet = self.values.get(SHEET) or None
        samples = []
        for name in file_fields:
            for key in listed(self.values.get(name)):
                if upload := self._uploads.get(key):
                    samples.append((upload, self.workshop.sample(upload, name, sheet)))
        return samples

    @cached_property
    def _uploads(self) -> dict[str, Upload]:
        return {upload.id: upload for upload in self.store.uploads.all()}
