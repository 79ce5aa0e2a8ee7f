"""Scores answers against a gold dictionary. A word with no answer counts as wrong."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

import regex

from lexbridge.models.languages import Profile, profile_for
from lexbridge.models.learned import LearnedSide
from lexbridge.models.results import STORED_TRANSLATIONS

GoldPairs = Iterable[tuple[str, str]]

# Arabic word lists write a noun with or without its article, and often with a particle before that.
_ARTICLE = regex.compile(r"^ال(?=.{2})")
_PARTICLE_AND_ARTICLE = regex.compile(r"^(ال|وال|فال|بال|كال|لل)(?=.{2})")
_CONFUSED_LETTERS = str.maketrans({"أ": "ا", "إ": "ا", "آ": "ا", "ة": "ه", "ى": "ي"})
_CONFIDENCE_BINS = 10


class Answer(NamedTuple):
    """What a lexicon says of one word."""

    translations: Sequence[str] = ()
    confidence: float | None = None
    """Of the first translation."""
    frequency_rank: int | None = None
    """0 for the commonest word."""


@dataclass(frozen=True)
class Outcome:
    word: str
    gold: list[str]
    translations: list[str]
    confidence: float | None
    """Of the first translation; None when there is none."""
    frequency_rank: int | None
    gold_ranks: list[int]
    """Where each gold translation that was found stands, from 1."""
    identical: bool
    """The word is one of its own gold translations."""

    @property
    def rank(self) -> int | None:
        """Where the first right translation stands."""
        return min(self.gold_ranks, default=None)

    @property
    def correct(self) -> bool:
        return self.rank == 1


@dataclass(frozen=True)
class Scores:
    """In percent, but for `words`. docs/training.md defines each."""

    words: int
    coverage: float
    p1: float
    p5: float
    p10: float
    mrr: float
    mrr5: float
    recall5: float
    recall20: float
    calibration_error: float
    auroc: float | None


@dataclass(frozen=True)
class Evaluation:
    outcomes: list[Outcome]

    @property
    def overall(self) -> Scores:
        return score(self.outcomes)

    @property
    def groups(self) -> dict[str, Scores]:
        """All words; those that copying would get wrong; the commoner half of the known words; the rest."""
        ranks = [outcome.frequency_rank for outcome in self.outcomes if outcome.frequency_rank is not None]
        middle = median(ranks or [0])

        def is_common(outcome: Outcome) -> bool:
            return outcome.frequency_rank is not None and outcome.frequency_rank <= middle

        return {
            "all": self.overall,
            "different": score([outcome for outcome in self.outcomes if not outcome.identical]),
            "high": score([outcome for outcome in self.outcomes if is_common(outcome)]),
            "low": score([outcome for outcome in self.outcomes if not is_common(outcome)]),
        }


def evaluate_learned(source: LearnedSide, target: LearnedSide, gold: GoldPairs) -> Evaluation:
    """Score a method's result without storing it. Only the words and forms of its text are known."""
    profile, ranking = profile_for(source.language), source.ranking

    def answer(word: str) -> Answer:
        row = source.vocabulary.ids.get(profile.normalise(word))
        if row is None or ranking.targets[row, 0] < 0:
            return Answer()
        targets = ranking.targets[row, :STORED_TRANSLATIONS].tolist()
        words = [target.vocabulary.display[found] for found in targets if found >= 0]
        return Answer(words, float(ranking.confidences[row, 0]), row)

    return judge_answers(answer, gold, profile_for(target.language))


def plainest_form(word: str, profile: Profile, prefix: regex.Pattern[str] = _PARTICLE_AND_ARTICLE) -> str:
    """The spelling that a gold translation shares with its other accepted ones."""
    return prefix.sub("", profile.normalise(word)).translate(_CONFUSED_LETTERS)


def judge_answers(answer: Callable[[str], Answer], gold: GoldPairs, target: Profile) -> Evaluation:
    expected: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for word, translation in gold:
        expected[word.lower()].setdefault(target.normalise(translation), translation)
    return Evaluation(
        [_judge(word, [*right.values()], answer(word), target) for word, right in expected.items()]
    )


def _judge(word: str, gold: list[str], answer: Answer, target: Profile) -> Outcome:
    def spellings(text: str, prefix: regex.Pattern[str]) -> set[str]:
        return {target.normalise(text).translate(_CONFUSED_LETTERS), plainest_form(text, target, prefix)}

    accepted = [spellings(translation, _PARTICLE_AND_ARTICLE) for translation in gold]
    offered = [spellings(translation, _ARTICLE) for translation in answer.translations]
    ranks = [next((at for at, given in enumerate(offered, 1) if given & right), 0) for right in accepted]
    copied = spellings(word, _ARTICLE)
    return Outcome(
        word=word,
        gold=gold,
        translations=list(answer.translations),
        confidence=answer.confidence,
        frequency_rank=answer.frequency_rank,
        gold_ranks=[rank for rank in ranks if rank],
        identical=any(copied & right for right in accepted),
    )


def score(outcomes: Sequence[Outcome]) -> Scores:
    ranks = [outcome.rank for outcome in outcomes if outcome.rank is not None]
    answered = [
        (outcome.confidence, outcome.correct) for outcome in outcomes if outcome.confidence is not None
    ]

    def percent(values: Iterable[float]) -> float:
        return 100 * sum(values) / max(1, len(outcomes))

    def recall(depth: int) -> float:
        return percent(sum(rank <= depth for rank in each.gold_ranks) / len(each.gold) for each in outcomes)

    return Scores(
        words=len(outcomes),
        coverage=percent([len(answered)]),
        p1=percent(rank <= 1 for rank in ranks),
        p5=percent(rank <= 5 for rank in ranks),
        p10=percent(rank <= 10 for rank in ranks),
        mrr=percent(1 / rank for rank in ranks if rank <= 10),
        mrr5=percent(1 / rank for rank in ranks if rank <= 5),
        recall5=recall(5),
        recall20=recall(20),
        calibration_error=calibration_error(answered),
        auroc=_auroc(answered),
    )


def calibration_error(answered: list[tuple[float, bool]]) -> float:
    excess = [0.0] * _CONFIDENCE_BINS
    for confidence, correct in answered:
        excess[min(int(confidence * _CONFIDENCE_BINS), _CONFIDENCE_BINS - 1)] += confidence - correct
    return 100 * sum(map(abs, excess)) / max(1, len(answered))


def _auroc(answered: list[tuple[float, bool]]) -> float | None:
    wrong = sorted(confidence for confidence, correct in answered if not correct)
    right = [confidence for confidence, correct in answered if correct]
    if not right or not wrong:
        return None
    # The two bisections differ by the ties, which count half.
    outranked = sum(bisect_left(wrong, confidence) + bisect_right(wrong, confidence) for confidence in right)
    return 50 * outranked / (len(right) * len(wrong))
