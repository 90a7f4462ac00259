"""A shared verb that some kinds answer in a way of their own."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pydantic import create_model

from evenhand._verbs.verb import Asked, Verb
from evenhand_warehouse.kind import does_not_apply

if TYPE_CHECKING:
    from evenhand_warehouse.store.folder import Store
    from evenhand_warehouse.store.run import Run


def by_kind(shared: Verb[Any], namesakes: Sequence[Verb[Any]]) -> Verb[Any]:
    """Returns one verb with the options and the help of all. Each namesake answers for its own `kind`."""
    if not namesakes:
        return shared
    every = [shared, *namesakes]
    of_a_kind = {verb.kind: verb for verb in namesakes}

    class ByKind(Verb[Any]):
        __doc__ = "\n\n".join(verb.__doc__ or "" for verb in every)
        name = shared.name
        own = create_model("Options", __base__=tuple(verb.own for verb in every))
        returns = " | ".join(verb.returns for verb in every)

        def ask(self, store: "Store", run: "Run", given: Mapping[str, Any]) -> Any:
            verb = of_a_kind.get(run.manifest.kind, shared)
            of_others = self.own.options().keys() - verb.own.options().keys()
            for name in sorted(of_others):
                if given.get(name) not in (None, self.own.options()[name].default):
                    raise does_not_apply(name, run)
            return verb.ask(store, run, {name: given[name] for name in given if name not in of_others})

        def answer(self, asked: Asked[Any]) -> Any:
            return of_a_kind.get(asked.run.manifest.kind, shared).answer(asked)

    return ByKind()
