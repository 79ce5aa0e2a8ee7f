"""A lexicon to time commands, calls and routes on, with inputs made of its own words."""

import random
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from lexbridge.models.storage.catalogue import Catalogue
from lexbridge.models.store import Store
from lexbridge.training.collection import add_collection

COLLECTION = "docs"
DOCUMENT_WORDS = 40
SKIPPED_COMMONEST = 200  # mostly function words, which cost a query nothing


def as_in_text(words: list[str], texts: int, length: int) -> list[str]:
    """Runs of content words, drawn by Zipf's law from a list that has the commonest first."""
    chance, content = random.Random(0), words[min(SKIPPED_COMMONEST, len(words) // 2) :]
    zipf = list(accumulate(1 / rank for rank, _ in enumerate(content, SKIPPED_COMMONEST)))
    return [" ".join(chance.choices(content, cum_weights=zipf, k=length)) for _ in range(texts)]


def write_documents(words: list[str], count: int, path: Path) -> Path:
    texts = as_in_text(words, count, DOCUMENT_WORDS)
    path.write_bytes(b"\n".join(orjson.dumps({"text": text}) for text in texts))
    return path


class Subject:
    def __init__(self, store: Path, src: str, tgt: str, folder: Path) -> None:
        self.store, self.src, self.tgt, self.folder = store, src, tgt, folder
        self.lexicon = Store(store).lexicon(src, tgt)
        self.words = [row.display for row in self.lexicon.source.rows()]
        folder.mkdir()

    def __str__(self) -> str:
        return f"{self.src}-{self.tgt}, of {len(self.words):,} and {len(self.lexicon.target):,} entries"

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        """Up to 5,000 common words, each with its first translation."""
        found = self.lexicon.lookups(self.words[:5_000], 1)
        return [(each.word, each.translations[0].word) for each in found if each.translations]

    @cached_property
    def pairs_file(self) -> Path:
        path = self.folder / "pairs.tsv"
        path.write_text("\n".join(map("\t".join, [("source", "target"), *self.pairs])), "utf-8")
        return path

    @cached_property
    def documents(self) -> Path:
        """In the target language, and half as many as it has words."""
        words = [row.display for row in self.lexicon.target.rows()]
        return write_documents(words, len(words) // 2, self.folder / "documents.jsonl")

    @cached_property
    def _collections(self) -> Path:
        add_collection(COLLECTION, self.tgt, self.documents, self.folder)
        return self.folder / "collections"

    @contextmanager
    def copy(self) -> Iterator[Path]:
        """A store that may be changed, with the lexicon and a collection of `documents`."""
        original = Catalogue.of(self.store).trained(self.src, self.tgt, None).folder.path
        with TemporaryDirectory(dir=self.folder) as store:
            for folder in (original, self._collections):
                shutil.copytree(folder, Path(store, folder.name), copy_function=shutil.copyfile)
            yield Path(store)
