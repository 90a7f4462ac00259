"""What a verb states about itself."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from evenhand_warehouse.asking import attribute_names, question_for, question_options, run_asked, with_groups
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kind import kind_named
from evenhand_warehouse.question import Question
from evenhand_warehouse.requests.option import Declared
from evenhand_warehouse.requests.request import Request

if TYPE_CHECKING:
    from evenhand_warehouse.store.folder import Store
    from evenhand_warehouse.store.run import Run

R = TypeVar("R", bound=Request)


@dataclass(frozen=True)
class Asked(Generic[R]):
    """A verb's options, checked against the run that is asked."""

    store: Store
    run: Run
    question: Question
    options: R

    @property
    def grouped(self) -> Question:
        """The question, grouped by the attributes that the audit opens on if it names none."""
        return with_groups(self.run, self.question)


class Verb(ABC, Generic[R]):
    """A question of one run. It becomes a command and a method of `Audit`, and its docstring is their help.

    It takes its own options, and every option of a question that it does not leave out.

    Attributes:
        name: The name of its command and its method.
        own: Its own options. One with the name of a question's option stands in place of that.
        returns: The name of the class that its method returns.
        positional: The option that its method also takes without a keyword.
        leaves_out: The options of a question that it has no use for.
        takes_only: In place of that, the few that it does take.
        once: The options whose flag it refuses to be given twice, where the last would otherwise count.
        kind: The one kind of audit that answers it, if not all do.
        refusal: What to tell someone who asks it of another kind.
        activity: What to show as progress, if it can take a while.
    """

    name: ClassVar[str]
    own: type[R]
    returns: ClassVar[str]
    positional: ClassVar[str] = "by"
    leaves_out: ClassVar[tuple[str, ...]] = ()
    takes_only: ClassVar[tuple[str, ...] | None] = None
    once: ClassVar[tuple[str, ...]] = ()
    kind: ClassVar[str | None] = None
    refusal: ClassVar[str] = ""
    activity: ClassVar[str] = ""

    @abstractmethod
    def answer(self, asked: Asked[R]) -> Any:
        """Works out the result. Import what it needs here, so that help stays quick."""

    def options(self) -> list[Declared]:
        """Returns all its options: the positional one, then its own, then the question's."""
        options = [*self.own.options().values(), *self._question_options()]
        return sorted(options, key=lambda declared: declared.name != self.positional)

    def ask(self, store: Store, run: Run, given: Mapping[str, Any]) -> Any:
        """Checks the options that a user gave, and answers."""
        if self.kind not in (None, run.manifest.kind):
            raise EvenhandError(f"{run.entry.audit} is a {run.manifest.kind} audit, and {self.refusal}")
        of_the_question = {name: value for name, value in given.items() if name not in self.own.options()}
        run = run_asked(run, of_the_question)
        options = self.own.picked_from(given, attributes=attribute_names(run))
        return self.answer(Asked(store, run, question_for(run, of_the_question), options))

    def _question_options(self) -> list[Declared]:
        taken = []
        for declared in question_options().values():
            if not self._takes(declared):
                continue
            if self.kind and declared.name not in kind_named(self.kind).question.options():
                declared = replace(declared, option=replace(declared.option, listed=False))
            taken.append(declared)
        return taken

    def _takes(self, declared: Declared) -> bool:
        if declared.name in self.own.options() or declared.name in self.leaves_out:
            return False
        if self.takes_only is not None:
            return declared.name in self.takes_only
        return not declared.option.only_for or self.name in declared.option.only_for
