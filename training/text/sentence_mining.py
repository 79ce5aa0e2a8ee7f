"""Inside each document pair, finds the sentences that say the same thing by the lexicon so far."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from lexbridge.models.arrays import Counts, Floats, Ids
from lexbridge.training.linalg.space import SparseParts, sparse_parts
from lexbridge.training.runtime import progress
from lexbridge.training.runtime.kernels import kernel
from lexbridge.training.runtime.workers import Stored, parallel_map, sharing
from lexbridge.training.text.cooccurrence import span_counts, spans_holding
from lexbridge.training.text.corpus import Bitext, Corpus, cut
from lexbridge.training.text.shards import PairedShards, Shard, ShardPair, Shards, load_pair, store_pair

_LONGEST_PASSAGE = 60
_WEAKEST_MATCH = 0.09
_NEIGHBOUR_WEIGHT = 0.15  # Translated sentences come in runs.
_WIDEST_SEARCH = 4_000  # Longer documents are matched part by part, to keep the work linear.


class SentenceMiner:
    def __init__(self, documents: PairedShards) -> None:
        self._documents = documents
        self._rarities = _rarity(documents.source), _rarity(documents.target)

    def matches(self, lexicon: csr_array) -> PairedShards:
        """Pairs of passages, each as a document. `lexicon` weighs each pair of words from 0 to 1."""
        shards = self._documents.parts
        with sharing((lexicon, *self._rarities)) as shared:
            found = progress.steps(
                "Mining sentences", parallel_map(partial(_match_shard, shared), shards), len(shards)
            )
            return PairedShards.of(found, self._documents.shape)


def _rarity(text: Shards) -> Floats:
    """Each word's inverse frequency among the passages."""
    holding, passages = np.full(len(text.counts), 0.5), 1
    for shard_holding, shard_passages in parallel_map(partial(_count_passages, len(holding)), text.parts):
        holding += shard_holding
        passages += shard_passages
    return np.asarray(np.log(passages / holding), np.float32)


def _count_passages(words: int, shard: Shard) -> tuple[Counts, int]:
    passages = _as_passages(shard.load())
    return spans_holding(passages.tokens, passages.sentence_starts, words), len(passages.sentence_starts) - 1


def _match_shard(shared: Stored[tuple[csr_array, Floats, Floats]], shard: ShardPair) -> ShardPair:
    documents, (lexicon, source_rarity, target_rarity) = load_pair(shard), shared.load()
    source, target = _as_passages(documents.source), _as_passages(documents.target)
    sources, targets = _match_documents(
        _weighted_bags(source, source_rarity),
        source.document_starts,
        _weighted_bags(target, target_rarity),
        target.document_starts,
        sparse_parts(lexicon),
        lexicon.shape[1],
    )
    return store_pair(Bitext(source.as_documents(sources), target.as_documents(targets)))


def _as_passages(corpus: Corpus) -> Corpus:
    """Cut overlong sentences evenly, so that text without full stops has passages too."""
    starts, first_piece = cut(corpus.sentence_starts, -(-np.diff(corpus.sentence_starts) // _LONGEST_PASSAGE))
    return replace(corpus, sentence_starts=starts, document_starts=first_piece[corpus.document_starts])


def _weighted_bags(corpus: Corpus, rarity: Floats) -> SparseParts:
    """(passages, words), rows of length 1. Words that are rare in corpus and document weigh most."""
    bags = sparse_parts(span_counts(corpus.tokens, corpus.sentence_starts, len(rarity)))
    _weigh(bags, corpus.document_starts, rarity)
    return bags


@kernel
def _weigh(bags: SparseParts, document_starts: Counts, rarity: Floats) -> None:
    starts, words, weights = bags
    holding = np.zeros(len(rarity), np.float32)
    for document in range(len(document_starts) - 1):
        first, last = document_starts[document], document_starts[document + 1]
        for entry in range(starts[first], starts[last]):
            holding[words[entry]] += 1
        for passage in range(first, last):
            total = 12.0  # So that a word or two cannot make a strong match.
            for entry in range(starts[passage], starts[passage + 1]):
                local_rarity = np.log((last - first + 20) / holding[words[entry]])
                weights[entry] = min(rarity[words[entry]], local_rarity)
                total += weights[entry]
            for entry in range(starts[passage], starts[passage + 1]):
                weights[entry] = np.sqrt(weights[entry] / total)
        for entry in range(starts[first], starts[last]):
            holding[words[entry]] = 0


@kernel
def _match_documents(
    source_bags: SparseParts,
    source_documents: Counts,
    target_bags: SparseParts,
    target_documents: Counts,
    lexicon: SparseParts,
    target_words: int,
) -> tuple[Ids, Ids]:
    room = source_documents[-1] - source_documents[0] + target_documents[-1] - target_documents[0]
    sources, targets = np.empty(room, np.int32), np.empty(room, np.int32)
    found = 0
    latest_entry = np.full(target_words, -1, np.int64)
    for document in range(len(source_documents) - 1):
        first_source, first_target = source_documents[document], target_documents[document]
        height = source_documents[document + 1] - first_source
        width = target_documents[document + 1] - first_target
        parts = 1 + min(height, width) // _WIDEST_SEARCH
        for part in range(parts if height and width else 0):
            top, bottom = first_source + height * part // parts, first_source + height * (part + 1) // parts
            left, right = first_target + width * part // parts, first_target + width * (part + 1) // parts
            overlaps = _overlaps(source_bags, top, bottom, target_bags, left, right, lexicon, latest_entry)
            for row, column in _clear_matches(overlaps):
                sources[found], targets[found] = top + row, left + column
                found += 1
    return sources[:found], targets[:found]


@kernel
def _overlaps(
    source_bags: SparseParts,
    top: int,
    bottom: int,
    target_bags: SparseParts,
    left: int,
    right: int,
    lexicon: SparseParts,
    latest_entry: Counts,
) -> Floats:
    """The cosine, through the lexicon, of each source passage with each target passage, in a frame of 0."""
    source_starts, source_words, source_weights = source_bags
    target_starts, target_words, target_weights = target_bags
    lexicon_starts, translations, chances = lexicon
    # Each target word's entries form a chain, from `latest_entry` through `earlier`.
    base = target_starts[left]
    earlier = np.empty(target_starts[right] - base, np.int64)
    column_of = np.empty(len(earlier), np.int32)
    for passage in range(left, right):
        for entry in range(target_starts[passage], target_starts[passage + 1]):
            earlier[entry - base], column_of[entry - base] = (
                latest_entry[target_words[entry]],
                passage - left + 1,
            )
            latest_entry[target_words[entry]] = entry
    overlaps = np.zeros((bottom - top + 2, right - left + 2), np.float32)
    for passage in range(top, bottom):
        sums = overlaps[passage - top + 1]
        for entry in range(source_starts[passage], source_starts[passage + 1]):
            word = source_words[entry]
            for option in range(lexicon_starts[word], lexicon_starts[word + 1]):
                weight, other = source_weights[entry] * chances[option], latest_entry[translations[option]]
                while other >= base:
                    sums[column_of[other - base]] += weight * target_weights[other]
                    other = earlier[other - base]
    return overlaps


@kernel
def _clear_matches(overlaps: Floats) -> list[tuple[int, int]]:
    """Each passage's best partner, where it stands clear of the rivals of both."""
    height, width = overlaps.shape[0] - 2, overlaps.shape[1] - 2
    # Passages are numbered sources first. Each keeps its best score, its second best, and its choice.
    best, second = np.zeros(height + width, np.float32), np.zeros(height + width, np.float32)
    choice = np.full(height + width, -1)
    for row in range(height):
        for column in range(width):
            around = overlaps[row, column] + overlaps[row + 2, column + 2]
            score = overlaps[row + 1, column + 1] + _NEIGHBOUR_WEIGHT * around
            if score <= min(second[row], second[height + column]):  # nearly always
                continue
            for passage, partner in ((row, height + column), (height + column, row)):
                if score > second[passage]:
                    second[passage] = min(score, best[passage])
                    if score > best[passage]:
                        best[passage], choice[passage] = score, partner
    matches = []
    for passage, partner in enumerate(choice):
        is_mutual = partner >= 0 and choice[partner] == passage
        if partner >= 0 and not (is_mutual and partner < passage):
            rivals = second[passage] + (second[partner] if is_mutual else best[partner])
            if best[passage] - rivals / 4 > _WEAKEST_MATCH:
                matches.append((min(passage, partner), max(passage, partner) - height))
    return matches
