"""What a kind of audit states about itself, and how shared code finds a run's kind."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from evenhand_warehouse import registry
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.payroll import Payroll
from evenhand_warehouse.question import Question

if TYPE_CHECKING:  # `--help` reads every kind's options, and must not wait for numpy and Arrow
    from evenhand_warehouse.groups.outcomes import Outcomes
    from evenhand_warehouse.groups.table import GroupTable
    from evenhand_warehouse.store.manifest import Attribute, Manifest
    from evenhand_warehouse.store.run import Run


class MainView(NamedTuple):
    """The SQL view that has a row for each model and subject, from which example queries are written."""

    name: str
    outcome: str  # its main column
    figure: str  # SQL that sums that column up for a group
    key: str = "id"  # the columns that tell one subject from another, here and in the view `subjects`


class Kind(ABC):
    """A kind of audit. Its folder's `kind.py` holds one instance, as `KIND`.

    Attributes:
        what: What the thing audited is called in a sentence, such as "a ranking".
        question: Its options: `Question`, or a subclass with more.
        measures_against_a_base: Whether its measures compare with a base. Otherwise only rules of `check` do.
        takes_controls: Whether each subject has an outcome of their own, which a regression can fit.
        models_are_rivals: Whether one of its models could take another's place, so that one may be best.
        levels_drift: Whether everyone's outcomes move with the years, so that `history` follows the gaps.
        main_view: The first of its SQL views.
        model_columns: The facts of a model that the SQL view `models` shows, each with its SQL type.
    """

    what: ClassVar[str]
    question: ClassVar[type[Question]] = Question
    measures_against_a_base: ClassVar[bool] = False
    takes_controls: ClassVar[bool] = False
    models_are_rivals: ClassVar[bool] = True
    levels_drift: ClassVar[bool] = False
    main_view: ClassVar[MainView]
    model_columns: ClassVar[Mapping[str, str]] = {}

    @abstractmethod
    def outcomes(self, run: Run, question: Question) -> Outcomes:
        """Returns what one model gives each subject, for the group engine."""

    @abstractmethod
    def views(self, manifest: Manifest, scan: Callable[[str], str]) -> dict[str, str]:
        """Returns the query behind each of its SQL views. `scan` gives a stored table's name in SQL.

        One called `subjects` takes the place of the usual one.
        """

    def run_for(self, run: Run, question: Question) -> Run:
        """Returns the run with the subjects that a question is about, if those can be others than its own.

        It may be given a run that it returned before, for the same question or another.
        """
        return run

    def example_queries(self, manifest: Manifest, model: str) -> dict[str, str]:
        """Returns any queries of its own to start from, by title. `model` is a label, quoted for SQL."""
        return {}

    def questions_for_each_model(self, run: Run, question: Question) -> list[Question]:
        """Returns the question as it is put to each model when they are compared."""
        return [question.but(model=model.label) for model in run.manifest.models]

    def likely_sensitive(self, manifest: Manifest) -> list[Attribute]:
        """Guesses at the attributes to open on, when none is marked as sensitive."""
        from evenhand_warehouse.groups.attributes import likely_sensitive

        return likely_sensitive(manifest)

    def fallback_attributes(self, manifest: Manifest) -> list[Attribute]:
        """Returns the attributes to open on when the subjects came with none of their own."""
        return []

    def reason_to_pass_over(self, manifest: Manifest, attribute: Attribute) -> str | None:
        """Returns any reason that a search leaves an attribute out unasked, in a few words."""
        if attribute.derived:
            return "bound up with the outcome"
        return None

    def model_noun(self, manifest: Manifest) -> str:
        """Returns what made the outcomes, for a page that is laid out before anything is asked."""
        return "model"

    def builder(self, manifest: Manifest) -> str:
        """Returns the verb that builds such an audit, so that a page can link to its form."""
        return ""

    def usual_base(self, manifest: Manifest) -> str:
        """Returns the label of the model that a remedy is set against, unless the reader names another."""
        if self.measures_against_a_base:
            return manifest.models[0].label
        return manifest.usual_model.label

    def basis(self, run: Run) -> str:
        """Returns a sentence on which outcomes are stored, if a reader could take them for others."""
        return ""

    def account_of_the_gap(self, table: GroupTable) -> list[str]:
        """Returns sentences on what the worst gap goes with, if it can say more than other attributes do."""
        return []

    def counts_selections(self, manifest: Manifest) -> bool:
        """Returns whether each subject is selected or not, so that there are selection rates to report."""
        return False

    def holds_decisions(self, manifest: Manifest) -> bool:
        """Returns whether each subject has a yes or a no of their own, and not a place in some order."""
        return False

    def payroll(self, run: Run) -> Payroll | None:
        """Returns the run's outcomes side by side, if they can be what workers are paid."""
        return None

    def meaning(self, manifest: Manifest) -> dict[str, Any]:
        """Returns the build's options that settle what measures mean. Runs must share them to compare."""
        return {}

    def doubts_across_runs(self, earlier: Run, later: Run) -> list[str]:
        """Returns warnings of what else differs between two runs that are compared."""
        return []


@cache
def kind_named(name: str) -> Kind:
    module = registry.module_of(name, "evenhand_warehouse.kinds", "kind")
    if module is None:
        raise LookupError(f"evenhand_warehouse/kinds/{name}/kind.py is missing")
    kind: Kind = module.KIND
    return kind


def all_kinds() -> dict[str, Kind]:
    return {name: kind_named(name) for name in registry.KINDS}


def kind_of(run: Run) -> Kind:
    if run.manifest.kind not in registry.KINDS:
        raise EvenhandError(f"{run.entry.audit} is a {run.manifest.kind} audit. Upgrade evenhand to open it.")
    return kind_named(run.manifest.kind)


def run_for(run: Run, question: Question) -> Run:
    """Returns the run with the subjects, and so the attributes, that a question is about."""
    return kind_of(run).run_for(run, question)


def outcomes_of(run: Run, question: Question) -> Outcomes:
    kind = kind_of(run)
    if question.base and not kind.measures_against_a_base:
        raise does_not_apply("base", run)
    _check_controls(run, question)
    return kind.outcomes(kind.run_for(run, question), question)


def _check_controls(run: Run, question: Question) -> None:
    given = [name for name in ("controls", "categorical", "log") if getattr(question, name)]
    kind = kind_of(run)
    if given and not kind.takes_controls:
        raise EvenhandError(
            f"{option(given[0])} does not apply to {run.entry.audit}, {kind.what}, whose outcomes depend on"
            f" each other. Compare those who are alike with {option('within')}."
        )
    if given and not question.controls:
        raise EvenhandError(
            f"{option(given[0])} is for a gap after controls. Name those with {option('controls')}."
        )
    if question.controls and question.within:
        raise EvenhandError(
            f"{option('controls')} and {option('within')} are two ways to compare those who are alike. Choose"
            f" one: {option('controls')} takes categories too."
        )


def does_not_apply(name: str, run: Run) -> EvenhandError:
    what = kind_of(run).what
    return EvenhandError(f"{option(name)} does not apply to {run.entry.audit}, {what}. Leave it out.")


def each_model(run: Run, question: Question) -> dict[str, Outcomes]:
    """Returns every model's outcomes under the same question, by its label."""
    questions = kind_of(run).questions_for_each_model(run, question)
    return {str(each.model): outcomes_of(run, each) for each in questions}


def model_noun(run: Run) -> str:
    return kind_of(run).model_noun(run.manifest)
