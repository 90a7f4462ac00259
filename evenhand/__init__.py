"""A fairness audit workbench. What this module exports is the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from evenhand_warehouse.errors import EvenhandError

if TYPE_CHECKING:
    from evenhand._api.audit import Audit
    from evenhand._api.catalogues import (
        datasets,
        generate_graph,
        generate_interactions,
        generate_table,
        models,
    )
    from evenhand._api.check import Check
    from evenhand._api.comparison import Comparison
    from evenhand._api.explanation import Explanation
    from evenhand._api.groups import Groups
    from evenhand._api.history import History
    from evenhand._api.items import Items
    from evenhand._api.rows import Rows
    from evenhand._api.scan import Scan
    from evenhand._api.trials import Trials
    from evenhand._api.warehouse import Warehouse, open

__all__ = [
    "Audit",
    "Check",
    "Comparison",
    "EvenhandError",
    "Explanation",
    "Groups",
    "History",
    "Items",
    "Rows",
    "Scan",
    "Trials",
    "Warehouse",
    "datasets",
    "generate_graph",
    "generate_interactions",
    "generate_table",
    "models",
    "open",
]

# Imported on first use, so that `evenhand --help` does not wait for numpy and Arrow.
_HOMES = {
    "Audit": "audit",
    "Check": "check",
    "Comparison": "comparison",
    "Explanation": "explanation",
    "Groups": "groups",
    "History": "history",
    "Items": "items",
    "Rows": "rows",
    "Scan": "scan",
    "Trials": "trials",
    "Warehouse": "warehouse",
    "datasets": "catalogues",
    "generate_graph": "catalogues",
    "generate_interactions": "catalogues",
    "generate_table": "catalogues",
    "models": "catalogues",
    "open": "warehouse",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("evenhand")
    if name not in _HOMES:
        raise AttributeError(f"module 'evenhand' has no attribute {name!r}")
    return getattr(import_module(f"evenhand._api.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
