"""Finds the words of the target language that may be a typed word, as that language spells it."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from lexbridge.models.arrays import Floats
from lexbridge.models.collections.collection import Collection
from lexbridge.models.languages.sounds import by_sound, near_skeletons, romanised, skeletons
from lexbridge.models.languages.transliteration import Rules, Transliteration

_LIKELIEST = 3
_MOST_SCORED, _MOST_FOUND = 30, 10
# A word that only sounds alike counts as a transliteration this likely, against `min_confidence`.
_CHANCE_BY_SOUND = 0.3
_FEWEST_CONSONANTS = 2
_MOST_WITH_SKELETON, _MOST_WITH_NEAR_SKELETON = 500, 100
_MOST_ALIKE = 40
_BASE_FORM_COST = 0.3
# So that a word is not taken for a shorter one with an affix, unless that is plainly nearer.
_AFFIX_DISTANCE = 0.03


class Spelled(NamedTuple):
    key: str
    stem: str
    """The key, or what is left of it without an affix."""
    form: str
    """The form of the typed word that the stem is nearest to."""
    letters: int
    """Of the two together, romanised, so that scripts compare."""
    likelihood: float
    """log P(stem | form), for each of those letters."""
    is_transliterated: bool


class SpellingSearch:
    def __init__(self, forms: list[str], rules: Rules, least_chance: float, beam: int) -> None:
        """`forms` are the typed word's key, and then its base forms."""
        self._transliterations = {form: Transliteration(form, rules) for form in forms}
        spelled = {form: each.spellings(beam) for form, each in self._transliterations.items()}
        self._key = forms[0]
        by_chance = sorted(chain(*spelled.values()), key=lambda each: -each[1])
        self._generated = dict.fromkeys(word for word, chance in by_chance if chance >= least_chance)
        self._is_by_sound = least_chance <= _CHANCE_BY_SOUND
        self._forms = {
            model: form
            for form in reversed(forms)
            for model in romanised([form, *(word for word, _ in spelled[form][:_LIKELIEST])])
        }
        self.models = list(self._forms)
        """The forms and their likeliest transliterations, romanised."""

    def words(self, collection: Collection | None) -> list[str]:
        if collection is None:
            return list(self._generated)[:_MOST_FOUND]
        affixed = map(collection.affixed, islice(self._generated, _LIKELIEST))
        used = collection.document_counts([*self._generated, *chain(*affixed)])
        return [*used, *(self._sounding_alike(collection) if self._is_by_sound else ())]

    def nearest(self, words: list[str], collection: Collection | None, most_distance: float) -> list[Spelled]:
        """The likeliest of the words that are no further off than this, by `_near`."""
        found = []
        for word, stem, form, letters in islice(self._near(words, collection, most_distance), _MOST_SCORED):
            likelihood = self._transliterations[form].log_likelihood(stem) / letters
            found.append(Spelled(word, stem, form, letters, likelihood, word in self._generated))
        found.sort(key=lambda each: _BASE_FORM_COST * (each.form != self._key) - each.likelihood)
        return found[:_MOST_FOUND]

    def _near(
        self, words: list[str], collection: Collection | None, most: float
    ) -> Iterator[tuple[str, str, str, int]]:
        """Nearest first, by the mean of the edit distances in letters and in sounds, which is from 0 to 1."""
        stems = [
            (word, stem) for word in words for stem in (collection.stems(word) if collection else [word])
        ]
        if not stems:
            return
        latins = romanised([stem for _, stem in stems])
        table = (_distances(self.models, latins) + _distances(by_sound(self.models), by_sound(latins))) / 2
        distances = table.min(axis=0) + _AFFIX_DISTANCE * np.array([word != stem for word, stem in stems])
        models, seen = table.argmin(axis=0).tolist(), set()
        for at in distances.argsort(stable=True)[: np.count_nonzero(distances <= most)].tolist():
            word, stem = stems[at]
            if word not in seen:
                seen.add(word)
                form = self._forms[self.models[models[at]]]
                yield word, stem, form, len(romanised([form])[0] + latins[at]) or 1

    def _sounding_alike(self, collection: Collection) -> list[str]:
        """The collection's words that have about the consonants of a model, and are nearest to one."""
        sounds = {each for each in skeletons(self.models) if len(each) >= _FEWEST_CONSONANTS}
        near = {each for sound in sounds for each in near_skeletons(sound)}
        prefixed = [prefix + model for prefix in romanised(collection.prefixes) for model in self.models]
        sounds.update(skeletons(prefixed))
        words, pronounced = collection.sounding(
            dict.fromkeys(sorted(near), _MOST_WITH_NEAR_SKELETON)
            | dict.fromkeys(sorted(sounds), _MOST_WITH_SKELETON)
        )
        if not words:
            return []
        distances = _distances(list(set(by_sound(self.models + prefixed))), pronounced).min(axis=0)
        return [words[at] for at in distances.argsort(stable=True)[:_MOST_ALIKE].tolist()]


def _distances(models: list[str], words: list[str]) -> Floats:
    """(models, words): edit distances, from 0 to 1."""
    return process.cdist(models, words, scorer=Indel.normalized_distance, dtype=np.float32)
