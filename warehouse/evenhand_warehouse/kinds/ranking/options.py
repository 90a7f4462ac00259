"""The options that a question about a ranking adds."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from evenhand_warehouse.question import Question
from evenhand_warehouse.requests.option import Option
from evenhand_warehouse.requests.shapes import Shape, several
from evenhand_warehouse.top import Top

DEFAULT_TOP = 50


def _as_range(value: Any) -> str:
    """Returns `(11, 40)` as it is typed, "11:40"."""
    return ":".join(str(end) for end in several(value))


class RankingQuestion(Question):
    top: Top = None
    ranks: Annotated[
        str | None,
        BeforeValidator(_as_range),
        Shape("M:N", str | tuple[int, int], "text"),
        Option("Ranks", "In a ranking, select a range of ranks instead, such as 11:40."),
    ] = None
    cohort: Annotated[
        Literal["either", "selected", "all"],
        Option(
            "Cohort",
            "In a ranking, whose moves make the shift: those whom either model selects, those whom this one"
            " does, or all.",
        ),
    ] = "either"
    divergence: Annotated[
        Literal["kl", "js", "tv"],
        Option(
            "Divergence",
            "How a ranking's selection is set against everyone: Kullback–Leibler, Jensen–Shannon or total"
            " variation.",
            only_for=("groups", "compare", "report"),
        ),
    ] = "kl"
