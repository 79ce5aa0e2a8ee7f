from pathlib import Path

import pytest

from lexbridge.training.methods import method_named
from lexbridge.training.methods.content_words import ContentWordMethod

DOCS = Path(__file__).parents[3] / "docs"


@pytest.mark.parametrize(
    ("name", "title"), [("auto", "default-method"), ("topic-seed",) * 2, ("pivot-perceptron",) * 2]
)
def test_every_setting_is_documented(name, title):
    page, shared = ((DOCS / f"{each}.md").read_text("utf-8") for each in (title, "topic-seed"))
    for setting in method_named(name).model_fields:
        assert f"`{setting}`" in (shared if setting in ContentWordMethod.model_fields else page)
