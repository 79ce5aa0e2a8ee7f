"""The last stage: probabilities into a term's alternatives, weights, confidence and boost."""

import math
from collections.abc import Sequence
from itertools import islice, product
from operator import itemgetter

from lexbridge.models.expansion.candidates import TRANSLATED, Candidate
from lexbridge.models.expansion.model import Model
from lexbridge.models.expansion.parse import Piece
from lexbridge.models.expansion.terms import Alternative, Term
from lexbridge.models.lexicon import DOUBTFUL_BELOW

_KEEPS_TYPED_BELOW = 0.5
_SMOOTHING_OCCURRENCES = 10
_LEAST_UNSUPPORTED = 0.1
_LEAST_DOUBTFUL, _LEAST_DOUBTFUL_IF_USED = 0.2, 0.13
_SCALE = 1_000
_LEAST_BOOST = 0.1
# Of the first alternative's weight, for a typed form that is kept though it is unlikely.
_TYPED_SHARE, _ABSENT_SHARE = 0.3, 0.1
_SPELLING_SHARE = 0.1
_COMPOSED_FROM = 2
# Right words may not be the ones that stand together.
_COMPOSED_TRUST = 0.5
_LEAST_ORDER_SHARE = 0.35
_MASS = itemgetter(1)


class Scales:
    """Weighs one piece's candidates. All that no context can change is worked out once."""

    def __init__(self, piece: Piece, candidates: Sequence[Candidate], model: Model) -> None:
        """The candidates come likeliest first."""
        self._piece, self._candidates, self._model = piece, candidates, model
        is_known = any(each.matched and each.confidence >= DOUBTFUL_BELOW for each in candidates)
        self._bars = [_bar(each, candidates[0], piece, model, is_known) for each in candidates]
        self._rarities = [
            (_occurrences(each) + _SMOOTHING_OCCURRENCES) ** -model.rarity for each in candidates
        ]
        self._pinned = [at for at, each in enumerate(candidates) if each.found == "pinned"]
        self._absent = {at for at, each in enumerate(candidates) if each.documents == 0}
        self._typed = next((at for at, each in enumerate(candidates) if each.found == "typed"), None)
        # A brand or a code is often written as it was typed, whatever the language.
        self._is_name = piece.capital == 1 and self._typed not in self._absent

    def term(self, probabilities: list[float], most: int) -> Term:
        text, candidates, model = self._piece.text, self._candidates, self._model
        if candidates[0].found == "verbatim":
            return Term(text, (Alternative(candidates[0].word, 1.0),), found="verbatim")
        kept = self._worth_searching(probabilities)[:most]
        best, chance = candidates[kept[0]], min(1.0, sum([probabilities[at] for at in kept]))
        # A translator may choose other words than a right translation, so the lexicon's figure can be higher.
        confidence = max(chance, best.confidence)
        masses, mass = {}, math.inf
        for at in kept:  # rarity does not change their order
            mass = min(mass, probabilities[at] ** model.flattening * self._rarities[at])
            masses[candidates[at].word] = mass
        keeps_typed = self._is_name or confidence < _KEEPS_TYPED_BELOW or not best.matched
        if keeps_typed and self._typed is not None and most > 1 and text not in masses:
            masses = dict(islice(masses.items(), most - 1))
            share = _ABSENT_SHARE if self._typed in self._absent else _TYPED_SHARE
            masses[text] = min(share * masses[best.word], *masses.values())
        is_absent = kept[0] in self._absent
        if best.found == "typed" and not (best.row or best.documents):
            return Term(text, _shares(masses), 0.0, found="unknown", is_absent=is_absent)
        boost = 1.0 if best.found == "typed" else max(_LEAST_BOOST, chance**model.boost_power)
        figures = round(confidence, 3), round(boost, 2)
        return Term(text, _shares(masses), *figures, best.found, best.matched, is_absent=is_absent)

    def _worth_searching(self, probabilities: list[float]) -> list[int]:
        """Likeliest first: those that the collection uses, if it uses any."""
        for at in self._pinned:
            probabilities[at] = 1.0
        highest = max(probabilities)
        kept = [
            at
            for at, (share, least) in enumerate(self._bars)
            if (probability := probabilities[at]) >= least and probability >= share * highest
        ]
        if not kept:
            return [probabilities.index(highest) if self._typed is None else self._typed]
        kept.sort(key=probabilities.__getitem__, reverse=True)
        return [at for at in kept if at not in self._absent] or kept


def _bar(
    candidate: Candidate, first: Candidate, piece: Piece, model: Model, is_known: bool
) -> tuple[float, float]:
    """What it needs to be searched for: a share of the highest probability, and a probability."""
    if candidate.found == "pinned":
        return 0.0, 0.0
    if not candidate.matched:
        is_translated = piece.text.islower() and first.confidence >= TRANSLATED
        share = 1.0 if is_translated else _SPELLING_SHARE
        if candidate.found == "typed":
            return share, 0.0
        # A name that is no known word matches little, so a wrong one costs little.
        is_word = candidate.row or candidate.documents or piece.text.islower()
        return share, model.least_guess if is_word else model.least_probability
    if candidate.is_function_word:
        return 1.0, model.least_probability
    # A wrong word does harm by the documents that it matches, so a commoner one must be likelier.
    times_commoner = max(1.0, (_occurrences(candidate) + 1) / (_occurrences(first) + _SMOOTHING_OCCURRENCES))
    share = min(1.0, model.least_share * math.sqrt(times_commoner))
    if not is_known and candidate.found != "composed":  # the list is then mostly of related words
        return share, _LEAST_DOUBTFUL_IF_USED if candidate.documents else _LEAST_DOUBTFUL
    # A rare sense has little support, but the query's other words can make it likely.
    if candidate.support < model.least_support:
        return max(share, model.unsupported_share), _LEAST_UNSUPPORTED
    return share, model.least_probability


def _occurrences(candidate: Candidate) -> int:
    """In the collection, or else in the training text."""
    if candidate.documents is not None:
        return candidate.documents
    return candidate.row.frequency if candidate.row else 0


def with_parts(whole: Term, parts: Sequence[Term], model: Model) -> list[Term]:
    """A term is searched whole and by its parts, so that a wrong or differently worded one loses nothing."""
    share = 1 - model.part_discount * whole.confidence
    return [
        whole._replace(boost=round(whole.boost * model.whole_boost, 2)),
        *(part._replace(boost=round(part.boost * share, 2), part_of=whole.source) for part in parts),
    ]


def as_phrase(source: str, whole: Term | None, parts: Sequence[Term], inversion: float, most: int) -> Term:
    """A quoted phrase: the stored term's translations, and its parts' side by side in either order."""
    inverted = min(max(inversion, _LEAST_ORDER_SHARE), 1 - _LEAST_ORDER_SHARE)
    confidence = _COMPOSED_TRUST * math.prod(part.confidence for part in parts)
    share = _ABSENT_SHARE if whole and whole.is_absent and not whole.matched else 1
    masses = {each.word: share * each.weight for each in whole.alternatives} if whole else {}
    room = 1 - whole.confidence if whole else 1
    # Only the first words have a choice, so that a long phrase has few combinations.
    lists = [part.alternatives[: _COMPOSED_FROM if place < 3 else 1] for place, part in enumerate(parts)]
    for chosen in product(*lists) if parts else ():
        words, mass = [each.word for each in chosen], room * math.prod(each.weight for each in chosen)
        for order, chance in ((words, 1 - inverted), (words[::-1], inverted)):
            masses[" ".join(order)] = masses.get(" ".join(order), 0.0) + chance * mass
    heaviest = dict(sorted(masses.items(), key=_MASS, reverse=True)[:most])
    if whole and whole.matched:
        return whole._replace(alternatives=_shares(heaviest))
    boost = max(_LEAST_BOOST, math.prod(part.boost for part in parts))
    return Term(source, _shares(heaviest), round(confidence, 3), round(boost, 2), "composed")


def _shares(masses: dict[str, float]) -> tuple[Alternative, ...]:
    """Weights that sum to 1, for words that come heaviest first."""
    first, *others = masses
    # Whole thousandths print short. The first word takes what rounding leaves over.
    scale = _SCALE / sum(masses.values())
    parts = [(word, part) for word in others if (part := int(scale * masses[word]))]
    left = _SCALE - sum(map(_MASS, parts))
    return tuple([Alternative(word, part / _SCALE) for word, part in ((first, left), *parts)])
