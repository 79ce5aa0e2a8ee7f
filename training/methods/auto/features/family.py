"""Word families: if `dance` is `tari`, then `dancer` is likelier to be `penari`."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array

from lexbridge.models.arrays import Floats
from lexbridge.training.linalg.pairs import Pairs
from lexbridge.training.linalg.sorting import row_hashes
from lexbridge.training.linalg.space import Space, scaled_rows, similarities, unit_sparse_rows
from lexbridge.training.methods.auto.features import Features, RoundState, Source
from lexbridge.training.methods.auto.spaces.views import Views
from lexbridge.training.runtime.kernels import blocks, in_threads

_COMMONEST_PIECE = 200


def family_matrix(keys: list[str], vectors: Floats) -> csr_array:
    """(words, words): how far two words of one language share both rare pieces of spelling and meaning."""
    pieces = _pieces(keys)
    transposed = csr_array(pieces.T)
    meanings = Space.of(vectors)

    def spelled_alike(rows: slice) -> tuple[Pairs, Floats]:
        overlap = csr_array(pieces[rows] @ transposed)
        pairs = Pairs.stored_in(overlap)
        alike = (overlap.data > 0.25) & (pairs.sources + rows.start < pairs.targets)
        return Pairs(pairs.sources[alike] + rows.start, pairs.targets[alike]), overlap.data[alike]

    found = list(in_threads(spelled_alike, blocks(len(keys), 4096)))
    pairs = Pairs(
        *(np.concatenate([getattr(part, side) for part, _ in found]) for side in ("sources", "targets"))
    )
    strengths = np.concatenate([overlaps for _, overlaps in found])
    strengths *= similarities(meanings, meanings, pairs.sources, pairs.targets)
    kin = pairs[strengths > 0.08].matrix(strengths[strengths > 0.08], (len(keys), len(keys)))
    kin = csr_array(kin + kin.T)
    # A large family should not outvote a small one.
    return scaled_rows(kin, np.maximum(kin.sum(1), 1) ** -0.5)


def _pieces(keys: list[str]) -> csr_array:
    """Character n-grams weighted by rarity. They are longer in a language with longer words."""
    size = int(np.clip(np.mean([len(key) for key in keys[:10_000]]) * 0.58 + 0.5, 2, 4))
    padded = "".join(f"^{key}$" for key in keys)
    letters = np.frombuffer(padded.encode("utf-32-le", "surrogatepass"), np.int32)
    owners = np.repeat(np.arange(len(keys), dtype=np.int32), [len(key) + 2 for key in keys])
    starts = np.flatnonzero(owners[: 1 - size] == owners[size - 1 :])
    ids = np.unique(row_hashes(sliding_window_view(letters, size)[starts]), return_inverse=True)[1]
    holders = np.bincount(ids)
    weights = np.log((len(keys) + 1) / holders[ids]).astype(np.float32)
    pieces = unit_sparse_rows(csr_array((weights, (owners[starts], ids)), (len(keys), len(holders))))
    pieces.data[holders[pieces.indices] > _COMMONEST_PIECE] = 0
    pieces.eliminate_zeros()
    return pieces


class Family(Source):
    def __init__(self, views: Views) -> None:
        sides = views.problem.source, views.problem.target
        self._source, self._target = (
            family_matrix(words.vocabulary.keys, vectors)
            for words, vectors in zip(sides, views.meanings(), strict=True)
        )

    def proposals(self, state: RoundState) -> Pairs:
        if (lexicon := state.lexicon) is None:
            return Pairs.union()
        support = csr_array(self._source @ lexicon + lexicon @ self._target.T)
        return Pairs.among(*Pairs.stored_in(support).best(support.data, support.shape, 2))

    def features(self, pairs: Pairs, state: RoundState) -> Features:
        if (lexicon := state.lexicon) is None:
            return {}
        by_source, by_target = csr_array(self._source @ lexicon), csr_array(lexicon @ self._target.T)
        by_both = similarities(Space.of(by_source), Space.of(self._target), pairs.sources, pairs.targets)
        return {
            "family.one_side": np.sqrt(pairs.values_in(by_source)) + np.sqrt(pairs.values_in(by_target)),
            "family.both_sides": np.sqrt(by_both),
        }
