"""The second stage: what a document may say for one piece of a query, each with its features."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from rapidfuzz.distance.LCSseq import similarity

from lexbridge.models.expansion.parse import Piece
from lexbridge.models.expansion.terms import Found
from lexbridge.models.lexicon import Lexicon
from lexbridge.models.matching.resolver import Reading
from lexbridge.models.results import STORED_TRANSLATIONS, Translation
from lexbridge.models.storage.words import Row

Features = dict[str, float]
"""By name. One that is left out is 0."""

TRANSLATED = 0.5
"""A word in lower case with a translation this sure is seldom written as it sounds."""

# Further readings of a word are tried until one has a translation this sure.
_SURE = 0.9
_MOST_READINGS = 3
_GUESS_BELOW = 0.7
# Bounds on what goes into a logarithm.
_LEAST_CONFIDENCE = 0.002
_MOST_CONFIDENCE = 0.99
# No context lifts a translation with less.
_LEAST_SUPPORT = 0.03
_RELATIVE_TRUST = 0.5
_OWN_SENSE = 0.5
_COMMONEST = 300
_SHORTEST_STEM = 3
_MOST_AFFIX_LETTERS = 6


@dataclass(slots=True)
class Candidate:
    """One way to reach a word. The same word may be reached in several."""

    word: str
    key: str
    found: Found
    features: Features
    row: Row | None = None
    """Its entry in the target language, if it has one."""
    matched: str | None = None
    confidence: float = 0.0
    """The lexicon's, for a translation."""
    back: float = 0.0
    """The confidence with which it translates back."""
    support: float = 1.0
    """From 0 to 1: the best sign that it translates the word, and is not merely related to it."""
    is_function_word: bool = False
    documents: int | None = None
    """Of the collection, that hold it. None where there is no collection."""


def translations(lexicon: Lexicon, piece: Piece, min_confidence: float) -> list[Candidate]:
    """Those of each entry that the piece may be, by the resolver that lookup uses."""
    found: list[Candidate] = []
    for reading, is_relative in _readings(lexicon, piece):
        if is_relative and (not found or found[0].confidence >= _GUESS_BELOW):
            break
        listed = [
            each
            for each in lexicon.entry(reading.row, STORED_TRANSLATIONS).translations
            if each.confidence * reading.trust >= min_confidence
            and (reading.match in ("exact", "form") or not lexicon.is_blocked(piece.key, each.word))
        ]
        own = of_reading(lexicon, piece, reading, listed, is_later=bool(found)) if listed else []
        if piece.is_noun and reading.row.display.islower():
            own = _as_noun(own, reading.row, lexicon) if len(piece.key) > 1 else []
        if not own:
            continue
        for each in own if is_relative else ():
            each.features["relative"] = 1.0
            each.confidence *= _RELATIVE_TRUST
        found += own
        if own[0].found == "pinned" or (own[0].confidence >= _SURE and reading.row.kind != "name"):
            break
    return found


def _readings(lexicon: Lexicon, piece: Piece) -> Iterator[tuple[Reading, bool]]:
    """Last, and marked, is the commonest other inflection, which may know what a rare one does not."""
    readings = []
    for reading in islice(lexicon.readings(piece.text if piece.capital else piece.key), _MOST_READINGS):
        readings.append(reading)
        yield reading, False
    if readings and readings[0].row.id >= 0 and not piece.is_noun:
        read = {reading.row for reading in readings}
        if row := next((each for each in lexicon.source.family(readings[0].row) if each not in read), None):
            yield Reading(row, "base", readings[0].trust), True


def of_reading(
    lexicon: Lexicon, piece: Piece, reading: Reading, listed: list[Translation], is_later: bool = False
) -> list[Candidate]:
    source, target = reading.row, lexicon.target
    stored = {} if lexicon.via else lexicon.source.back_translations(source)
    others = target.named_many([each.word for each in listed if each.word not in stored])
    shared = {
        "translation": 1.0,
        "term": float(" " in source.key),
        "trust": math.log(reading.trust),
        "another word for a name": piece.capital if reading.match in ("typo", "stem") else 0.0,
        "later reading": float(is_later),
        "common word for a name": float(piece.capital == 1 and source.display.islower()),
        "translation with capitals": float(piece.capital > 0),
    }
    function_words, is_lower_case = lexicon.reverse.function_words, piece.text.islower()
    candidates: list[Candidate] = []
    for place, each in enumerate(listed):
        row, back = stored.get(each.word) or (others.get(each.word), 0.0)
        if (is_corrected := each.origin in ("pinned", "approved")) or lexicon.via:
            back = each.confidence
        if (support := max(each.confidence, back)) < _LEAST_SUPPORT and place:
            continue
        key = target.profile.normalise(each.word)
        if place and share_a_stem(key, candidates[0].key):
            support = 1.0
        if not is_corrected and any(_overlaps(key, other.key, " " in source.key) for other in candidates):
            continue
        confidence = min(max(each.confidence, _LEAST_CONFIDENCE), _MOST_CONFIDENCE)
        features = shared | {
            "confidence": math.log(confidence),
            "certainty": -math.log(1 - confidence),
            "back-translation": math.log(max(back, _LEAST_CONFIDENCE)),
            "function word": float(key in function_words),
            "phrase for a word": float(" " in key and " " not in source.key),
            "name for lower case": float(is_lower_case and each.word.istitle()),
            "commoner": math.tanh(math.log((row.frequency + 1) / (source.frequency + 1)) / 2) if row else 0.0,
        }
        found: Found = "pinned" if each.origin == "pinned" else reading.match
        trusted = each.confidence * reading.trust
        candidates.append(
            Candidate(
                each.word,
                key,
                found,
                features,
                row,
                source.display,
                trusted,
                back,
                support,
                key in function_words,
            )
        )
    return candidates


def _overlaps(key: str, likelier: str, is_for_term: bool) -> bool:
    """A fragment of a phrase is no translation, and a phrase around a word matches nothing more."""
    if " " in likelier and f" {key} " in f" {likelier} ":
        return True
    return " " in key and not is_for_term and f" {likelier} " in f" {key} "


def _as_noun(candidates: list[Candidate], source: Row, lexicon: Lexicon) -> list[Candidate]:
    """The senses that translate back. Among the commonest words, the first is the use as a function word."""
    function_words, base_forms = lexicon.reverse.function_words, lexicon.target.profile.base_forms
    senses = candidates[1:] if source.id - lexicon.source.first_id < _COMMONEST else candidates
    return [each for each in candidates if each.found == "pinned"] or [
        each
        for each in senses
        if each.back >= _OWN_SENSE and function_words.isdisjoint((each.key, *base_forms(each.key)))
    ]


def needs_guesses(piece: Piece, first: Candidate) -> bool:
    """Whether its spelling may tell more than its first translation does. A name has many spellings."""
    if piece.text.islower():
        return first.confidence < TRANSLATED
    return bool(piece.capital) or first.word != first.word.lower() or first.confidence < _GUESS_BELOW


def share_a_stem(one: str, other: str) -> bool:
    """Whether the longer word is the shorter with affixes, which may replace its first or last letter."""
    shorter, longer = sorted((one, other), key=len)
    if len(shorter) < _SHORTEST_STEM or len(longer) - len(shorter) > _MOST_AFFIX_LETTERS:
        return False
    is_changed_at_an_end = len(shorter) > _SHORTEST_STEM + 1 and (
        shorter[1:] in longer or shorter[:-1] in longer
    )
    return is_changed_at_an_end or similarity(shorter, longer) == len(shorter)
