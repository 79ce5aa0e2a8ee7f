"""Finds the words of the target language that may be a typed word, as that language spells it."""

from itertools import chain
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from lexbridge.models.arrays import Floats
from lexbridge.models.collections.collection import Collection
from lexbridge.models.languages.sounds import by_sound, near_skeletons, romanised, skeletons
from lexbridge.models.languages.transliteration import Rules, Transliteration

_LIKELIEST = 3
_MOST_FOUND = 10
# A word that only sounds alike counts as a transliteration this likely, against `min_confidence`.
_CHANCE_BY_SOUND = 0.3
_FEWEST_CONSONANTS = 2
_MOST_WITH_SKELETON, _MOST_WITH_NEAR_SKELETON = 500, 100
_MOST_ALIKE = 30
_MARGIN = 0.25
"""Scoring is slow, so a word this much further off than the nearest is left out."""
# So that a word is not taken for a shorter one with an affix, unless that is plainly nearer.
_AFFIX_DISTANCE = 0.03


class Spelled(NamedTuple):
    key: str
    stem: str
    """The key, or what is left of it without an affix."""
    form: str
    """The form of the typed word that the stem is nearest to."""
    is_transliterated: bool


class SpellingSearch:
    def __init__(self, forms: list[str], rules: Rules, least_chance: float, beam: int) -> None:
        """`forms` are the typed word's key, and then its base forms."""
        self.transliterations = {form: Transliteration(form, rules) for form in forms}
        spelled = {form: each.spellings(beam) for form, each in self.transliterations.items()}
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
        # These are given even if the documents lack them, since they may hold them in another form.
        likeliest = list(self._generated)[:_LIKELIEST]
        used = collection.document_counts([*self._generated, *chain(*map(collection.affixed, likeliest))])
        return [*likeliest, *used, *(self._sounding_alike(collection) if self._is_by_sound else ())]

    def nearest(self, words: list[str], collection: Collection | None, most_distance: float) -> list[Spelled]:
        """The distance is from 0 to 1: the mean of the edit distances in letters and in sounds."""
        stems = [
            (word, stem) for word in words for stem in (collection.stems(word) if collection else [word])
        ]
        if not stems:
            return []
        latins = romanised([stem for _, stem in stems])
        table = (_distances(self.models, latins) + _distances(by_sound(self.models), by_sound(latins))) / 2
        distances = table.min(axis=0) + _AFFIX_DISTANCE * np.array([word != stem for word, stem in stems])
        most = min(most_distance, distances.min() + _MARGIN)
        found: dict[str, Spelled] = {}
        for at in distances.argsort(stable=True).tolist():
            (word, stem), form = stems[at], self._forms[self.models[table[:, at].argmin()]]
            if len(found) == _MOST_FOUND or distances[at] > most:
                break
            found.setdefault(word, Spelled(word, stem, form, word in self._generated))
        return list(found.values())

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
