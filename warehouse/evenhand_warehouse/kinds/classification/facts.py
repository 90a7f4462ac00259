"""What a manifest records of an audit of decisions, and of each of its models.

The builders write these and every question reads them, so the stored keys are spelled here alone.
"""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self

from evenhand_warehouse.persons import PersonFacts
from evenhand_warehouse.store.manifest import Manifest, Model

Task = Literal["classification", "regression"]


@dataclass(frozen=True)
class ExperimentFacts:
    """What a run knows of the experiment that made it.

    Attributes:
        dataset: The run's own data set, among those in its trials.
        min_size: The minimum group size in the trials.
        unscored: The models that have no predictions, since a trial that was to give them failed.
        sensitive: The attributes that make the groups, for each data set of the plan.
        set_aside: The groups that set no gap in the tests, for each data set of the plan.
    """

    dataset: str
    min_size: int
    unscored: list[str]
    sensitive: dict[str, list[str]]
    set_aside: dict[str, list[str]]


@dataclass(frozen=True)
class RunFacts:
    """What holds for all of a run's models.

    Attributes:
        task: Whether outcomes are yes or no, or amounts.
        adverse: Whether a yes, or a higher amount, harms the person.
        labelled: The number of rows whose true outcome is known.
        weighted: Whether people have survey weights.
        excluded: The number of rows that were left out for having no decision.
        excluded_by_value: How many of those had each value. Early runs have only the total.
        persons: None unless a column said who each row is about.
        experiment: None unless evenhand trained the models.
    """

    task: Task
    adverse: bool
    labelled: int
    weighted: bool
    excluded: int = 0
    excluded_by_value: dict[str, int] = field(default_factory=dict)
    persons: PersonFacts | None = None
    experiment: ExperimentFacts | None = None

    @property
    def is_experiment(self) -> bool:
        return self.experiment is not None

    @property
    def is_regression(self) -> bool:
        return self.task == "regression"

    @classmethod
    def of(cls, manifest: Manifest) -> Self:
        return cls.from_stored(manifest.facts)

    @classmethod
    def from_stored(cls, facts: dict[str, Any]) -> Self:
        stored = dict(facts)
        if "persons" in stored:
            stored["persons"] = PersonFacts(**stored["persons"])
        if "experiment" in stored:
            stored["experiment"] = ExperimentFacts(**stored["experiment"])
        return cls(**stored)

    def stored(self) -> dict[str, Any]:
        """Returns the facts as a manifest holds them."""
        stored = asdict(self)
        if self.is_experiment:
            del stored["excluded"]  # a model decides for everyone
        else:
            del stored["experiment"]
        for name in ("excluded_by_value", "persons"):
            if not stored[name]:
                del stored[name]
        return stored


@dataclass(frozen=True)
class ModelFacts:
    """What holds for one model, or one column of decisions. The last four are None unless it was trained.

    Attributes:
        threshold: The score at which a decision becomes a yes. None if it has no scores.
        strictly_above: Whether a score equal to the threshold is a no. None if it has no scores.
        probabilities: Whether it has scores, and all lie from 0 to 1.
        fit_seconds: The mean time to train it on the largest fraction.
        predict_seconds: The mean time for it to predict a trial's test rows.
        needs_sensitive: Whether it needs a person's group to predict.
        one_class: Whether it gave nearly everyone one answer, in at least half of the stored trials.
    """

    threshold: float | None = None
    strictly_above: bool | None = None
    probabilities: bool = False
    fit_seconds: float | None = None
    predict_seconds: float | None = None
    needs_sensitive: bool | None = None
    one_class: bool | None = None

    @property
    def has_scores(self) -> bool:
        return self.threshold is not None

    @classmethod
    def of(cls, model: Model) -> Self:
        return cls(**model.facts)

    def stored(self) -> dict[str, Any]:
        """Returns the facts as a manifest holds them."""
        stored = asdict(self)
        for name in ("fit_seconds", "predict_seconds", "needs_sensitive", "one_class"):
            if stored[name] is None:
                del stored[name]
        return stored


def any_model_has_scores(manifest: Manifest) -> bool:
    return any(ModelFacts.of(model).has_scores for model in manifest.models)
