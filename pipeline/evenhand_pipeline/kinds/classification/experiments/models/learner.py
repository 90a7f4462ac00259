"""What every model of an experiment is given, and gives back."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Protocol

from pydantic import Field

from evenhand_pipeline.specs import Parameters

if TYPE_CHECKING:
    from evenhand_warehouse.statistics.tally import Floats


@dataclass(frozen=True)
class People:
    features: Any  # a data frame, as read
    sensitive: Any  # a series: each person's group
    groups: Any  # the same as an array, with the groups too small to learn from pooled


@dataclass(frozen=True)
class Predicted:
    predictions: Any
    scores: Any = None
    needs_sensitive: bool = False


Predictor = Callable[[People], Predicted]


class Base(Protocol):
    """An unmitigated model, on which a mitigation builds."""

    @property
    def encoded(self) -> bool:
        """Whether it takes a matrix of numbers, or else the data frame as read."""

    def estimator(self, task: str, seed: int) -> Any:
        """An unfitted estimator in scikit-learn's manner."""


@dataclass(frozen=True)
class Training:
    people: People
    labels: "Floats"  # 0 and 1, or amounts
    task: str
    seed: int
    base: Base

    def estimator(self) -> Any:
        return self.base.estimator(self.task, self.seed)


@dataclass(frozen=True)
class Needs:
    """What is checked before anything trains."""

    groups: Literal["any", "several", "two"] = "several"
    classes: bool = True  # it cannot do regression
    weights: bool = False  # its base must take sample weights
    scores: bool = False  # its base must give probabilities
    numbers: bool = False  # its base is given new columns of numbers, and not the frame as read
    extra: str | None = None


UNMITIGATED = Needs("any", classes=False)


class Learner(Protocol):
    @property
    def needs(self) -> Needs: ...

    def fit(self, training: Training) -> Predictor: ...


Constraint = Annotated[
    Literal["dp", "eo"],
    Field(description="dp evens the selection rates; eo, the true and false positive rates"),
]


class BuiltIn(Parameters):
    needs: ClassVar[Needs] = Needs()

    @abstractmethod
    def fit(self, training: Training) -> Predictor: ...


class Mitigation(BuiltIn):
    base: str = Field("logistic", description="An unmitigated model, by its name or label")


class Constrained(Mitigation):
    constraint: Constraint = "dp"
