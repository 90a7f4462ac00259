"""The controls that a question names, checked against a run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evenhand_warehouse.errors import EvenhandError, choose, find, listing
from evenhand_warehouse.groups.controls import dates
from evenhand_warehouse.groups.partitions import MAX_UNBINNED_VALUES, Grouping, Partition
from evenhand_warehouse.long_names import as_named_in
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run

SQUARES = ("^2", "²", "**2")
NEARLY_ALL = 0.9
MOST = 0.75
VALUES_LOOKED_AT = 5_000
A_CALL = re.compile(r"[\w.]+\((.+)\)")
A_NUMBER = re.compile(r"[-+−]?[$€£]?\s?[0-9.][0-9.,' ]*\s?[%$€£]?")
A_DATE = re.compile(
    r"([0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.](19|20)[0-9]{2}"
    r"|[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}|[0-9]{1,2}[- ][A-Za-z]{3,9}[- ][0-9]{2,4}"
    r"|[A-Za-z]{3,9} [0-9]{1,2}, [0-9]{4})([T ][0-9]{1,2}:.*)?"
)


@dataclass(frozen=True)
class Control:
    """One attribute that is held constant.

    Attributes:
        partition: Its categories, or None if it is taken as a number.
        powers: For a number, 1 for itself and 2 for its square.
        declared: Whether the user asked for its categories, or made them.
        outcomes_sql: If it is another of the run's outcomes, a query of it. `attribute` then only names it.
        years_sql: If it is dates that are taken as a number, SQL for that.
    """

    attribute: Attribute
    partition: Partition | None
    powers: tuple[int, ...] = ()
    declared: bool = False
    outcomes_sql: str = ""
    years_sql: str = ""

    @property
    def name(self) -> str:
        return self.attribute.name

    @property
    def terms(self) -> list[str]:
        """Its name as the option takes it, and that of any square."""
        return [f"{self.name}^2" if power == 2 else self.name for power in self.powers or (1,)]

    @property
    def description(self) -> str:
        """Its name, and how it is taken."""
        if self.partition:
            return f"{self.name} (categories)"
        number = "a number of years" if self.years_sql else "a number"
        ways = {(1,): number, (2,): "its square alone", (1, 2): f"{number} and its square"}
        return f"{self.name} ({ways[self.powers]})"


def named_controls(
    run: Run, question: Question, others: Mapping[str, str] | None = None
) -> tuple[Control, ...]:
    """Returns one for each attribute, in the order named. A number is cut only by bins of the user's own.

    Args:
        run: The run that is asked.
        question: What names the controls.
        others: The outcomes that may be controls too, as `Observations.other_outcomes` has them.
    """
    known = {attribute.name: attribute for attribute in run.manifest.attributes}
    others = {name: sql for name, sql in (others or {}).items() if name not in known}
    for place, name in enumerate(others):
        known[name] = Attribute(
            name, f"other{place}", numeric=True, distinct=run.manifest.subjects, missing=0, derived=True
        )

    powers: dict[str, set[int]] = {}
    for term in question.controls:
        name, power = take_apart(run, term, list(known))
        powers.setdefault(name, set()).add(power)
    categorical = [run.attribute(name, option("categorical")).name for name in question.categorical]
    for name in categorical:
        if name not in powers:
            raise EvenhandError(
                f"{option('categorical')}: {name} is not a control. Add it to {option('controls')}."
            )

    grouping = Grouping(run, question)
    controls = []
    for name, its_powers in powers.items():
        attribute = known[name]
        declared = name in categorical or grouping.regrouped(attribute) is not None
        if attribute.is_amount and not declared:
            sql = others.get(name, "")
            controls.append(Control(attribute, None, tuple(sorted(its_powers)), outcomes_sql=sql))
            continue
        is_for_years = not declared and (attribute.distinct > MAX_UNBINNED_VALUES or 2 in its_powers)
        if is_for_years and (years := dates.years_sql(run, attribute)):
            controls.append(Control(attribute, None, tuple(sorted(its_powers)), years_sql=years))
            continue
        partition = grouping.as_strata(attribute)
        if not attribute.numeric and name not in categorical:
            _refuse_what_is_no_category(partition, squared=2 in its_powers)
        if 2 in its_powers:
            raise EvenhandError(
                f"{option('controls')}: {name} is taken as categories, so it has no square. Leave out"
                f" {name}^2."
            )
        _refuse_an_id(partition, run.manifest.subjects - attribute.missing)
        controls.append(Control(attribute, partition, declared=declared))
    return tuple(controls)


def looks_like_dates(labels: Sequence[str]) -> bool:
    return _share_that_match(A_DATE, labels) >= MOST


def is_mostly_numbers(labels: Sequence[str]) -> bool:
    """Returns whether a few words made text of a number. Codes such as 007 have none, and are meant so."""
    return _share_that_match(A_NUMBER, labels) >= MOST and bool(_words_among(labels))


def _share_that_match(pattern: re.Pattern[str], labels: Sequence[str]) -> float:
    looked_at = labels[:: len(labels) // VALUES_LOOKED_AT + 1]
    return sum(bool(pattern.fullmatch(label)) for label in looked_at) / max(len(looked_at), 1)


def _words_among(labels: Sequence[str]) -> list[str]:
    return [label for label in labels if not A_NUMBER.fullmatch(label)]


def take_apart(run: Run, term: str, known: list[str]) -> tuple[str, int]:
    """Returns a term's attribute and its power. An attribute may itself be called "m^2"."""
    name, power = term, 1
    for square in SQUARES:
        if term.endswith(square) and not find(term, known):
            name, power = term.removesuffix(square).strip(), 2
    if not find(name, known):
        if find(name, [model.label for model in run.manifest.models]):
            raise EvenhandError(
                f"{option('controls')}: {name} is an outcome of this audit, and no gap in it would be left"
                f" with it held constant. Leave it out, or look at another with {option('model')}."
            )
        if _is_a_formula(name, known):
            raise EvenhandError(
                f'{option("controls")}: "{term}" is not a control. A number can have its square, as in'
                " age^2; any other power or product, or a log or a ratio, must be a column of the input."
                f" {option('log')} takes the log of the outcome alone."
            )
    return choose(as_named_in(known, name), known, what="attribute", place=option("controls")), power


def _is_a_formula(term: str, known: list[str]) -> bool:
    """Says whether a term is such as "a*b" or "log(a)". A name such as "a (b)" is none."""
    if find(as_named_in(known, term), known):
        return False
    inside = A_CALL.fullmatch(term)
    first = re.split(r"[\^*:/+]", inside[1] if inside else term)[0]
    return find(first.strip(), known) is not None


def _refuse_what_is_no_category(partition: Partition, *, squared: bool) -> None:
    """Refuses dates or numbers that are text, if so many categories would leave few people alike."""
    name = partition.attribute.name
    labels = partition.labels
    if len(labels) <= MAX_UNBINNED_VALUES and not squared:
        return
    as_categories = f"To take each as a category, name it in {option('categorical')}."
    if looks_like_dates(labels):
        raise EvenhandError(
            f"{option('controls')}: {name} holds {len(labels):,} dates, which cannot all be read in just one"
            f" way. Write each as 2024-03-31, or leave it blank, to have them taken as years. {as_categories}"
        )
    if is_mostly_numbers(labels):
        words = listing((f'"{word}"' for word in _words_among(labels)), 3)
        raise EvenhandError(
            f"{option('controls')}: {name} has {words} among its numbers, so its {len(labels):,} values are"
            f" text. Correct those, or make the audit again with them in {option('missing')}. {as_categories}"
        )


def _refuse_an_id(partition: Partition, rows: int) -> None:
    values = partition.missing_code
    if values > max(NEARLY_ALL * rows, MAX_UNBINNED_VALUES):
        remedy = "Leave it out."
        if partition.attribute.numeric:
            remedy = f"Take it as a number, or cut it with {option('bin')}."
        raise EvenhandError(
            f"{option('controls')}: {partition.attribute.name} has {values:,} values in {rows:,} rows, as an"
            f" id or a name does, so hardly anyone shares a category. {remedy}"
        )
