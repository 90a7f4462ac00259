"""Finds by their names the attributes that a hiring audit is about."""

import re

from evenhand_warehouse.groups.attributes import groupable_attributes
from evenhand_warehouse.store.run import Run

WORDS_FOR_SEX = {"sex", "gender"}
WORDS_FOR_RACE = {"race", "ethnicity", "ethnic"}


def sex_and_race(run: Run) -> tuple[str, ...]:
    """Returns the attributes that are named as sex and race are, or none if there is any doubt."""
    names = [attribute.name for attribute in run.manifest.attributes]
    sexes = [name for name in names if _words_in(name) & WORDS_FOR_SEX]
    races = [name for name in names if _words_in(name) & WORDS_FOR_RACE]
    if len(sexes) == 1 and len(races) == 1:
        return sexes[0], races[0]
    return ()


def named_as_sex_or_race(run: Run) -> list[str]:
    """Returns every attribute that is named as one of those is and makes groups, those of sex first."""
    names = [attribute.name for attribute in groupable_attributes(run.manifest)]
    return [name for words in (WORDS_FOR_SEX, WORDS_FOR_RACE) for name in names if _words_in(name) & words]


def is_sex_or_race(name: str) -> bool:
    return bool(_words_in(name) & (WORDS_FOR_SEX | WORDS_FOR_RACE))


def _words_in(name: str) -> set[str]:
    return set(re.split(r"[\W_]+", name.lower()))
