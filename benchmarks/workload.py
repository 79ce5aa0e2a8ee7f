"""What the suite was given, and the stores that its parts share. Each is made when first needed."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks.measuring import Cost, measure
from benchmarks.service_rig import LEXBRIDGE, synthetic_lexicon
from benchmarks.subject import Subject
from benchmarks.training import Gold, Result, VecMap, lexbridge
from lexbridge import training
from lexbridge.models.languages import profile_for
from lexbridge.training.publish import publish
from lexbridge.training.readers.vectors import read_vectors

SAMPLE = [Path(training.__file__).parent / "sample" / language for language in ("en", "id")]


class NotGivenError(Exception):
    """Names the option that a part cannot do without."""


@dataclass
class Workload:
    folder: Path
    words: int
    data: Path | None
    vectors: Path | None
    vecmap: Path | None
    eflomal: Path | None
    baseline: Path | None
    store: list[str] | None

    def in_data(self, *names: str) -> list[Path]:
        if self.data is None:
            raise NotGivenError("DATA")
        return [self.data / name for name in names]

    def gold(self, tgt: str) -> Gold:
        return Gold(*self.in_data(f"gold/en-{tgt}.train.tsv", f"gold/en-{tgt}.test.tsv"))

    def parallel(self, corpus: str, *languages: str) -> list[Path]:
        return self.in_data(*(f"parallel/{corpus}/{language}.txt.gz" for language in languages))

    @property
    def articles(self) -> list[Path]:
        return self.in_data("comparable/en-ar/en.jsonl.gz", "comparable/en-ar/ar.jsonl.gz")

    @property
    def news(self) -> list[Path]:
        return self.parallel("news-id-en", "en", "id")

    @property
    def vector_files(self) -> list[Path]:
        if self.vectors is None:
            raise NotGivenError("VECTORS")
        return [self.vectors / "en.vec", self.vectors / "de.vec"]

    @property
    def peer(self) -> VecMap | None:
        return self.vecmap and VecMap(self.vecmap, self.folder)

    def train(self, name: str, tgt: str, *inputs: object) -> Result:
        """From English, into the store `name`."""
        _ = self.demo
        return lexbridge("en", tgt, inputs, self.folder / name, self.gold(tgt))

    @cached_property
    def demo(self) -> Cost:
        """The first run after installing compiles the kernels, so this comes before any timed training."""
        return measure([*LEXBRIDGE, "demo", "--seed-store", self.folder / "sample"])[0]

    @cached_property
    def from_articles(self) -> Result:
        return self.train("articles", "ar", "--comparable", *self.articles)

    @cached_property
    def from_vectors(self) -> Result:
        read_vectors(self.vector_files[0], profile_for("en"), 10)  # compiles the parser
        return self.train(
            "vectors", "de", "--vectors", *self.vector_files, "--dictionary", self.gold("de").train
        )

    @cached_property
    def large(self) -> Subject:
        """Learned from the vectors if there are any, and otherwise made up."""
        store = self.folder / "vectors"
        if self.data and self.vectors:
            _ = self.from_vectors
        else:
            publish(synthetic_lexicon(self.words), store)
        return Subject(store, "en", "de", self.folder / "large")

    @cached_property
    def subjects(self) -> list[Subject]:
        """The lexicon that was given, or else a small and a large one."""
        if self.store:
            return [Subject(Path(self.store[0]), *self.store[1:], self.folder / "given")]
        _ = self.demo
        return [Subject(self.folder / "sample", "en", "id", self.folder / "small"), self.large]
