"""Vectors that each language has for itself, mapped into one space by the pairs trusted so far."""

from dataclasses import dataclass

import numpy as np

from lexbridge.models.arrays import Floats
from lexbridge.training.linalg.contrastive import contrastive_maps
from lexbridge.training.linalg.mapping import Maps, unit_product, whitened_maps
from lexbridge.training.linalg.pairs import Pairs
from lexbridge.training.linalg.space import Space
from lexbridge.training.methods.auto.spaces import SharedSpace
from lexbridge.training.runtime.workers import Stored

_TEACHING_WORDS = 25_000  # Rarer words have noisier vectors, and more wrong pairs.


@dataclass(frozen=True)
class Unmapped:
    name: str
    vectors: tuple[Stored[Floats], Stored[Floats]]
    """The source's and the target's, as `normalise` gives them."""
    restore: float
    """See `whitened_maps`."""
    proposed: int = 20

    def holds(self, pairs: Pairs) -> Pairs:
        """The pairs whose words both have a vector."""
        source, target = self._rows(pairs)
        return pairs[np.asarray(source.any(1) & target.any(1))]

    def mapped(
        self, trusted: Pairs, words: int | None = None, hard_negatives: Pairs | None = None
    ) -> SharedSpace:
        """The first `words` words of each side. `hard_negatives` switch on contrastive refinement."""
        common = self.holds(trusted.within(_TEACHING_WORDS))
        rows = self._rows(common)
        # The fewer the pairs for each dimension, the less their covariance can be believed.
        shrinkage = 0.01 + max(rows[0].shape[1], rows[1].shape[1]) / (1 + len(common))
        maps = whitened_maps(*rows, shrinkage=shrinkage, restore=self.restore)
        if hard_negatives is not None:
            sharper = contrastive_maps(
                *self._moved(maps, _TEACHING_WORDS), common, hard_negatives.within(_TEACHING_WORDS)
            )
            maps = maps[0] @ sharper[0], maps[1] @ sharper[1]
        source, target = self._moved(maps, words)
        return SharedSpace(self.name, Space.of(source), Space.of(target), self.proposed)

    def _rows(self, pairs: Pairs) -> tuple[Floats, Floats]:
        return self.vectors[0].load()[pairs.sources], self.vectors[1].load()[pairs.targets]

    def _moved(self, maps: Maps, words: int | None) -> Maps:
        source, target = (vectors.load()[:words] for vectors in self.vectors)
        return unit_product(source, maps[0]), unit_product(target, maps[1])
