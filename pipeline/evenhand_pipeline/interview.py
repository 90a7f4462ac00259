"""The questions by which a builder turns a dropped file into its options.

An interview is run again from its start after each answer, so a builder's part of it is straight-line code:
ask, and go on if there is an answer.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from typing import Any

from evenhand_pipeline.reading import conventions
from evenhand_pipeline.reading.conventions import Conventions
from evenhand_pipeline.reading.files import Alias
from evenhand_pipeline.reading.table import Table
from evenhand_warehouse.requests.prompts import Prompt, Reply
from evenhand_warehouse.requests.shapes import several

ANY_TABLE = "data"  # the role in which a file is read until its builder is known
NOTHING = "(none)"  # the answer that there is no such file or column


class Suitability(IntEnum):
    """How well a builder suits a file. The one that suits best is proposed."""

    NONE = 0
    POSSIBLE = 1
    LIKELY = 2
    CERTAIN = 3


class Interview:
    """The questions that have been asked about a file, and the options that their answers give.

    Args:
        dropped: The id of the upload that it is about.
        files: Every upload, by its id.
        answers: What the user has answered, by each question's key.
        values: The options that the user has set directly.
        read: Reads a file for the option that takes it.

    Attributes:
        prompts: The questions so far.
        values: The options so far, as a form holds them.
        settled: The options that the questions stand for. A form shows no box for these.
    """

    def __init__(
        self,
        *,
        dropped: str,
        files: Mapping[str, Alias],
        answers: Mapping[str, Sequence[str]],
        values: Mapping[str, Any],
        read: Callable[[Alias, str], Table],
    ) -> None:
        self.dropped = dropped
        self.files = files
        self.prompts: list[Prompt] = []
        self.values = dict(values)
        self.settled: set[str] = set()
        self._answers = answers
        self._read = read

    # ---- Options

    def give(self, option: str, value: Any) -> None:
        """Sets an option that a question stands for. None leaves it unset."""
        self.values[option] = value
        self.settled.add(option)

    def propose(self, option: str, value: Any) -> None:
        """Sets an option that no question stands for, unless the user has set it."""
        self.values.setdefault(option, value)

    def add(self, option: str, value: str) -> None:
        """Adds to an option that takes several values, and keeps any that the user has typed."""
        self.values[option] = [*several(self.values.get(option)), value]

    # ---- Files

    @property
    def conventions(self) -> Conventions:
        """How files are read, going by the answers so far."""
        return Conventions.picked_from(self.values)

    def read_dropped(self, role: str = ANY_TABLE) -> Table:
        """Reads the dropped file as any table, which is done once for all builders, or as an option would."""
        return self._table(self.dropped, role)

    def read_sheet(self, sheet: str) -> Table:
        """Reads any sheet of the dropped workbook."""
        with conventions.following(self.conventions.but(sheet=sheet)):
            return self._read(self.files[self.dropped], ANY_TABLE)

    def table(self, role: str) -> Table:
        """Reads the file that an option has been given."""
        return self._table(self.values[role], role)

    def take_dropped_as(self, role: str) -> Table:
        """Gives the dropped file to an option, and reads it."""
        self.give(role, self.dropped)
        return self.table(role)

    def _table(self, upload_id: str, role: str) -> Table:
        with conventions.following(self.conventions):
            return self._read(self.files[upload_id], role)

    # ---- Questions. Each returns the answer, or else the proposal, or else nothing.

    def ask(
        self,
        key: str,
        text: str,
        replies: Sequence[Reply],
        *,
        options: Sequence[str] = (),
        proposed: str | None = None,
        hint: str = "",
    ) -> str | None:
        """Asks for one of the replies. The arguments are described by `Prompt`."""
        given = self._among(replies, self._answers.get(key, ())) or self._among(replies, several(proposed))
        prompt = Prompt(
            key=key,
            text=text,
            control="one",
            options=tuple(options),
            replies=tuple(replies),
            given=given[:1],
            has_proposal=proposed is not None,
            hint=hint,
        )
        return self._put(prompt)

    def ask_yes_or_no(
        self, key: str, text: str, *, yes: str, no: str, options: Sequence[str], hint: str = ""
    ) -> bool | None:
        """Asks what no file can tell, with the words for the two replies."""
        answer = self.ask(key, text, [Reply("yes", yes), Reply("no", no)], options=options, hint=hint)
        if answer is None:
            return None
        return answer == "yes"

    def ask_for_several(
        self,
        option: str,
        text: str,
        replies: Sequence[Reply],
        *,
        proposed: Sequence[str],
        hint: str = "",
        key: str = "",
        in_order: bool = False,
    ) -> list[str]:
        """Asks for one or more of the replies, and gives them to an option, whose name is the usual key."""
        key = key or option
        prompt = Prompt(
            key=key,
            text=text,
            control="ordered" if in_order else "several",
            options=(option,),
            replies=tuple(replies),
            given=self._among(replies, self._answers.get(key, proposed)),
            has_proposal=bool(proposed),
            hint=hint,
        )
        self._put(prompt)
        self.give(option, list(prompt.given))
        return list(prompt.given)

    def ask_for_text(self, key: str, text: str, *, option: str, hint: str = "") -> str | None:
        """Asks for something to be typed, and gives it to an option."""
        typed = tuple(answer.strip() for answer in self._answers.get(key, ()) if answer.strip())
        answer = self._put(
            Prompt(key=key, text=text, control="text", options=(option,), given=typed, hint=hint)
        )
        self.give(option, answer)
        return answer

    def ask_for_file(
        self, role: str, text: str, *, hint: str = "", without: str = "", matched_by: Sequence[str] = ()
    ) -> Table | None:
        """Asks for another file, gives it to the option `role`, and reads it.

        Args:
            role: The option that takes it.
            text: The question.
            hint: What the file should hold.
            without: The words for doing without it, if the audit can.
            matched_by: The options that name the columns by which it is matched to the dropped file.
        """
        replies = [Reply(upload_id, file.name) for upload_id, file in self.files.items()]
        way_out = Reply(NOTHING, without) if without else None
        if way_out:
            replies.insert(0, way_out)
        prompt = Prompt(
            key=role,
            text=text,
            control="file",
            options=(role, *matched_by),
            replies=tuple(replies),
            way_out=way_out,
            given=self._among(replies, self._answers.get(role, ()))[:1],
            hint=hint,
        )
        answer = self._put(prompt)
        if answer in (None, NOTHING):
            self.give(role, None)
            return None
        self.give(role, answer)
        return self.table(role)

    def has_answer(self, key: str) -> bool:
        return any(self._answers.get(key, ()))

    def _put(self, prompt: Prompt) -> str | None:
        self.prompts.append(prompt)
        return prompt.given[0] if prompt.given else None

    def _among(self, replies: Sequence[Reply], values: Sequence[str]) -> tuple[str, ...]:
        """Drops what is not offered, such as an answer about a file that was since replaced."""
        offered = {reply.value for reply in replies}
        return tuple(value for value in dict.fromkeys(values) if value in offered)
