from collections import defaultdict
from dataclasses import replace

import numpy as np
from corpora import corpus
from hypothesis import given
from hypothesis import strategies as st

from lexbridge.training.text.corpus import AFTER_BREAK
from lexbridge.training.text.ngrams import LONGEST, count_ngrams

DOCUMENTS = st.lists(st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=9), max_size=3), max_size=6)


def spelled(ngrams, nodes):
    return [tuple(word for word in row if word >= 0) for row in ngrams.members(np.int32(nodes)).tolist()]


@given(DOCUMENTS, st.integers(1, 3))
def test_counts_and_occurrences_are_those_of_a_plain_search(documents, fewest):
    holders, position = defaultdict(list), 0
    for number, document in enumerate(documents):
        for sentence in document:
            for start in range(len(sentence)):
                for end in range(start + 2, min(start + LONGEST, len(sentence)) + 1):
                    holders[tuple(sentence[start:end])].append((number, position + start))
            position += len(sentence)
    expected = {
        ngram: [start for _, start in found]
        for ngram, found in holders.items()
        if len(found) > 1 and len({number for number, _ in found}) >= fewest
    }
    text = corpus(*documents)
    ngrams = count_ngrams(text, 3, text.document_offsets, fewest)
    nodes = np.arange(len(ngrams.parents), dtype=np.int32)
    words = spelled(ngrams, nodes)
    found = ngrams.find(text, text.tokens, nodes)
    assert {words[node]: found.starts[found.entries == node].tolist() for node in nodes[3:]} == expected
    assert ngrams.counts[3:].tolist() == [len(expected[ngram]) for ngram in words[3:]]
    assert spelled(ngrams, ngrams.suffixes[3:]) == [ngram[1:] for ngram in words[3:]]


def test_no_ngram_crosses_punctuation():
    text = replace(corpus([[0, 1, 2]], [[0, 1, 2]]), surface=np.uint16([0, 0, AFTER_BREAK, 0, 0, 0]))
    ngrams = count_ngrams(text, 3, text.document_offsets, 2)
    assert spelled(ngrams, range(3, len(ngrams.parents))) == [(0, 1)]


def test_where_too_many_ngrams_recur_the_rarest_go(monkeypatch):
    monkeypatch.setattr("lexbridge.training.text.ngrams._MOST_OF_A_LENGTH", 3)
    monkeypatch.setattr("lexbridge.training.text.ngrams._TOKENS_AT_ONCE", 4)
    text = corpus([[0, 1, 2]] * 3 + [[2, 1, 0]] * 2)
    ngrams = count_ngrams(text, 3, text.document_offsets, 1)
    nodes = np.arange(len(ngrams.parents), dtype=np.int32)
    assert spelled(ngrams, nodes[3:]) == [(0, 1), (1, 2), (0, 1, 2)]
    assert np.bincount(ngrams.find(text, text.tokens, nodes).entries).tolist() == [5, 5, 5, 3, 3, 3]
