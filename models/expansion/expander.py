"""Runs the stages over a whole query: parse, candidates, rescore, weigh."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from lexbridge.models.collections.collection import Collection
from lexbridge.models.errors import LexbridgeError
from lexbridge.models.expansion.candidates import (
    of_reading,
)
from lexbridge.models.expansion.language import in_target_language
from lexbridge.models.expansion.parse import Piece, Unit, parse, term_of
from lexbridge.models.expansion.pieces import Pieces, Word
from lexbridge.models.expansion.rescore import Choices, Context, rescored
from lexbridge.models.expansion.terms import Alternative, Term
from lexbridge.models.expansion.weigh import Scales, as_phrase, with_parts
from lexbridge.models.languages import language_code, tag_distance
from lexbridge.models.lexicon import Lexicon
from lexbridge.models.matching.resolver import Reading
from lexbridge.models.results import Entry
from lexbridge.models.storage.words import Row

DEFAULT_ALTERNATIVES = 5

_CONTEXT = 3
"""The words on either side that help to choose a word's sense."""
_LONGEST_CACHED_QUERY = 80
_INFLECTED_ALTERNATIVES = 3


class Place(NamedTuple):
    """A word where it stands in a query."""

    word: Word
    before: list[Word]
    after: list[Word]
    whole: Word | None = None
    """The term that it is a part of."""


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
        self.pieces = Pieces(lexicon, collection, min_confidence)
        self._lexicon, self._most, self._inflect = lexicon, max_alternatives, inflect

    def terms(self, query: str, operators: bool = False) -> Iterator[Term]:
        """Lazily, for a caller that shares its thread."""
        key = query, operators, self._most, self._inflect, self.pieces.scope
        known = self.pieces.caches.query(*key) if len(query) <= _LONGEST_CACHED_QUERY else []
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
        lexicon, model, piece = self._lexicon, self.pieces.model, Piece(entry.word, entry.key)
        row = lexicon.source.find(entry.key) or Row(-1, entry.key, entry.word, 0)
        translated = of_reading(lexicon, piece, Reading(row, "exact"), entry.translations)
        candidates = self.pieces.with_spellings(piece, translated, may_guess=False)
        choices = Choices(candidates, model, lexicon, None)
        return Scales(piece, choices.candidates, model).term(rescored(choices, None, model), self._most)

    def context(self, place: Place) -> Context | None:
        """None where it could change nothing."""
        (word, before, after, whole), choices = place, self.pieces.choices
        if not ((before or after) and choices(word).is_ambiguous):
            return None
        around = [each.choices or choices(each) for each in before[-_CONTEXT:] + after[:_CONTEXT]]
        middle = min(len(before), _CONTEXT)
        beside = [each for each in around[max(0, middle - 1) : middle + 1] if each.keys]
        around = [each for each in around if each.keys]
        return Context(beside, around, choices(whole) if whole else None, self.pieces.collection)

    def _units(self, query: str, operators: bool) -> Iterator[tuple[Unit, list[Place]]]:
        """With the place of the whole and then of each part. One in the target language has none."""
        lexicon, pieces = self._lexicon, self.pieces
        units = parse(lexicon, query, operators, pieces.min_confidence)
        words = [pieces.word(unit.piece) for unit in units]
        is_kept = in_target_language([word.leaning or pieces.leaning(word) for word in words])
        # What is excluded says nothing of the other words' senses.
        heard = [word for word, unit in zip(words, units, strict=True) if unit.operator != "not"]
        at, remaining = 0, deque(zip(units, words, is_kept, strict=True))
        while remaining:
            unit, word, stays = remaining.popleft()
            before = heard[max(0, at - _CONTEXT) : at]
            at += unit.operator != "not"
            if remaining and not stays and self._are_compound(unit, word, *remaining[0]):
                unit, at = term_of(unit.piece, remaining.popleft()[0].piece), at + 1
                word = pieces.word(unit.piece)
            after = heard[at : at + _CONTEXT]
            if stays and not lexicon.is_blocked(unit.piece.key, unit.piece.text):
                if len(units) == 1 or unit.piece.key not in lexicon.reverse.function_words:
                    yield unit, []
                continue
            if not (unit.parts or unit.operator == "not" or pieces.choices(word).is_translated):
                unit = unit._replace(parts=pieces.parts(word), is_phrase=True)
            places, parts = [Place(word, before, after)], list(map(pieces.word, unit.parts))
            for place, part in enumerate(parts):
                places.append(Place(part, before + parts[:place], parts[place + 1 :] + after, word))
            yield unit, places

    def _are_compound(self, unit: Unit, word: Word, following: Unit, other: Word, stays: bool) -> bool:
        are_plain = not (stays or unit.parts or following.parts or unit.operator or following.operator)
        return are_plain and self.pieces.make_compound(word, other)

    def _terms(self, unit: Unit, places: list[Place]) -> list[Term]:
        text = unit.piece.text
        if not places:
            return [Term(text, (Alternative(text, 1.0),), found="target")]
        whole = self._term(places[0])
        is_function_words = " " in text and not unit.parts  # "to be or not to be"
        if whole is None and is_function_words and not self._lexicon.is_blocked(unit.piece.key, text):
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
            return [as_phrase(text, whole, parts, self._lexicon.inversion, self._most)]
        return with_parts(whole, parts, self.pieces.model) if whole else parts

    def _term(self, place: Place) -> Term | None:
        word, model = place.word, self.pieces.model
        choices = word.choices or self.pieces.choices(word)
        if not choices.candidates:
            return None
        scales = word.scales or self.pieces.scales(word)
        if context := self.context(place):
            return scales.term(rescored(choices, context, model), self._most)
        if self._most not in word.terms:
            word.terms[self._most] = scales.term(rescored(choices, None, model), self._most)
        return word.terms[self._most]

    def _with_forms(self, term: Term) -> Term:
        lexicon = self._lexicon
        normalise = lexicon.target.profile.normalise
        key = lexicon.source.profile.normalise(term.matched or term.source)
        seen = {normalise(each.word) for each in term.alternatives}
        alternatives = list(term.alternatives)
        for at, each in enumerate(alternatives[:_INFLECTED_ALTERNATIVES]):
            forms = [
                form
                for form in self.pieces.forms(each.word)
                if normalise(form) not in seen and not lexicon.is_blocked(key, form)
            ]
            seen.update(map(normalise, forms))
            alternatives[at] = each._replace(forms=tuple(forms))
        return term._replace(alternatives=tuple(alternatives))


def _check_language(collection: Collection, lexicon: Lexicon) -> None:
    name, language = collection.info.name, collection.info.language
    if language_code(language) != language_code(lexicon.tgt) and tag_distance(language, lexicon.tgt) is None:
        raise LexbridgeError(
            f"The collection {name} is in {language}, but the query is to be expanded into {lexicon.tgt}. "
            "Name a collection in that language, or swap the languages."
        )
