"""Every space that a problem's inputs allow."""

import numpy as np

from lexbridge.models.arrays import Floats
from lexbridge.training.linalg.pairs import Pairs
from lexbridge.training.methods.auto.problem import Problem
from lexbridge.training.methods.auto.spaces import SharedSpace
from lexbridge.training.methods.auto.spaces.contexts import Contexts
from lexbridge.training.methods.auto.spaces.documents import document_vectors
from lexbridge.training.methods.auto.spaces.mapped import Unmapped
from lexbridge.training.methods.auto.spaces.pivot import through_pivot
from lexbridge.training.methods.auto.word_alignment import WordAlignment


class Views:
    def __init__(
        self, problem: Problem, encoder: SharedSpace | None, aligned_words: int, random: np.random.Generator
    ) -> None:
        self.problem = problem
        source, target = problem.source, problem.target
        lines = None if problem.comparable else problem.parallel
        self.parallel_alignment = WordAlignment(lines, lines, aligned_words) if lines else None
        """Where all the paired text is parallel, it is aligned once, at the start."""

        self.bilingual = [encoder] if encoder else []
        """Spaces that both languages share from the start."""
        if problem.paired:
            self.bilingual.append(document_vectors(problem.paired, 0 if problem.is_all_parallel else 10))
        if problem.to_pivot:
            self.bilingual.append(through_pivot(problem.to_pivot, aligned_words))

        self.unmapped: list[Unmapped] = []
        """Vectors that each language has for itself."""
        self.contexts = Contexts(source.text, target.text) if source.text and target.text else None
        if self.contexts:
            self.unmapped.append(self.contexts.factorised(random, is_searched=not problem.is_all_parallel))
        if source.vectors and target.vectors:
            self.unmapped.append(Unmapped("vectors", (source.vectors, target.vectors), restore=0.4))

    def shared(self, trusted: Pairs, hard_negatives: Pairs | None = None) -> list[SharedSpace]:
        # Beside aligned sentences, mapped vectors count for too little to be worth refining.
        hard_negatives = None if self.problem.paired else hard_negatives
        mapped = [vectors.mapped(trusted, hard_negatives=hard_negatives) for vectors in self.unmapped]
        return self.bilingual + mapped

    def meanings(self) -> tuple[Floats, Floats]:
        """Each language's vectors, for comparing its own words."""
        if self.unmapped:  # given vectors come last, and cover the most words
            source, target = self.unmapped[-1].vectors
            return source.load(), target.load()
        return self.bilingual[0].source.dense, self.bilingual[0].target.dense
