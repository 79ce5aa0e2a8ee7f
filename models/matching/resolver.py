"""From a typed word or phrase to the entries that it may be, and how far to trust each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from math import log
from typing import NamedTuple

from lexbridge.models.languages.characters import UNSPACED
from lexbridge.models.languages.loose import loose_key, may_stand_for
from lexbridge.models.matching.spelling import NearSpellings
from lexbridge.models.matching.subwords import (
    compound_parts,
    is_fragment,
    letters,
    share_of_true_compounds,
    sharing_stem,
)
from lexbridge.models.matching.terms import Terms
from lexbridge.models.matching.trust import Features, trust
from lexbridge.models.results import Match
from lexbridge.models.storage.words import Row, Words

LONGEST_GUESSED = 64
"""Characters. Nothing is guessed for a word or phrase longer than this."""
_LEAST_TRUST = 0.2
_SHORTEST_TYPO = 6
_COMMONEST = 200
_LONG_AFFIX = 3
_COMPARED_TRANSLATIONS = 10


class Reading(NamedTuple):
    row: Row
    """For a compound, a stand-in that is not stored."""
    match: Match
    trust: float = 1.0
    """Multiply the entry's confidences by it."""
    parts: tuple[Row, ...] = ()
    """Of a compound."""
    features: Features | None = None
    """What the trust of a guess was worked out from."""


class Resolver:
    def __init__(self, words: Words, pinned_only: Mapping[str, Row]) -> None:
        self._words = words
        self._profile = words.profile
        self._pinned_only = pinned_only
        self.terms = Terms(words, pinned_only)

    def find(self, key: str) -> Row | None:
        return self._words.find(key) or self._pinned_only.get(key)

    def find_many(self, keys: Sequence[str]) -> dict[str, Row]:
        rows = self._words.find_many(keys)
        return {key: row for key in keys if (row := rows.get(key) or self._pinned_only.get(key))}

    def name(self, word: str, key: str) -> Row | None:
        """The name with just these capitals, where it has an entry apart from the common word's."""
        if word.islower() or (capitals := " ".join(self._profile.tidy(word).split())) == key:
            return None
        return self.find(capitals)

    def readings(self, word: str) -> Iterator[Reading]:
        """Best first, and each entry once. Later ones are not looked for until they are asked for."""
        seen = set()
        for reading in worth_offering(self._readings(word, self._profile.normalise(word))):
            if reading.row not in seen:
                seen.add(reading.row)
                yield reading

    def longest_term(self, keys: Sequence[str]) -> tuple[int, Reading] | None:
        """The longest term of two words or more that starts these keys, after its length."""
        if not (found := self.terms.longest(keys)):
            return None
        length, row, is_inflected = found
        typed = " ".join(keys[:length])
        if not is_inflected:
            return length, known(typed, row)
        return length, self._guess(typed, row, "base", same_lemma=True)  # its other words bear the guess out

    def guesses(self, word: str, key: str, near: NearSpellings) -> Iterator[Reading]:
        """For a word that is not an entry. Untrusted ones are included, for fitting."""
        if not 0 < len(key) <= LONGEST_GUESSED:
            return
        is_one_word = key.isalpha() and not UNSPACED.search(key)
        keys = [key] if is_one_word else list(map(self._profile.normalise, self._profile.split(word)))
        if len(keys) > 1 and (term := self.longest_term(keys)) and term[0] == len(keys):
            yield term[1]
        if len(keys) > 1 and self._profile.elided.issuperset(keys[:-1]) and (row := self.find(keys[-1])):
            yield Reading(row, "base")  # l'acqua
        if len(keys) == 1 and keys[0] != key and (row := self.find(key := keys[0])):  # hotel®, "hotel"
            yield Reading(row, "form")
        yield from self._loosely(key, [key], "loose")
        if " " not in key:
            yield from self._bases(key)
        # Each word of `interest date` is known, so it is no typo for `interest rate`.
        if len(keys) == 1 or len(self._words.known(keys)) < len(set(keys)):
            yield from self._typos(key, near)
        if len(keys) == 1:
            yield from self._subwords(key)

    def _readings(self, word: str, key: str) -> Iterator[Reading]:
        if name := self.name(word, key):
            yield Reading(name, "exact")
        if row := self.find(key):
            if meant := self.meant_by(row):
                yield meant
            yield known(key, row)
            yield from self._bases(key)
        else:
            yield from self.guesses(word, key, NearSpellings(key, self._words))

    def meant_by(self, row: Row) -> Reading | None:
        """The common word that a rare entry misspells, unless it may well be a word of its own."""
        if row.typo_of is None or not (meant := self._words.by_ids([row.typo_of]).get(row.typo_of)):
            return None
        # Real words often differ in one letter (belalang, belakang), so there the translations must agree.
        if _has_replaced_letter(row.key, meant.key):
            lists = self._words.translations_many([row, meant], _COMPARED_TRANSLATIONS)
            own = {translation.word for translation in lists[row.id]}
            if own and own.isdisjoint(translation.word for translation in lists[meant.id][:2]):
                return None
        return self._guess(row.key, meant, "typo")

    def _loosely(self, typed: str, keys: Sequence[str], match: Match) -> Iterator[Reading]:
        """The entries that the first of these keys to have any may stand for, by their share of the text."""
        loose_keys = list(map(loose_key, keys))
        found = self._words.loosely_many(loose_keys)
        for key, loose in zip(keys, loose_keys, strict=True):
            rows = [*found.get(loose, ()), *self._pinned_loosely.get(loose, ())]
            if rows := [row for row in rows if may_stand_for(key, row.key) and self._is_whole(row, match)]:
                total = sum(row.frequency + 1 for row in rows)
                for row in rows:
                    guess = self._guess(typed, row, match)
                    yield guess._replace(trust=guess.trust * (row.frequency + 1) / total)
                return

    @cached_property
    def _pinned_loosely(self) -> dict[str, list[Row]]:
        return {loose_key(key): [row] for key, row in self._pinned_only.items()}

    def _bases(self, key: str) -> Iterator[Reading]:
        if bases := list(self._profile.base_forms(key)):
            rows = self.find_many(bases)
            found = [row for base in bases if (row := rows.get(base)) and self._is_whole(row, "base")]
            yield from (self._guess(key, row, "base") for row in found)
            if not found:
                yield from self._loosely(key, bases, "base")

    def _is_whole(self, row: Row, match: Match) -> bool:
        return match != "base" or not is_fragment(row.key, self._rank(row))

    def _typos(self, key: str, near: NearSpellings) -> Iterator[Reading]:
        if letters(key) < _SHORTEST_TYPO or any(map(str.isdigit, key)) or self._profile.listed_lemma(key):
            return
        # Another first letter is far more often another word: foster, poster.
        if (rows := near.one_edit()) and rows[0].key[0].casefold() == key[0]:
            meant = rows[0]
            yield self._guess(
                key,
                meant,
                "typo",
                share=log((meant.frequency + 1) / sum(row.frequency + 1 for row in rows)),
                other_end=key[-1] != meant.key[-1],
                replaced=_has_replaced_letter(key, meant.key),
                same_letters=set(key) == set(meant.key),
            )

    def _subwords(self, key: str) -> Iterator[Reading]:
        if (relative := sharing_stem(key, self._words)) and (row := self.find(relative)):
            yield self._guess(key, row, "stem", shortened=len(relative) < len(key))
        if split := compound_parts(key, self._words):
            parts = tuple(row for part in split if (row := self.find(part)))
            whole = Row(-1, key, " + ".join(part.display for part in parts), 0)
            is_marked = split == tuple(key.split("-"))
            yield Reading(whole, "compound", 1.0 if is_marked else self.compound_trust, parts)

    @cached_property
    def compound_trust(self) -> float:
        return share_of_true_compounds(self._words)

    def _guess(self, typed: str, row: Row, match: Match, **more: float) -> Reading:
        # What the lemmatiser's dictionary says of the two words, where it has either.
        lemma, matched_lemma = self._profile.listed_lemma(typed), self._profile.listed_lemma(row.key)
        is_same = lemma is not None and lemma in (row.key, matched_lemma)
        features = {
            "letters": log(letters(typed)),
            "rank": log(max(self._rank(row), _COMMONEST)),
            "function_word": row.key in self._profile.function_words,
            "letters_off": min(abs(len(typed) - len(row.key)), _LONG_AFFIX),
            "prefixed": typed.endswith(row.key),
            "name": row.display.istitle(),
            "same_lemma": is_same,
            "other_lemma": lemma is not None and not is_same,
            "only_match_listed": lemma is None and matched_lemma is not None,
            **more,
        }
        return Reading(row, match, trust(match, features), (), features)

    def _rank(self, row: Row) -> int:
        return max(row.id - self._words.first_id, 0)


def _has_replaced_letter(key: str, other: str) -> bool:
    """Of two keys that are one edit apart."""
    return len(key) == len(other) and sorted(key) != sorted(other)


def worth_offering(readings: Iterable[Reading]) -> Iterator[Reading]:
    """The trusted ones, and last those that follow the language's rules, however little they are trusted."""
    doubtful = []
    for reading in readings:
        if reading.trust >= _LEAST_TRUST:
            yield reading
        elif reading.match in ("loose", "base"):
            doubtful.append(reading)
    yield from doubtful


def known(key: str, row: Row) -> Reading:
    return Reading(row, "exact" if key == row.key else "form")
