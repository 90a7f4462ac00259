"""Makes the most of a link: a choice that another has made impossible is dropped, and said so once."""

from collections.abc import Iterator
from dataclasses import dataclass

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages import mending_controls
from evenhand_dashboard.pages.controls import label_of
from evenhand_dashboard.state import Changes, View
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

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
        dropped: The names of those parameters. One that has several values may keep some.
        note: What the reader is told of it.
    """

    view: View
    dropped: tuple[str, ...] = ()
    note: str = ""

    def after(self, changes: Changes, note: str) -> "Mended":
        """Returns it with some more dropped."""
        dropped = tuple(dict.fromkeys([*self.dropped, *changes]))
        return Mended(self.view.changed(changes), dropped, f"{self.note} {note}".strip())


def mend(store: Store, view: View) -> Mended:
    """Returns the view without any choice that is impossible, or refuses it if that does not mend it."""
    mended = Mended(view)
    run = view.run_in(store)
    while repair := mending_controls.first_clash(run, mended.view):
        mended = mended.after(*repair)
    try:
        _check(store, mended.view)
    except EvenhandError as error:
        for attempt in _attempts(run, mended, error):
            if _is_answerable(store, attempt.view):
                return _without_a_lost_group(store, attempt)
        raise
    return _without_a_lost_group(store, mended)


def _attempts(run: Run, mended: Mended, error: EvenhandError) -> Iterator[Mended]:
    """Yields the view without each of the choices that may be at fault."""
    for name in DEPENDENT:
        if mended.view.texts(name):
            yield mended.after({name: None}, _dropping(mended.view, name))
    for name, changes in mending_controls.without_each_control(run, mended.view).items():
        yield mended.after(changes, f"The control “{name}” was dropped. With it, this was refused: {error}")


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
    return mended.after({"group": None}, "The group that was followed is not in this view.")
