"""Counting which words stand near which, and which documents they are in."""

from functools import partial
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack, vstack

from lexbridge.models.arrays import Counts, Floats, Ids
from lexbridge.training.linalg.sorting import positions_by_word
from lexbridge.training.runtime import progress
from lexbridge.training.runtime.kernels import blocks, kernel
from lexbridge.training.runtime.workers import Stored, parallel_map, store
from lexbridge.training.text.corpus import Corpus
from lexbridge.training.text.shards import Shard, Shards

_WORDS_IN_FIRST_BAND = 128
_SHARDS_AT_ONCE = 16


def window_counts(corpus: Corpus, words: int, contexts: int, weights: list[float]) -> csr_array:
    """(words, contexts), for context ids below that limit. A context d places away adds weights[d - 1]."""
    positions, word_starts = positions_by_word(corpus.tokens, words)
    by_distance = np.array(weights, np.float32)
    parts = _count_windows(
        corpus.tokens, corpus.sentence_starts, positions, word_starts, contexts, by_distance
    )
    return csr_array(parts, shape=(words, contexts))


def sharded_window_counts(text: Shards, contexts: int, weights: list[float]) -> list[Stored[csr_array]]:
    """`window_counts` of the whole text, in bands of rows. No step holds more than a shard or a band."""
    count = partial(_count_shard, len(text.counts), contexts, weights)
    bands = _bands(len(text.counts))
    totals: list[Stored[csr_array]] = []
    with progress.task("Counting contexts", len(text.parts)) as advance:
        for wave in blocks(len(text.parts), _SHARDS_AT_ONCE):
            counted = list(parallel_map(count, text.parts[wave]))
            earlier = totals
            work = [(band, earlier[number : number + 1]) for number, band in enumerate(bands)]
            totals = list(parallel_map(partial(_add_band, counted), work))
            for used in counted + earlier:
                used.discard()
            advance(len(counted))
    return totals


def span_counts(tokens: Ids, offsets: Counts, words: int) -> csr_array:
    """(spans, words): how often each word is in each span of tokens."""
    return csr_array(_count_spans(tokens, offsets, words), shape=(len(offsets) - 1, words))


def spans_holding(tokens: Ids, offsets: Counts, words: int) -> Counts:
    """How many spans hold each word."""
    return np.bincount(span_counts(tokens, offsets, words).indices, minlength=words)


def _bands(words: int) -> list[slice]:
    """By Zipf's law, bands that double in size hold about as much of the text each."""
    edges = [0]
    while edges[-1] < words:
        edges.append(min(words, max(2 * edges[-1], _WORDS_IN_FIRST_BAND)))
    return [slice(start, stop) for start, stop in pairwise(edges)]


def _count_shard(words: int, contexts: int, weights: list[float], shard: Shard) -> Stored[csr_array]:
    return store(window_counts(shard.load(), words, contexts, weights))


def _add_band(
    counted: list[Stored[csr_array]], work: tuple[slice, list[Stored[csr_array]]]
) -> Stored[csr_array]:
    band, so_far = work
    terms = [total.load() for total in so_far] + [counts.load()[band] for counts in counted]
    # One product adds them all, where a sum would copy the total for each term.
    adder = hstack([eye_array(band.stop - band.start, dtype=np.float32)] * len(terms), format="csr")
    return store(csr_array(adder @ vstack(terms)))


@kernel
def _count_windows(
    tokens: Ids, sentence_starts: Counts, positions: Ids, word_starts: Counts, contexts: int, weights: Floats
) -> tuple[Floats, Ids, Ids]:
    sentence_of = np.repeat(np.arange(len(sentence_starts) - 1).astype(np.int32), np.diff(sentence_starts))
    # Pages of these that are never written take no memory.
    room = min(2 * len(weights) * len(tokens), (len(word_starts) - 1) * contexts) + 1
    values, columns = np.empty(room, np.float32), np.empty(room, np.int32)
    starts, row = np.zeros(len(word_starts), np.int32), np.zeros(contexts + 1, np.float32)
    found = 0
    for word in range(len(word_starts) - 1):
        # Whatever is not a context goes to a spare place, which is never empty. That saves a branch.
        row[contexts] = 1
        for at in positions[word_starts[word] : word_starts[word + 1]]:
            start, stop = sentence_starts[sentence_of[at]], sentence_starts[sentence_of[at] + 1]
            for other in range(max(start, at - len(weights)), min(stop, at + len(weights) + 1)):
                context = np.uint32(min(tokens[other], contexts) if other != at else contexts)
                columns[found] = context
                found += row[context] == 0
                row[context] += weights[abs(other - at) - 1]
        for entry in range(starts[word], found):
            values[entry], row[columns[entry]] = row[columns[entry]], 0
        starts[word + 1] = found
    return values[:found].copy(), columns[:found].copy(), starts


@kernel
def _count_spans(tokens: Ids, offsets: Counts, words: int) -> tuple[Floats, Ids, Ids]:
    values, columns = np.zeros(len(tokens), np.float32), np.empty(len(tokens), np.int32)
    starts, entry_of = np.zeros(len(offsets), np.int32), np.full(words, -1, np.int32)
    found = 0
    for span in range(len(offsets) - 1):
        for word in tokens[offsets[span] : offsets[span + 1]]:
            if entry_of[word] < starts[span]:
                entry_of[word], columns[found] = found, word
                found += 1
            values[entry_of[word]] += 1
        starts[span + 1] = found
    return values[:found].copy(), columns[:found].copy(), starts
