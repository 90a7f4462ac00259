"""The Python function that each verb, builder and generator becomes."""

import os
from typing import Any

from evenhand._api.signatures import SELF, Function, Leading, paragraphs_of
from evenhand._verbs.verb import Verb
from evenhand_pipeline.builder import Builder, Generator

NAME = Leading("name", str, "The audit's name. If it exists, this adds a run to it.")
FOLDER = Leading("folder", str | os.PathLike[str], "Where to write the files.")


def of_verb(verb: Verb[Any]) -> Function:
    about = paragraphs_of(verb)
    if any(declared.name == "bin" for declared in verb.options()):
        about.append(
            'Rules may also be dictionaries, such as `bin={"age": [25, 45]}` or `where={"race": "White"}`.'
        )
    return Function(
        name=f"Audit.{verb.name}",
        about=about,
        leading=[SELF],
        options=verb.options(),
        returns=verb.returns,
        positional=verb.positional,
    )


def of_builder(builder: Builder[Any]) -> Function:
    return Function(
        name=f"Warehouse.{builder.verb}",
        about=[*paragraphs_of(builder), builder.about_models, builder.in_python],
        leading=[SELF, NAME],
        options=builder.options(),
        returns="Audit",
    )


def of_generator(generator: Generator[Any]) -> Function:
    roles = ", ".join(f"`{role}`" for role in generator.roles.values())
    return Function(
        name=generator.verb,
        about=[*paragraphs_of(generator), f"It writes CSV, and returns the paths by their roles: {roles}."],
        leading=[FOLDER],
        options=generator.options(),
        returns="dict[str, Path]",
    )
