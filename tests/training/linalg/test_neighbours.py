from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from lexbridge.models.arrays import NO_WORD, unit_rows
from lexbridge.training.linalg.neighbours import Neighbours, match, nearest, nearest_both
from lexbridge.training.linalg.space import Space, similarities
from lexbridge.training.runtime.workers import Executor, working


def whole_numbers(random, words, dense, sparse):
    """Small integers keep every product exact, and make ties common."""
    values = random.integers(-2, 3, (words, dense + sparse)).astype(np.float32)
    return Space(values[:, :dense].copy(), csr_array(values[:, dense:])), values


@given(
    st.integers(1, 40),
    st.integers(1, 40),
    st.integers(0, 4),
    st.integers(0, 4),
    st.integers(1, 8),
    st.integers(0),
)
def test_search_equals_brute_force_ties_included(rows, columns, dense, sparse, k, seed):
    random = np.random.default_rng(seed)
    source, source_values = whole_numbers(random, rows, dense, sparse)
    target, target_values = whole_numbers(random, columns, dense, sparse)
    exact = source_values @ target_values.T
    for found, scores in zip(nearest_both(source, target, k), (exact, exact.T), strict=True):
        expected = np.argsort(-scores, axis=1, stable=True)[:, :k]
        assert np.array_equal(found.ids[:, : expected.shape[1]], expected)
        assert (found.ids[:, expected.shape[1] :] == NO_WORD).all()
    sources, targets = (random.integers(size, size=30, dtype=np.int32) for size in (rows, columns))
    assert np.array_equal(similarities(source, target, sources, targets), exact[sources, targets])


def test_search_across_many_tiles():
    random = np.random.default_rng(0)
    source, source_values = whole_numbers(random, 600, 6, 6)
    target, target_values = whole_numbers(random, 4500, 6, 6)
    expected = np.argsort(-source_values @ target_values.T, axis=1, stable=True)[:, :7]
    assert np.array_equal(nearest(source, target, 7).ids, expected)


def test_very_sparse_words_are_searched_exactly():
    random = np.random.default_rng(0)
    source, target = (
        random.integers(1, 9, (size, 50)) * (random.random((size, 50)) < 0.05) for size in (90, 300)
    )
    expected = np.argsort(-source @ target.T, axis=1, stable=True)[:, :5]
    assert np.array_equal(nearest(csr_array(source), csr_array(target), 5).ids, expected)


def test_scores_do_not_depend_on_the_number_of_workers(tmp_path):
    source, target = np.random.default_rng(0).normal(size=(2, 4100, 24)).astype(np.float32)

    def found(workers):
        with ThreadPoolExecutor(2) as pool, working(Executor(pool, lambda: workers), tmp_path):
            matches = match(source, target, 5, hubness_among=1000, exact_within=3900)
        return [part.tobytes() for part in (*matches.forward, *matches.backward)]

    assert found(1) == found(3)


def test_a_word_with_no_neighbour_has_no_mutual_partner():
    forward = Neighbours.empty(3, 2).offer(np.int32([0, 2]), np.int32([1, 1]), [0.2, 0.6])
    backward = Neighbours.empty(2, 2).offer(np.int32([1, 1]), np.int32([0, 2]), [0.2, 0.6])
    assert forward.mutual_partners(backward).tolist() == [NO_WORD, NO_WORD, 1]
    assert backward.hubness() == pytest.approx([0, 0.4])


def test_csls_demotes_a_hub():
    # The similarities are the source rows. Target 0 is nearest to both sources.
    source = np.array([[0.9, 0.1], [0.8, 0.7]], np.float32)
    matches = match(source, np.eye(2, dtype=np.float32), 2, neighbours=2)
    assert matches.target_hubness == pytest.approx([0.85, 0.4])
    assert matches.forward.ids.tolist() == [[0, 1], [1, 0]]
    assert matches.forward.scores[1] == pytest.approx([1.4 - 0.75 - 0.4, 1.6 - 0.75 - 0.85], abs=1e-6)
    assert [side.tolist() for side in matches.mutual()] == [[0, 1], [0, 1]]


def test_clustered_search_finds_nearly_all_of_the_exact_first_choices():
    random = np.random.default_rng(0)
    meanings = random.normal(size=(9000, 16))
    source, target = (unit_rows(meanings + 0.3 * random.normal(size=meanings.shape)) for _ in range(2))
    exact = match(source, target, 3, hubness_among=500)
    clustered = match(source, target, 3, hubness_among=500, exact_within=500)
    assert (exact.forward.ids[:, 0] == clustered.forward.ids[:, 0]).mean() > 0.99
    assert all(len(set(row)) == 3 for row in clustered.backward.ids.tolist())


def test_similarities_of_short_rows_with_long_ones():
    random = np.random.default_rng(0)
    source, target = random.integers(1, 4, (2, 30, 200)) * (
        random.random((2, 30, 200)) < random.random((2, 30, 1))
    )
    sources, targets = random.integers(30, size=(2, 300), dtype=np.int32)
    found = similarities(Space.of(csr_array(source)), Space.of(csr_array(target)), sources, targets)
    assert np.array_equal(found, (source @ target.T)[sources, targets])
