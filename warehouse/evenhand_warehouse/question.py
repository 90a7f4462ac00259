"""What is asked of a run, by options that every kind of audit takes."""

from typing import Annotated, Any, Self

from pydantic import Field

from evenhand_warehouse.requests.option import RARE, Option
from evenhand_warehouse.requests.request import Request
from evenhand_warehouse.requests.shapes import GroupName, Names, RulesOfNumbers, RulesOfValues

DEFAULT_MIN_SIZE = 20

# These also say what groups a model is trained with.
Bin = Annotated[RulesOfNumbers, Option("Bins", "Cut a number: age=25,45 or age=q4 or age=none.", box=RARE)]
Merge = Annotated[RulesOfValues, Option("Merge", "Join or rename values: race=Asian+Other[:Name].", box=RARE)]
Binary = Annotated[
    RulesOfValues, Option("One against the rest", "Set one value against all others: race=White.", box=RARE)
]
MinSize = Annotated[
    int,
    Field(ge=1),
    Option("Minimum group size", "Smaller groups are shown, but set no reference, gap or finding.", box=RARE),
]
Seed = Annotated[int, Field(ge=0), Option("Seed", "The same seed gives the same result.", box=RARE)]


class Question(Request):
    """Which groups to make of a run, and how to compare them. A kind adds its own options in a subclass.

    Names of attributes, models and measures are checked when a run is asked.
    """

    by: Annotated[
        Names, Option("Group by", "The attributes that make a group; else those that the audit opens on.")
    ] = ()
    measure: Annotated[
        str | None,
        Option(
            "Measure",
            "What to test, such as selection_rate, fpr, median, shift or ndcg.",
            metavar="M",
        ),
    ] = None
    reference: Annotated[
        GroupName, Option("Reference group", "The group to compare the others with, such as race=White.")
    ] = None
    within: Annotated[
        Names, Option("Compare within", "Also compare among those who are alike in these attributes.")
    ] = ()
    controls: Annotated[
        Names,
        Option("Controls", "Also give the gap with these held constant: grade,tenure,tenure^2."),
    ] = ()
    categorical: Annotated[
        Names,
        Option("As categories", "The controls whose numbers are codes, such as a grade, and not sizes."),
    ] = ()
    log: Annotated[
        bool, Option("Use logs", "Fit the controls to the log of the amount, as is usual for pay.")
    ] = False
    where: Annotated[
        RulesOfValues,
        Option(
            "Filter",
            'Keep only those who meet this, such as "age>=25", "age=under 25" or region=north+east.',
            metavar="CONDITION",
        ),
    ] = ()
    bin: Bin = ()
    merge: Merge = ()
    binary: Binary = ()
    order: Annotated[
        RulesOfValues,
        Option(
            "Order",
            "List these values first, in this order: grade=junior+senior. It changes no figure.",
            only_for=("groups", "history", "report", "explain"),
        ),
    ] = ()
    min_size: MinSize = DEFAULT_MIN_SIZE
    model: Annotated[
        str | None,
        Option("Model", "The model to look at; else the one that the audit opens on.", metavar="M"),
    ] = None
    base: Annotated[
        str | None,
        Option(
            "Base", "The model to compare it with: in a ranking, or in a rule that has @base.", metavar="M"
        ),
    ] = None

    # No user sets these.
    withheld: str = ""  # SQL for the subjects whom a report leaves out of every figure
    withheld_by_stage: tuple[tuple[str, str], ...] = ()  # the stages that leave out fewer, each with its SQL
    private_under: int = 0  # for a report: no note may tell of the outcomes of fewer subjects
    share_ties: bool = False  # the group table's rates count tied subjects as fractions

    def what_if(self) -> dict[str, Any]:
        """Returns the options that can change what the model did, by name. Each is None unless it is set."""
        return {}

    def without_what_if(self) -> Self:
        """Returns the same question of the model as it was stored."""
        return self.but(**dict.fromkeys(self.what_if()))

    def without_controls(self) -> Self:
        """Returns the same question with nothing held constant by a regression."""
        return self.but(controls=(), categorical=(), log=False)

    def without_groups(self) -> Self:
        """Returns the same question with no groups chosen, for work that makes its own."""
        return self.but(by=(), reference=None, within=())
