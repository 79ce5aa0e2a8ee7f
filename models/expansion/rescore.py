"""The third stage: how likely each candidate is, alone and then beside the query's other words."""

from dataclasses import replace
from functools import cached_property
from math import exp, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexbridge.models.arrays import Floats
from lexbridge.models.collections.collection import Collection
from lexbridge.models.expansion.candidates import Candidate, share_a_stem
from lexbridge.models.expansion.model import SIGNS, Model
from lexbridge.models.lexicon import Lexicon
from lexbridge.models.storage.words import Row

Signs = tuple[float, float, bool, bool]
"""The values of `SIGNS`."""

_MOST_CANDIDATES = 6
# No context lifts a candidate this much lighter than the best.
_LEAST_SHARE = 0.06
_LEAST_SENSE_SHARE, _SENSE = 0.005, 0.3
_FAMILIES_AS_CONTEXT = 2
# The rest keeps the usual sense in the search.
_STRESSED_SHARE = 0.6
_GUESSES = ("transliterated", "similar")
_NO_FOLLOWERS: dict[str, int] = {}
_NO_ROW = Row(-1, "", "", 0)
# Vectors are cached at one byte a number.
_BYTE = 127


class Choices:
    """One piece's distinct words, likeliest first, whatever its context."""

    def __init__(
        self, candidates: list[Candidate], model: Model, lexicon: Lexicon, collection: Collection | None
    ) -> None:
        self._words = lexicon.target
        odds: dict[str, float] = {}
        best: dict[str, Candidate] = {}
        scored = [(exp(model.score(each.features)), each) for each in candidates]
        for own, candidate in sorted(scored, key=lambda each: (each[1].found != "pinned", -each[0])):
            key = candidate.key
            if (first := best.setdefault(key, candidate)).found in _GUESSES and candidate.matched:
                best[key] = replace(candidate, support=first.support)
            odds[key] = odds.get(key, 0.0) + own
        highest = max(odds.values(), default=0)

        def may_matter(key: str) -> bool:
            return odds[key] >= highest * (_LEAST_SENSE_SHARE if best[key].back >= _SENSE else _LEAST_SHARE)

        ranked = sorted(odds, key=odds.__getitem__, reverse=True)
        likely = list(filter(may_matter, ranked))[:_MOST_CANDIDATES]
        self.keys = [key for key in ranked if key in likely or best[key].found in ("typed", "pinned")]
        # Without their features, which would fill the cache.
        self.candidates = [replace(best[key], features={}) for key in self.keys]
        self.odds = [odds[key] for key in self.keys]
        self.as_senses = [sqrt(each.back) for each in self.candidates]
        self.is_ambiguous = any(not share_a_stem(key, likely[0]) for key in likely[1:])
        self.is_translated = any(each.matched for each in self.candidates)
        self.likeliest = self.keys[:_FAMILIES_AS_CONTEXT]
        heads = [key.partition(" ")[0] for key in self.keys]
        self.families = collection.families(heads) if collection else []
        self.likeliest_families = set(filter(None, self.families[:_FAMILIES_AS_CONTEXT]))
        terms = lexicon.reverse.resolver.terms.lengths
        self.followers = [terms.get(key, _NO_FOLLOWERS).keys() for key in self.keys]
        """The words that come second in the terms that each key starts."""

    @cached_property
    def vectors(self) -> tuple[NDArray[np.int8], Floats]:
        """The candidates', and their mean, which is shorter the more they are in doubt."""
        vectors = self._words.vectors_of([each.row or _NO_ROW for each in self.candidates])
        mean, total = np.array(self.odds, np.float32) @ vectors, sum(self.odds)
        return (vectors * _BYTE).round().astype(np.int8), mean * (total / (1 + total) / (_length(mean) or 1))


class Context(NamedTuple):
    beside: list[Choices]
    around: list[Choices]
    whole: Choices | None
    collection: Collection | None


def context_signs(choices: Choices, context: Context) -> list[Signs]:
    """For each candidate."""
    beside, around, whole, collection = context
    keys = choices.keys
    cosines = associations = [0.0] * len(keys)
    if around:
        meaning = around[0].vectors[1]
        for each in around[1:] + beside:  # so the words beside it count twice
            meaning = meaning + each.vectors[1]
        products = choices.vectors[0].dot(meaning).tolist()
        if first := products[0]:
            length = _BYTE * _length(meaning)
            cosines = [each and (each - first) / length for each in products]
        if collection:
            others = [family for each in around for family in each.likeliest_families]
            found = {each: each and collection.association(each, others) for each in set(choices.families)}
            associations = [found[each] or 0.0 for each in choices.families]
    in_whole = " ".join(whole.likeliest).split() if whole else ()
    # A collocation: the key and a neighbour's, in either order, start a term of the target language.
    neighbours: list[str] = []
    following: set[str] = set()
    for each in beside:
        neighbours += each.likeliest
        for followers in each.followers[:_FAMILIES_AS_CONTEXT]:
            following.update(filter(followers.__contains__, keys) if followers else ())
    return [
        (cosine, association, key in in_whole, key in following or not followers.isdisjoint(neighbours))
        for key, cosine, association, followers in zip(
            keys, cosines, associations, choices.followers, strict=True
        )
    ]


def context_features(choices: Choices, context: Context) -> list[dict[str, float]]:
    """For fitting. A sense's signs count against the first's, and as far as it translates back."""
    signs = context_signs(choices, context)
    return [
        dict(zip(SIGNS, own, strict=True))
        | {f"sense's {name}": (own[at] - signs[0][at]) * as_sense for at, name in enumerate(SIGNS)}
        for own, as_sense in zip(signs, choices.as_senses, strict=True)
    ]


def rescored(choices: Choices, context: Context | None, model: Model) -> list[float]:
    """Each candidate's probability. What they leave of 1 is the chance that none is right."""
    if not context:
        total = 1 + sum(choices.odds)
        return [each / total for each in choices.odds]
    plain_coefficients, sense_coefficients = model.sign_coefficients
    scores = [
        (_dot(plain_coefficients, signs), _dot(sense_coefficients, signs))
        for signs in context_signs(choices, context)
    ]
    (first_plain, first_sense), stress = scores[0], model.sense_stress
    fitted, stressed = [], []
    for (plain, sense), odds, as_sense in zip(scores, choices.odds, choices.as_senses, strict=True):
        lead = (sense - first_sense) * as_sense
        fitted.append(own := odds * exp(plain + lead))
        # The likelihood favours each word's usual sense, which a person who adds a word may not mean.
        stressed.append(own * exp(stress * (lead + (plain - first_plain) * as_sense)))
    total = sum(fitted)
    of_fitted = (1 - _STRESSED_SHARE) / (1 + total)
    of_stressed = _STRESSED_SHARE * total / sum(stressed) / (1 + total)
    return [of_fitted * one + of_stressed * other for one, other in zip(fitted, stressed, strict=True)]


def _dot(coefficients: list[float], signs: Signs) -> float:
    """Written out, since a loop takes longer than the sum."""
    first, second, third, fourth = coefficients
    return first * signs[0] + second * signs[1] + third * signs[2] + fourth * signs[3]


def _length(vector: Floats) -> float:
    return sqrt(vector.dot(vector))
