"""Runs the stages over a whole query: parse, candidates, rescore, weigh."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from lexbridge.models.collections.collection import Collection
from lexbridge.models.errors import LexbridgeError
from lexbridge.models.expansion import spellings
from lexbridge.models.expansion.candidates import (
    TRANSLATED,
    Candidate,
    needs_guesses,
    of_reading,
    translations,
)
from lexbridge.models.expansion.compounds import Parts, compounds
from lexbridge.models.expansion.forms import fit_to_collection, inflected_forms
from lexbridge.models.expansion.language import Leaning, in_target_language, leaning
from lexbridge.models.expansion.model import Model, fitted_model
from lexbridge.models.expansion.parse import Piece, Unit, compound_parts, parse, term_of
from lexbridge.models.expansion.rescore import Choices, Context, rescored
from lexbridge.models.expansion.terms import Alternative, Term
from lexbridge.models.expansion.weigh import Scales, as_phrase, with_parts
from lexbridge.models.languages import language_code, tag_distance
from lexbridge.models.languages.transliteration import Rules
from lexbridge.models.lexicon import Lexicon
from lexbridge.models.matching.resolver import Reading
from lexbridge.models.results import Entry
from lexbridge.models.storage.words import Row

DEFAULT_ALTERNATIVES = 5

_CONTEXT = 3
"""The words on either side that help to choose a word's sense."""
_CACHED_WORDS = 15_000
_CACHED_QUERIES = 5_000
_LONGEST_CACHED_QUERY = 80
_INFLECTED_ALTERNATIVES = 3


class Word:
    """What is known of one piece, in any query. Each part is worked out when it is first needed."""

    __slots__ = ("as_parts", "choices", "leaning", "parts", "piece", "scales", "terms")

    def __init__(self, piece: Piece, _scope: Hashable) -> None:
        self.piece = piece
        self.leaning: Leaning | None = None
        self.choices: Choices | None = None
        self.scales: Scales | None = None
        self.parts: tuple[Piece, ...] | None = None
        """If it is an unknown compound."""
        self.as_parts: Parts | None = None
        self.terms: dict[int, Term] = {}
        """With no context, by the most alternatives."""


class Place(NamedTuple):
    """A word where it stands in a query."""

    word: Word
    before: list[Word]
    after: list[Word]
    whole: Word | None = None
    """The term that it is a part of."""


class Caches:
    """Each gives a holder, which is empty at first. A cache of a method would keep its lexicon alive."""

    def __init__(self) -> None:
        self.word = lru_cache(_CACHED_WORDS)(Word)
        self.forms: Callable[..., list[list[str]]] = lru_cache(_CACHED_WORDS)(lambda *key: [])
        self.query: Callable[..., list[Term]] = lru_cache(_CACHED_QUERIES)(lambda *key: [])


class Expander:
    def __init__(
        self,
        lexicon: Lexicon,
        collection: Collection | None = None,
        max_alternatives: int = DEFAULT_ALTERNATIVES,
        min_confidence: float = 0.0,
        inflect: bool = False,
    ) -> None:
        if max_alternatives < 1 or not 0 <= min_confidence <= 1:
            raise LexbridgeError(
                "max_alternatives must be 1 or more, and min_confidence from 0 to 1. "
                f"They are {max_alternatives} and {min_confidence}."
            )
        if collection and collection.info.language != lexicon.tgt:
            _check_language(collection, lexicon)
        self.lexicon, self.collection = lexicon, collection
        self.model: Model = fitted_model(collection is not None)
        self._most, self._min_confidence, self._inflect = max_alternatives, min_confidence, inflect
        # The cache must not keep a replaced collection in memory.
        self._scope = collection and collection.revision, min_confidence
        self.caches: Caches = lexicon.expansions or Caches()
        lexicon.expansions = self.caches

    def terms(self, query: str, operators: bool = False) -> Iterator[Term]:
        """Lazily, for a caller that shares its thread."""
        is_cached = len(query) <= _LONGEST_CACHED_QUERY
        known = (
            self.caches.query(query, operators, self._most, self._inflect, self._scope) if is_cached else []
        )
        if known:
            yield from known
            return
        terms = []
        for unit, places in self._units(query, operators):
            for term in self._terms(unit, places):
                if unit.operator and not term.part_of:
                    term = term._replace(operator=unit.operator)
                terms.append(self._with_forms(term) if self._inflect else term)
                yield terms[-1]
        known[:] = terms

    def places(self, query: str) -> list[Place]:
        """Of the pieces that are translated."""
        return [place for _, places in self._units(query, operators=False) for place in places]

    def of_entry(self, entry: Entry) -> Term:
        """From the entry's own translations, which must not be empty."""
        piece = Piece(entry.word, entry.key)
        row = self.lexicon.source.find(entry.key) or Row(-1, entry.key, entry.word, 0)
        translated = of_reading(self.lexicon, piece, Reading(row, "exact"), entry.translations)
        candidates = self._with_spellings(piece, translated, may_guess=False)
        choices = Choices(candidates, self.model, self.lexicon, None)
        return Scales(piece, choices.candidates, self.model).term(
            rescored(choices, None, self.model), self._most
        )

    def candidates(self, piece: Piece) -> list[Candidate]:
        """Empty only for a term that the lexicon lacks, and where corrections block every candidate."""
        found = self._with_spellings(piece, translations(self.lexicon, piece, self._min_confidence), True)
        if self.collection and piece.text.count(" ") == 1 and not (found and found[0].found == "pinned"):
            found += self._compounds(piece, self.collection)
        if self.collection:
            fit_to_collection(found, self.lexicon, piece.key, self.collection)
        return found

    def rules(self) -> tuple[Rules, Rules]:
        """Of transliteration, into the target language and back."""
        lexicon = self.lexicon
        return ({}, {}) if lexicon.via else (lexicon.source.transliteration, lexicon.target.transliteration)

    def choices(self, word: Word) -> Choices:
        if word.choices is None:
            word.choices = self.chosen(word.piece)
        return word.choices

    def chosen(self, piece: Piece) -> Choices:
        choices = Choices(self.candidates(piece), self.model, self.lexicon, self.collection)
        for candidate in choices.candidates:
            candidate.features = {}  # they have been scored, and would fill the cache
        return choices

    def context(self, place: Place) -> Context | None:
        """None where it could change nothing."""
        word, before, after, whole = place
        if not ((before or after) and self.choices(word).is_ambiguous):
            return None
        words = before[-_CONTEXT:] + after[:_CONTEXT]
        around = [each.choices or self.choices(each) for each in words]
        middle = min(len(before), _CONTEXT)
        beside = [each for each in around[max(0, middle - 1) : middle + 1] if each.keys]
        around = [each for each in around if each.keys]
        return Context(beside, around, self.choices(whole) if whole else None, self.collection)

    def _with_spellings(self, piece: Piece, translated: list[Candidate], may_guess: bool) -> list[Candidate]:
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
                    min_confidence=self._min_confidence,
                    is_translated=first is not None and first.confidence >= TRANSLATED,
                )
        entry = lexicon.source.find(piece.key)
        key = entry.key if entry else piece.key
        return translated + [each for each in spelled if not lexicon.is_blocked(key, each.word)]

    def _compounds(self, term: Piece, collection: Collection) -> list[Candidate]:
        lexicon = self.lexicon
        pieces = (
            Piece(text, lexicon.source.profile.normalise(text), term.capital) for text in term.text.split(" ")
        )
        one, other = (self._as_parts(self.caches.word(piece, self._scope), collection) for piece in pieces)
        found = compounds(one, other, collection)
        return [
            replace(each, matched=term.text) for each in found if not lexicon.is_blocked(term.key, each.word)
        ]

    def _as_parts(self, word: Word, collection: Collection) -> Parts:
        if word.as_parts is None:
            word.as_parts = Parts.of(self.choices(word), self.lexicon.target, collection)
        return word.as_parts

    def _units(self, query: str, operators: bool) -> Iterator[tuple[Unit, list[Place]]]:
        """With the place of the whole and then of each part. One in the target language has none."""
        units = parse(self.lexicon, query, operators, self._min_confidence)
        words = [self.caches.word(unit.piece, self._scope) for unit in units]
        is_kept = in_target_language([word.leaning or self._leaning(word) for word in words])
        # What is excluded says nothing of the other words' senses.
        heard = [word for word, unit in zip(words, units, strict=True) if unit.operator != "not"]
        at, remaining = 0, deque(zip(units, words, is_kept, strict=True))
        while remaining:
            unit, word, stays = remaining.popleft()
            before = heard[max(0, at - _CONTEXT) : at]
            at += unit.operator != "not"
            if remaining and not stays and self._are_compound(unit, word, *remaining[0]):
                unit, at = term_of(unit.piece, remaining.popleft()[0].piece), at + 1
                word = self.caches.word(unit.piece, self._scope)
            after = heard[at : at + _CONTEXT]
            if stays and not self.lexicon.is_blocked(unit.piece.key, unit.piece.text):
                if len(units) == 1 or unit.piece.key not in self.lexicon.reverse.function_words:
                    yield unit, []
                continue
            if not (unit.parts or unit.operator == "not" or self.choices(word).is_translated):
                if word.parts is None:
                    word.parts = compound_parts(self.lexicon, unit.piece)
                unit = unit._replace(parts=word.parts, is_phrase=True)
            places = [Place(word, before, after)]
            parts = [self.caches.word(part, self._scope) for part in unit.parts] if unit.parts else []
            for place, part in enumerate(parts):
                places.append(Place(part, before + parts[:place], parts[place + 1 :] + after, word))
            yield unit, places

    def _are_compound(self, unit: Unit, word: Word, following: Unit, other: Word, stays: bool) -> bool:
        if (
            stays
            or not self.collection
            or unit.parts
            or following.parts
            or unit.operator
            or following.operator
        ):
            return False
        return self._as_parts(word, self.collection).join(self._as_parts(other, self.collection))

    def _terms(self, unit: Unit, places: list[Place]) -> list[Term]:
        text = unit.piece.text
        if not places:
            return [Term(text, (Alternative(text, 1.0),), found="target")]
        whole = self._term(places[0])
        is_function_words = " " in text and not unit.parts  # "to be or not to be"
        if whole is None and is_function_words and not self.lexicon.is_blocked(unit.piece.key, text):
            return [Term(text, (Alternative(text, 1.0),), 0.0, found="unknown")]
        if not unit.parts or (whole and whole.found == "pinned"):
            return [whole] if whole else []
        parts = list(filter(None, map(self._term, places[1:])))
        if any(
            part.found == "pinned" and part.alternatives[0].word.lower() == part.source.lower()
            for part in parts
        ):
            whole = None  # it would translate a word that is pinned to itself
        if unit.is_phrase and (whole or parts):
            return [as_phrase(text, whole, parts, self.lexicon.inversion, self._most)]
        return with_parts(whole, parts, self.model) if whole else parts

    def _term(self, place: Place) -> Term | None:
        word, model = place.word, self.model
        choices = self.choices(word)
        if not choices.candidates:
            return None
        if word.scales is None:
            word.scales = Scales(word.piece, choices.candidates, model)
        if context := self.context(place):
            return word.scales.term(rescored(choices, context, model), self._most)
        if self._most not in word.terms:
            word.terms[self._most] = word.scales.term(rescored(choices, None, model), self._most)
        return word.terms[self._most]

    def _with_forms(self, term: Term) -> Term:
        lexicon = self.lexicon
        normalise = lexicon.target.profile.normalise
        key = lexicon.source.profile.normalise(term.matched or term.source)
        seen = {normalise(each.word) for each in term.alternatives}
        alternatives = list(term.alternatives)
        for at, each in enumerate(alternatives[:_INFLECTED_ALTERNATIVES]):
            forms = [
                form
                for form in self._forms(each.word)
                if normalise(form) not in seen and not lexicon.is_blocked(key, form)
            ]
            seen.update(map(normalise, forms))
            alternatives[at] = each._replace(forms=tuple(forms))
        return term._replace(alternatives=tuple(alternatives))

    def _leaning(self, word: Word) -> Leaning:
        word.leaning = found = leaning(self.lexicon, word.piece)
        return found

    def _forms(self, word: str) -> list[str]:
        if not (holder := self.caches.forms(word, self._scope)):
            holder.append(inflected_forms(word, self.lexicon.target, self.collection))
        return holder[0]


def _check_language(collection: Collection, lexicon: Lexicon) -> None:
    name, language = collection.info.name, collection.info.language
    if language_code(language) != language_code(lexicon.tgt) and tag_distance(language, lexicon.tgt) is None:
        raise LexbridgeError(
            f"The collection {name} is in {language}, but the query is to be expanded into {lexicon.tgt}. "
            "Name a collection in that language, or swap the languages."
        )
