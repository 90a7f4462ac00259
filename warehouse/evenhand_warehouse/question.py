"""What is asked of a run: the same options from the command line, Python and the dashboard."""

from dataclasses import dataclass

from evenhand_warehouse.errors import EvenhandError

DEFAULT_TOP = 50
DEFAULT_MIN_SIZE = 20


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

    def __post_init__(self) -> None:
        if self.min_size < 1:
            raise EvenhandError(f"--min-size {self.min_size}: give a whole number, 1 or more.")


@dataclass(frozen=True)
class SearchOptions:
    over: tuple[str, ...] = ()
    depth: int = 3
    full: bool = False
    limit: int = 20
    seed: int = 0

    def __post_init__(self) -> None:
        for flag, value, least in (
            ("depth", self.depth, 1),
            ("limit", self.limit, 1),
            ("seed", self.seed, 0),
        ):
            if value < least:
                raise EvenhandError(f"--{flag} {value}: give a whole number, {least} or more.")
