"""What the dashboard needs to start a run. `evenhand` supplies it, so that no page imports a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from evenhand_warehouse.requests.option import Declared
from evenhand_warehouse.requests.prompts import Census, Prompt
from evenhand_warehouse.requests.shapes import Control
from evenhand_warehouse.store.uploads import Upload

Values = Mapping[str, Any]  # by field; "models" has each model's parameters by its name

# Where a refusal is shown, if not at a field or a question.
DROPPED = "file"
ANYWHERE = ""


def listed(value: Any) -> list[Any]:
    """Returns a field's value as a list, whether its box takes one value or several."""
    if isinstance(value, list):
        return value
    if not value:
        return []
    return [value]


@dataclass(frozen=True)
class Field:
    """One box of a form."""

    name: str  # as the Python API has it
    label: str
    kind: Control
    help: str = ""
    of: tuple[str, ...] = ()  # the files whose columns it offers, or the columns whose values
    choices: tuple[str, ...] = ()
    usual: str = ""  # what an empty box stands for
    most: int | None = None  # the largest number that it takes
    rare: bool = False  # folded away at first


@dataclass(frozen=True)
class Form:
    """What a builder or a generator asks for."""

    name: str
    title: str
    purpose: str
    fields: tuple[Field, ...]
    options: tuple[Declared, ...]  # all that its request has, with a box or without
    kind: str = ""  # of the audit that it builds
    about_models: str = ""  # empty if it takes none

    @property
    def generates(self) -> bool:
        """Whether it makes data, and not an audit."""
        return not self.kind

    @property
    def files(self) -> list[Field]:
        """The fields that take a file."""
        return [each for each in self.fields if each.kind in ("file", "files")]


@dataclass(frozen=True)
class Sample:
    """The start of an upload, as the reader sees it."""

    names: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    size: int = 0
    values: Sequence[Sequence[str]] = ()  # each column's distinct values, where they are few
    notes: Sequence[str] = ()
    blanks: Sequence[int] = ()  # each column's empty cells
    fault: str | None = None
    cut_short: bool = False  # whether `size` and the rest are of only the start of a large file


@dataclass(frozen=True, kw_only=True)
class Entries:
    """What a user has entered for a new audit.

    Attributes:
        form: The form that they are filling in. If it is empty, they are answering questions about `dropped`.
        dropped: The id of an upload.
        values: What they have put in boxes.
        answers: What they have answered, by each question's key.
        whole: Whether even a large file is to be read to its end.
    """

    form: str = ""
    dropped: str = ""
    values: Values = field(default_factory=dict)
    answers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    whole: bool = False


@dataclass(frozen=True)
class ChosenFile:
    role: str  # the field that it is chosen for
    upload: Upload
    sample: Sample


@dataclass(kw_only=True)
class Review:
    """What comes of some entries.

    Attributes:
        form: The form that would be sent. Empty until that is known.
        values: What it would be sent with.
        prompts: The questions about a dropped file, answered or not.
        settled: The fields that those stand for.
        files: Those that are chosen and can be read.
        recognised: The column that each field gets by its usual name.
        census: What the job would find. None until nothing is open or at fault.
        faults: Each refusal, by the name of the field or the question's parameter that it is about.
        cut_short: For each large file, the number of its rows that all this rests on.
    """

    form: str = ""
    values: dict[str, Any] = field(default_factory=dict)
    prompts: list[Prompt] = field(default_factory=list)
    settled: list[str] = field(default_factory=list)
    files: list[ChosenFile] = field(default_factory=list)
    recognised: dict[str, str] = field(default_factory=dict)
    census: Census | None = None
    faults: dict[str, str] = field(default_factory=dict)
    cut_short: dict[str, int] = field(default_factory=dict)

    @property
    def open_prompts(self) -> list[Prompt]:
        return [prompt for prompt in self.prompts if not prompt.given]

    @property
    def is_ready(self) -> bool:
        return bool(self.form) and not self.faults and not self.open_prompts

    def columns_of(self, roles: Sequence[str]) -> list[str]:
        """Returns the names of the columns of the files that these fields have."""
        names: list[str] = []
        for file in self.files:
            if file.role in roles:
                names += filter(None, file.sample.names)
        return list(dict.fromkeys(names))


class Workshop(Protocol):
    @property
    def forms(self) -> Mapping[str, Form]: ...

    def models(self, form: Form) -> Sequence[Mapping[str, Any]]:
        """Returns the models that a form offers, each with a name, a description and parameters."""

    def get_ready(self) -> None:
        """Prepares to read a file soon, and returns at once."""

    def sample(self, upload: Upload, role: str = ..., values: Values | None = None) -> Sample:
        """Returns the start of an upload.

        Args:
            upload: The file.
            role: The field that it is chosen for. An archive or a workbook may have a part of that name.
            values: A form's, of which some say how files are read, such as the sheet of a workbook.
        """

    def review(self, entries: Entries) -> Review:
        """Puts any questions about the entries, and reads their files as the job would.

        Raises:
            TooLargeError: If the files could not be read in time.
        """

    def check_name(self, form: Form, name: str) -> None:
        """Refuses a name that the form's audit or files could not have."""

    def check(self, form: Form, name: str, values: Values) -> None:
        """Refuses what is wrong on its face."""
