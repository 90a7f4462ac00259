"""Where a group has nobody of the reference to be compared with, and which controls give it away."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.compared import Compared
from evenhand_warehouse.groups.controls.sample import Sample
from evenhand_warehouse.groups.controls.terms import Control
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.statistics.design import Design
from evenhand_warehouse.statistics.normal_equations import NormalEquations
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, divide
from evenhand_warehouse.wording import counted, percent

GIVES_AWAY = 0.75  # the share of membership that controls predict, at which an interval is twice as wide
NOTABLE_SHARE_BEYOND = 0.05
TIMES_CHANCE = 4  # some of any group lie beyond another's range by chance
MAX_GROUPS_WARNED_OF = 3
MAX_CATEGORIES_NAMED = 3


@dataclass(frozen=True)
class Overlap:
    """How far the groups of a comparison are like its reference. A `place` is as in `compared.groups`."""

    outcomes: Observations
    sample: Sample
    compared: Compared

    @cached_property
    def outside(self) -> Integers:
        """How many rows of each group are outside the reference on any control."""
        return self._by_place(self._outside_on_any)

    @cached_property
    def no_figure(self) -> dict[int, str]:
        """By its place, why a group cannot be compared after controls."""
        reasons = {place: self._obstacle(place) for place in range(len(self.compared.groups))}
        return {place: reason for place, reason in reasons.items() if reason}

    @property
    def is_thin(self) -> bool:
        """Whether the controls all but give some group away."""
        return bool((self._predicted >= GIVES_AWAY).any())

    def warnings(self) -> dict[Hashable, str]:
        """Tells of the groups that overlap least, and only names the others. A key is what one is about."""
        least_first = np.argsort(-np.nan_to_num(divide(self.outside, self._sizes)), kind="stable")
        places = [int(place) for place in least_first if place not in self.no_figure]
        places = [place for place in places if self._is_all_but_given_away(place) or self._far_out(place)]
        found: dict[Hashable, str] = {}
        for place in places[:MAX_GROUPS_WARNED_OF]:
            group = self.compared.group(place)
            if self._is_all_but_given_away(place):
                found[group] = self._given_away(place)
            for control in self._far_out(place):
                found[group, control.name] = self._outside_in_words(place, control)
        if the_rest := places[MAX_GROUPS_WARNED_OF:]:
            labels = listing((self.compared.group(place).label for place in the_rest), 5)
            found[labels] = f"These groups too are in part unlike anyone of the reference: {labels}."
        return found

    def _obstacle(self, place: int) -> str:
        if not self._is_reference.any():
            return "every member of the reference group is left out of the fit"
        if not self._sizes[place]:
            return "every member of the group is left out of the fit"
        for control, outside in self._outside_counts.items():
            if outside[place] == self._sizes[place]:
                return (
                    f"{control.name} gives away who is in the group: none of its members is like anyone of"
                    " the reference in that"
                )
        if np.isnan(self._predicted[place]):
            return "the controls together give away who is in the group, so its gap cannot be told from them"
        private_under = self.outcomes.question.private_under
        if private_under > 1 and self._members_who_meet(place) < private_under:
            return f"fewer than {private_under} on one side have anyone alike to be compared with"
        return ""

    def _members_who_meet(self, place: int) -> int:
        """Counts the smaller side, among those whose every category has someone of the other."""
        group = self._rows_of(place)
        own = group.copy()
        other = self._is_reference.copy()
        for control, values in zip(self.sample.controls, self.sample.values, strict=True):
            if control.partition:
                own &= ~self._outside_on[control]
                other &= _is_among(values, group)
        return min(self.sample.members(own), self.sample.members(other))

    def _far_out(self, place: int) -> list[Control]:
        """Returns the controls on which enough of a group are outside the reference to tell of them."""
        by_chance = 2 / (self._is_reference.sum() + 1)
        controls = []
        for control, outside in self._outside_counts.items():
            share = outside[place] / self._sizes[place]
            least_share = 0 if control.partition else max(NOTABLE_SHARE_BEYOND, TIMES_CHANCE * by_chance)
            if share > least_share and self._may_tell_of(self._rows_of(place) & self._outside_on[control]):
                controls.append(control)
        return controls

    def _outside_in_words(self, place: int, control: Control) -> str:
        rows = self._rows_of(place) & self._outside_on[control]
        count = int(rows.sum())
        size = int(self._sizes[place])
        who = (
            f"Of {self.outcomes.rows_in_words(size)} with {self.compared.group(place).description},"
            f" {count:,} ({percent(count / size)}) {'is' if count == 1 else 'are'}"
        )
        if not control.partition:
            return (
                f"{who} beyond the range of {control.name} in the reference group, so for them the gap after"
                " controls is an extrapolation."
            )
        codes = self.sample.values[self.sample.controls.index(control)].astype(np.int64, copy=False)
        counts = np.bincount(codes[rows])
        largest = np.argsort(-counts, kind="stable")[:MAX_CATEGORIES_NAMED]
        named = [
            f"“{control.partition.levels[code].label}” ({counts[code]:,})"
            for code in largest
            if counts[code] and self._may_tell_of(rows & (codes == code))
        ]
        categories = int(np.count_nonzero(counts))
        where = f"{counted(categories, 'category', 'categories')} of {control.name}"
        examples = ""
        if named:
            examples = f"{': ' if len(named) == categories else ', of which the largest: '}{listing(named)}"
        return (
            f"{who} in {where} with nobody of the reference group{examples}. The gap after controls says"
            " little or nothing of them."
        )

    def _is_all_but_given_away(self, place: int) -> bool:
        return bool(self._predicted[place] >= GIVES_AWAY)

    def _given_away(self, place: int) -> str:
        alone = {control.name: predicted[place] for control, predicted in self._predicted_by_each.items()}
        names = [name for name, predicted in alone.items() if predicted >= GIVES_AWAY]
        if names:
            subject = f"{listing(names)} all but {'gives' if len(names) == 1 else 'give'}"
        else:
            subject = f"Together, the controls (above all {max(alone, key=alone.__getitem__)}) all but give"
        return (
            f"{subject} away who has {self.compared.group(place).description}. Few of them are like anyone of"
            " the reference group, so the gap after controls rests on those few, and holding that constant"
            " can hide most of a gap."
        )

    @cached_property
    def _predicted(self) -> Floats:
        """How well all the controls tell each group from the reference, from 0 to 1. NaN if wholly."""
        return self._predicted_by(self.sample.fit_with_groups(self._reference, self._groups).equations)

    @cached_property
    def _predicted_by_each(self) -> dict[Control, Floats]:
        sample = self.sample
        groups = sample.terms_for_groups(self._reference, self._groups)
        predicted = {}
        for control in sample.controls:
            alone = Design.of([sample.design.blocks[at] for at in sample.blocks_of(control)], sample.rows)
            equations = NormalEquations(alone.with_block(groups), sample.weights)
            predicted[control] = np.nan_to_num(self._predicted_by(equations), nan=1)
        return predicted

    def _predicted_by(self, equations: NormalEquations) -> Floats:
        """Returns 1 − 1 / VIF, where that factor is how many times the controls raise a term's variance."""
        weights = np.bincount(self.sample.group, self.sample.weights, self._groups)
        without_controls = divide(1, weights[self.compared.groups]) + divide(1, weights[self._reference])
        columns = equations.design.columns_of(-1).start + self.compared.groups
        return 1 - divide(without_controls, equations.variances_of(columns))

    @cached_property
    def _outside_on(self) -> dict[Control, Flags]:
        """The rows in a category that has nobody of the reference, or beyond its range in a number."""
        outside = {}
        for control, values in zip(self.sample.controls, self.sample.values, strict=True):
            if control.partition:
                outside[control] = ~_is_among(values, self._is_reference)
            else:
                known = values[self._is_reference]
                outside[control] = (values < known.min(initial=np.inf)) | (
                    values > known.max(initial=-np.inf)
                )
        return outside

    @cached_property
    def _outside_on_any(self) -> Flags:
        return np.asarray(np.logical_or.reduce(list(self._outside_on.values())))

    @cached_property
    def _outside_counts(self) -> dict[Control, Integers]:
        return {control: self._by_place(rows) for control, rows in self._outside_on.items()}

    @cached_property
    def _sizes(self) -> Integers:
        return self._by_place(np.ones(self.sample.rows, bool))

    @cached_property
    def _is_reference(self) -> Flags:
        return np.asarray(self.sample.group == self._reference)

    @property
    def _reference(self) -> int:
        assert self.compared.reference is not None
        return self.compared.reference

    @property
    def _groups(self) -> int:
        return len(self.compared.cells.sizes)

    def _by_place(self, rows: Flags) -> Integers:
        return np.bincount(self.sample.group[rows], minlength=self._groups)[self.compared.groups]

    def _rows_of(self, place: int) -> Flags:
        return np.asarray(self.sample.group == self.compared.groups[place])

    def _may_tell_of(self, rows: Flags) -> bool:
        private_under = self.outcomes.question.private_under
        return private_under <= 1 or self.sample.members(rows) >= private_under


def _is_among(codes: Floats | Integers, rows: Flags) -> Flags:
    """Returns the rows whose category is that of one of these."""
    return np.isin(codes, codes[rows])
