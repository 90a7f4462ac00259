"""The built-in models of an experiment."""

from evenhand_pipeline.kinds.classification.experiments.models.aif360_models import (
    Kearns,
    Pleiss,
    RejectOption,
)
from evenhand_pipeline.kinds.classification.experiments.models.calmon import Calmon
from evenhand_pipeline.kinds.classification.experiments.models.fairlearn_models import (
    Adversarial,
    Correlation,
    ExpGrad,
    GridSearch,
    Hardt,
)
from evenhand_pipeline.kinds.classification.experiments.models.feld import Feld
from evenhand_pipeline.kinds.classification.experiments.models.learner import BuiltIn
from evenhand_pipeline.kinds.classification.experiments.models.reweighing import Reweighing
from evenhand_pipeline.kinds.classification.experiments.models.unmitigated import Boosting, Forest, Logistic
from evenhand_pipeline.kinds.classification.experiments.models.zafar import Zafar
from evenhand_pipeline.model_table import ModelTable

LEARNERS: dict[str, type[BuiltIn]] = {
    "logistic": Logistic,
    "boosting": Boosting,
    "forest": Forest,
    "reweighing": Reweighing,
    "feld": Feld,
    "correlation": Correlation,
    "calmon": Calmon,
    "expgrad": ExpGrad,
    "gridsearch": GridSearch,
    "zafar": Zafar,
    "kearns": Kearns,
    "adversarial": Adversarial,
    "hardt": Hardt,
    "pleiss": Pleiss,
    "reject-option": RejectOption,
}
MODELS = ModelTable(LEARNERS, "evenhand.classifiers")
