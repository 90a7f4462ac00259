"""The methods and functions that are made from declarations.

Editors and type checkers cannot run this file, and read `declared.pyi`, which `make generated` writes.
"""

from functools import partial
from pathlib import Path
from typing import Any

from evenhand._api import functions
from evenhand._verbs.table import verbs
from evenhand._verbs.verb import Verb
from evenhand_pipeline.builder import Builder, Generator, builders, generators


class AuditVerbs:
    """Gives `Audit` a method for each verb."""


class WarehouseBuilders:
    """Gives `Warehouse` a method for each builder."""


def _ask(verb: Verb[Any], audit: Any, given: dict[str, Any]) -> Any:
    return audit._ask(verb, given)


def _build(builder: Builder[Any], warehouse: Any, name: str, given: dict[str, Any]) -> Any:
    return warehouse._build(builder, name, given)[0]


def _generate(generator: Generator[Any], folder: str, given: dict[str, Any]) -> dict[str, Path]:
    return generator.write(generator.recipe.of(given), Path(folder))


for _verb in verbs():
    setattr(AuditVerbs, _verb.name, functions.of_verb(_verb).calling(partial(_ask, _verb)))
for _name, _builder in builders().items():
    setattr(WarehouseBuilders, _name, functions.of_builder(_builder).calling(partial(_build, _builder)))
for _name, _generator in generators().items():
    globals()[_name] = functions.of_generator(_generator).calling(partial(_generate, _generator))
