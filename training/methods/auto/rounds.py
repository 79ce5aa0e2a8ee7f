"""Ranks words, finds more evidence with the resulting lexicon, and ranks again until little changes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from lexbridge.training.linalg.pairs import Pairs
from lexbridge.training.methods.auto.features import RoundState, Source
from lexbridge.training.methods.auto.features.alignment import Alignment
from lexbridge.training.methods.auto.features.family import Family
from lexbridge.training.methods.auto.features.foreign_words import ForeignWords
from lexbridge.training.methods.auto.features.frequency import Frequency
from lexbridge.training.methods.auto.features.shape import Shape
from lexbridge.training.methods.auto.features.similarity import Similarity
from lexbridge.training.methods.auto.features.spelling import Spelling
from lexbridge.training.methods.auto.ranking.word_ranker import Weights, WordCandidates
from lexbridge.training.methods.auto.seeding import Start
from lexbridge.training.methods.auto.spaces.views import Views
from lexbridge.training.methods.auto.word_alignment import WordAlignment
from lexbridge.training.runtime import progress
from lexbridge.training.runtime.kernels import in_threads
from lexbridge.training.runtime.memory import release_freed_memory
from lexbridge.training.text.sentence_mining import SentenceMiner

SOURCES: list[type[Source]] = [Similarity, Alignment, Spelling, Family, Shape, ForeignWords, Frequency]

_CANDIDATES_KEPT = 20
_SETTLED = 0.85


@dataclass(frozen=True)
class LastRound:
    candidates: WordCandidates
    state: RoundState


def run_rounds(
    views: Views, start: Start, weights: Weights, most_rounds: int, aligned_words: int
) -> LastRound:
    sources, aligned = list(in_threads(lambda source: source(views), SOURCES)), _aligner(views, aligned_words)
    state, kept = (
        RoundState(start.trusted, views.shared(start.trusted), None, views.parallel_alignment),
        start.trusted,
    )
    with progress.task("Ranking words", 1 + most_rounds) as advance:
        for number in range(most_rounds):
            candidates = _candidates(sources, kept, state, start, views.problem.shape)
            scored = candidates.scored(weights, start.held_out)
            unchanged = np.count_nonzero(scored.trusted.are_in(state.trusted))
            if number and unchanged >= _SETTLED * len(scored.trusted):
                return LastRound(candidates, state)
            trusted, lexicon = Pairs.union(scored.trusted, start.known), scored.lexicon()
            kept, hard_negatives = scored.leading(_CANDIDATES_KEPT), scored.pairs
            del candidates, scored, state
            release_freed_memory()
            alignment = aligned(lexicon)
            state = RoundState(trusted, views.shared(trusted, hard_negatives), lexicon, alignment)
            advance(1)
        return LastRound(_candidates(sources, kept, state, start, views.problem.shape), state)


def _candidates(
    sources: list[Source], kept: Pairs, state: RoundState, start: Start, shape: tuple[int, int]
) -> WordCandidates:
    # Side by side, since each has steps that use one core.
    pairs = Pairs.union(kept, *in_threads(lambda source: source.proposals(state), sources))
    found = in_threads(lambda source: source.features(pairs, state), sources)
    features = {name: values for each in found for name, values in each.items()}
    parallelness = np.full(len(pairs), start.parallelness, np.float32)
    if alignment := state.alignment:
        parallelness[alignment.covers(pairs)] += (1 - start.parallelness) * alignment.parallelness(
            state.trusted
        )
    return WordCandidates(pairs, shape, features, parallelness)


def _aligner(views: Views, most_words: int) -> Callable[[csr_array], WordAlignment | None]:
    """Aligns the parallel lines, and the sentences that a lexicon matches in comparable documents."""
    problem = views.problem
    parallel, paired = problem.parallel, problem.paired
    if not (problem.comparable and paired):
        return lambda lexicon: views.parallel_alignment
    miner = SentenceMiner(problem.comparable)

    def aligned(lexicon: csr_array) -> WordAlignment:
        mined = miner.matches(csr_array(lexicon.sqrt()))
        alignment = WordAlignment(parallel + mined if parallel else mined, paired, most_words)
        mined.discard()
        return alignment

    return aligned
