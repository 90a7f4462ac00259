"""The kinds of audit. This list is the only place outside a kind's own folders that names it."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

# Runs are stored under these names, so they never change.
KINDS = ("ranking", "classification", "recommendation", "queries", "funnel", "amounts")


def module_of(kind: str, package: str, name: str) -> ModuleType | None:
    """Imports `<package>.<kind>.<name>`, or returns None if the kind has no such file in that package."""
    folder = f"{package}.{kind}"
    if find_spec(folder) is None or find_spec(f"{folder}.{name}") is None:
        return None
    return import_module(f"{folder}.{name}")


def modules(package: str, name: str) -> list[ModuleType]:
    """Imports the file of that name from each kind that has one."""
    found = [module_of(kind, package, name) for kind in KINDS]
    return [module for module in found if module is not None]
