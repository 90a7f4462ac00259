"""A history in which the items are the users themselves."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from evenhand_pipeline.kinds.recommendation.history import History, Words
from evenhand_warehouse.statistics.tally import Floats, Integers


@dataclass(frozen=True, kw_only=True)
class Friendships(History):
    """Links between people. A person has one number as a user and as an item, so both arrays are symmetric.

    Attributes:
        vectors: A graph model's vector for each person, if one was given. It is NaN for those who have none.
    """

    words: ClassVar[Words] = Words("person", "people", item="suggested person", items="suggested people")

    vectors: Floats | None = None

    @cached_property
    def evaluated(self) -> Integers:
        """Everyone. Those with no held-out link get suggestions too, which count for whoever is in them."""
        return np.arange(len(self.users))

    @cached_property
    def barred(self) -> Any:
        """Nobody is offered a present friend, or themselves."""
        return sparse.csr_array(self.training + sparse.identity(len(self.users)))
