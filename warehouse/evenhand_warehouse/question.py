"""What is asked of a run: the same options from the command line, Python and the dashboard."""

import re
from dataclasses import dataclass, fields

from evenhand_warehouse.errors import EvenhandError

DEFAULT_TOP = 50
DEFAULT_MIN_SIZE = 20
DEFAULT_SUPPRESS = 5
NOT_TYPED = ("withheld", "private_under", "share_ties")  # the parts of a question that have no flag


@dataclass(frozen=True)
class Question:
    """Options as typed. They are checked against a run when it is asked."""

    by: tuple[str, ...] = ()
    measure: str | None = None
    reference: str | None = None
    within: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    bin: tuple[str, ...] = ()
    merge: tuple[str, ...] = ()
    binary: tuple[str, ...] = ()
    min_size: int = DEFAULT_MIN_SIZE
    model: str | None = None
    base: str | None = None
    threshold: float | None = None
    top: int | None = None
    ranks: str | None = None
    cohort: str = "either"
    divergence: str = "kl"
    withheld: str = ""  # SQL for the subjects whom a report leaves out of every figure; never a user's text
    private_under: int = 0  # for a report: no note may tell of the outcomes of fewer subjects
    share_ties: bool = False  # the group table's rates count tied subjects as fractions

    def __post_init__(self) -> None:
        if self.min_size < 1:
            raise EvenhandError(f"--min-size {self.min_size}: give a whole number, 1 or more.")

    def as_flags(self) -> list[str]:
        words = []
        for option in (each.name for each in fields(self) if each.name not in NOT_TYPED):
            if (value := getattr(self, option)) != getattr(Question, option):
                values = [",".join(value)] if option in ("by", "within") else value
                for each in values if isinstance(values, tuple | list) else [values]:
                    words += [f"--{option.replace('_', '-')}", str(each)]
        return words


@dataclass(frozen=True)
class Budget:
    evaluations: int | None = None
    seconds: float | None = None

    @classmethod
    def parse(cls, written: object) -> "Budget":
        text = str(written).strip()
        if re.fullmatch(r"[1-9][0-9]{0,11}", text):
            return cls(evaluations=int(text))
        if re.fullmatch(r"[0-9]*\.?[0-9]+ ?s", text) and float(text[:-1]):
            return cls(seconds=float(text[:-1]))
        raise EvenhandError(
            f'--budget "{text}": give a number of evaluations, like 5000, or of seconds, like 2s.'
        )

    def spent(self, evaluations: int, seconds: float) -> bool:
        return evaluations >= self.evaluations if self.evaluations else seconds >= (self.seconds or 0)


@dataclass(frozen=True)
class SearchOptions:
    over: tuple[str, ...] = ()
    depth: int = 3
    full: bool = False
    limit: int = 20
    seed: int = 0
    method: str = "exact"
    budget: Budget | None = None
    sensitive: tuple[str, ...] = ()  # in place of the audit's own

    def __post_init__(self) -> None:
        if self.method not in ("exact", "dpso"):
            raise EvenhandError(f'--method "{self.method}": choose exact or dpso.')
        if self.budget and self.method == "exact":
            raise EvenhandError("--budget is for --method dpso. The exact search covers everything.")
        for flag, value, least in (
            ("depth", self.depth, 1),
            ("limit", self.limit, 1),
            ("seed", self.seed, 0),
        ):
            if value < least:
                raise EvenhandError(f"--{flag} {value}: give a whole number, {least} or more.")
