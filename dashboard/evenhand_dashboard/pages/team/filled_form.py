"""A form's boxes, with what they hold, and the first rows of its files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.pages.team import fields
from evenhand_dashboard.pages.team.entries import MODELS, SEVERAL, parameter_name
from evenhand_dashboard.workshop import ChosenFile, Field, Form, Review, Values, listed
from evenhand_warehouse.long_names import short_name
from evenhand_warehouse.requests.prompts import Reply
from evenhand_warehouse.store.uploads import Upload
from evenhand_warehouse.wording import counted

FILES = ("file", "files")
COLUMNS = ("column", "columns")
# Options that every builder has, and that say with its files what is read.
SHEET = "sheet"
DATASET = "dataset"
MAX_COLUMNS_SHOWN = 20
# An option's help holds on every surface, so it cannot say how a box takes several values.
HOW_TO_GIVE_SEVERAL = {"lines": "Put each on its own line.", "words": "Put spaces between them."}


@dataclass(frozen=True, kw_only=True)
class FilledForm:
    """A form, with what its boxes hold at the moment.

    Attributes:
        form: The form.
        review: What comes of it.
        typed: What the user has put in its boxes, without what questions have added.
        uploads: The files to choose from.
        models: The models to choose from.
    """

    form: Form
    review: Review
    typed: Values
    uploads: Sequence[Upload]
    models: Sequence[Mapping[str, Any]]

    def cards(self) -> list[Any]:
        """Returns the whole form."""
        sources = [field for field in self._fields if field.kind in FILES or field.name in (SHEET, DATASET)]
        usual = [field for field in self._fields if field not in sources and not field.rare]
        rare = [field for field in self._fields if field not in sources and field.rare]
        title = "Options" if self.form.generates else "Columns and options"
        in_use = any(self.typed.get(field.name) for field in rare)
        return [
            fields.card("Files", self._boxes(sources)) if sources else None,
            tag("div", [self.preview(file) for file in self.review.files], classes="column", id="previews"),
            fields.card(title, self._boxes(usual), self._folded(rare, is_open=in_use) if rare else None),
            fields.card("Models", self._models()) if self.form.about_models else None,
        ]

    def what_no_question_covers(self) -> Element:
        """Returns the boxes that go with the questions. They are folded away, unless none was asked."""
        others = [field for field in self._fields if field.name not in [*self.review.settled, DATASET]]
        models = self._models() if self.form.about_models else None
        is_asked = any(prompt.options and prompt.options != (SHEET,) for prompt in self.review.prompts)
        if is_asked or self.review.open_prompts:
            return tag("section", self._folded(others, models), classes="card")
        usual = [field for field in others if not field.rare]
        rare = [field for field in others if field.rare]
        return fields.card("Columns and options", self._boxes(usual), models, self._folded(rare))

    def preview(self, file: ChosenFile, tools: Any = None) -> Element:
        uses: dict[str, list[str]] = {}
        for field in self.form.fields:
            if field.kind in (*COLUMNS, "lines") and file.role in field.of:
                for column in listed(self.review.values.get(field.name)):
                    uses.setdefault(column, []).append(field.label)
        return preview(file, uses, tools)

    @property
    def _fields(self) -> list[Field]:
        """Its fields, but for that of public data sets if the server has none."""
        return [field for field in self.form.fields if field.name != DATASET or field.choices]

    def _folded(self, folded: Sequence[Field], models: Any = None, *, is_open: bool = False) -> Element:
        names = [field.name for field in folded]
        if models:
            names.append(MODELS)
        is_at_fault = any(name in self.review.faults for name in names)
        content = tag("div", self._boxes(folded), models, classes="column")
        return tag(
            "details", tag("summary", "More options"), content, open=is_open or is_at_fault, classes="folded"
        )

    def _boxes(self, shown: Sequence[Field]) -> Element:
        return tag("div", [self._box(field) for field in shown], classes="form-boxes")

    def _box(self, field: Field) -> Element:
        control_id = f"box-{field.name}"
        message = self.review.faults.get(field.name)
        marks = fields.marked(control_id, message)
        help_text = f"{field.help} {HOW_TO_GIVE_SEVERAL.get(field.kind, '')}".strip()
        below = [
            tag("p", help_text, classes="note"),
            fields.upload_status() if field.kind in FILES else None,
            fields.fault(message, control_id),
        ]
        classes = "form-box at-fault" if message else "form-box"
        if field.kind == "tick":
            ticked = self.review.values.get(field.name) is True
            return tag(
                "div", fields.tick(field.name, field.label, checked=ticked, **marks), below, classes=classes
            )
        control = self._control(field, marks)
        if field.kind in FILES:
            upload = fields.upload_button(field.name, "Upload", about=field.label, adds=field.kind == "files")
            control = tag("div", control, upload, classes="file-row")
        label = fields.label(field.label, control_id)
        return tag("div", label, control, below, classes=classes, data_drop=field.kind in FILES)

    def _control(self, field: Field, marks: dict[str, Any]) -> Element:
        chosen = [str(value) for value in listed(self.review.values.get(field.name))]
        offered = self._offered(field, chosen)
        if field.kind in SEVERAL:
            return fields.several_of(field.name, offered, chosen, **marks)
        if field.kind in ("file", "column", "choice") or (field.kind == "value" and offered):
            # Left empty, a column with a usual name would be taken again, so it can only be changed.
            must_be_chosen = chosen and field.name in self.review.recognised
            blank = None if must_be_chosen else field.usual or "Not chosen"
            return fields.select(field.name, offered, chosen[0] if chosen else None, blank=blank, **marks)
        if field.kind == "lines":
            lines = "\n".join(map(str, listed(self.typed.get(field.name))))
            return fields.text_box(field.name, lines, has_lines=True, placeholder=field.usual, **marks)
        return fields.text_box(field.name, " ".join(chosen), placeholder=field.usual, **marks)

    def _offered(self, field: Field, chosen: Sequence[str]) -> list[Reply]:
        if field.kind in FILES:
            present = [Reply(upload.id, upload.name) for upload in self.uploads]
            gone = set(chosen) - {upload.id for upload in self.uploads}
            return [*present, *(Reply(upload_id, "A file that was removed") for upload_id in gone)]
        names: Sequence[str] = field.choices
        if field.kind in COLUMNS:
            names = self.review.columns_of(field.of)
        elif field.kind == "value":
            names = self._values_for(field)
        return [Reply(name, name) for name in names]

    def _values_for(self, field: Field) -> list[str]:
        """Returns the values of the columns that a field is about."""
        spellings: dict[str, str] = {}
        for column_field in self.form.fields:
            if column_field.name not in field.of:
                continue
            columns = listed(self.review.values.get(column_field.name))
            for file in self.review.files:
                for name, distinct in zip(file.sample.names, file.sample.values, strict=True):
                    if file.role in column_field.of and name in columns:
                        spellings = {value.casefold(): value for value in reversed(distinct)} | spellings
        return sorted(spellings.values())

    def _models(self) -> Element:
        chosen = self.review.values.get(MODELS) or {}
        known = {model["name"]: model for model in self.models}
        message = self.review.faults.get(MODELS)
        offered = [Reply(name, name, model["description"]) for name, model in known.items()]
        advice = f"{self.form.about_models} Open a model to set its parameters; 0.1|0.5 tries each value."
        return tag(
            "div",
            fields.label("Models to run, in order", "box-models"),
            fields.several_of(MODELS, offered, list(chosen), **fields.marked("box-models", message)),
            tag("p", advice, classes="note"),
            tag("div", [_parameters(known[name], typed) for name, typed in chosen.items() if name in known]),
            fields.fault(message, "box-models"),
            classes="form-box at-fault" if message else "form-box",
        )


def _parameters(model: Mapping[str, Any], typed: Mapping[str, Any]) -> Element:
    """Returns a model's description, which opens to show a box for each of its parameters."""
    title = [tag("b", model["name"]), " ", model["description"]]
    boxes = []
    for parameter in model["parameters"]:
        name = parameter_name(model["name"], parameter["name"])
        box = fields.text_box(
            name,
            typed.get(parameter["name"]) or "",
            id=name,
            placeholder=parameter["default"],
            data_with=MODELS,
        )
        meaning = tag("p", parameter["meaning"], classes="note")
        boxes.append(tag("div", fields.label(parameter["name"], name), box, meaning, classes="form-box"))
    if not boxes:
        return tag("p", title, classes="parameters")
    content = tag("div", boxes, classes="form-boxes")
    return tag("details", tag("summary", title), content, classes="parameters", open=any(typed.values()))


def preview(file: ChosenFile, uses: Mapping[str, list[str]], tools: Any = None) -> Element:
    """Returns a card of a file's first rows. `uses` are what each column is taken for."""
    sample = file.sample
    # An option may name a column without its remark.
    uses = {name: labels for name in sample.names if (labels := uses.get(name) or uses.get(short_name(name)))}
    # Of a very wide table, the first columns and those that are used.
    shown = [index for index, name in enumerate(sample.names) if index < MAX_COLUMNS_SHOWN or name in uses]
    marks = {index: "used" for index in shown if sample.names[index] in uses}
    headings = []
    for index in shown:
        name = sample.names[index]
        role = tag("small", ", ".join(uses.get(name, ())))
        headings.append(
            tag("th", name or "(no name)", role, scope="col", title=name, classes=marks.get(index, ""))
        )
    rows = []
    for row in sample.rows:
        rows.append(tag("tr", [tag("td", row[index], classes=marks.get(index, "")) for index in shown]))
    table = tag("table", tag("thead", tag("tr", headings)), tag("tbody", rows), classes="first-rows")

    size = f"{counted(sample.size, 'row')}, {counted(len(sample.names), 'column')}"
    if sample.cut_short:
        size = f"Over {size}"
    if len(shown) < len(sample.names):
        size += f", of which {len(shown)} are shown"
    notes = [tag("p", note) for note in (f"{size}. {file.upload.origin}", *sample.notes)]
    name = file.upload.name
    return fields.card(
        name,
        tag(
            "div", table, classes="sideways", tabindex=0, role="group", aria_label=f"The first rows of {name}"
        ),
        tag("div", notes, classes="note"),
        tools=tools,
    )
