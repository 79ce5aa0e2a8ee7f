"""From the second pass's candidates to the lexicon that is published."""

from dataclasses import replace

import numpy as np

from lexbridge.models.arrays import NO_WORD, Floats, Ids, unit_rows
from lexbridge.models.learned import Learned, LearnedSide, Ranking
from lexbridge.training.linalg.pairs import Pairs
from lexbridge.training.linalg.space import Space, similarities
from lexbridge.training.linalg.top_k import Neighbours
from lexbridge.training.methods.auto.entries.writing import vocabulary_of
from lexbridge.training.methods.auto.first_pass import WordEvidence
from lexbridge.training.methods.auto.ranking.entry_ranker import score
from lexbridge.training.methods.auto.ranking.lists import ranking
from lexbridge.training.methods.auto.ranking.selection import select
from lexbridge.training.methods.auto.ranking.trees import Trees
from lexbridge.training.methods.auto.second_pass import EntryCandidates
from lexbridge.training.runtime.kernels import blocks, in_threads
from lexbridge.training.runtime.memory import release_freed_memory

_COMMON_WORDS = 5_000


def ranked_lexicon(words: WordEvidence, candidates: EntryCandidates, trees: Trees) -> Learned:
    """Uses up the candidates' features."""
    sides, scored = candidates.sides, (score(candidates, 0, trees), score(candidates, 1, trees))
    present = {name.partition(".")[0] for name in candidates.features}
    sources = {name: column for column, name in enumerate(trees.sources) if name in present}
    candidates.features.clear()  # they are most of the run's memory
    release_freed_memory()
    chosen = select(sides, scored)
    members = [entries.members[each.published] for entries, each in zip(sides, chosen, strict=True)]
    vectors = [_vectors(words.vectors[side], members[side]) for side in (0, 1)]

    def learned_side(side: int) -> LearnedSide:
        entries, own, pairs = sides[side], chosen[side], scored[side].pairs
        pairs = Pairs(own.new_ids[pairs.sources], chosen[1 - side].new_ids[pairs.targets])
        known = words.known.reversed() if side else words.known
        ranked = ranking(replace(scored[side], pairs=pairs), len(own.published), known, sources)
        return LearnedSide(
            words.languages[side],
            vocabulary_of(entries, own.published, own.is_name),
            ranked,
            vectors[side],
            _hubness(ranked, vectors[side], vectors[1 - side]),
            own.traits(entries),
        )

    source, target = in_threads(learned_side, (0, 1))
    return Learned(source, target, _quality(source.ranking, words.known, len(words.vocabularies[0])))


def _vectors(of_words: Floats, members: Ids) -> Floats:
    """A term's vector is the mean of its words'."""
    if len(members) == len(of_words):
        return of_words
    vectors = np.empty((len(members), of_words.shape[1]), np.float32)

    def fill(block: slice) -> None:
        first, *others = members[block].T
        sums = of_words[first]
        for words in others:
            sums[words != NO_WORD] += of_words[words[words != NO_WORD]]
        vectors[block] = unit_rows(sums)

    list(in_threads(fill, blocks(len(members), 2_048)))
    return vectors


def _hubness(ranked: Ranking, own: Floats, other: Floats) -> Floats:
    """With no search: an entry's translations stand in for its nearest neighbours."""
    pairs = Pairs.listed_in(Neighbours(ranked.targets, ranked.scores))[0]
    cosines = similarities(Space.of(own), Space.of(other), *pairs.sides)
    return Neighbours.empty(len(own), 5).offer(*pairs.sides, cosines).hubness()


def _quality(ranked: Ranking, known: Pairs, words: int) -> float:
    """The mean confidence of the commonest words, leaving out those whose translation was given."""
    learned = np.delete(ranked.confidences[:words, 0], np.unique(known.sources))
    return float(learned[:_COMMON_WORDS].mean()) if len(learned) else 1.0
