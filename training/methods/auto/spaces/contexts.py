"""Contexts: a word and its translation have similar neighbours."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array, vstack

from lexbridge.models.arrays import Floats, unit_rows
from lexbridge.training.linalg.factorising import truncated_svd
from lexbridge.training.linalg.mapping import normalise
from lexbridge.training.linalg.pairs import Pairs
from lexbridge.training.linalg.space import Space, unit_sparse_rows
from lexbridge.training.methods.auto.spaces import SharedSpace
from lexbridge.training.methods.auto.spaces.mapped import Unmapped
from lexbridge.training.runtime import progress
from lexbridge.training.runtime.workers import Stored, parallel_map, store
from lexbridge.training.text.cooccurrence import sharded_window_counts
from lexbridge.training.text.shards import Shards

_WINDOW = [1.0, 0.8, 0.6, 0.4, 0.2]
_CONTEXTS = 10_000
_MOST_DIMENSIONS = 300
_UNSEARCHED_DIMENSIONS = 128


class Contexts:
    def __init__(self, source: Shards, target: Shards) -> None:
        self._source, self._target = _association(source), _association(target)
        well_seen = min(np.count_nonzero(text.counts >= 5) for text in (source, target))
        # A map has dimensions squared parameters, and only well-seen words to learn them from.
        self._dimensions = int(np.clip(well_seen // 12, 60, _MOST_DIMENSIONS))

    def factorised(self, random: np.random.Generator, *, is_searched: bool) -> Unmapped:
        """Vectors that propose no candidates can be shorter."""
        dimensions = self._dimensions if is_searched else min(self._dimensions, _UNSEARCHED_DIMENSIONS)
        with progress.task("Factorising contexts"):
            source, target = (
                store(normalise(unit_rows(truncated_svd(rows, dimensions, random))))
                for rows in (self._source, self._target)
            )
        return Unmapped("contexts", (source, target), restore=1, proposed=20 if is_searched else 0)

    def translated(self, lexicon: csr_array) -> SharedSpace:
        """The unfactorised rows, which keep a rare word's few telling neighbours, put through the lexicon."""
        in_target_words = self._source @ lexicon[: self._source.shape[1], : self._target.shape[1]]
        return SharedSpace(
            "translated_contexts",
            Space.of(unit_sparse_rows(csr_array(in_target_words))),
            Space.of(self._target),
        )


def _association(text: Shards) -> csr_array:
    """Positive pointwise mutual information with smoothed contexts (Levy et al., 2015). Unit rows."""
    seen = int(np.flatnonzero(text.counts).max(initial=0)) + 1
    bands = sharded_window_counts(text, min(seen, _CONTEXTS), _WINDOW)
    context_shares = np.sum(list(parallel_map(_context_totals, bands)), 0) ** 0.75
    context_shares /= max(context_shares.sum(), 1)
    rows = csr_array(vstack(list(parallel_map(partial(_associate, context_shares), bands))))
    for band in bands:
        band.discard()
    return rows


def _context_totals(band: Stored[csr_array]) -> Floats:
    return np.asarray(band.load().sum(0))


def _associate(context_shares: Floats, band: Stored[csr_array]) -> csr_array:
    counts = band.load()
    cells = Pairs.stored_in(counts)
    information = np.log(counts.data / counts.sum(1)[cells.sources] / context_shares[cells.targets])
    kept = information > 0
    return unit_sparse_rows(cells[kept].matrix(information[kept], counts.shape))
