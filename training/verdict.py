"""Refuses inputs that do not line up, with no gold to go by."""

from dataclasses import replace

import numpy as np

from lexbridge.models.errors import LexbridgeError
from lexbridge.training import progress
from lexbridge.training.evidence.documents import agreement_of_halves
from lexbridge.training.material import Pivot
from lexbridge.training.problem import Problem
from lexbridge.training.shards import PairedShards

_LEAST_AGREEMENT = 0.08
_ADVICE = "Try --comparable documents or --parallel text, more text, a larger --dictionary, or --encoder"


class AlignmentError(LexbridgeError):
    def __init__(self, cause: str, advice: str = _ADVICE) -> None:
        super().__init__(f"Alignment failed, so nothing was published: {cause}. {advice}.")


def check_pivot(pivot: Pivot, random: np.random.Generator) -> None:
    """For a method that has nothing else to go on."""
    if findings := _pivot_findings((pivot.from_source, pivot.from_target), random):
        raise AlignmentError(", and ".join(findings), "Check that line numbers match")


def without_mispaired(problem: Problem, has_other_input: bool, random: np.random.Generator) -> Problem:
    """Documents paired at random are refused, or, beside other inputs, kept as monolingual text."""
    of_pivot = _pivot_findings(problem.to_pivot, random)
    of_comparable = _findings("--comparable documents", problem.comparable, random)
    of_parallel = _findings("--parallel lines", problem.parallel, random)
    problem = replace(
        problem,
        to_pivot=None if of_pivot else problem.to_pivot,
        comparable=None if of_comparable else problem.comparable,
        parallel=None if of_parallel else problem.parallel,
    )
    findings = of_pivot + of_comparable + of_parallel
    if findings and not (problem.paired or problem.to_pivot or has_other_input):
        raise AlignmentError(
            ", and ".join(findings),
            "Check that ids, file names or line numbers match, or give the same files as --monolingual",
        )
    for finding in findings:
        progress.note(f"Warning: {finding}. They were used as monolingual text.")
    return problem


def _pivot_findings(
    bitexts: tuple[PairedShards, PairedShards] | None, random: np.random.Generator
) -> list[str]:
    if bitexts is None:
        return []
    from_source = _findings("--src-pivot lines", bitexts[0], random)
    return from_source + _findings("--tgt-pivot lines", bitexts[1], random)


def _findings(name: str, bitext: PairedShards | None, random: np.random.Generator) -> list[str]:
    if bitext is None or (agreement := agreement_of_halves(bitext, random)) >= _LEAST_AGREEMENT:
        return []
    return [
        f"the {name} are too few or do not go together "
        f"(one half of them confirms {agreement:.0%} of the other half's word pairs)"
    ]
