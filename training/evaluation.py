"""Scores a stored lexicon against a gold dictionary."""

from lexbridge.models.lexicon import Lexicon
from lexbridge.models.results import STORED_TRANSLATIONS
from lexbridge.training.methods.scoring import Answer, Evaluation, GoldPairs, evaluate_learned, judge_answers

__all__ = ["evaluate", "evaluate_learned"]


def evaluate(lexicon: Lexicon, gold: GoldPairs) -> Evaluation:
    """Score a stored lexicon as its users see it: with base forms and corrections."""

    def answer(word: str) -> Answer:
        found = lexicon.lookup(word, k=STORED_TRANSLATIONS)
        if found.matched is None or not found.translations:
            return Answer()
        words = [translation.word for translation in found.translations]
        return Answer(words, found.translations[0].confidence, lexicon.source.rank(found.matched))

    return judge_answers(answer, gold, lexicon.target.profile)
