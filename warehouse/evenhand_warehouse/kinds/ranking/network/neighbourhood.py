"""The selection, the nodes that are most linked with it, and the links among them all."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from evenhand_warehouse.kinds.ranking.network import stored
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers
from evenhand_warehouse.store.run import Run

MAX_SELECTED = 100
MAX_NEIGHBOURS = 30


@dataclass(frozen=True, kw_only=True)
class Pair:
    """Two nodes that are linked, by their places in a neighbourhood.

    Attributes:
        source: Where the link starts. If it runs both ways, the earlier of the two.
        target: Where it ends.
        weight: Its weight.
        weight_back: That of the link from the target to the source, or 0 if there is none.
    """

    source: int
    target: int
    weight: float
    weight_back: float


@dataclass(frozen=True, kw_only=True)
class Neighbourhood:
    """The first of the selected nodes, and the strongest of their neighbours outside the selection.

    Attributes:
        rows: The stored rows of the selected nodes, best first, and then of the neighbours, strongest first.
        selected: How many of those are selected.
        all_selected: The size of the whole selection.
        all_neighbours: How many neighbours there were to choose from.
        pairs: Every two of the nodes that are linked: first enough to connect all that is connected,
            and then the strongest of the rest, in turns that spread them over the nodes.
    """

    rows: Integers
    selected: int
    all_selected: int
    all_neighbours: int
    pairs: list[Pair]


def neighbourhood(selection: Selection) -> Neighbourhood:
    """Returns the neighbourhood of the selection, among the nodes that the filter keeps."""
    key = ("neighbourhood", selection.model.file, selection.first, selection.last, selection.condition)
    return selection.run.remember(key, lambda: _neighbourhood(selection))


def _neighbourhood(selection: Selection) -> Neighbourhood:
    run = selection.run
    all_selected = stored.selected_rows(selection)
    selected = all_selected[:MAX_SELECTED]
    may_be_neighbour = stored.kept(selection) & ~stored.flags_for(run, all_selected)
    neighbours = _neighbours(run, selected, may_be_neighbour)
    rows = np.concatenate([selected, neighbours[:MAX_NEIGHBOURS]])
    return Neighbourhood(
        rows=rows,
        selected=len(selected),
        all_selected=len(all_selected),
        all_neighbours=len(neighbours),
        pairs=_strongest_first(_pairs(run, rows), stored.total_weights(run)[rows]),
    )


def _neighbours(run: Run, selected: Integers, allowed: Flags) -> Integers:
    """Returns the nodes that are linked with the selected ones, by the weight of those links.

    Of two that are level, the one with more links in all leads. No score has a say, so that a change of model
    changes the neighbours only as far as it changes the selection.
    """
    is_selected = stored.flags_for(run, selected)
    weights = np.zeros(len(allowed))
    for part in stored.edges_in_parts(run):
        outward = stored.only(part, is_selected[part.sources])
        inward = stored.only(part, is_selected[part.targets])
        np.add.at(weights, outward.targets, outward.weights)
        np.add.at(weights, inward.sources, inward.weights)
    neighbours = np.flatnonzero(allowed & (weights > 0))
    totals = stored.total_weights(run)
    return neighbours[np.lexsort((neighbours, -totals[neighbours], -weights[neighbours]))]


def _pairs(run: Run, rows: Integers) -> list[Pair]:
    is_drawn = stored.flags_for(run, rows)
    place_of = {row: place for place, row in enumerate(rows.tolist())}
    weights: defaultdict[tuple[int, int], float] = defaultdict(float)
    for part in stored.edges_in_parts(run):
        outward = stored.only(part, is_drawn[part.sources])
        among = stored.only(outward, is_drawn[outward.targets] & (outward.sources != outward.targets))
        for source, target, weight in zip(*(column.tolist() for column in among), strict=True):
            weights[place_of[source], place_of[target]] = weight
    pairs = []
    for (source, target), weight in sorted(weights.items()):
        weight_back = weights[target, source]
        if source < target or not weight_back:
            pairs.append(Pair(source=source, target=target, weight=weight, weight_back=weight_back))
    return pairs


def _strongest_first(pairs: list[Pair], total_weights: Floats) -> list[Pair]:
    """Orders pairs in rounds, in each of which a node has one link at most, and the strongest choose first.

    A link is strong if it is a large share of all that each of its ends has. Were each node simply to name
    its strongest, all of a clique would name the same one, and that would look like a hub.
    """
    totals = total_weights.tolist()

    def strength(pair: Pair) -> float:
        weight = pair.weight + pair.weight_back
        return float((weight / totals[pair.source]) * (weight / totals[pair.target]))

    rounds: defaultdict[int, list[Pair]] = defaultdict(list)
    taken: list[set[int]] = [set() for _ in totals]  # the rounds in which each node has its link
    for pair in sorted(pairs, key=strength, reverse=True):
        earliest = 0
        while earliest in taken[pair.source] or earliest in taken[pair.target]:
            earliest += 1
        taken[pair.source].add(earliest)
        taken[pair.target].add(earliest)
        rounds[earliest].append(pair)
    return _spanning_first([pair for number in sorted(rounds) for pair in rounds[number]], len(totals))


def _spanning_first(pairs: list[Pair], nodes: int) -> list[Pair]:
    """Moves a spanning forest to the front (Kruskal), so that what is connected is never drawn in pieces."""
    spanning = []
    others = []
    piece_of = np.arange(nodes)
    for pair in pairs:
        if piece_of[pair.source] == piece_of[pair.target]:
            others.append(pair)
        else:
            spanning.append(pair)
            piece_of[piece_of == piece_of[pair.source]] = piece_of[pair.target]
    return spanning + others
