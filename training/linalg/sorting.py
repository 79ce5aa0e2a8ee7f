"""Sorting by a small whole number, searching what is sorted, and finding equal rows."""

import numpy as np

from lexbridge.models.arrays import NO_WORD, Counts, Ids
from lexbridge.training.runtime.kernels import kernel


def row_hashes(rows: Ids) -> Counts:
    """Equal for equal rows, and all but never for others. Numbers sort far more quickly than rows do."""
    return rows @ np.random.default_rng(0).integers(1 << 62, size=rows.shape[1])


@kernel
def positions_by_word(tokens: Ids, words: int) -> tuple[Ids, Counts]:
    """A counting sort: the positions of word 0, then of word 1 and so on, and where each word's start."""
    starts = np.zeros(words + 2, np.int64)
    for word in tokens:
        starts[word + 2] += 1
    starts, positions = np.cumsum(starts), np.empty(len(tokens), np.int32)
    for position, word in enumerate(tokens):
        positions[starts[word + 1]] = position
        starts[word + 1] += 1
    return positions, starts[:-1]


@kernel
def place_of(ordered: Ids, start: int, stop: int, wanted: int) -> int:
    """Where the value stands between those places, or `NO_WORD`: a binary search with no branches."""
    if start == stop:
        return NO_WORD
    place, size = np.uint32(start), np.uint32(stop - start)
    while size > 1:
        half = np.uint32(size >> 1)
        place = np.uint32(place + half * np.uint32(ordered[place + half] <= wanted))
        size = np.uint32(size - half)
    return np.int64(place) if ordered[place] == wanted else NO_WORD  # type: ignore[return-value]
