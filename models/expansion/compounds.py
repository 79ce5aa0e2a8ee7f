"""Two words of a query that the documents write as one: `pahlawan super` is `superhero`."""

import math
from typing import NamedTuple

from lexbridge.models.collections.collection import Collection
from lexbridge.models.expansion.candidates import Candidate
from lexbridge.models.expansion.rescore import Choices
from lexbridge.models.matching.subwords import linking_endings
from lexbridge.models.storage.words import Words

_MOST_PARTS = 3
_MOST_LINKS = 2
_SHORTEST_PART = 3


class Parts(NamedTuple):
    """A word's likeliest translations as the parts of a compound, each with its probability."""

    first: dict[str, float]
    """With a linking ending too, as in `Hundefutter`."""
    last: dict[str, float]

    @classmethod
    def of(cls, choices: Choices, words: Words) -> "Parts":
        total = 1 + sum(choices.odds)
        last = {
            each.key: odds / total
            for each, odds in zip(choices.candidates[:_MOST_PARTS], choices.odds, strict=False)
            if each.matched and not each.is_function_word and len(each.key) >= _SHORTEST_PART
        }
        links = linking_endings(words)[:_MOST_LINKS]
        return cls({key + link: chance for key, chance in last.items() for link in links} | last, last)


def compounds(one: Parts, other: Parts, collection: Collection) -> list[Candidate]:
    """In either order, as languages differ in which part comes first."""
    listed = collection.listed
    return [
        Candidate(collection.written(start + end), start + end, "composed", _features(chance * other_chance))
        for starts, ends in ((one.first, other.last), (other.first, one.last))
        for start, chance in starts.items()
        for end, other_chance in ends.items()
        if start + end in listed
    ]


def _features(chance: float) -> dict[str, float]:
    return {"compound": 1.0, "compound's parts": math.log(chance)}
