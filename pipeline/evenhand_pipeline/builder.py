"""What a kind of audit states about making its runs, and about making data to try it on."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from evenhand_pipeline.reading.conventions import Conventions
from evenhand_warehouse import registry
from evenhand_warehouse.question import Question
from evenhand_warehouse.requests.command_line import flags_of
from evenhand_warehouse.requests.option import Declared
from evenhand_warehouse.requests.request import Request

if TYPE_CHECKING:  # `--help` reads every builder's options, and must not wait for numpy and Arrow
    from pathlib import Path

    import pyarrow as pa

    from evenhand_pipeline.datasets.public import Dataset
    from evenhand_pipeline.destination import Destination
    from evenhand_pipeline.interview import Interview, Suitability
    from evenhand_pipeline.model_table import ModelTable
    from evenhand_pipeline.reading.table import Table
    from evenhand_warehouse.requests.prompts import Census
    from evenhand_warehouse.store.folder import Store
    from evenhand_warehouse.store.run import Run
    from evenhand_warehouse.store.writing import Draft

R = TypeVar("R", bound=Conventions)
G = TypeVar("G", bound=Request)


@dataclass(frozen=True)
class Demo:
    """An audit of generated data, which `evenhand demo` builds and the contract tests ask."""

    name: str
    origin: str  # says that the data is generated, and what was planted in it
    options: dict[str, Any]


class Builder(ABC, Generic[R]):
    """Turns a request into a run. It becomes a command, a method of `Warehouse` and a form.

    A kind's `builders.py` lists its builders as `BUILDERS`. The docstring of each is its help.

    Attributes:
        verb: The name of its command and its method.
        kind: The kind of the audits that it builds.
        request: Its options.
        title: The name of its form.
        in_python: What its method's help adds, on the objects that it takes in place of files and names.
        must_be_named: The options whose column a form must pass on, even when it has a usual name.
        about_models: What its help and its form say of the models to run, if its request has `models`.
    """

    verb: ClassVar[str]
    kind: ClassVar[str]
    request: type[R]
    title: ClassVar[str]
    in_python: ClassVar[str] = "A table is a path, or a pandas, Polars or Arrow table, or a list of records."
    must_be_named: ClassVar[tuple[str, ...]] = ()
    about_models: ClassVar[str] = ""

    def options(self) -> list[Declared]:
        """Returns its own options, and then the reader's."""
        options = self.request.options().values()
        return sorted(options, key=lambda declared: declared.name in Conventions.options())

    @abstractmethod
    def build(self, request: R, destination: Destination) -> None:
        """Reads the inputs, runs any models, and publishes the draft to `destination`."""

    @abstractmethod
    def demo(self) -> Demo:
        """Returns its audit in the demo."""

    def check(self, request: R) -> None:
        """Refuses what is wrong on its face, with no file read, so that a form starts no job for it."""

    def suitability(self, interview: Interview) -> Suitability:
        """Says how well it suits the file that was dropped on New audit."""
        from evenhand_pipeline.interview import Suitability

        return Suitability.NONE

    def interview(self, interview: Interview) -> None:
        """Proposes its options for the dropped file, and asks for those that it cannot tell.

        If it asks nothing, the user fills in the boxes of its options.
        """
        first_file = next(declared for declared in self.options() if declared.shape.is_file)
        interview.take_dropped_as(first_file.name)

    def rehearse(self, request: R, store: Store) -> Census:
        """Reads the inputs as `build` will, refuses what it would, and counts them. Nothing is stored.

        This runs the whole build, so a builder that runs slow models has one that stops short of them.
        """
        from evenhand_pipeline.rehearsal import census_of

        draft = self.draft(request, store)
        return census_of(
            [(len(draft.ids), "are audited")],
            attributes=draft.attributes,
            sensitive=draft.sensitive,
            notes=draft.provenance.notes,
        )

    def draft(self, request: R, store: Store) -> Draft:
        """Returns the first draft that `build` would publish."""
        from evenhand_pipeline.rehearsal import Drafted, Nowhere

        try:
            self.build(request, Nowhere(store))
        except Drafted as drafted:
            return drafted.draft
        raise AssertionError(f"{self.verb} published nothing.")

    def models(self) -> ModelTable[Any] | None:
        """Returns the models that it can run, if it runs any."""
        return None

    def datasets(self) -> Sequence[Dataset]:
        """Returns the public data sets that it can take in place of files."""
        return ()

    def describe_datasets(self) -> list[dict[str, Any]]:
        """Returns its rows in the list of data sets."""
        return [dataset.describe() for dataset in self.datasets() if dataset.command == self.verb]

    def options_for(self, dataset: Dataset) -> dict[str, Any]:
        """Returns the options with which the demo audits a public data set."""
        return {"dataset": dataset.key}

    def usual_columns(self) -> Mapping[str, Sequence[str]]:
        """Returns, for each option that names a column, the names by which that column is found unasked."""
        return {}

    def preselected(self, found: dict[str, str]) -> dict[str, str]:
        """Returns those of the columns found by their usual names that a form should start with."""
        return found

    def preview(self, source: Any, role: str) -> Table | None:
        """Reads an upload for a form to show, or returns None if the ordinary reader will do."""
        return None

    def summary(self, run: Run) -> str:
        """Returns a sentence on what a stored run holds, where its number of subjects does not say."""
        return ""

    def next_commands(self, run: Run) -> list[list[str]]:
        """Returns the commands to suggest once a run is stored, each as its words."""
        from evenhand_warehouse.asking import default_attributes

        name, by = run.entry.audit, default_attributes(run)
        if not by:
            return []
        commands = [["groups", name, *flags_of(Question(by=by))], ["scan", name]]
        if len(run.entry.models) > 1:
            commands.append(["compare", name])
        return commands


class Generator(ABC, Generic[G]):
    """Makes data to try a builder on. It becomes `evenhand generate <name>`, `generate_<name>` and a form.

    A kind's `builders.py` lists any as `GENERATORS`. The docstring of each is its help.

    Attributes:
        name: What it makes.
        recipe: Its options.
        title: The name of its form.
        roles: For each table that it makes, the builder's option that takes it.
    """

    name: ClassVar[str]
    recipe: type[G]
    title: ClassVar[str]
    roles: ClassVar[Mapping[str, str]]

    @property
    def verb(self) -> str:
        return f"generate_{self.name}"

    def options(self) -> list[Declared]:
        return list(self.recipe.options().values())

    @abstractmethod
    def generate(self, recipe: G) -> dict[str, pa.Table]:
        """Returns each table by the name of its file."""

    @abstractmethod
    def audited_by(self, recipe: G) -> tuple[str, Request]:
        """Returns the verb that audits the data, and the options that it needs beside the files."""

    def write(self, recipe: G, folder: Path) -> dict[str, Path]:
        """Writes the tables as CSV, and returns their paths by role."""
        from evenhand_pipeline.datasets.saving import save_tables

        tables = self.generate(recipe)
        roles = [self.roles[name] for name in tables]
        return dict(zip(roles, save_tables(folder, tables), strict=True))


def builders() -> dict[str, Builder[Any]]:
    """Returns every kind's builders, by verb."""
    modules = registry.modules("evenhand_pipeline.kinds", "builders")
    return {builder.verb: builder for module in modules for builder in module.BUILDERS}


def generators() -> dict[str, Generator[Any]]:
    """Returns every kind's generators, by verb."""
    modules = registry.modules("evenhand_pipeline.kinds", "builders")
    return {each.verb: each for module in modules for each in getattr(module, "GENERATORS", ())}
