"""Notes what a log's pools leave it unable to show."""

import numpy as np

from evenhand_pipeline.kinds.queries.log import Log
from evenhand_pipeline.reading.subjects import examples
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.wording import counted

# Where under half of the lists have the greatest length, a cut shows as a pile of lists at that length.
MIN_LISTS_IN_A_PILE = 20
MIN_HEIGHT_OF_A_PILE = 3  # over the number of lists that are one shorter


def cut_at(log: Log) -> int | None:
    """Returns the length at which the lists seem to have been cut, if the log may lack those below it."""
    is_ranked = [ranking.positions.rank > 0 for ranking in log.rankings]
    if not np.logical_or.reduce(is_ranked).all():  # it holds candidates who were not shown
        return None
    lacks_candidates = log.relevance is not None and len(log.relevance.unreturned_pool) > 0
    for flags in is_ranked:
        lengths = np.add.reduceat(flags, log.pools.starts[:-1], dtype=np.int32)
        one_shorter, longest = np.bincount(lengths)[-2:]
        are_most = longest > max(len(lengths) / 2, 1)
        are_a_pile = longest >= max(MIN_LISTS_IN_A_PILE, MIN_HEIGHT_OF_A_PILE * one_shorter)
        if are_most or are_a_pile or lacks_candidates:
            return int(lengths.max())
    return None


def remark_on_pools(log: Log, *, whole_pools: bool) -> None:
    """Adds the notes. `whole_pools` is whether the user says that the log holds every candidate."""
    sizes = log.pools.sizes
    if len(sizes) == 1:
        log.notes.add(
            "The log has only one query, so the audit is of that list, and says nothing of other searches.",
            advice=f"If it holds several, name the column that tells them apart with {option('query')}.",
        )
    alone = log.queries.filter(sizes == 1)
    if len(alone):
        log.notes.add(
            f"There is only one candidate in {len(alone):,} of {counted(len(sizes), 'query', 'queries')}. No"
            " order can favour anyone there, so those bring every group's figures closer to chance:"
            f" {examples(alone)}."
        )
    if whole_pools:
        _take_pools_for_whole(log)
    elif length := cut_at(log):
        log.notes.add(
            f"The lists stop at {counted(length, 'candidate')}. If the log was cut at the top {length:,}, its"
            " pools are cut short, and so is what it can prove: it shows how those who were returned were"
            " ordered, and not whether a group was kept out of the lists.",
            advice="If there were other candidates, add their rows, with or without a rank. If there were"
            f" none, say so with {option('whole_pools')}.",
        )
    if not log.attributes:
        log.notes.add(
            "The candidates have no attributes, so there are no groups to compare.",
            advice=f"Give a table of them with {option('subjects')}.",
        )


def _take_pools_for_whole(log: Log) -> None:
    if log.relevance and (lacking := len(log.relevance.unreturned_pool)):
        raise EvenhandError(
            f"{option('whole_pools')} says that the log holds every candidate, but it lacks"
            f" {counted(lacking, 'candidate')} whom {option('qrels')} calls relevant. Add their rows, or"
            f" leave out {option('whole_pools')}."
        )
    log.notes.add("The log was declared to hold every candidate of each query. That cannot be checked.")
