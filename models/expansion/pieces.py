"""All that can be known of one piece without the rest of its query. It is cached with the lexicon."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import lru_cache

from lexbridge.models.collections.collection import Collection
from lexbridge.models.expansion import spellings
from lexbridge.models.expansion.candidates import TRANSLATED, Candidate, needs_guesses, translations
from lexbridge.models.expansion.compounds import Parts, compounds
from lexbridge.models.expansion.forms import fit_to_collection, inflected_forms
from lexbridge.models.expansion.language import Leaning, leaning
from lexbridge.models.expansion.model import Model, fitted_model
from lexbridge.models.expansion.parse import Piece, compound_parts
from lexbridge.models.expansion.rescore import Choices
from lexbridge.models.expansion.terms import Term
from lexbridge.models.expansion.weigh import Scales
from lexbridge.models.languages.transliteration import Rules
from lexbridge.models.lexicon import Lexicon

_CACHED_WORDS = 15_000
_CACHED_QUERIES = 5_000


class Word:
    """One piece's place in the cache. `Pieces` fills in each part when it is first needed."""

    __slots__ = ("as_parts", "choices", "leaning", "parts", "piece", "scales", "terms")

    def __init__(self, piece: Piece, _scope: Hashable) -> None:
        self.piece = piece
        self.leaning: Leaning | None = None
        self.choices: Choices | None = None
        self.scales: Scales | None = None
        self.parts: tuple[Piece, ...] | None = None
        self.as_parts: Parts | None = None
        self.terms: dict[int, Term] = {}
        """With no context, by the most alternatives."""


class Caches:
    """Each gives a holder, which is empty at first. A cache of a method would keep its lexicon alive."""

    def __init__(self) -> None:
        self.word = lru_cache(_CACHED_WORDS)(Word)
        self.forms: Callable[..., list[list[str]]] = lru_cache(_CACHED_WORDS)(lambda *key: [])
        self.query: Callable[..., list[Term]] = lru_cache(_CACHED_QUERIES)(lambda *key: [])


class Pieces:
    def __init__(self, lexicon: Lexicon, collection: Collection | None, min_confidence: float) -> None:
        self.lexicon, self.collection, self.min_confidence = lexicon, collection, min_confidence
        self.model: Model = fitted_model(collection is not None)
        # The cache must not keep a replaced collection in memory.
        self.scope = collection and collection.revision, min_confidence
        self.caches: Caches = lexicon.expansions or Caches()
        lexicon.expansions = self.caches

    def word(self, piece: Piece) -> Word:
        return self.caches.word(piece, self.scope)

    def leaning(self, word: Word) -> Leaning:
        if word.leaning is None:
            word.leaning = leaning(self.lexicon, word.piece)
        return word.leaning

    def choices(self, word: Word) -> Choices:
        if word.choices is None:
            word.choices = Choices(self.candidates(word.piece), self.model, self.lexicon, self.collection)
        return word.choices

    def scales(self, word: Word) -> Scales:
        if word.scales is None:
            word.scales = Scales(word.piece, self.choices(word).candidates, self.model)
        return word.scales

    def parts(self, word: Word) -> tuple[Piece, ...]:
        """If it is an unknown compound."""
        if word.parts is None:
            word.parts = compound_parts(self.lexicon, word.piece)
        return word.parts

    def make_compound(self, one: Word, other: Word) -> bool:
        """Whether the collection joins their translations."""
        collection = self.collection
        return bool(collection and self._as_parts(one, collection).join(self._as_parts(other, collection)))

    def forms(self, translation: str) -> list[str]:
        if not (holder := self.caches.forms(translation, self.scope)):
            holder.append(inflected_forms(translation, self.lexicon.target, self.collection))
        return holder[0]

    def candidates(self, piece: Piece) -> list[Candidate]:
        """Empty only for a term that the lexicon lacks, and where corrections block every candidate."""
        translated = translations(self.lexicon, piece, self.min_confidence)
        found = self.with_spellings(piece, translated, may_guess=True)
        if self.collection:
            if piece.text.count(" ") == 1 and not (found and found[0].found == "pinned"):
                found += self._compounds(piece, self.collection)
            fit_to_collection(found, self.lexicon, piece.key, self.collection)
        return found

    def with_spellings(self, piece: Piece, translated: list[Candidate], may_guess: bool) -> list[Candidate]:
        lexicon = self.lexicon
        first = translated[0] if translated else None
        if first and first.found == "pinned":
            is_itself = lexicon.target.profile.normalise(first.word) == piece.key
            return [first] if is_itself else translated
        if " " in piece.key:
            return translated
        if not any(map(str.isalpha, piece.text)):
            translated, spelled = [], [spellings.number(piece)]
        else:
            spelled = [spellings.typed(lexicon, piece)]
            if may_guess and (not first or needs_guesses(piece, first)):
                spelled += spellings.guesses(
                    lexicon,
                    piece,
                    self.collection,
                    self.rules(),
                    min_confidence=self.min_confidence,
                    is_translated=first is not None and first.confidence >= TRANSLATED,
                )
        entry = lexicon.source.find(piece.key)
        key = entry.key if entry else piece.key
        return translated + [each for each in spelled if not lexicon.is_blocked(key, each.word)]

    def rules(self) -> tuple[Rules, Rules]:
        """Of transliteration, into the target language and back."""
        lexicon = self.lexicon
        return ({}, {}) if lexicon.via else (lexicon.source.transliteration, lexicon.target.transliteration)

    def _compounds(self, term: Piece, collection: Collection) -> list[Candidate]:
        normalise, is_blocked = self.lexicon.source.profile.normalise, self.lexicon.is_blocked
        words = (self.word(Piece(text, normalise(text), term.capital)) for text in term.text.split(" "))
        one, other = (self._as_parts(word, collection) for word in words)
        found = compounds(one, other, collection)
        return [replace(each, matched=term.text) for each in found if not is_blocked(term.key, each.word)]

    def _as_parts(self, word: Word, collection: Collection) -> Parts:
        if word.as_parts is None:
            word.as_parts = Parts.of(self.choices(word), self.lexicon.target, collection)
        return word.as_parts
