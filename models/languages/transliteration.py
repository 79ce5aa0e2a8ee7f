"""Guesses how the other language spells a name or a loan word, and scores such a spelling."""

import math
import unicodedata
from functools import lru_cache
from operator import itemgetter

from rapidfuzz.distance.Levenshtein import distance

from lexbridge.models.languages.sounds import by_sound, romanised, skeletons

Rules = dict[str, list[tuple[str, float]]]
"""What a letter may become, likeliest first, by the last letter written and a context, or by itself."""

EDGE = " "
SHORTEST, LONGEST = 3, 20
# Spellings less likely than the best by this much over the width of the beam are not followed.
_LEAST_SHARE = 0.4
# Scoring backs off from a letter's context to the letter alone, and then to its sound.
_WITHOUT_CONTEXT = 0.2
_SAME_LETTERS, _SAME_SOUND = 0.1, 0.02
_PER_VOWEL, _PER_CONSONANT = 0.1, 0.01
_SCORED_SHARE = 0.004


def contexts(word: str, at: int) -> tuple[str, ...]:
    """The letters around a word's letter, widest first."""
    around = (EDGE + word + 2 * EDGE)[at : at + 4]
    return around, around[:3], around[1:3], around[1]


def transliterate(key: str, rules: Rules, beam: int = 8) -> list[tuple[str, float]]:
    """Spellings and their probabilities, likeliest first. A word with a letter that no rule has gets none."""
    word = _in_known_letters(key, rules)
    if not (SHORTEST <= len(word) <= LONGEST and all(letter in rules for letter in word)):
        return []
    paths = [(EDGE, 1.0)]
    for at, letter in enumerate(word):
        around = contexts(word, at)
        longer: dict[str, float] = {}
        least = 0.0
        for spelling, chance in paths:
            for piece, likelihood in _options(spelling[-1], around, rules) or rules[letter]:
                if (both := chance * likelihood) < least:
                    break
                least = least or both * _LEAST_SHARE / beam
                longer[spelling + piece] = longer.get(spelling + piece, 0.0) + both
        paths = sorted(longer.items(), key=itemgetter(1), reverse=True)[:beam]
    return [(spelling[1:], chance) for spelling, chance in paths if len(spelling) > SHORTEST]


def log_likelihood(key: str, spelling: str, rules: Rules) -> float:
    """log P(spelling | key), summed over the ways to cut the spelling into a piece for each letter."""
    word, written = _in_known_letters(key, rules), EDGE + spelling
    paths = {0: 1.0}  # by the letters written
    for at, letter in enumerate(word):
        around, alone = contexts(word, at), rules.get(letter, ())
        longer: dict[int, float] = {}
        least = _SCORED_SHARE * max(paths.values()) if at + 1 < len(word) else 0
        for done, chance in paths.items():
            if chance < least:
                continue
            for options, share in ((_options(written[done], around, rules) or alone, 1 - _WITHOUT_CONTEXT), (alone, _WITHOUT_CONTEXT)):
                for piece, likelihood in options:
                    if spelling.startswith(piece, done):
                        longer[done + len(piece)] = longer.get(done + len(piece), 0.0) + chance * share * likelihood
            for length, likelihood in enumerate(_by_sound(letter, spelling[done : done + 3]), done):
                longer[length] = longer.get(length, 0.0) + chance * likelihood
        paths = longer
    return math.log(sum(chance * _PER_CONSONANT ** (len(spelling) - done) for done, chance in paths.items()))


def _in_known_letters(key: str, rules: Rules) -> str:
    """A letter with an accent that was never seen is read without it."""
    bare = (letter if letter in rules else unicodedata.normalize("NFD", letter)[0] for letter in key)
    return "".join(plain if plain in rules else letter for letter, plain in zip(key, bare, strict=True))


def _options(last: str, around: tuple[str, ...], rules: Rules) -> list[tuple[str, float]] | None:
    rule, (widest, wide, narrow, letter) = rules.get, around
    return rule(last + widest) or rule(last + wide) or rule(last + narrow) or rule(last + letter)


@lru_cache(maxsize=50_000)
def _by_sound(letter: str, following: str) -> list[float]:
    """How likely the letter is to become each start of these letters, where no rule says so."""
    return [_alike(letter, following[:length]) for length in range(len(following) + 1)]


@lru_cache(maxsize=50_000)
def _alike(letter: str, piece: str) -> float:
    both = romanised([letter, piece])
    if both[0] == both[1] and len(piece) <= len(letter):
        return _SAME_LETTERS
    consonants = distance(*skeletons(both))
    vowels = max(distance(*by_sound(both)) - consonants, (len(piece) > max(1, len(both[0]))) * .5)
    return _SAME_SOUND * _PER_VOWEL**vowels * _PER_CONSONANT**consonants
