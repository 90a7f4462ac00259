"""Tells which groups are women and men, since the statutory gap is that of the one against the other."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.reference import named_reference, unidentified, written
from evenhand_warehouse.messages import option
from evenhand_warehouse.no_answer import plain_words
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run

SEX = re.compile("sex|gender|geschlecht|sexe|genre|sexo|g[eé]nero|sesso|genere|geslacht|k[öø]n|kjønn|płeć")
# "M" is a woman in Spanish and Portuguese. There it stands beside "H" or "V", and neither of those is a
# word for women here, so such a column is never read the wrong way round.
MEN = re.compile(
    "m|h|males?|m[ae]n|masculin[eo]?|hommes?|mann|männer|m(ä|ae)nnlich|hombres?|homem|uomo|uomini|maschio"
    "|maschile|mannen|mand|män|mies|mężczyzna"
)
WOMEN = re.compile(
    "f|w|k|females?|wom[ae]n|f[eé]m[ie]nin[eo]?|femmes?|frau|frauen|weiblich|mujer|mujeres|mulher|donn[ae]"
    "|femmina|femminile|vrouw|vrouwen|kvinde|kvinn[ae]|kvinnor|nainen|kobieta"
)


class Standing(Enum):
    """Whether a comparison is the one that the law asks for."""

    STATUTORY = auto()
    UNCONFIRMED = auto()  # two sexes under codes, of which the user's reference is taken for men
    NOT_AGAINST_MEN = auto()
    OTHER_GROUPS = auto()


@dataclass(frozen=True)
class Sides:
    """Who is compared with whom, by their rows among the cells.

    Attributes:
        reference: The group whose pay every gap is a share of.
        others: The groups that are compared with it. Those with a missing value are not.
        women: The one of those whose gap is the statutory one, if any is.
        standing: Whether it is.
    """

    reference: int
    others: Sequence[int]
    women: int | None
    standing: Standing

    @property
    def main(self) -> Sequence[int]:
        """The groups that the report is about. A third sex has only its own gaps."""
        return self.others if self.women is None else [self.women]


def attribute_of_sex(run: Run) -> str | None:
    """Returns the one attribute that holds sex, by its name or else by its values, unless there is doubt."""
    attributes = run.manifest.attributes
    named = [attribute for attribute in attributes if _is_named_as_sex(attribute.name)]
    recognised = [
        attribute
        for attribute in named or attributes
        if men_and_women(attribute.name, [str(value) for value in attribute.values or ()])
    ]
    for candidates in (recognised, named):
        if len(candidates) == 1:
            return candidates[0].name
    return None


def men_and_women(name: str, labels: Sequence[str]) -> tuple[str, str] | None:
    """Returns the labels of men and of women among an attribute's, if it is clear which they are."""
    men = [label for label in labels if _is_among(label, MEN)]
    women = [label for label in labels if _is_among(label, WOMEN)]
    if len(men) != 1 or len(women) != 1:
        return None
    are_initials = len(men[0]) == 1 or len(women[0]) == 1
    if are_initials and len(labels) > 2 and not _is_named_as_sex(name):  # M, S and W may be marital status
        return None
    return men[0], women[0]


def sides_of(cells: Cells, question: Question) -> Sides:
    """Sets the groups against the named reference, or else against men, however few they are."""
    known = [int(row) for row in np.flatnonzero(~cells.incomplete)]
    if len(known) < 2:
        raise EvenhandError(
            f"A gap needs two groups, and {listing(cells.attributes)} makes {len(known)} here. Choose another"
            f" attribute with {option('by')}, or loosen any {option('where')}."
        )
    reference = named_reference(cells, question.but(min_size=1))
    rows = {str(cells.group(row).values[0]): row for row in known}
    sexes = men_and_women(cells.attributes[0], list(rows)) if len(cells.attributes) == 1 else None
    if reference is None:
        if sexes is None:
            raise _no_reference(cells, known)
        reference = rows[sexes[0]]
    others = [row for row in known if row != reference]

    if not (sexes or _is_by_sex(cells)):
        return Sides(reference, others, women=None, standing=Standing.OTHER_GROUPS)
    if sexes and reference == rows[sexes[0]]:
        return Sides(reference, others, women=rows[sexes[1]], standing=Standing.STATUTORY)
    answers = [row for row in others if not unidentified(cells)[row]]
    is_of_women = _is_among(str(cells.group(reference).values[0]), WOMEN)
    if sexes or is_of_women or len(answers) != 1:
        return Sides(reference, others, women=None, standing=Standing.NOT_AGAINST_MEN)
    return Sides(reference, others, women=answers[0], standing=Standing.UNCONFIRMED)


def _no_reference(cells: Cells, known: Sequence[int]) -> EvenhandError:
    largest = written(cells.group(max(known, key=lambda row: cells.sizes[row])))
    if not _is_by_sex(cells):
        return EvenhandError(
            "A pay gap is a share of one group's pay, and its sign depends on which. Name that group, as in"
            f" {option('reference', largest)}."
        )
    [name] = cells.attributes
    values = [str(cells.group(row).values[0]) for row in known]
    remedy = f"Name the men with {option('reference')}, as {name}=VALUE."
    for words, sex in ((MEN, "Men"), (WOMEN, "Women")):
        spellings = [value for value in values if _is_among(value, words)]
        if len(spellings) > 1 and len(values) > 2:
            rule = f"{name}={'+'.join(spellings)}:{sex}"
            remedy = f"Join the spellings of each sex, as in {option('merge', rule)}."
    return EvenhandError(
        f"The statutory gap is that of women against men, and the values of {name} ({listing(values)}) do not"
        f" say which are which. {remedy}"
    )


def _is_by_sex(cells: Cells) -> bool:
    return len(cells.attributes) == 1 and _is_named_as_sex(cells.attributes[0])


def _is_named_as_sex(name: str) -> bool:
    return any(SEX.fullmatch(word) for word in plain_words(name).split())


def _is_among(label: str, words: re.Pattern[str]) -> bool:
    """A label may join several spellings, as "M+Male" does, or follow a code, as "1 - Male" does."""
    spellings = plain_words(label).split()
    return bool(spellings) and all(words.fullmatch(spelling) for spelling in spellings)
