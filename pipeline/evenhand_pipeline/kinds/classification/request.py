"""The options that build an audit of decisions, and those that generate a table of people."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from evenhand_pipeline.options import DatasetKey, Person, sensitive_among
from evenhand_pipeline.reading.conventions import Conventions
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kinds.classification.facts import Task
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Seed
from evenhand_warehouse.requests.option import RARE, Box, Option
from evenhand_warehouse.requests.request import Request
from evenhand_warehouse.requests.shapes import (
    Column,
    Columns,
    Names,
    Numbers,
    Shape,
    Table,
    Texts,
    Value,
    Values,
)

# The names by which columns are found when no option names them.
LABELS = ("label", "y_true")
PREDICTIONS = ("prediction", "y_pred")
SCORES = ("score", "y_score")

DEFAULT_SENSITIVE = ("gender",)
MAX_GENERATED_VALUES = 500_000_000

# An experiment has these too.
TaskOption = Annotated[
    Task,
    Option("Task", "Whether outcomes are yes or no, or amounts.", box=RARE),
]
Adverse = Annotated[
    bool,
    Option("A positive decision harms the person", "A yes is harmful, as a fraud flag or a risk label is."),
]


def positive_among(*columns: str) -> Option:
    """Declares the option `positive`, whose box offers the values in the columns that these options name."""
    return Option("Positive value", "The positive outcome, unless it is yes, true or 1.", box=Box(of=columns))


class ClassifyRequest(Conventions):
    """The options of an audit of decisions or scores that have already been made."""

    data: Annotated[
        Table, Option("Table of people", "A row for each person: attributes, and a decision or a score.")
    ] = None
    attributes: Annotated[
        Table, Option("More attributes", "Any second table of attributes, joined by id.")
    ] = None
    dataset: DatasetKey = None
    prediction: Annotated[
        Columns,
        Option("Decisions", "A column of what was decided, by people or a model.", box=Box(of=("data",))),
    ] = ()
    positive: Annotated[Value, positive_among("prediction", "label")] = None
    also_positive: Annotated[
        Values,
        Option("Also positive", "Another outcome that is positive too, such as Offer declined.", box=RARE),
    ] = ()
    exclude: Annotated[
        Values, Option("Leave out", "Leave out rows with this for a decision, such as Withdrew, or (blank).")
    ] = ()
    blank_is_no: Annotated[
        bool,
        Option(
            "A blank decision is a no", "For a file that marks only the yeses, such as the hires.", box=RARE
        ),
    ] = False
    score: Annotated[
        Columns,
        Option("Scores", "A column of scores, higher being more likely positive.", box=Box(of=("data",))),
    ] = ()
    threshold: Annotated[
        Values,
        Option(
            "Threshold",
            "A score of this much or more is positive, or with median, one above the median. Give one, or one"
            " for each column of scores.",
            metavar="X|median",
            box=Box(control="words"),
        ),
    ] = ()
    label: Annotated[
        Column,
        Option(
            "True outcome",
            "What later proved right, such as repaying a loan, if that is known.",
            box=Box(of=("data",)),
        ),
    ] = None
    sensitive: Annotated[Names, sensitive_among("data", "attributes")] = ()
    id: Annotated[
        Column, Option("Id", "The column of ids. Without one, rows are numbered.", box=Box(of=("data",)))
    ] = None
    person: Person = None
    adverse: Adverse = False
    weight: Annotated[
        Column, Option("Weight", "The column of survey weights.", box=Box(of=("data",), rare=True))
    ] = None
    task: TaskOption = "classification"


class TableRecipe(Request):
    """The options of a generated table of people."""

    rows: Annotated[
        int,
        Field(ge=1),
        Option("People", "The number of people.", box=Box(default=20_000, max_value=2_000_000)),
    ] = 1_000_000
    features: Annotated[
        int, Field(ge=0), Option("Features", "The number of yes-or-no features.", box=Box(max_value=50))
    ] = 10
    eps: Annotated[
        Numbers[Annotated[float, Field(ge=0, le=0.5)]],
        Shape("X[,…]", float | Iterable[float], "text", commas=True),
        Option(
            "Strength", "A feature equals the label with chance 1/2 plus this. One, or one for each feature."
        ),
    ] = (0.1,)
    proxy: Annotated[
        float | None,
        Field(ge=0, le=1),
        Option("Proxy", "Add a feature that gives away the first attribute this often."),
    ] = None
    sensitive: Annotated[
        Names,
        AfterValidator(lambda names: names or DEFAULT_SENSITIVE),
        Shape("A,B", str | Iterable[str], "text", commas=True),
        Option("Sensitive attributes", "Their names, joined by commas."),
    ] = DEFAULT_SENSITIVE
    groups: Annotated[
        Texts,
        Option(
            "Groups",
            "A value of each attribute, joined by +, and its chances:"
            " woman:share=0.4,rate=0.3,flip_up=0,flip_down=0.1.",
            metavar="SPEC",
            flag="group",
        ),
    ] = ()
    seed: Seed = 1

    @model_validator(mode="after")
    def _can_be_generated(self) -> Self:
        if len(self.eps) not in (1, self.features):
            raise EvenhandError(
                f"{option('eps')}: give one number from 0 to 0.5, or {self.features} of them."
            )
        if self.rows * (self.features + 3) > MAX_GENERATED_VALUES:
            raise EvenhandError(
                f"{option('rows')} times {option('features')} is over {MAX_GENERATED_VALUES:,}, the limit."
                " Lower one of them."
            )
        features = [f"x{number}" for number in range(1, self.features + 1)]
        names = [*self.sensitive, "id", "label", "proxy", *features]
        if len(set(names)) < len(names):
            raise EvenhandError(
                f"{option('sensitive')}: give names that differ from each other, and from id, label, proxy"
                " and x1."
            )
        return self
