from collections import Counter
from itertools import product
from unittest.mock import patch

import numpy as np
import pytest
from corpora import lines, shards
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import vstack

from lexbridge.training.linalg.pairs import Pairs
from lexbridge.training.methods.auto.word_alignment import WordAlignment
from lexbridge.training.text import cooccurrence
from lexbridge.training.text.cooccurrence import sharded_window_counts, span_counts
from lexbridge.training.text.sampling import sample_passages
from lexbridge.training.text.shards import PairedShards

SENTENCES = st.lists(st.lists(st.integers(0, 6), max_size=6), min_size=1, max_size=4)


@given(st.lists(SENTENCES, min_size=1, max_size=7))
def test_window_counts_over_shards_equal_a_plain_count(parts):
    weights, expected = [1.0, 0.5], np.zeros((7, 4))
    for sentence in (sentence for part in parts for sentence in part):
        for (here, word), (there, context) in product(enumerate(sentence), repeat=2):
            if 0 < abs(here - there) <= 2 and context < 4:
                expected[word, context] += weights[abs(here - there) - 1]
    with patch.multiple(cooccurrence, _WORDS_IN_FIRST_BAND=2, _SHARDS_AT_ONCE=2):
        bands = sharded_window_counts(shards(7, *map(lines, parts)), 4, weights)
    assert vstack([band.load() for band in bands]).toarray().tolist() == expected.tolist()


@given(SENTENCES)
def test_span_counts_equal_a_plain_count(sentences):
    text = lines(sentences)
    expected = [[Counter(sentence)[word] for word in range(7)] for sentence in sentences]
    assert span_counts(text.tokens, text.sentence_starts, 7).toarray().tolist() == expected


def common_and_rare():
    """Three shards. Each has 300 lines of the common words 0 and 1, and one line of a word of its own."""
    parts = [lines([[0, 1]] * 150 + [[0, 2 + shard]] + [[0, 1]] * 150) for shard in range(3)]
    return PairedShards(shards(5, *parts), shards(5, *parts))


def test_a_sample_fits_its_limit_and_keeps_the_passages_of_rare_words():
    sample = sample_passages(common_and_rare(), 400)
    assert sample.source.word_counts(5).tolist() == [100, 97, 1, 1, 1]
    assert sample.target.tokens.tolist() == sample.source.tokens.tolist()
    assert sample_passages(common_and_rare(), 903 * 4).source.documents == 903


def test_sampling_does_not_make_translations_look_unclear():
    text, words = common_and_rare(), np.arange(2, dtype=np.int32)
    assert WordAlignment(text, text, 400).parallelness(Pairs(words, words)) == pytest.approx(1)
