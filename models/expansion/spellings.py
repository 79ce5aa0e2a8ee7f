"""Candidates that come from a word's spelling: itself, its transliterations, and its cognates."""

import math
import unicodedata
from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from lexbridge.models.collections.collection import Collection
from lexbridge.models.expansion.candidates import Candidate, Features
from lexbridge.models.expansion.parse import Piece
from lexbridge.models.expansion.spelling_search import Spelled, SpellingSearch
from lexbridge.models.languages.sounds import by_sound, romanised, skeletons
from lexbridge.models.languages.transliteration import LONGEST, SHORTEST, Rules, Transliteration
from lexbridge.models.lexicon import Lexicon
from lexbridge.models.matching.memo import per_version
from lexbridge.models.storage.words import Words

_BEAM = 16
_WIDE_BEAM = 200
"""For a name in another script: a word that only one document holds is found only by spelling it."""
_MOST_DISTANCE, _MOST_DISTANCE_IF_TRANSLATED = 0.45, 0.3
_MOST_CONSONANTS = 6
# A shorter string is too often some other word, and may be a rude one.
_SHORTEST_GUESS = 4
# Within one script, a shorter word is respelled only as a word of the collection.
_SHORTEST_COGNATE = 7
# A word that was seen so often, and has another meaning this surely, is no guess.
_COMMON, _ANOTHER_WORD = 20, 0.5


def number(piece: Piece) -> Candidate:
    """Or symbols. Digits of any script become ASCII."""
    digits = "".join(str(unicodedata.decimal(sign, sign)) for sign in piece.text)
    return Candidate(digits, digits, "verbatim", {})


def typed(lexicon: Lexicon, piece: Piece) -> Candidate:
    row = lexicon.target.named(piece.text)
    features = {
        "typed": 1.0,
        "typed is known": float(row is not None),
        "typed with capitals": float(piece.capital > 0),
        "typed name": float(piece.capital == 1),
        "typed dictionary word": float(_is_dictionary_word(piece, lexicon)),
        "typed abbreviation": float(piece.capital == 1 and piece.text.isupper()),
        "typed in another script": float(piece.key.isalpha() and _is_foreign(piece.key, lexicon.target)),
    }
    return Candidate(piece.text, lexicon.target.profile.normalise(piece.text), "typed", features, row)


def guesses(
    lexicon: Lexicon,
    piece: Piece,
    collection: Collection | None,
    rules: tuple[Rules, Rules],
    *,
    min_confidence: float,
    is_translated: bool,
) -> Iterator[Candidate]:
    """How the other language may spell a name, a loan word or a cognate. `rules` are there and back."""
    is_foreign = _is_foreign(piece.key, lexicon.target)
    shortest = SHORTEST if is_foreign or collection else _SHORTEST_COGNATE
    if not (piece.key.isalpha() and shortest <= len(piece.key) <= LONGEST):
        return
    # The word may carry an article or an ending.
    bases = [base for base in lexicon.source.profile.base_forms(piece.key) if base in piece.key]
    forms = list(dict.fromkeys((piece.key, *bases[:1], min(bases, key=len, default=piece.key))))
    beam = _WIDE_BEAM if collection and is_foreign and not is_translated else _BEAM
    search = SpellingSearch(forms, rules[0], min_confidence, beam)
    words = search.words(collection)
    unwanted = lexicon.reverse.function_words
    words = [each for each in dict.fromkeys(words) if each not in unwanted and each != piece.key]
    most_distance = _MOST_DISTANCE_IF_TRANSLATED if is_translated else _MOST_DISTANCE
    if not (found := search.nearest(words, collection, most_distance)):
        return
    # A name may look like another word with a particle, which the lexicon counts as that word's form.
    entries = lexicon.target.find_many([each.key for each in found])
    rows = {key: row for key, row in entries.items() if row.key == key}
    meanings, sounds = lexicon.target.translations_many(rows.values(), 1), set(skeletons(search.models))
    shared = {
        "guess": 1.0,
        "guess with capitals": float(piece.capital > 0),
        "guess for a name": float(piece.capital == 1),
        "guess for a common word": math.log1p(lexicon.source.frequency(piece.text) or 0),
        "guess for a dictionary word": float(_is_dictionary_word(piece, lexicon)),
        "guess in another script": float(is_foreign),
    }
    for each in found:
        row = rows.get(each.key)
        others = [other for other in meanings[row.id] if not _has_sound(other.word, sounds)] if row else []
        other_meaning = others[0].confidence if others else 0.0
        is_another_word = row is not None and row.frequency >= _COMMON and other_meaning >= _ANOTHER_WORD
        if is_another_word or max(len(each.stem), len(romanised([each.stem])[0])) < _SHORTEST_GUESS:
            continue
        is_name = row is not None and row.display != row.display.lower()
        features = shared | _likeness(each, is_foreign)
        features |= _likelihoods(each, rules[1]) if rules[0] else _distances(each, is_foreign)
        features |= {
            "guess is for a base form": float(each.form != piece.key),
            "guess is known": float(row is not None),
            "guess is a name for lower case": float(is_name and piece.text.islower()),
            "guess means another word": other_meaning,
        }
        word = collection.written(each.key) if collection else each.key
        yield Candidate(
            word, each.key, "transliterated" if each.is_transliterated else "similar", features, row
        )


def _likeness(found: Spelled, is_foreign: bool) -> Features:
    form, stem = romanised([found.form, found.stem])
    return {
        "guess is transliterated": float(found.is_transliterated),
        "guess has a prefix": float(not found.key.startswith(found.stem)),
        "guess has a suffix": float(not found.key.endswith(found.stem)),
        "guess has another first letter": float(form[:1] != stem[:1] and not is_foreign),
        "guess's letters": math.log(found.letters),
        "guess's consonants": min(len(skeletons([stem])[0]), _MOST_CONSONANTS),
    }


def _likelihoods(found: Spelled, rules_back: Rules) -> Features:
    back = found.likelihood
    if rules_back:
        back = Transliteration(found.stem, rules_back).log_likelihood(found.form) / found.letters
    return {"guess's likelihood": found.likelihood, "guess's likelihood back": back}


def _distances(found: Spelled, is_foreign: bool) -> Features:
    """In their place, where the lexicon was too small to learn rules. Another script may write no vowels."""
    latins = romanised([found.form, found.stem])
    sounds, script = skeletons(latins), "in another script" if is_foreign else "in one script"
    return {
        f"guess with no rules {script}": 1.0,
        f"guess's distance {script}": Levenshtein.normalized_distance(*by_sound(latins)),
        "guess's shared consonants": min(len(sounds[0]), _MOST_CONSONANTS) * (sounds[0] == sounds[1]),
    }


def _is_dictionary_word(piece: Piece, lexicon: Lexicon) -> bool:
    """Such a word is seldom a name or a loan, even if the training text lacked it."""
    return lexicon.source.profile.listed_lemma(piece.key) is not None


def _has_sound(word: str, sounds: set[str]) -> bool:
    """With or without an article."""
    return skeletons(romanised([word]))[0].endswith(tuple(filter(None, sounds)))


def _is_foreign(key: str, words: Words) -> bool:
    return _script_of(words) not in (None, _script(key))


@per_version
def _script_of(words: Words) -> str | None:
    """That of the language's commonest word."""
    return next((_script(row.key) for row in words.by_ids([words.first_id]).values()), None)


def _script(key: str) -> str:
    return unicodedata.name(key[:1] or " ", "").partition(" ")[0]
