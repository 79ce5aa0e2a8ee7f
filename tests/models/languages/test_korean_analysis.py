import pytest

from lexbridge.models.languages import korean_analysis, profile_for

pytest.importorskip("kiwipiepy")


def analysed(chunks, counts):
    return [[token.text for token in tokens] for tokens in profile_for("ko").analyse(chunks, counts)]


def test_training_keeps_content_morphemes():
    chunks = ["호텔에서", "먹었다", "1867년에", "Seoul"]
    assert analysed(chunks, [1] * 4) == [["호텔"], ["먹다"], ["1867", "년"], ["Seoul"]]


def test_rare_words_are_put_together_from_common_ones_without_kiwi(monkeypatch):
    kiwi, asked = korean_analysis._kiwi(), []

    class Recorder:
        def tokenize(self, words):
            asked.extend(words)
            return kiwi.tokenize(words)

    common = ["학교에서", "병원에서", "도시에서", "호텔을", "고양을", "학생이", "사람이", "병원이"]
    monkeypatch.setattr(korean_analysis, "_kiwi", Recorder)
    monkeypatch.setattr(korean_analysis, "_ALWAYS_ASK", len(common))
    monkeypatch.setattr(korean_analysis, "_BATCH", len(common))
    rare = ["호텔에서", "도시병원에서", "고양이", "고양이를"]
    tokens = analysed(common + rare, [9] * len(common) + [1] * len(rare))
    assert tokens[len(common) :] == [["호텔"], ["도시", "병원"], ["고양이"], ["고양이"]]
    assert set(asked) == {*common, "고양이", "고양이를"}
