"""Counts the runs of words that recur, and finds them in a text."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexbridge.models.arrays import NO_WORD, Counts, Ids, Mask
from lexbridge.training.linalg.sorting import place_of, positions_by_word
from lexbridge.training.runtime.kernels import blocks, in_threads, kernel
from lexbridge.training.text.corpus import AFTER_BREAK, Corpus

LONGEST = 6
_FEWEST_OCCURRENCES = 2
_MOST_OF_A_LENGTH = 1_000_000
_TOKENS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Occurrences:
    """In the order of the text."""

    entries: Ids
    starts: Ids

    def offsets(self, token_offsets: Counts) -> Counts:
        """Where the occurrences of each span of tokens start."""
        return np.searchsorted(self.starts, token_offsets.astype(np.int32))


@dataclass(frozen=True)
class Ngrams:
    """A trie. The first nodes are the vocabulary's words, and the rest are ordered by parent and word."""

    parents: Ids
    """The n-gram without its last word."""
    last_words: Ids
    counts: Ids

    @cached_property
    def words(self) -> int:
        return int(np.count_nonzero(self.parents == NO_WORD))

    @cached_property
    def levels(self) -> list[slice]:
        """The nodes of each length, from 2 up."""
        levels, start = [], self.words
        while start < len(self.parents):
            stop = int(np.searchsorted(self.parents, start))
            levels.append(slice(start, stop))
            start = stop
        return levels

    @cached_property
    def suffixes(self) -> Ids:
        """The n-gram without its first word, which recurs wherever the whole does."""
        suffixes = np.full(len(self.parents), NO_WORD, np.int32)
        for level in self.levels:
            shorter, words = suffixes[self.parents[level]], self.last_words[level]
            suffixes[level] = words if level.start == self.words else self.children(shorter, words)
        return suffixes

    def children(self, nodes: Ids, words: Ids) -> Ids:
        """Each node with one more word, or `NO_WORD`."""
        return _children(self._child_starts, self.last_words, nodes, words)

    def members(self, nodes: Ids) -> Ids:
        """(nodes, LONGEST): their words, and then `NO_WORD`."""
        chain = [nodes]
        for _ in range(LONGEST - 1):
            chain.append(np.where(chain[-1] == NO_WORD, NO_WORD, self.parents[chain[-1]]))
        backwards = np.column_stack(chain)
        places = (backwards != NO_WORD).sum(1, keepdims=True) - 1 - np.arange(LONGEST)
        words = self.last_words[np.take_along_axis(backwards, places.clip(0), 1)]
        return np.where(places < 0, NO_WORD, words).astype(np.int32)

    def find(self, corpus: Corpus, single: Ids, entry_of_node: Ids) -> Occurrences:
        """Each token as its entry in `single`, and each longer n-gram that has an entry."""
        trie, text = (
            (self._child_starts, self.last_words, entry_of_node),
            (corpus.tokens, continuing(corpus), single),
        )
        parts = blocks(len(single), _TOKENS_AT_ONCE)
        found = in_threads(lambda part: _find(trie, text, part.start, part.stop), parts)
        return Occurrences(*np.hstack([np.zeros((2, 0), np.int32), *found]))

    @cached_property
    def _child_starts(self) -> Ids:
        children = np.bincount(self.parents[self.words :], minlength=len(self.parents))
        return np.cumsum(np.append(self.words, children)).astype(np.int32)


def continuing(corpus: Corpus) -> Mask:
    """(tokens + 1,): whether nothing but a space parts each token from the one before."""
    continues = np.append(corpus.written() & AFTER_BREAK == 0, False)
    continues[corpus.sentence_starts] = False
    return continues


def count_ngrams(corpus: Corpus, words: int, unit_offsets: Counts, fewest_units: int) -> Ngrams:
    """The n-grams that at least that many units hold, such as documents. None crosses punctuation.

    Where too many of one length recur, the rarest go, and so do longer ones that are as rare.
    """
    following = np.empty((len(corpus.tokens), 2), np.int32)
    following[:, 0] = np.where(continuing(corpus)[1:], np.roll(corpus.tokens, -1), NO_WORD)
    following[:, 1] = np.repeat(np.arange(len(unit_offsets) - 1), np.diff(unit_offsets))
    ends, starts = positions_by_word(corpus.tokens, words)
    levels: list[tuple[np.ndarray, ...]] = [(np.full(words, NO_WORD), np.arange(words), np.diff(starts))]
    first, fewest = 0, _FEWEST_OCCURRENCES
    for _ in range(LONGEST - 1):
        nodes = len(starts) - 1
        parents, last_words, ends, starts = _extend(following, ends, starts, words, fewest, fewest_units)
        if len(counts := np.diff(starts)) > _MOST_OF_A_LENGTH:
            fewest = 1 + int(np.sort(counts)[-_MOST_OF_A_LENGTH - 1])
            kept = counts >= fewest
            parents, last_words, ends = parents[kept], last_words[kept], ends[np.repeat(kept, counts)]
            starts = np.append(0, np.cumsum(counts[kept]))
        levels.append((parents + first, last_words, np.diff(starts)))
        first += nodes
    return Ngrams(*(np.concatenate(column).astype(np.int32) for column in zip(*levels, strict=True)))


@kernel
def _extend(
    following: Ids, ends: Ids, starts: Counts, words: int, fewest: int, fewest_units: int
) -> tuple[Ids, Ids, Ids, Counts]:
    """`ends` are the last positions of each n-gram's occurrences. Gives the same for the longer ones."""
    room = len(ends) // fewest + 1
    parents, last_words = np.empty(room, np.int32), np.empty(room, np.int32)
    new_ends, new_starts = np.empty(len(ends), np.int32), np.zeros(room + 1, np.int64)
    counts, units, last_unit = (
        np.zeros(words, np.int32),
        np.zeros(words, np.int32),
        np.full(words, -1, np.int32),
    )
    met, slots = np.empty(words, np.int32), np.full(words, -1, np.int64)
    found = 0
    for node in range(len(starts) - 1):
        group, distinct, first = ends[starts[node] : starts[node + 1]], 0, found
        for at in group:
            word, unit = following[at, 0], following[at, 1]
            if word != NO_WORD:
                if not counts[word]:
                    met[distinct] = word
                    distinct += 1
                counts[word] += 1
                units[word] += last_unit[word] != unit
                last_unit[word] = unit
        for word in met[:distinct]:
            if counts[word] >= fewest and units[word] >= fewest_units:
                parents[found], last_words[found] = node, word
                found += 1
        if found - first > 1:
            last_words[first:found].sort()
        for child in range(first, found):
            slots[last_words[child]] = new_starts[child]
            new_starts[child + 1] = new_starts[child] + counts[last_words[child]]
        for at in group[: len(group) * (found > first)]:
            word = following[at, 0]
            if word != NO_WORD and slots[word] >= 0:
                new_ends[slots[word]] = at + 1
                slots[word] += 1
        for word in met[:distinct]:
            counts[word], units[word], last_unit[word], slots[word] = 0, 0, -1, -1
    return parents[:found], last_words[:found], new_ends[: new_starts[found]], new_starts[: found + 1]


@kernel
def _children(child_starts: Ids, last_words: Ids, nodes: Ids, words: Ids) -> Ids:
    children = np.full(len(nodes), NO_WORD, np.int32)
    for at, node in enumerate(nodes):
        if node != NO_WORD:
            children[at] = place_of(last_words, child_starts[node], child_starts[node + 1], words[at])
    return children


@kernel
def _find(trie: tuple[Ids, Ids, Ids], text: tuple[Ids, Mask, Ids], first: int, last: int) -> Ids:
    """(2, occurrences): the entries and their starts."""
    (child_starts, last_words, entry_of_node), (tokens, continues, single) = trie, text
    occurrences, found = np.empty((2, LONGEST * (last - first)), np.int32), 0
    for start in range(first, last):
        node, entry, at = int(tokens[start]), single[start], start + 1
        while node != NO_WORD:
            if entry != NO_WORD:
                occurrences[0, found], occurrences[1, found] = entry, start
                found += 1
            if not continues[at]:
                break
            node = place_of(last_words, child_starts[node], child_starts[node + 1], tokens[at])
            entry, at = entry_of_node[node], at + 1
    return occurrences[:, :found].copy()
