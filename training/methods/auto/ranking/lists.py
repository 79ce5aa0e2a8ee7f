"""Each published entry's list of translations."""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit

from lexbridge.models.arrays import NO_WORD, Floats
from lexbridge.models.learned import Ranking
from lexbridge.models.results import STORED_TRANSLATIONS
from lexbridge.training.linalg.pairs import Pairs
from lexbridge.training.linalg.top_k import Neighbours
from lexbridge.training.methods.auto.ranking.entry_ranker import Scored

_KNOWN_CONFIDENCE = 0.99
_EXPLAINED = 5
"""So many of an entry's translations keep their evidence."""


def ranking(scored: Scored, entries: int, known: Pairs, sources: Mapping[str, int]) -> Ranking:
    """The user's known pairs come first. Pairs with `NO_WORD` are left out, and repeats count once.

    `sources` gives the column of each source of evidence among the contributions.
    """
    rows = np.flatnonzero(np.minimum(*scored.pairs.sides) != NO_WORD)
    rows = rows[np.argsort(-scored.scores[rows], stable=True)]
    rows = rows[np.unique(scored.pairs[rows].codes, return_index=True)[1]]
    is_known = scored.pairs.are_in(known)
    order = scored.scores[rows] + 1000 * is_known[rows]
    chosen = (
        Neighbours.empty(entries, STORED_TRANSLATIONS)
        .offer(scored.pairs.sources[rows], rows.astype(np.int32), order)
        .ids
    )

    def listed(values: np.ndarray, places: int = STORED_TRANSLATIONS) -> Floats:
        return np.append(values.astype(np.float32), np.float32(0))[chosen[:, :places]]

    return Ranking(
        np.append(scored.pairs.targets, np.int32(NO_WORD))[chosen],
        listed(scored.scores),
        np.minimum.accumulate(listed(np.where(is_known, _KNOWN_CONFIDENCE, expit(scored.scores))), axis=1),
        {name: listed(scored.contributions[:, column], _EXPLAINED) for name, column in sources.items()},
    )
