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
_LEAST_SCORED_SHARE = 0.004
_WITHOUT_CONTEXT = 0.2
"""The weight of a letter's own rule, beside that of its context."""
# For scoring a piece that no rule gives.
_LONGEST_PIECE = 3
_SAME_LETTER, _SAME_SOUND = 0.1, 0.02
_PER_VOWEL, _PER_CONSONANT = 0.1, 0.01
_CHANCE = itemgetter(1)


def contexts(word: str, at: int) -> tuple[str, ...]:
    """The letters around a word's letter, widest first."""
    around = (EDGE + word + 2 * EDGE)[at : at + 4]
    return around, around[:3], around[1:3], around[1]


class Transliteration:
    """One word under one lexicon's rules."""

    def __init__(self, key: str, rules: Rules) -> None:
        # A letter with an accent that was never seen is read without it.
        word = "".join([letter if letter in rules else _plain(letter, rules) for letter in key])
        self._steps = [_Step(word, at, rules) for at in range(len(word))]
        self._has_rules = SHORTEST <= len(word) <= LONGEST and all(map(rules.__contains__, word))

    def spellings(self, beam: int = 8) -> list[tuple[str, float]]:
        """With their probabilities, likeliest first. A word with a letter that no rule has gets none."""
        paths = [(EDGE, 1.0)]
        for step in self._steps if self._has_rules else ():
            longer: dict[str, float] = {}
            least = 0.0
            for spelling, chance in paths:
                for piece, likelihood in step[spelling[-1]]:
                    if (both := chance * likelihood) < least:
                        break
                    least = least or both * _LEAST_SHARE / beam
                    longer[spelling + piece] = longer.get(spelling + piece, 0.0) + both
            paths = sorted(longer.items(), key=_CHANCE, reverse=True)[:beam]
        return [(spelling[1:], chance) for spelling, chance in paths if len(spelling) > SHORTEST]

    def log_likelihood(self, spelling: str) -> float:
        """log P(spelling | word), summed over the ways to cut the spelling into a piece for each letter.

        Any spelling has one, since a piece that no rule gives is judged by its sound.
        """
        written = EDGE + spelling
        paths = {0: 1.0}  # by the number of letters written
        for step in self._steps:
            longer: dict[int, float] = {}
            least = _LEAST_SCORED_SHARE * max(paths.values())
            for done, chance in paths.items():
                if chance < least:
                    continue
                following = spelling[done : done + _LONGEST_PIECE]
                for end, likelihood in enumerate(_by_sound(step.letter, following), done):
                    longer[end] = longer.get(end, 0.0) + chance * likelihood
                for piece, likelihood in step[written[done]]:
                    if spelling.startswith(piece, done):
                        end = done + len(piece)
                        longer[end] = longer.get(end, 0.0) + chance * likelihood
            paths = longer
        return math.log(sum(each * _PER_CONSONANT ** (len(spelling) - done) for done, each in paths.items()))


class _Step(dict[str, list[tuple[str, float]]]):
    """What one letter of a word may become, likeliest first, by the last letter written."""

    __slots__ = "_alone", "_contexts", "_rule", "letter"

    def __init__(self, word: str, at: int, rules: Rules) -> None:
        self.letter, self._contexts, self._rule = word[at], contexts(word, at), rules.get
        self._alone = rules.get(self.letter, [])

    def __missing__(self, last: str) -> list[tuple[str, float]]:
        options = self._alone
        for context in self._contexts:
            if in_context := self._rule(last + context):
                blended = {piece: _WITHOUT_CONTEXT * chance for piece, chance in options}
                for piece, chance in in_context:
                    blended[piece] = blended.get(piece, 0.0) + (1 - _WITHOUT_CONTEXT) * chance
                options = sorted(blended.items(), key=_CHANCE, reverse=True)
                break
        self[last] = options
        return options


def _plain(letter: str, rules: Rules) -> str:
    plain = unicodedata.normalize("NFD", letter)[0]
    return plain if plain in rules else letter


@lru_cache(maxsize=30_000)
def _by_sound(letter: str, following: str) -> list[float]:
    """How likely the letter is to become each start of these letters, from none of them to all."""
    return [_likeness(letter, following[:length]) for length in range(len(following) + 1)]


@lru_cache(maxsize=30_000)
def _likeness(letter: str, piece: str) -> float:
    own, other = both = romanised([letter, piece])
    if own == other and len(piece) <= 1:
        return _SAME_LETTER
    consonants = distance(*skeletons(both))
    # A doubled letter sounds the same, and counts as half a vowel.
    vowels = max(distance(*by_sound(both)) - consonants, 0.5 * (len(piece) > max(1, len(own))))
    return float(_SAME_SOUND * _PER_VOWEL**vowels * _PER_CONSONANT**consonants)
