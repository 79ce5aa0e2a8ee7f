"""Scores each entry's candidates with the fitted trees. A score is the log odds that the pair is right."""

from dataclasses import dataclass

import numpy as np

from lexbridge.models.arrays import Floats
from lexbridge.training.linalg.pairs import Pairs
from lexbridge.training.linalg.top_k import Neighbours
from lexbridge.training.methods.auto.ranking.trees import ROWS_AT_ONCE, Trees
from lexbridge.training.methods.auto.second_pass import EntryCandidates
from lexbridge.training.runtime.kernels import blocks, in_threads


@dataclass(frozen=True)
class Scored:
    """One direction's pairs, with the entry to translate first."""

    pairs: Pairs
    scores: Floats
    contributions: np.ndarray
    """(pairs, sources of evidence)"""

    def best(self, entries: int) -> Neighbours:
        return Neighbours.empty(entries, 1).offer(*self.pairs.sides, self.scores)


def score(candidates: EntryCandidates, side: int, trees: Trees) -> Scored:
    rows = candidates.proposed[side]
    scores, contributions = (
        np.empty(len(rows), np.float32),
        np.empty((len(rows), len(trees.sources)), np.float16),
    )

    def score_block(block: slice) -> None:
        found = trees.contributions(candidates.columns(side, rows[block]), block.stop - block.start)
        scores[block], contributions[block] = trees.log_odds(found), found

    list(in_threads(score_block, blocks(len(rows), ROWS_AT_ONCE)))
    return Scored((candidates.pairs.reversed() if side else candidates.pairs)[rows], scores, contributions)
