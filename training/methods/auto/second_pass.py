"""The second pass, which ranks words, terms and names together."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from lexbridge.models.arrays import Counts, Floats
from lexbridge.models.languages import profile_for
from lexbridge.training.linalg.pairs import Pairs
from lexbridge.training.methods.auto.entries.candidates import Entries, find_entries
from lexbridge.training.methods.auto.entry_features import (
    ByDirection,
    ByEntry,
    EntryFeatures,
    EntrySource,
    Findings,
    ProposedPairs,
)
from lexbridge.training.methods.auto.entry_features.composition import Composition
from lexbridge.training.methods.auto.entry_features.cooccurrence import Cooccurrence
from lexbridge.training.methods.auto.entry_features.forms import Forms
from lexbridge.training.methods.auto.entry_features.phrases import Phrases
from lexbridge.training.methods.auto.entry_features.usage import Usage
from lexbridge.training.methods.auto.entry_features.word_ranker import WordRanker
from lexbridge.training.methods.auto.first_pass import WordEvidence
from lexbridge.training.methods.auto.ranking.trees import Trees
from lexbridge.training.methods.auto.ranking.word_ranker import Weights
from lexbridge.training.runtime import progress
from lexbridge.training.runtime.kernels import in_threads
from lexbridge.training.runtime.memory import release_freed_memory

SOURCES: list[type[EntrySource]] = [WordRanker, Phrases, Composition, Cooccurrence, Forms, Usage]

_LEAST_OWN_SHARE = 0.04
"""A translation that the text gives only to the name `Cook` is no candidate for the word `cook`."""


@dataclass(frozen=True)
class EntryCandidates:
    sides: tuple[Entries, Entries]
    pairs: Pairs
    proposed: tuple[Counts, Counts]
    """For each side, the places of the pairs that are its entries' candidates."""
    features: EntryFeatures

    def columns(self, side: int, rows: Counts) -> dict[str, Floats]:
        """The features of some pairs, for translating from that side."""

        def seen_from_side() -> Iterator[tuple[str, Floats]]:
            chosen = self.pairs[rows].sides
            for name, values in self.features.items():
                if not isinstance(values, ByDirection | ByEntry):
                    yield name, values[rows]
                    continue
                for role, which in (("own", side), ("other", 1 - side)):
                    yield (
                        f"{name}.{role}",
                        values[which][chosen[which] if isinstance(values, ByEntry) else rows],
                    )

        return dict(seen_from_side())


def entries_in(words: WordEvidence, side: int) -> Entries:
    text = (words.documents.source, words.documents.target)[side]
    profile = profile_for(words.languages[side])
    return find_entries(profile, words.vocabularies[side], text, words.min_documents, words.by_paragraph)


def entry_candidates(words: WordEvidence, weights: Weights, termhood: Trees) -> EntryCandidates:
    with progress.task("Finding terms and names"):
        source, target = in_threads(lambda side: entries_in(words, side).with_termhood(termhood), (0, 1))
    release_freed_memory()
    with progress.task("Extracting phrases"):
        findings = Findings.of(words, words.candidates.scored(weights, words.held_out), (source, target))
    sources = [each(findings) for each in SOURCES]
    proposals = in_threads(lambda source: source.proposals(), sources)
    forward, backward = zip(*progress.steps("Pairing terms", proposals, len(sources)), strict=True)
    proposed = Pairs.union(*forward), Pairs.union(*backward).reversed()
    pairs = Pairs.union(*proposed)
    own_shares = findings.own_shares(pairs)
    is_kept = (own_shares > _LEAST_OWN_SHARE) | pairs.are_in(words.known)
    pairs = ProposedPairs(*pairs[is_kept].sides, own_shares[is_kept])
    rows = np.flatnonzero(pairs.are_in(proposed[0])), np.flatnonzero(pairs.are_in(proposed[1]))
    del forward, backward, proposed
    release_freed_memory()

    def features_of(source: EntrySource) -> EntryFeatures:
        return {name: _halved(values) for name, values in source.features(pairs).items()}

    found = progress.steps("Weighing the evidence", in_threads(features_of, sources), len(sources))
    features = {name: values for each in found for name, values in each.items()}
    return EntryCandidates((source, target), pairs, rows, features)


def _halved(values: Floats | ByDirection | ByEntry) -> Any:
    """Sixteen bits are enough for a tree's thresholds, and the features are most of a run's memory."""
    if isinstance(values, ByEntry):
        return values
    if isinstance(values, ByDirection):
        return ByDirection(*map(_halved, values))
    return values.astype(np.float16, copy=False)
