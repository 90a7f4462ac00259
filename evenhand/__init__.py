"""A fairness audit workbench. What this module exports is the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from evenhand_warehouse.errors import EvenhandError

if TYPE_CHECKING:
    from evenhand._api.audit import Audit
    from evenhand._api.catalogues import datasets, models
    from evenhand._api.declared import (
        generate_applications,
        generate_graph,
        generate_interactions,
        generate_links,
        generate_payroll,
        generate_searches,
        generate_table,
    )
    from evenhand._api.warehouse import Warehouse, open
    from evenhand._kinds.classification.trials import Trials
    from evenhand._kinds.ranking.explanation import Explanation
    from evenhand._kinds.recommendation.items import Items
    from evenhand._results.check import Check
    from evenhand._results.comparison import Comparison
    from evenhand._results.decomposition import Decomposition
    from evenhand._results.groups import Groups
    from evenhand._results.history import History
    from evenhand._results.rows import Rows
    from evenhand._results.scan import Scan

__all__ = [
    "Audit",
    "Check",
    "Comparison",
    "Decomposition",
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
    "generate_applications",
    "generate_graph",
    "generate_interactions",
    "generate_links",
    "generate_payroll",
    "generate_searches",
    "generate_table",
    "models",
    "open",
]

# Imported on first use, so that `evenhand --help` does not wait for numpy and Arrow.
_HOMES = {
    "Audit": "_api.audit",
    "Check": "_results.check",
    "Comparison": "_results.comparison",
    "Decomposition": "_results.decomposition",
    "Explanation": "_kinds.ranking.explanation",
    "Groups": "_results.groups",
    "History": "_results.history",
    "Items": "_kinds.recommendation.items",
    "Rows": "_results.rows",
    "Scan": "_results.scan",
    "Trials": "_kinds.classification.trials",
    "Warehouse": "_api.warehouse",
    "datasets": "_api.catalogues",
    "generate_applications": "_api.declared",
    "generate_graph": "_api.declared",
    "generate_interactions": "_api.declared",
    "generate_links": "_api.declared",
    "generate_payroll": "_api.declared",
    "generate_searches": "_api.declared",
    "generate_table": "_api.declared",
    "models": "_api.catalogues",
    "open": "_api.warehouse",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("evenhand")
    if name not in _HOMES:
        raise AttributeError(f"module 'evenhand' has no attribute {name!r}")
    return getattr(import_module(f"evenhand.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
