"""Asking one collection which words its documents use, and which occur together."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_hexdigest

from lexbridge.models.arrays import NO_WORD, Floats
from lexbridge.models.collections.statistics import Statistics, Unsigned, family_codes, fingerprints_of
from lexbridge.models.languages import recorded_profile

_SHORTEST_STEM = 3
_MOST_PREFIXES = 4
# Added to a pair's count and to its expected count, so that a pair seen twice is no certainty.
_PAIR_SMOOTHING = 0.5


class Families(NamedTuple):
    """Some words, each with its inflections, as `association` takes them."""

    codes: Unsigned
    shares: Floats

    def first(self, count: int) -> "Families":
        return Families(self.codes[:count], self.shares[:count])


class Collection:
    """Never changes, and is safe from any thread."""

    def __init__(self, statistics: Statistics) -> None:
        self.info = statistics.info
        self.revision = xxh3_64_hexdigest(f"{self.info.name} {self.info.created}".encode())
        """Changes when the collection is replaced."""
        self.profile = recorded_profile(self.info.language, statistics.profile)
        self.prefixes = [each.prefix for each in statistics.affixes if each.prefix][:_MOST_PREFIXES]
        """What the documents most often attach to the start of a word, such as an article."""
        self.listed = frozenset(statistics.listed)
        """The words that are not private."""
        self._statistics = statistics
        # The last place stands for `NO_WORD`.
        totals = np.append(statistics.family_totals, 0).astype(np.float32)
        self._shares = totals / np.sqrt(max(totals.sum(), 1))

    def document_counts(self, keys: Sequence[str]) -> dict[str, int]:
        """How many documents hold each of these words that any does, in the same order."""
        counts = self._values(self._statistics.document_counts, keys, 0)
        return {key: count for key, count in zip(keys, counts, strict=True) if count}

    def families(self, keys: Sequence[str]) -> Families:
        numbers = np.array(self._values(self._statistics.families, keys, NO_WORD), np.int32)
        return Families(family_codes(numbers), self._shares[numbers])

    def written(self, key: str) -> str:
        return self._statistics.written.get(key, key)

    def affixed(self, key: str) -> list[str]:
        """What the word would be with each of the affixes that the documents often use."""
        return [
            prefix + key.removesuffix(removed) + suffix
            for prefix, removed, suffix in self._statistics.affixes
            if key.endswith(removed)
        ]

    def stems(self, key: str) -> list[str]:
        """The word, and what it would be without each of those affixes."""
        return [key] + [
            key[len(prefix) : len(key) - len(suffix)] + removed
            for prefix, removed, suffix in self._statistics.affixes
            if key.startswith(prefix)
            and key.endswith(suffix)
            and len(key) - len(prefix + suffix) >= _SHORTEST_STEM
        ]

    def sounding(self, most: dict[str, int]) -> tuple[list[str], list[str]]:
        """So many of the commonest listed words with each consonant skeleton, and the same `by_sound`."""
        statistics, codes = self._statistics, fingerprints_of(most)
        starts, stops = statistics.sounds.searchsorted(codes), statistics.sounds.searchsorted(codes, "right")
        words: list[str] = []
        pronounced: list[str] = []
        for start, stop, count in zip(starts.tolist(), stops.tolist(), most.values(), strict=True):
            if start < stop:
                span = slice(start, min(stop, start + count))
                words += statistics.listed[span]
                pronounced += statistics.pronounced[span]
        return words, pronounced

    def association(self, own: Families, others: Sequence[Families]) -> list[float]:
        """Each family's most pointwise mutual information with any of the others.

        That is log(count / count expected by chance), smoothed.
        """
        pairs = self._statistics.pairs
        if not len(pairs):
            return [0.0] * len(own.codes)
        other_codes, other_shares = map(np.concatenate, zip(*others, strict=True))
        codes = own.codes[:, None] + other_codes
        places = pairs.searchsorted(codes)
        counts = self._statistics.pair_counts.take(places, mode="clip")
        counts *= pairs.take(places, mode="clip") == codes
        ratios = (counts + _PAIR_SMOOTHING) / (own.shares[:, None] * other_shares + _PAIR_SMOOTHING)
        return [log(max(row)) for row in ratios.tolist()]

    def _values(self, column: np.ndarray, keys: Sequence[str], missing: int) -> list[int]:
        known, wanted = self._statistics.fingerprints, fingerprints_of(keys)
        places = np.minimum(known.searchsorted(wanted), len(known) - 1)
        return list(np.where(known[places] == wanted, column[places], missing).tolist())
