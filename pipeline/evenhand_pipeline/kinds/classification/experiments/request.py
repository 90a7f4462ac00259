"""The options of an experiment, as flags, keywords, a form and a plan in TOML all give them."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from evenhand_pipeline.kinds.classification.request import Adverse, TaskOption, positive_among
from evenhand_pipeline.options import Person, Scheduler
from evenhand_pipeline.reading.conventions import Conventions
from evenhand_warehouse.question import DEFAULT_MIN_SIZE, Bin, Binary, Merge, MinSize
from evenhand_warehouse.requests.option import RARE, Box, Option
from evenhand_warehouse.requests.request import Request
from evenhand_warehouse.requests.shapes import (
    Column,
    Distinct,
    FilePath,
    Models,
    Names,
    Numbers,
    Shape,
    Table,
    Tables,
    Texts,
    Value,
    several,
)

DEFAULT_FOLDS = 3


def _lines_joined(value: Any) -> Any:
    if isinstance(value, str):
        return ",".join(value.strip().splitlines())
    return value


# A plan's long list of columns may be written one to a line.
NamesOrLines = Annotated[Names, BeforeValidator(_lines_joined)]


class ColumnOptions(Request):
    """How to read one data set. Given beside several, each option stands for all that lack their own."""

    test: Annotated[Table, Option("Test table", "Any table to test on, in place of folds.")] = None
    label: Annotated[
        Column, Option("Outcome to predict", "The column of true outcomes.", box=Box(of=("data",)))
    ] = None
    positive: Annotated[Value, positive_among("label")] = None
    sensitive: Annotated[
        NamesOrLines,
        Distinct,
        Option("Sensitive attributes", "Each combination of their values is a group.", box=Box(of=("data",))),
    ] = ()
    drop: Annotated[
        NamesOrLines,
        Option("Columns to leave out", "Columns that models may not learn from.", box=Box(of=("data",))),
    ] = ()
    adverse: Adverse = False
    id: Annotated[Column, Option("Id", "The column of ids.", box=Box(of=("data",), rare=True))] = None
    person: Person = None
    categorical: Annotated[
        NamesOrLines,
        Distinct,
        Option(
            "Columns of codes",
            "Columns whose numbers are codes, and not amounts.",
            box=Box(of=("data",), rare=True),
        ),
    ] = ()
    bin: Bin = ()
    merge: Merge = ()
    binary: Binary = ()
    use_sensitive: Annotated[
        bool,
        Option(
            "Sensitive attributes are features too", "Let models learn from the sensitive columns.", box=RARE
        ),
    ] = False


class TrialOptions(Request):
    """What to train on every data set, and how to test it."""

    models: Annotated[
        Models,
        Option(
            "Models",
            "A model to train: name[:key=value,…], or module.Class. 'eps=0.01|0.05' tries each.",
            flag="model",
            box=None,
        ),
    ] = ()
    folds: Annotated[
        int | None,
        Field(ge=2),
        Option(
            "Folds",
            f"Cross-validate in this many folds, or {DEFAULT_FOLDS} if not given.",
            metavar="K",
            box=Box(max_value=100),
        ),
    ] = None
    holdout: Annotated[
        float | None,
        Field(gt=0, lt=1),
        Option("Held-out share", "Test on this share of the rows, in place of folds.", box=RARE),
    ] = None
    stratify: Annotated[
        Literal["both", "label", "sensitive", "none"],
        Option(
            "Stratify by",
            "What each split keeps in proportion: the label, the sensitive groups, both or none.",
            box=RARE,
        ),
    ] = "both"
    seeds: Annotated[
        Numbers[Annotated[int, Field(ge=0, lt=2**32)]],
        Field(min_length=1),
        Distinct,
        Option("Seeds", "Repeat everything with each of these, such as 0,1,2 for three.", metavar="0,1"),
    ] = (0,)
    fractions: Annotated[
        Numbers[Annotated[float, Field(gt=0, le=1)]],
        Field(min_length=1),
        Distinct,
        Option(
            "Training fractions",
            "Learn from each of these shares of the training rows, such as 0.1,0.5,1 for three.",
            metavar="0.1,1",
        ),
    ] = (1.0,)
    min_size: Annotated[
        MinSize, Option("Minimum group size", "Smaller groups set no gap, and remedies pool them.", box=RARE)
    ] = DEFAULT_MIN_SIZE
    task: TaskOption = "classification"
    jobs: Annotated[
        int | None,
        Field(ge=1),
        Option("Jobs", "How many trials run at once; else one for each core.", box=None, recorded=False),
    ] = None


class DataSets(Request):
    """What to train on."""

    data: Annotated[
        Tables, Option("Table of people", "A row for each person. With several tables, each gets an audit.")
    ] = ()
    dataset: Annotated[
        Texts,
        Option(
            "Public data set",
            "A public data set, beside files or in their place.",
            metavar="KEY",
            box=Box(control="choices"),
        ),
    ] = ()
    datasets: Annotated[
        tuple[Any, ...],
        BeforeValidator(several),
        Shape("KEY", Any, "lines", repeatable=True),
        Option(
            "Data sets",
            "Several data sets, each a key or a dictionary of its own options.",
            flag="dataset",
            box=None,
            python_only=True,
        ),
    ] = ()


# pydantic takes the fields of the last base first.
class ExperimentRequest(Conventions, TrialOptions, ColumnOptions, DataSets):
    spec: Annotated[
        FilePath, Option("Plan", "A plan in TOML. Options that are given beside it override it.", box=None)
    ] = None
    scheduler: Scheduler = None
