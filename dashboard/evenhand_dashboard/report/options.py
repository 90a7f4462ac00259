"""The options of a report."""

from pathlib import PurePath
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from evenhand_dashboard.report.cover import Cover, CoverOrFile
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.gate.options import Against, Best, ModelRules
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.option import Option
from evenhand_warehouse.requests.request import Request
from evenhand_warehouse.requests.shapes import Column, FilePath

DEFAULT_SUPPRESS = 5
SUFFIXES = (".html", ".pdf", ".docx", ".xlsx")
BEYOND_THE_LAW = ("why", "best", "require", "against")  # options that the hiring template has no place for
NO_PLACE_FOR = {"adverse-impact": (*BEYOND_THE_LAW, "individuals"), "pay": BEYOND_THE_LAW}


class ReportOptions(Request):
    """What a report holds and hides, and where it is written."""

    template: Annotated[
        Literal["standard", "hiring", "adverse-impact", "pay"],
        Option(
            "Template",
            "hiring gives the tables and public summary of New York's Local Law 144. adverse-impact gives"
            " the document that an employment auditor signs. pay gives the UK's and the EU's figures on"
            " pay gaps.",
        ),
    ] = "standard"
    cover: Annotated[
        CoverOrFile,
        Option(
            "Cover",
            f"A TOML file for a cover page, with any of: {', '.join(Cover.options())}.",
            metavar="FILE.toml",
        ),
    ] = None
    each: Annotated[
        Column,
        Option(
            "A section for each",
            "For adverse-impact: add a section for each value of this attribute, such as department. For"
            " pay: the category of worker.",
            metavar="A",
        ),
    ] = None
    suppress: Annotated[
        int,
        Field(ge=0),
        Option("Suppress", "Hide the outcomes of groups with fewer people than this; 0 hides none."),
    ] = DEFAULT_SUPPRESS
    individuals: Annotated[bool, Option("Individuals", "Add a row for each person.")] = False
    why: Annotated[
        bool, Option("Why", "Add what the gap of the worst-off group goes with, as the Why tab says it.")
    ] = False
    all_categories: Annotated[
        bool,
        Option("All categories", "For hiring: switch the 2% rule off, so that every category has a ratio."),
    ] = False
    best: Best = None
    require: ModelRules = ()
    against: Against = None
    output: Annotated[
        FilePath, Option("File", "The file to write, whose name ends in .html, .pdf, .docx or .xlsx.")
    ]

    @property
    def suffix(self) -> str:
        """The form to write it in: one of `SUFFIXES`."""
        return PurePath(self.output or "").suffix.lower()

    @property
    def cover_texts(self) -> Cover:
        """What the cover says, which is nothing if there is none."""
        if self.cover is None:
            return Cover()
        if not isinstance(self.cover, Cover):  # a server must open no file that a link names
            raise EvenhandError(f"{option('cover')}: no file can be read here. Give the cover's texts.")
        return self.cover

    @model_validator(mode="after")
    def _go_together(self) -> Self:
        hiring = option("template", "hiring")
        if self.suffix not in SUFFIXES:
            raise EvenhandError(
                f"{option('output', self.output)}: give a name that ends in .html, .pdf, .docx or .xlsx."
            )
        if self.template == "hiring" and self.individuals:
            raise EvenhandError(
                f"{hiring} is for publishing, so it takes no {option('individuals')}. Leave one out."
            )
        for name in BEYOND_THE_LAW:
            if self.template == "hiring" and getattr(self, name):
                raise EvenhandError(f"{hiring} holds only the law's tables, so it takes no {option(name)}.")
        if self.template != "hiring" and self.all_categories:
            raise EvenhandError(f"{option('all_categories')} is for {hiring}. Add that, or leave it out.")
        self._suit_the_documents()
        return self

    def _suit_the_documents(self) -> None:
        if self.template not in NO_PLACE_FOR:
            if self.each:
                templates = " and ".join(option("template", name) for name in NO_PLACE_FOR)
                raise EvenhandError(f"{option('each')} is for {templates}. Add one, or leave it out.")
            return
        template = option("template", self.template)
        for name in NO_PLACE_FOR[self.template]:
            if getattr(self, name):
                raise EvenhandError(
                    f"{template} has no place for {option(name)}. Leave it out, or write the standard report."
                )
