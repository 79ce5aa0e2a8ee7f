import numpy as np
import pytest
from scipy.sparse import csr_array

from lexbridge.models.arrays import unit_rows
from lexbridge.training.linalg.factorising import truncated_svd
from lexbridge.training.linalg.mapping import normalise, orthogonal_maps, whitened_maps
from lexbridge.training.text.cooccurrence import window_counts
from lexbridge.training.text.corpus import Corpus


def test_window_counts_are_weighted_by_distance_and_stop_at_sentence_ends():
    corpus = Corpus(np.array([0, 1, 2, 0, 0], np.int32), np.array([0, 3, 5]), np.array([0, 2]))
    assert window_counts(corpus, 3, 2, [1, 0.5]).toarray().tolist() == [[2, 1], [1, 0], [0.5, 1]]


def test_truncated_svd_gives_the_similarities_of_an_exact_one():
    random = np.random.default_rng(0)
    matrix = (random.normal(size=(200, 8)) @ random.normal(size=(8, 120))).astype(np.float32)
    left, values, _ = np.linalg.svd(matrix, full_matrices=False)
    found = truncated_svd(csr_array(matrix), 5, random)
    assert found @ found.T == pytest.approx(left[:, :5] * values[:5] @ left[:, :5].T, abs=0.01)


@pytest.mark.parametrize("maps", [orthogonal_maps, whitened_maps])
def test_a_map_learned_from_some_rows_brings_the_others_together(maps):
    random = np.random.default_rng(0)
    source = random.normal(size=(300, 10)).astype(np.float32)
    target = (source @ np.linalg.qr(random.normal(size=(25, 25)))[0][:10]).astype(np.float32)
    source_map, target_map = maps(source[:200], target[:200])
    assert (unit_rows(source[200:] @ source_map) * unit_rows(target[200:] @ target_map)).sum(1).min() > 0.99


def test_normalising_centres_twice_and_leaves_out_words_with_no_vector():
    vectors = np.random.default_rng(0).normal(3, size=(50, 7)).astype(np.float32)
    once = unit_rows(vectors - vectors.mean(0))
    expected = np.insert(unit_rows(once - once.mean(0)), 9, 0, axis=0)
    assert normalise(np.insert(vectors, 9, 0, axis=0)) == pytest.approx(expected, abs=1e-5)
