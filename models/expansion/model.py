"""The fitted numbers of query expansion. `python -m benchmarks.search_fit` makes their file again."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

MODEL_FILE = Path(__file__).with_name("model.json")
MODEL_NAMES = {False: "no collection", True: "collection"}
SIGNS = ("cosine", "association", "in the term", "collocation")
"""What the query's other words say of a candidate. Each is a feature, and again as "sense's ..."."""


@dataclass(frozen=True)
class Model:
    """A conditional logit: P(candidate) = odds / (1 + the sum of the piece's odds), odds = exp(score)."""

    coefficients: dict[str, float]
    """By feature."""
    least_share: float
    """A translation is left out below this share of the likeliest candidate's probability,"""
    least_probability: float
    """or below this probability."""
    least_support: float
    """One with less `Candidate.support` than this needs"""
    unsupported_share: float
    """this share."""
    least_guess: float
    """The least probability for a guessed spelling that is a real word."""
    sense_stress: float
    """How many more times the context counts in the choice between a word's senses."""
    flattening: float
    """The power of a probability that gives a weight."""
    rarity: float
    """A weight is divided by this power of the word's count, as a wrong word harms by what it matches."""
    boost_power: float
    """The power of a term's confidence that gives its boost."""
    whole_boost: float
    """Scales a term of several words, whose parts are searched too."""
    part_discount: float
    """How much of its boost a part loses where the whole term is sure."""

    @cached_property
    def sign_coefficients(self) -> list[list[float]]:
        return [[self.coefficients.get(kind + name, 0.0) for name in SIGNS] for kind in ("", "sense's ")]

    def score(self, features: dict[str, float]) -> float:
        coefficient = self.coefficients.get
        return sum([coefficient(name, 0.0) * value for name, value in features.items()])


@cache
def fitted_model(has_collection: bool) -> Model:
    return Model(**json.loads(MODEL_FILE.read_text(encoding="utf-8"))[MODEL_NAMES[has_collection]])
