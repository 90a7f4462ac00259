"""What every model of an experiment is given, and gives back."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Protocol

from pydantic import Field

from evenhand_pipeline.specs import Parameters
from evenhand_warehouse.kinds.classification.facts import Task

if TYPE_CHECKING:
    from evenhand_warehouse.statistics.tally import Floats, Integers


@dataclass(frozen=True)
class Sample:
    """Some people, as a model sees them.

    Attributes:
        features: A data frame, as it was read.
        sensitive: A series of each person's group.
        groups: The same as an array, in which the groups that are too small to learn from are pooled.
    """

    features: Any
    sensitive: Any
    groups: Any


@dataclass(frozen=True)
class Predicted:
    """What a model gives for a sample.

    Attributes:
        predictions: 0 or 1 for each person, or an amount.
        scores: Any chances of a 1: one column, or two as `predict_proba` gives them.
        needs_sensitive: Whether it took each person's group to make them.
    """

    predictions: Any
    scores: Any = None
    needs_sensitive: bool = False


Predictor = Callable[[Sample], Predicted]


class Base(Protocol):
    """An unmitigated model, on which a remedy builds."""

    @property
    def encoded(self) -> bool:
        """Whether it takes a matrix of numbers, or else the data frame as it was read."""

    def estimator(self, task: Task, seed: int) -> Any:
        """Returns an unfitted estimator in scikit-learn's manner."""


@dataclass(frozen=True)
class Training:
    """All that a model may learn from in one trial."""

    people: Sample
    labels: "Floats"  # 0 and 1, or amounts
    task: Task
    seed: int
    base: Base
    persons: "Integers | None" = None  # who each row is about, if anyone has several

    def estimator(self) -> Any:
        """Returns a new, unfitted estimator of the base."""
        return self.base.estimator(self.task, self.seed)


@dataclass(frozen=True)
class Needs:
    """What a model requires, which is checked before anything trains.

    Attributes:
        groups: How many groups it can learn from. With "any", it does not look at them.
        classes: It cannot do regression.
        weights: Its base must take sample weights.
        scores: Its base must give probabilities.
        numbers: Its base is given new columns of numbers, and not the frame as it was read.
        extra: The extra of this package that it needs to be installed.
    """

    groups: Literal["any", "several", "two"] = "several"
    classes: bool = True
    weights: bool = False
    scores: bool = False
    numbers: bool = False
    extra: str | None = None


UNMITIGATED = Needs(groups="any", classes=False)


class Learner(Protocol):
    """Whatever can be trained in a trial: a built-in model, the user's own, or a library's remedy."""

    @property
    def needs(self) -> Needs: ...

    def fit(self, training: Training) -> Predictor: ...


Constraint = Annotated[
    Literal["dp", "eo"],
    Field(description="dp evens the selection rates; eo, the true and false positive rates"),
]


class BuiltIn(Parameters):
    """A built-in model. Its fields are its parameters, and the first line of its docstring is its help."""

    needs: ClassVar[Needs] = Needs()

    @abstractmethod
    def fit(self, training: Training) -> Predictor:
        """Learns from the training rows, and returns what predicts for others."""


class Mitigation(BuiltIn):
    """A remedy that builds on another model."""

    base: str = Field("logistic", description="An unmitigated model, by its name or label")


class Constrained(Mitigation):
    """A remedy that aims at demographic parity or at equalised odds."""

    constraint: Constraint = "dp"
