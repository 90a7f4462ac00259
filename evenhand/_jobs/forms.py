"""The form that each builder and generator becomes."""

from typing import Any

from evenhand._api.signatures import paragraphs_of
from evenhand_dashboard.workshop import Field, Form
from evenhand_pipeline.builder import Builder, Generator, builders, generators
from evenhand_warehouse.messages import worded
from evenhand_warehouse.requests.option import Declared


def all_forms() -> dict[str, Form]:
    """Returns the forms by name: those that build audits, in the order of their titles, and then the rest."""
    building = sorted(map(_of_builder, builders().values()), key=lambda form: form.title)
    verbs = [form.name for form in building]

    def place_of_its_builder(generator: Generator[Any]) -> int:
        verb, _ = generator.audited_by(generator.recipe())
        return verbs.index(verb)

    generating = map(_of_generator, sorted(generators().values(), key=place_of_its_builder))
    return {form.name: form for form in (*building, *generating)}


def _of_builder(builder: Builder[Any]) -> Form:
    # Only data sets that are here already, so that no form makes the server call another host.
    present = tuple(dataset.key for dataset in builder.datasets() if dataset.present)
    return Form(
        name=builder.verb,
        title=builder.title,
        purpose=paragraphs_of(builder)[0],
        fields=_fields(builder.options(), datasets=present),
        options=tuple(builder.options()),
        kind=builder.kind,
        about_models=builder.about_models,
    )


def _of_generator(generator: Generator[Any]) -> Form:
    return Form(
        name=generator.verb,
        title=generator.title,
        purpose=paragraphs_of(generator)[0],
        fields=_fields(generator.options()),
        options=tuple(generator.options()),
    )


def _fields(options: list[Declared], datasets: tuple[str, ...] = ()) -> tuple[Field, ...]:
    fields = []
    for declared in options:
        box = declared.option.box
        if box is None or not declared.option.listed:
            continue
        field = Field(
            name=declared.name,
            label=declared.option.label,
            kind=box.control or declared.shape.control,
            help=worded(declared.option.help),
            of=box.of,
            choices=datasets if declared.name == "dataset" else declared.choices,
            usual=declared.default_text if box.default is None else str(box.default),
            most=box.max_value,
            rare=box.rare,
        )
        fields.append(field)
    return tuple(fields)
