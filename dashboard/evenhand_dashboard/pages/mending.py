"""Makes the most of a link: a choice that another has made impossible is dropped, and said so once."""

from dataclasses import dataclass

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages.controls import label_of
from evenhand_dashboard.state import View
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.store.folder import Store

# These choose among what the other parameters leave. Each is given with what stands in for it.
DEPENDENT = {
    "reference": "Groups are compared with the best off instead.",
    "within": "Groups are compared as wholes instead.",
    "measure": "The audit's usual measure is shown instead.",
    "order": "Values are in their usual order instead.",
    "stage": "All the stages are shown instead.",
}


@dataclass(frozen=True)
class Mended:
    """A view that can be answered.

    Attributes:
        view: The link, without what was dropped.
        dropped: The names of those parameters.
        note: What the reader is told of it.
    """

    view: View
    dropped: tuple[str, ...] = ()
    note: str = ""


def mend(store: Store, view: View) -> Mended:
    """Returns the view without any choice that is impossible, or refuses it if that does not mend it."""
    try:
        _check(store, view)
    except EvenhandError:
        for name in DEPENDENT:
            without = view.changed({name: None})
            if view.texts(name) and _is_answerable(store, without):
                return _without_a_lost_group(store, Mended(without, (name,), _dropping(view, name)))
        raise
    return _without_a_lost_group(store, Mended(view))


def _check(store: Store, view: View) -> None:
    analysis = Analysis(store, view)
    if analysis.run.manifest.models:
        _ = analysis.table  # making it is what checks the question


def _is_answerable(store: Store, view: View) -> bool:
    try:
        _check(store, view)
    except EvenhandError:
        return False
    return True


def _dropping(view: View, name: str) -> str:
    chosen = ", ".join(view.texts(name))
    return f"{label_of(name)} “{chosen}” was dropped, as this view leaves no way to use it. {DEPENDENT[name]}"


def _without_a_lost_group(store: Store, mended: Mended) -> Mended:
    """Lets go of a followed group that the view no longer has, or every mark would be faded."""
    analysis = Analysis(store, mended.view)
    if not (mended.view.text("group") and analysis.run.manifest.models):
        return mended
    if analysis.palette.followed is not None:
        return mended
    note = f"{mended.note} The group that was followed is not in this view.".strip()
    return Mended(mended.view.changed({"group": None}), (*mended.dropped, "group"), note)
