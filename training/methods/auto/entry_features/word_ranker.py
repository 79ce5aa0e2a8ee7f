"""What the first pass found on a pair of single words. A name shares it with the word that it looks like."""

import numpy as np

from lexbridge.models.arrays import NO_WORD
from lexbridge.training.linalg.pairs import Pairs, log_softmax
from lexbridge.training.linalg.top_k import Neighbours
from lexbridge.training.methods.auto.entries.candidates import Entries
from lexbridge.training.methods.auto.entry_features import (
    ByDirection,
    EntryFeatures,
    EntrySource,
    ProposedPairs,
    against_best,
    picked,
)

_DEPTHS = (10_000, 20), (30_000, 10)
"""So many of the commonest words propose so many candidates each."""
_RARE_DEPTH = 6
_UNSEEN = -16.0


class WordRanker(EntrySource):
    def proposals(self) -> tuple[Pairs, Pairs]:
        scored, depth = self.findings.scored, _DEPTHS[0][1]
        lists = scored.pairs.best(scored.scores, scored.shape, depth)
        (source, target), known = self.findings.sides, self.findings.words.known
        return (
            Pairs.union(_proposed(lists[0], source, target), known),
            Pairs.union(_proposed(lists[1], target, source), known.reversed()),
        )

    def features(self, pairs: ProposedPairs) -> EntryFeatures:
        findings, scored = self.findings, self.findings.scored
        source, target = findings.sides
        words = Pairs(source.members[pairs.sources, 0], target.members[pairs.targets, 0])
        is_single = (source.lengths[pairs.sources] == 1) & (target.lengths[pairs.targets] == 1)
        positions = np.where(is_single, scored.pairs.positions_of(words), NO_WORD)
        scores = picked(scored.scores, positions, -30) + 2 * np.log(pairs.own_shares)
        forward, backward = (
            np.where(positions == NO_WORD, _UNSEEN, np.maximum(log_softmax(scores, side), _UNSEEN))
            for side in pairs.sides
        )
        # Halved one by one, since they are many.
        first_pass: dict[str, np.ndarray] = {
            name: (picked(values, positions) * pairs.own_shares).astype(np.float16)
            for name, values in findings.words.candidates.features.items()
        }
        return {
            "word_ranker.score": scores,
            **against_best(
                "word_ranker.log_probability", ByDirection(forward, backward), pairs, findings.shape
            ),
            **first_pass,
        }


def _proposed(found: Neighbours, own: Entries, other: Entries) -> Pairs:
    depths = np.full(len(found.ids), _RARE_DEPTH)
    for words, depth in reversed(_DEPTHS):
        depths[:words] = depth
    found.ids[np.arange(found.ids.shape[1]) >= depths[:, None]] = NO_WORD
    pairs = Pairs.listed_in(found)[0]
    pairs = Pairs.union(pairs, _to_names(pairs, own))
    return Pairs.union(pairs, _to_names(pairs.reversed(), other).reversed())


def _to_names(pairs: Pairs, entries: Entries) -> Pairs:
    """The pairs whose source is also a name, with the name in its place."""
    homographs = entries.capitals.homographs
    pairs = pairs[np.isin(pairs.sources, homographs)]
    return Pairs(
        (len(entries.vocabulary) + np.searchsorted(homographs, pairs.sources)).astype(np.int32), pairs.targets
    )
