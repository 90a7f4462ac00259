"""What builds an audit by training models. Its work is imported late, so that help is quick."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from evenhand_pipeline.builder import Builder, Demo
from evenhand_pipeline.kinds.classification.experiments.request import ExperimentRequest
from evenhand_pipeline.kinds.classification.request import LABELS, TableRecipe
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option

if TYPE_CHECKING:
    from evenhand_pipeline.datasets.public import Dataset
    from evenhand_pipeline.destination import Destination
    from evenhand_pipeline.interview import Interview
    from evenhand_pipeline.model_table import ModelTable
    from evenhand_warehouse.requests.prompts import Census
    from evenhand_warehouse.store.folder import Store
    from evenhand_warehouse.store.run import Run

DEMO_MODELS = ("hardt", "zafar:eps=0.01+0.2", "reweighing", "logistic")  # an audit opens on its last model


class Experiment(Builder[ExperimentRequest]):
    """Train classifiers with and without remedies, and see what each gains and costs.

    If it is interrupted, the same options go on from the trials that had finished.
    """

    verb = "experiment"
    kind = "classification"
    request = ExperimentRequest
    title = "Experiment"
    in_python = (
        f"{Builder.in_python} A model is written as on the command line, or is a class or an unfitted object"
        " with `fit` and `predict`, or a dictionary of a `name` and the values to try. With several data sets"
        " the audits are `<name>_<data set>`. The first is returned, and its `trials` cover them all."
    )
    must_be_named = ("label",)
    about_models = "Choose a plain model, such as logistic, and the remedies to set beside it."

    def build(self, request: ExperimentRequest, destination: Destination) -> None:
        from evenhand_pipeline.kinds.classification.experiments.experiment import run_experiment

        run_experiment(request, destination)

    def check(self, request: ExperimentRequest) -> None:
        from evenhand_pipeline.kinds.classification.experiments.candidates import choose_candidates
        from evenhand_pipeline.kinds.classification.experiments.plan import read_plan

        plan = read_plan(request)
        if not plan.models:  # the build's own refusal points to a command
            raise EvenhandError(f"There is nothing to train. Choose {option('models')}, such as logistic.")
        choose_candidates(plan.models, plan.task)

    def interview(self, interview: Interview) -> None:
        from evenhand_pipeline.kinds.classification.experiments.interview import interview_on_training

        interview_on_training(interview)

    def rehearse(self, request: ExperimentRequest, store: Store) -> Census:
        from evenhand_pipeline.kinds.classification.experiments.interview import rehearse_experiment

        return rehearse_experiment(request)

    def demo(self) -> Demo:
        from evenhand_pipeline.kinds.classification.generator import generate_table

        recipe = TableRecipe(
            rows=4_000, features=6, eps=(0.2,), groups=("man:rate=0.6", "woman:rate=0.35"), proxy=0.7
        )
        origin = (
            "Generated data: 4,000 applicants. Men were made likelier to have a positive label, and one"
            " feature hints at gender."
        )
        options = {
            "data": {"applicants": generate_table(recipe)["table"]},
            "label": "label",
            "sensitive": "gender",
            "models": DEMO_MODELS,
            "fractions": (0.1, 0.3, 1),
            "jobs": 1,
        }
        return Demo("demo_experiment", origin, options)

    def models(self) -> ModelTable[Any]:
        from evenhand_pipeline.kinds.classification.experiments.models import MODELS

        return MODELS

    def datasets(self) -> Sequence[Dataset]:
        from evenhand_pipeline.kinds.classification.datasets.public_data import DATASETS

        return [dataset for dataset in DATASETS.values() if dataset.training]

    def describe_datasets(self) -> list[dict[str, Any]]:
        from evenhand_pipeline.kinds.classification.datasets import acs

        return [*super().describe_datasets(), *acs.describe_tasks(self.verb)]

    def options_for(self, dataset: Dataset) -> dict[str, Any]:
        return {"dataset": dataset.key, "models": DEMO_MODELS}

    def usual_columns(self) -> Mapping[str, Sequence[str]]:
        return {"id": ("id",), "label": LABELS}

    def next_commands(self, run: Run) -> list[list[str]]:
        trials = ["trials", run.entry.audit]
        if not run.entry.models:  # every one failed, and the trials say why
            return [trials]
        return [["compare", run.entry.audit], trials]
