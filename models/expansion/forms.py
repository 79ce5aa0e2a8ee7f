"""The inflected forms of a target word: in the training text, or in a collection."""

import math
from itertools import product

from lexbridge.models.collections.collection import Collection
from lexbridge.models.collections.statistics import has_digit
from lexbridge.models.expansion.candidates import Candidate, share_a_stem
from lexbridge.models.languages.characters import UNSPACED
from lexbridge.models.lexicon import Lexicon
from lexbridge.models.storage.words import Words

_MOST_FORMS = 6
_MOST_STORED_FORMS = 20
_MEANINGS_COMPARED = 2


def inflected_forms(word: str, words: Words, collection: Collection | None) -> list[str]:
    """Commonest first."""
    key, row = words.profile.normalise(word), words.named(word)
    stored = []
    if row:
        stored = words.forms(word, _MOST_STORED_FORMS) + [each.display for each in words.family(row)]
    if collection is None:
        ranks = words.known(_with_endings(key, words))
        forms = stored + _inflections(key, sorted(ranks, key=ranks.__getitem__), words)
        return [form for form in dict.fromkeys(forms) if words.profile.normalise(form) != key][:_MOST_FORMS]
    stored = list(map(collection.profile.normalise, stored))
    counts = collection.document_counts(stored + collection.affixed(key))
    forms = [form for form in counts if form in stored and form != key]
    forms += _inflections(key, [form for form in counts if form not in stored], words)
    forms.sort(key=counts.__getitem__, reverse=True)
    return [collection.written(form) for form in forms if not words.is_erased(form)][:_MOST_FORMS]


def fit_to_collection(
    candidates: list[Candidate], lexicon: Lexicon, source_key: str, collection: Collection
) -> None:
    """Mark the words that the documents lack, and give those that they only inflect in that form."""
    profile = collection.profile
    candidates = [each for each in candidates if each.found != "verbatim" and not has_digit(each.word)]
    keys = [
        [each.key] if each.key.isalpha() and not UNSPACED.search(each.key) else profile.split(each.key)
        for each in candidates
    ]
    counts = collection.document_counts([key for own in keys for key in own])
    for candidate, own in zip(candidates, keys, strict=True):
        found = [counts.get(key, 0) for key in own]
        for place, key in enumerate(own if candidate.matched else ()):
            forms = () if found[place] else inflected_forms(key, lexicon.target, collection)
            if form := next((each for each in forms if not lexicon.is_blocked(source_key, each)), None):
                found[place] = sum(collection.document_counts([profile.normalise(form)]).values())
                if len(own) == 1 and candidate.found != "pinned":
                    candidate.word, candidate.key = form, profile.normalise(form)
        count = min(found, default=0)
        kind = "translation" if candidate.matched else "spelling"
        candidate.documents = count
        candidate.features[f"{kind} is {'used' if count else 'absent'}"] = 1.0
        candidate.features[f"{kind}'s documents"] = math.log(count or 1)


def _with_endings(key: str, words: Words) -> list[str]:
    # city, cities; make, making
    stems = (key, key[:-1], key[:-1] + "i") if words.profile.endings else (key,)
    return [f"{key}-{key}", *(stem + ending for ending in words.endings for stem in stems)]


def _inflections(key: str, built: list[str], words: Words) -> list[str]:
    """The forms built from a key, less other words: `masalah` (problem) is no form of `masa` (time)."""
    profile = words.profile
    forms = [form for form in built if not profile.endings or key in profile.base_forms(form)]
    rows = words.find_many([key, *forms]) if forms else {}
    lists = words.translations_many(rows.values(), _MEANINGS_COMPARED) if rows else {}
    meanings = {form: [each.word.lower() for each in lists[row.id]] for form, row in rows.items()}

    def means_the_same(form: str) -> bool:
        pairs = product(meanings.get(key, ()), meanings[form])
        return any(one == other or share_a_stem(one, other) for one, other in pairs)

    return [form for form in forms if form != key and (form not in rows or means_the_same(form))]
