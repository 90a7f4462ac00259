"""Tells links between people from what users did with items, where nobody has said which it is."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.recommendation.catalogue import in_natural_order
from evenhand_pipeline.kinds.recommendation.scored import pair_keys
from evenhand_pipeline.reading.numbering import Codes, numbered

MIN_SHARED = 0.3  # of the ids in the second column, that are in the first too
MIN_MUTUAL = 0.5  # of the pairs, beyond those that chance would list both ways
MIN_PAIRS_IN_ORDER = 30
MIN_EXPECTED = 7  # so many coincidences are all missing only by design


def look_like_links(users: pa.Array, items: pa.Array, *, named_so: bool = False) -> bool:
    """Says whether the two columns of a table name the same people.

    Users and items are often both numbered from 1, so shared numbers alone say nothing. But among true
    interactions user 7 has item 7, or user 7 has item 9 while user 9 has item 7, about as often as chance has
    it. Lists of links have nearly every pair both ways, or else none. With `named_so`, the columns have
    the names of a link's ends, and shared ids are enough.
    """
    codes, ids = numbered([users, items])
    sources, targets = codes.reshape(2, -1)
    keys, firsts = np.unique(pair_keys(sources, targets), return_index=True)
    sources, targets = sources[firsts], targets[firsts]
    as_source = np.bincount(sources, minlength=len(ids)).astype(float)
    as_target = np.bincount(targets, minlength=len(ids)).astype(float)
    is_shared = (as_source > 0) & (as_target > 0)
    if is_shared.sum() < MIN_SHARED * np.count_nonzero(as_target):
        return False
    if named_so or not pc.match_substring_regex(ids.filter(is_shared), "^[0-9]+$").true_count:
        return True

    is_loop = sources == targets
    mutual = np.isin(pair_keys(targets, sources), keys)[~is_loop].sum()
    mutual_by_chance = np.minimum(as_source[targets] * as_target[sources] / len(keys), 1)[~is_loop].sum()
    if not mutual:
        missing = mutual_by_chance / 2
        if not is_loop.any():
            missing += np.minimum(as_source * as_target / len(keys), 1).sum()
        return bool(missing >= MIN_EXPECTED) or _are_in_order(ids, sources[~is_loop], targets[~is_loop])
    beyond_chance = mutual - mutual_by_chance
    return bool(beyond_chance >= max(MIN_MUTUAL * ((~is_loop).sum() - mutual_by_chance), MIN_EXPECTED))


def _are_in_order(ids: pa.Array, sources: Codes, targets: Codes) -> bool:
    """Whether the lower id is always in the same column, as where each link is written once."""
    places = np.argsort(in_natural_order(ids))
    is_ascending = places[sources] < places[targets]
    return len(sources) >= MIN_PAIRS_IN_ORDER and bool(is_ascending.all() or not is_ascending.any())
