"""The one nearest-neighbour search, and CSLS on top of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from lexbridge.models.arrays import NO_WORD, Floats, Ids
from lexbridge.training.linalg.search import PROBES, Searched, search_all, search_clusters, searchable
from lexbridge.training.linalg.space import Space
from lexbridge.training.linalg.top_k import Neighbours

__all__ = ["Matches", "Neighbours", "hubness", "match", "mutual_pairs", "nearest", "nearest_both"]

Matrix = Floats | csr_array | Space


@dataclass(frozen=True)
class Matches:
    """CSLS neighbours both ways: 2 sim(x, y) - hubness(x) - hubness(y)."""

    forward: Neighbours
    backward: Neighbours
    source_hubness: Floats
    target_hubness: Floats

    def mutual(self) -> tuple[Ids, Ids]:
        """The pairs that put each other first."""
        return mutual_pairs(self.forward, self.backward)


def mutual_pairs(forward: Neighbours, backward: Neighbours) -> tuple[Ids, Ids]:
    partners = forward.mutual_partners(backward)
    sources = np.flatnonzero(partners != NO_WORD).astype(np.int32)
    return sources, partners[sources]


def nearest(queries: Matrix, targets: Matrix, k: int) -> Neighbours:
    """Each query's k largest inner products."""
    with _searchable(queries, targets) as sides:
        return _exact(*sides, k, 0)[0]


def nearest_both(source: Matrix, target: Matrix, k: int) -> tuple[Neighbours, Neighbours]:
    """`nearest` in both directions, from one matrix product."""
    with _searchable(source, target) as sides:
        return _exact(*sides, k, k)


def hubness(
    source: Matrix, target: Matrix, neighbours: int = 10, among: int | None = None
) -> tuple[Floats, Floats]:
    """Each word's mean similarity to its nearest words of the other side, or of its first `among`."""
    with _searchable(source, target) as sides:
        return _hubness(*sides, neighbours, among)


def match(
    source: Matrix,
    target: Matrix,
    k: int,
    *,
    neighbours: int = 10,
    hubness_among: int | None = None,
    exact_within: int | None = None,
    probes: int = PROBES,
) -> Matches:
    """The k best words by CSLS, both ways. Rows are commonest first.

    With `exact_within`, a pair with a rarer word is compared only if one of the two lies in the other's
    `probes` nearest clusters.
    """
    with _searchable(source, target) as (sources, targets):
        terms = _hubness(sources, targets, neighbours, hubness_among)
        sources, targets = replace(sources, hubness=terms[0]), replace(targets, hubness=terms[1])
        found = Neighbours.empty(sources.words, k), Neighbours.empty(targets.words, k)
        search_all(sources.first(exact_within), targets.first(exact_within), *found)
        if exact_within is not None and exact_within < max(sources.words, targets.words):
            search_clusters(sources, targets, found[0], found[1], probes)
            search_clusters(targets, sources, found[1], found[0], probes)
    return Matches(*found, *terms)


@contextmanager
def _searchable(source: Matrix, target: Matrix) -> Iterator[tuple[Searched, Searched]]:
    with searchable(Space.of(source)) as sources, searchable(Space.of(target)) as targets:
        yield sources, targets


def _exact(source: Searched, target: Searched, k: int, backward_k: int) -> tuple[Neighbours, Neighbours]:
    found = Neighbours.empty(source.words, k), Neighbours.empty(target.words, backward_k)
    search_all(source, target, *found)
    return found


def _hubness(source: Searched, target: Searched, k: int, among: int | None) -> tuple[Floats, Floats]:
    ks = [max(1, min(k, side.first(among).words)) for side in (target, source)]
    if among is None or among * (source.words + target.words) >= source.words * target.words:
        found = _exact(source, target, *ks)
    else:
        found = (
            _exact(source, target.first(among), ks[0], 0)[0],
            _exact(target, source.first(among), ks[1], 0)[0],
        )
    return found[0].hubness(), found[1].hubness()
