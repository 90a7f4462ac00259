"""Models that know nothing of groups."""

from abc import abstractmethod
from typing import Any, ClassVar

from pydantic import Field

from evenhand_pipeline.kinds.classification.experiments.models.fitting import learn_encoding, predicted_by
from evenhand_pipeline.kinds.classification.experiments.models.learner import (
    UNMITIGATED,
    BuiltIn,
    Needs,
    Predictor,
    Training,
)
from evenhand_warehouse.kinds.classification.facts import Task


class Unmitigated(BuiltIn):
    """A plain model, which can also be the base of a remedy."""

    needs: ClassVar[Needs] = UNMITIGATED
    encoded: ClassVar[bool] = True

    @abstractmethod
    def estimator(self, task: Task, seed: int) -> Any:
        """Returns an unfitted estimator of scikit-learn's."""

    def fit(self, training: Training) -> Predictor:
        encode = learn_encoding(training.people.features)
        estimator = self.estimator(training.task, training.seed)
        fitted = estimator.fit(encode(training.people.features), training.labels)
        return lambda people: predicted_by(fitted, encode(people.features))


class Logistic(Unmitigated):
    """Logistic regression; for amounts, ridge regression."""

    c: float = Field(default=1.0, gt=0, description="The inverse of the L2 penalty")

    def estimator(self, task: Task, seed: int) -> Any:
        from sklearn.linear_model import LogisticRegression, Ridge

        if task == "regression":
            return Ridge(alpha=1 / self.c)
        return LogisticRegression(C=self.c, max_iter=1000)


class Boosting(Unmitigated):
    """Gradient-boosted trees."""

    trees: int = Field(100, ge=1, description="The most trees")
    depth: int | None = Field(None, ge=1, description="The greatest depth of a tree")
    learning_rate: float = Field(0.1, gt=0, description="How much each tree counts")

    def estimator(self, task: Task, seed: int) -> Any:
        from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

        model = HistGradientBoostingRegressor if task == "regression" else HistGradientBoostingClassifier
        return model(
            max_iter=self.trees, max_depth=self.depth, learning_rate=self.learning_rate, random_state=seed
        )


class Forest(Unmitigated):
    """A random forest."""

    trees: int = Field(100, ge=1, description="The number of trees")
    depth: int | None = Field(None, ge=1, description="The greatest depth of a tree")
    leaf: int = Field(5, ge=1, description="The fewest rows in a leaf")

    def estimator(self, task: Task, seed: int) -> Any:
        from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

        model = RandomForestRegressor if task == "regression" else RandomForestClassifier
        return model(self.trees, max_depth=self.depth, min_samples_leaf=self.leaf, random_state=seed)
