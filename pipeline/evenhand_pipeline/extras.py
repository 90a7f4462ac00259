"""Libraries that only some users install."""

from importlib.util import find_spec

from evenhand_warehouse.errors import EvenhandError

# Each optional dependency of pyproject.toml, with the modules that it brings.
EXTRAS = {
    "adversarial": ("torch",),
    "aif360": ("aif360", "cvxpy"),
    "als": ("implicit",),
    "dask": ("distributed",),
    "folktables": ("folktables",),
    "oidc": ("authlib", "requests"),
}


def require(extra: str, place: str) -> None:
    """Refuses to go on without an extra, and says how to install it. `place` names what needs it."""
    for library in EXTRAS[extra]:
        if find_spec(library) is None:
            raise EvenhandError(
                f'{place} needs {library}, which is not installed. Run: pip install "evenhand[{extra}]"'
            )
