"""What builds an audit of decisions. Its work is imported late, so that help is quick."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from evenhand_pipeline.builder import Builder, Demo, Generator
from evenhand_pipeline.kinds.classification.experiments.builder import Experiment
from evenhand_pipeline.kinds.classification.request import (
    LABELS,
    PREDICTIONS,
    SCORES,
    ClassifyRequest,
    TableRecipe,
)
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.request import Request

if TYPE_CHECKING:
    import pyarrow as pa

    from evenhand_pipeline.datasets.public import Dataset
    from evenhand_pipeline.destination import Destination
    from evenhand_pipeline.interview import Interview, Suitability
    from evenhand_warehouse.requests.prompts import Census
    from evenhand_warehouse.store.folder import Store


class Classify(Builder[ClassifyRequest]):
    """Audit decisions or scores that have already been made, such as who was hired."""

    verb = "classify"
    kind = "classification"
    request = ClassifyRequest
    title = "Decisions"
    in_python = (
        f"{Builder.in_python} Two pandas frames that have no column of ids are joined by their index, if it"
        " has the same labels in both."
    )

    def build(self, request: ClassifyRequest, destination: Destination) -> None:
        from evenhand_pipeline.datasets.public import dataset_for
        from evenhand_pipeline.kinds.classification.audit import draft_classification, draft_public_data

        if request.dataset is None:
            destination.publish(draft_classification(request))
        else:
            dataset = dataset_for(request.dataset, self.datasets(), {"data": request.data})
            destination.publish(draft_public_data(request, dataset))

    def check(self, request: ClassifyRequest) -> None:
        if request.dataset is not None:
            return
        if request.data is None:
            raise EvenhandError(f"There is nothing to audit. Give {option('data')} or {option('dataset')}.")
        if not request.prediction and not request.score:
            raise EvenhandError(f"Choose the column of {option('prediction')}, or of {option('score')}.")
        if request.score and not request.threshold and request.task == "classification":
            raise EvenhandError(
                f"Scores need a {option('threshold')}, such as 0.5 or median. Give one, or clear"
                f" {option('score')}."
            )

    def suitability(self, interview: Interview) -> Suitability:
        from evenhand_pipeline.kinds.classification.interview import suitability

        return suitability(interview)

    def interview(self, interview: Interview) -> None:
        from evenhand_pipeline.kinds.classification.interview import interview_on_decisions

        interview_on_decisions(interview)

    def rehearse(self, request: ClassifyRequest, store: Store) -> Census:
        from evenhand_pipeline.kinds.classification.rehearsal import census_of_decisions

        return census_of_decisions(self.draft(request, store), request)

    def demo(self) -> Demo:
        from evenhand_pipeline.kinds.classification.generated_lending import generate_lending

        origin = (
            "Generated data: 12,000 loan applications. The current model was made to mark down women aged 60"
            " and over, with no gap by gender or age alone."
        )
        options = {
            "data": generate_lending(),
            "label": "repaid",
            "score": ["simple", "revised", "current"],
            "threshold": 0.5,
            "sensitive": ["gender", "age"],
        }
        return Demo("demo_lending", origin, options)

    def datasets(self) -> Sequence[Dataset]:
        from evenhand_pipeline.kinds.classification.datasets.public_data import DATASETS

        return [dataset for dataset in DATASETS.values() if dataset.command == self.verb]

    def usual_columns(self) -> Mapping[str, Sequence[str]]:
        return {"id": ("id",), "label": LABELS, "prediction": PREDICTIONS, "score": SCORES}

    def preselected(self, found: dict[str, str]) -> dict[str, str]:
        """Leaves out scores that stand beside decisions, since they would need a threshold."""
        if "prediction" in found:
            return {name: column for name, column in found.items() if name != "score"}
        return found


class TableGenerator(Generator[TableRecipe]):
    """Generate people whose label depends on their group, for decisions or an experiment."""

    name = "table"
    recipe = TableRecipe
    title = "A table"
    roles: ClassVar[Mapping[str, str]] = {"table": "data"}

    def generate(self, recipe: TableRecipe) -> dict[str, pa.Table]:
        from evenhand_pipeline.kinds.classification.generator import generate_table

        return generate_table(recipe)

    def audited_by(self, recipe: TableRecipe) -> tuple[str, Request]:
        return Classify.verb, ClassifyRequest(prediction=("label",), sensitive=recipe.sensitive)


BUILDERS = (Classify(), Experiment())
GENERATORS = (TableGenerator(),)
