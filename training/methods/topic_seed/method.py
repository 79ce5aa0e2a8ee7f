"""The two-stage framework of Sholikhah et al. docs/papers.md lists the choices that it leaves open."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from lexbridge.models.arrays import NO_WORD, Floats, Ids, unit_rows
from lexbridge.models.errors import LexbridgeError
from lexbridge.models.learned import Learned, LearnedSide
from lexbridge.models.results import STORED_TRANSLATIONS
from lexbridge.training.linalg.mapping import orthogonal_maps
from lexbridge.training.linalg.neighbours import Neighbours, mutual_pairs
from lexbridge.training.linalg.pairs import Pairs
from lexbridge.training.loading.material import Material
from lexbridge.training.methods.confidence import confirmed, ranking_of
from lexbridge.training.methods.topic_seed.gensim_sgns import check_gensim
from lexbridge.training.methods.topic_seed.projection import ridge, two_way_space
from lexbridge.training.methods.topic_seed.resources import Resources, SeedDictionary, Spaces
from lexbridge.training.methods.topic_seed.retrieval import Retrieved, retrieve
from lexbridge.training.methods.topic_seed.settings import Strategy, TopicSeedSettings
from lexbridge.training.readers.inputs import Inputs
from lexbridge.training.runtime import progress


class TopicSeed(TopicSeedSettings):
    name: ClassVar[str] = "topic-seed"

    def check(self, inputs: Inputs) -> None:
        super().check(inputs)
        if self.trainer == "gensim":
            check_gensim()
        paired = bool(inputs.comparable or inputs.wikipedia)
        unpaired = bool(inputs.monolingual or inputs.vectors or inputs.wikipedia)
        strategy = self._strategy(paired, unpaired)
        if self.seed_pairs == "dictionary" and not inputs.dictionary:
            raise LexbridgeError('seed_pairs = "dictionary" needs --dictionary.')
        if not paired and (strategy != "monolingual" or self.seed_pairs == "coarse" or not inputs.dictionary):
            raise LexbridgeError(
                "topic-seed needs --comparable text. "
                "Without it, give --dictionary and either --monolingual or --vectors."
            )
        if not unpaired and strategy != "comparable":
            raise LexbridgeError(f"The {strategy} strategy needs --monolingual text or --vectors.")

    def learn(self, material: Material, seed: int) -> Learned:
        if material.parallel or material.pivot or material.encoder:
            progress.note(
                "topic-seed does not use --parallel, --pivot or --encoder. The default method does."
            )
        return self.learn_from(Resources(self, material, seed))

    def learn_from(self, resources: Resources) -> Learned:
        """The paper's figure 1."""
        material = resources.material
        unpaired = bool(
            (material.source.monolingual and material.target.monolingual) or material.source.vectors
        )
        strategy = self._strategy(bool(material.comparable), unpaired)
        from_dictionary = self.seed_pairs == "dictionary" or (self.seed_pairs is None and material.dictionary)
        pairs = material.dictionary if from_dictionary else resources.coarse_pairs

        spaces = resources.monolingual_spaces if strategy == "monolingual" else resources.comparable_spaces
        pairs = self._self_learn(spaces, pairs)
        if strategy == "enhanced-mono":
            spaces = resources.monolingual_spaces
        learned = self._lexicon(material, spaces, pairs)
        if material.comparable is None or (strategy == "monolingual" and from_dictionary):
            return learned
        return confirmed(learned, material.comparable, material)

    def _strategy(self, paired: bool, unpaired: bool) -> Strategy:
        if self.strategy:
            return self.strategy
        if not unpaired:
            return "comparable"
        return "enhanced-mono" if paired and not self.baseline else "monolingual"

    def _self_learn(self, spaces: Spaces, pairs: SeedDictionary) -> SeedDictionary:
        """Map, translate the commonest words, and map again from those, until they hardly change."""
        source, target = (space.vocabulary.keys for space in spaces)
        with progress.task("Self-learning", self.rounds) as advance:
            for _ in range(self.rounds):
                forward, backward = self._retrieve(self._project(spaces, pairs, self.self_learning_words), 1)
                previous = set(pairs)
                pairs = [
                    (source[x], target[y]) for x, y in Pairs(*mutual_pairs(forward.ranked, backward.ranked))
                ]
                advance(1)
                if len(set(pairs) - previous) <= self.tolerance * len(pairs):
                    break
        return pairs

    def _project(
        self, spaces: Spaces, pairs: SeedDictionary, words: int | None = None
    ) -> tuple[Floats, Floats]:
        """The commonest words of both sides, in one space."""
        source, target = (space.matrix for space in spaces)
        sources, targets = _rows(spaces, pairs)
        inputs, outputs = source[sources], target[targets]
        if self.projection == "orthogonal":
            source_map, target_map = orthogonal_maps(inputs, outputs)
            return unit_rows(source[:words] @ source_map), unit_rows(target[:words] @ target_map)
        forward, backward = (
            ridge(inputs, outputs, self.regularisation),
            ridge(outputs, inputs, self.regularisation),
        )
        return two_way_space(source[:words], target[:words], forward, backward, self.gamma)

    def _retrieve(self, shared: tuple[Floats, Floats], k: int) -> tuple[Retrieved, Retrieved]:
        return retrieve(*shared, k, self.retrieval, self.neighbours, self.rank_depth)

    def _lexicon(self, material: Material, spaces: Spaces, pairs: SeedDictionary) -> Learned:
        shared = self._project(spaces, pairs)
        retrieved = self._retrieve(shared, STORED_TRANSLATIONS)
        similar = [Neighbours(found.ranked.ids, found.similarities) for found in retrieved]

        def side(own: int, language: str) -> LearnedSide:
            ranked = retrieved[own].ranked
            scores = np.where(ranked.ids == NO_WORD, np.float32(0), ranked.scores)
            ranking = replace(ranking_of(similar[own], similar[1 - own]), scores=scores)
            return LearnedSide(language, spaces[own].vocabulary, ranking, shared[own], retrieved[own].hubness)

        return Learned(side(0, material.source.language), side(1, material.target.language))


def _rows(spaces: Spaces, pairs: SeedDictionary) -> tuple[Ids, Ids]:
    source, target = (space.vocabulary.ids for space in spaces)
    known = [(source[x], target[y]) for x, y in pairs if x in source and y in target]
    if len(known) < 2:
        raise LexbridgeError(
            f"Only {len(known)} of {len(pairs):,} seed pairs have a vector for both words. "
            "Give more text, or text and vectors that share their words."
        )
    sources, targets = np.array(known, np.int32).T
    return sources, targets
