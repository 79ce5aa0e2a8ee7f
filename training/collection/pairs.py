"""Counts the families of words that occur near each other."""

from typing import NamedTuple

import numpy as np

from lexbridge.models.arrays import Ids
from lexbridge.models.collections.statistics import Unsigned, family_codes
from lexbridge.training.collection.counting import Batch

FAMILY_BITS = 16
"""Pairs are counted for as many of the commonest families as these can number."""
_WINDOW = 5
"""Content words."""


class PairCounts(NamedTuple):
    pairs: Unsigned
    counts: Unsigned
    family_totals: Unsigned


def count_pairs(sample: list[Batch], families: Ids, min_documents: int) -> PairCounts:
    """A pair counts once in a document. Those in fewer than `min_documents` add to the totals alone."""
    codes = np.concatenate([_distinct_in_documents(batch, families) for batch in sample])
    pairs, counts = np.unique(codes, return_counts=True)
    size = int(families.max()) + 1
    sides = np.divmod(pairs, 1 << FAMILY_BITS)
    totals = sum(np.bincount(side, counts, size) for side in sides)
    is_kept = counts >= min_documents
    codes = family_codes(sides[0][is_kept]) + family_codes(sides[1][is_kept])
    order = codes.argsort(stable=True)
    return PairCounts(codes[order], counts[is_kept][order].astype(np.uint32), np.asarray(totals, np.uint32))


def _packed(first: Ids, second: Ids) -> Unsigned:
    """One number for two families, in either order."""
    low, high = np.minimum(first, second).astype(np.uint32), np.maximum(first, second).astype(np.uint32)
    return np.asarray(low << FAMILY_BITS | high, np.uint32)


def _distinct_in_documents(batch: Batch, families: Ids) -> Unsigned:
    """Each pair, as many times as there are documents that hold it."""
    words = families[batch.words]
    words, documents = words[words >= 0], batch.documents[words >= 0]
    held = []
    for gap in range(1, _WINDOW + 1):
        is_pair = (documents[gap:] == documents[:-gap]) & (words[gap:] != words[:-gap])
        held.append((documents[gap:].astype(np.uint64) << 32 | _packed(words[gap:], words[:-gap]))[is_pair])
    ordered = np.sort(np.concatenate(held))
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]]).astype(np.uint32)
