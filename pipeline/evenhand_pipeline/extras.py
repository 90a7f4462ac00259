"""Libraries that only some users install."""

from importlib.util import find_spec

from evenhand_warehouse.errors import EvenhandError

EXTRAS = {
    "adversarial": ("torch",),
    "aif360": ("aif360", "cvxpy"),
    "als": ("implicit",),
    "dask": ("distributed",),
    "folktables": ("folktables",),
    "oidc": ("authlib", "requests"),
}


def require(extra: str, place: str) -> None:
    if absent := [library for library in EXTRAS[extra] if find_spec(library) is None]:
        raise EvenhandError(
            f'{place} needs {absent[0]}, which is not installed. Run: pip install "evenhand[{extra}]"'
        )
