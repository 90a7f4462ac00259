"""What a new audit asks of its user, and what it says will be audited.

The pipeline fills these in, and the dashboard lays them out.
"""

from dataclasses import dataclass
from typing import Literal

ANSWER_PREFIX = "ask."


@dataclass(frozen=True)
class Reply:
    """One of the answers that a question offers."""

    value: str
    label: str
    detail: str = ""


@dataclass(frozen=True, kw_only=True)
class Prompt:
    """A question in plain words.

    Attributes:
        key: Tells it from the others. It names what the question is about, so that an answer about one
            column is never taken for an answer about another.
        text: The question.
        control: Whether it takes one of the replies, several, several in an order, typed text, or a file.
        options: Those that its answer bears on. A refusal that mentions one is shown here.
        replies: What it offers.
        way_out: The reply for doing without a file, if the audit can.
        given: The user's answer, or else the proposal. Empty while the question is open.
        has_proposal: Whether the file suggests an answer.
        hint: What the answer is needed for.
    """

    key: str
    text: str
    control: Literal["one", "several", "ordered", "text", "file"]
    options: tuple[str, ...] = ()
    replies: tuple[Reply, ...] = ()
    way_out: Reply | None = None
    given: tuple[str, ...] = ()
    has_proposal: bool = False
    hint: str = ""

    @property
    def parameter(self) -> str:
        """The name of its answer in a link."""
        return f"{ANSWER_PREFIX}{self.key}"


@dataclass(frozen=True, kw_only=True)
class Census:
    """What a job will find in its files.

    Attributes:
        counts: Each number, with what it counts.
        groups: Each sensitive attribute, with the sizes of its groups in words.
        remarks: What the job will do with them.
        notes: How the files were read. Options are mentioned, and not yet named.
    """

    counts: tuple[tuple[int, str], ...]
    groups: tuple[tuple[str, str], ...] = ()
    remarks: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
