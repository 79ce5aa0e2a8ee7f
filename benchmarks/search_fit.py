"""Fits the numbers of query expansion, and writes models/expansion/model.json.

    python -m benchmarks.search_fit STORE DATA

DATA is described in benchmarks/search_runs.py. Only its fitting queries are read. STORE holds the lexicons,
and each run's documents as the collection FOLDER-LANG.

The coefficients maximise the likelihood of the words that human translators chose. The other settings
are then searched one at a time, for the best sum of ranking, precision and choice of senses.
"""

import argparse
import json
import math
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.search_runs import Bm25, Query, Run, literal, runs_in, stems
from lexbridge.models.collections.collection import Collection
from lexbridge.models.expansion.candidates import Candidate, Features
from lexbridge.models.expansion.expander import Expander
from lexbridge.models.expansion.model import MODEL_FILE, MODEL_NAMES, Model
from lexbridge.models.expansion.parse import Piece
from lexbridge.models.expansion.pieces import Caches, Pieces
from lexbridge.models.expansion.rescore import context_features, rescored
from lexbridge.models.languages.transliteration import Rules
from lexbridge.models.lexicon import Lexicon
from lexbridge.models.store import Store

START = Model(
    {
        "confidence": 1.0,
        "translation": 1.0,
        "typed": -2.0,
        "guess's likelihood": 3,
        "guess's likelihood back": 3,
    },
    least_share=0.09,
    least_probability=0.01,
    least_support=0.12,
    unsupported_share=0.3,
    least_guess=0.07,
    sense_stress=1.5,
    flattening=0.4,
    rarity=0.1,
    boost_power=0.3,
    whole_boost=0.6,
    part_discount=0.6,
)
CHOICES = {
    "least_share": (0.06, 0.12),
    "least_probability": (0.02,),
    "least_support": (0.2,),
    "unsupported_share": (0.15, 0.5),
    "least_guess": (0.04, 0.12),
    "sense_stress": (0.5, 3.0),
    "flattening": (0.6,),
    "rarity": (0.0, 0.2),
    "boost_power": (0.15, 0.5),
    "whole_boost": (0.3,),
    "part_discount": (0.3,),
}
"""What is tried beside `START`'s values."""
RARE = 10
"""Documents. So rare a word is not in the relevant one by chance."""
OWN_SENSE = 0.3
"""The least confidence of a sense's back-translation."""
WORTH = 0.1
"""Of a point of precision or of senses, in points of ranking."""
MOST_QUERIES, MOST_QUERIES_WITH_NO_RULES = 1_200, 300
"""Of one run."""
LEAST_GAIN = 0.2
"""A smaller one is within the noise."""
ROUNDS = 2
REGULARISATION = 1e-4


class Figures(NamedTuple):
    share: float
    """nDCG@10, in percent of the human queries'."""
    precision: float
    senses: list[tuple[bool, bool]]


class KeptPieces(Pieces):
    """Candidates do not depend on the model, so they are kept."""

    def __init__(self, lexicon: Lexicon, collection: Collection | None, has_rules: bool) -> None:
        super().__init__(lexicon, collection, min_confidence=0)
        self._has_rules = has_rules
        self._candidates: dict[Piece, list[Candidate]] = {}

    def candidates(self, piece: Piece) -> list[Candidate]:
        if piece not in self._candidates:
            self._candidates[piece] = super().candidates(piece)
        return self._candidates[piece]

    def rules(self) -> tuple[Rules, Rules]:
        return super().rules() if self._has_rules else ({}, {})


class Search(Expander):
    """One run. With no rules, it searches as a lexicon would that is too small to learn transliteration."""

    def __init__(
        self, store: Store, run: Run, index: Bm25, has_collection: bool, has_rules: bool = True
    ) -> None:
        lexicon = store.lexicon(run.src, run.tgt)
        collection = store.collections.get(run.collection) if has_collection else None
        super().__init__(lexicon, collection)
        self.pieces = KeptPieces(lexicon, collection, has_rules)
        queries, most = (
            run.queries(for_fitting=True),
            MOST_QUERIES if has_rules else MOST_QUERIES_WITH_NO_RULES,
        )
        self.run, self.index, self.asked = run, index, queries[:: math.ceil(len(queries) / most)]
        self._human = mean(index.gain(literal(each.human, run.tgt), each.relevant) for each in self.asked)

    def use(self, model: Model) -> None:
        self.pieces.model, self.pieces.caches = model, Caches()

    def measure(self) -> Figures:
        gains = (self.index.gain(list(self.terms(each.text)), each.relevant) for each in self.asked)
        precisions = (each for query in self.asked for each in self._precisions(query))
        senses = [each for query in self.asked for each in self._senses(query)]
        return Figures(100 * mean(gains) / self._human, 100 * mean(precisions), senses)

    def _senses(self, query: Query) -> Iterator[tuple[bool, bool]]:
        """For each word of which the translator chose one sense: whether the usual one, and whether ours."""
        human = set(stems(query.human, self.run.tgt))
        for place in self.places(query.text):
            choices = self.pieces.choices(place.word)
            senses = [at for at, each in enumerate(choices.candidates) if each.back >= OWN_SENSE]
            is_right = [human.issuperset(stems(choices.keys[at], self.run.tgt)) for at in senses]
            if any(is_right) and not all(is_right) and (context := self.context(place)):
                chances = rescored(choices, context, self.pieces.model)
                yield is_right[0], is_right[int(np.argmax([chances[at] for at in senses]))]

    def _precisions(self, query: Query) -> Iterator[float]:
        """Of each word alone whose first alternative is the translator's: its share of the matches."""
        human = set(stems(query.human, self.run.tgt))
        for term in (term for place in self.places(query.text) for term in self.terms(place.word.piece.text)):
            words = [found[0] for each in term.alternatives if (found := stems(each.word, self.run.tgt))]
            matches = {word: len(self.index.holders(word)) for word in words}
            if words and words[0] in human and matches[words[0]]:
                right = (count for word, count in matches.items() if word in words[0] or words[0] in word)
                yield sum(right) / sum(matches.values())


class Sample(NamedTuple):
    """One piece of one query."""

    features: list[Features]
    is_right: list[bool]


def samples(search: Search, query: Query) -> Iterator[Sample]:
    language = search.run.tgt
    human, relevant = set(stems(query.human, language)), search.index.numbers[query.relevant]
    places = [each for each in search.places(query.text) if search.pieces.choices(each.word).candidates]
    # A translator's word counts for the one word of the query that is likeliest to have given it.
    claims: dict[tuple[str, ...], tuple[float, Piece]] = {}
    for word, *_ in places:
        choices, piece = search.pieces.choices(word), word.piece
        for key, odds in zip(choices.keys, choices.odds, strict=True):
            claim, words = (odds / (1 + sum(choices.odds)), piece), stems(key, language)
            claims[words] = max(claim, claims.get(words, claim))

    def is_right(candidate: Candidate, piece: Piece) -> bool:
        words = stems(candidate.word, language)
        if not words or claims.get(words, (0, piece))[1] != piece:
            return False
        # A name has several spellings, and the document's may not be the translator's.
        holders = search.index.holders(words[0])
        return human.issuperset(words) or (
            not candidate.matched and len(holders) <= RARE and relevant in holders
        )

    for place in places:
        choices, candidates = search.pieces.choices(place.word), search.pieces.candidates(place.word.piece)
        if candidates[0].found != "verbatim":
            context = search.context(place)
            more = dict(zip(choices.keys, context_features(choices, context), strict=True)) if context else {}
            yield Sample(
                [each.features | more.get(each.key, {}) for each in candidates],
                [is_right(each, place.word.piece) for each in candidates],
            )


def fit(by_run: list[list[Sample]]) -> dict[str, float]:
    """Each run counts the same. A piece with no right candidate is an example of "none"."""
    pieces = [sample for run in by_run for sample in run]
    weights = np.concatenate([np.full(len(run), 1 / len(run) / len(by_run)) for run in by_run])
    rows = [features for sample in pieces for features in sample.features]
    names = sorted({name for features in rows for name in features})
    matrix = np.array([[features.get(name, 0.0) for features in rows] for name in names], np.float32)
    is_right = np.array([each for sample in pieces for each in sample.is_right])
    owners = np.repeat(np.arange(len(pieces)), [len(sample.features) for sample in pieces])
    has_none = np.bincount(owners, is_right) == 0

    def loss(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp((coefficients.astype(np.float32) @ matrix).astype(np.float64))
        total, right = 1 + np.bincount(owners, odds), has_none + np.bincount(owners, odds * is_right)
        slopes = odds * ((weights / total)[owners] - is_right * (weights / right)[owners])
        penalty = REGULARISATION * coefficients
        value = weights @ np.log(total / right) + penalty @ coefficients / 2
        return value, matrix @ slopes.astype(np.float32) + penalty

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B")
    print(f"{len(pieces):,} pieces, log loss {best.fun:.4f}", flush=True)
    return {name: round(value, 2) for name, value in zip(names, best.x.tolist(), strict=True)}


def fit_coefficients(searches: list[Search], model: Model) -> Model:
    # Context features and claims depend on the coefficients, so they are worked out again.
    for _ in range(ROUNDS):
        by_run = []
        for search in searches:
            search.use(model)
            by_run.append([sample for query in search.asked for sample in samples(search, query)])
        model = replace(model, coefficients=fit(by_run))
    return model


def quality(searches: list[Search], model: Model) -> float:
    for search in searches:
        search.use(model)
    figures = [search.measure() for search in searches]
    share, precision = mean(each.share for each in figures), mean(each.precision for each in figures)
    senses = [sense for each in figures for sense in each.senses]
    usual, other = (
        100 * mean(ours for is_usual, ours in senses if is_usual == kind) for kind in (True, False)
    )
    print(f"  ranking {share:.2f}, precision {precision:.1f}, senses {usual:.1f} and {other:.1f}", flush=True)
    return share + WORTH * (precision + (usual + other) / 2)


def choose_settings(searches: list[Search], model: Model) -> Model:
    best = quality(searches, model)
    for name, values in CHOICES.items():
        for value in values:
            print(name, value)
            if (score := quality(searches, tried := replace(model, **{name: value}))) > best + LEAST_GAIN:
                best, model = score, tried
    return model


def fit_model(store: Store, indices: dict[Run, Bm25], has_collection: bool) -> Model:
    searches = [Search(store, run, index, has_collection) for run, index in indices.items()]
    with_no_rules = [
        Search(store, *each, True, has_rules=False) for each in indices.items() if has_collection
    ]
    return choose_settings(searches, fit_coefficients([*searches, *with_no_rules], START))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("store")
    parser.add_argument("data", type=Path)
    given = parser.parse_args()
    store = Store(given.store)
    indices = {run: Bm25(run.documents_path, run.tgt) for run in runs_in(given.data, store)}
    models = {name: asdict(fit_model(store, indices, mode)) for mode, name in MODEL_NAMES.items()}
    MODEL_FILE.write_text(json.dumps(models, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
