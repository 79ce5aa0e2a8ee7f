"""The other commands that learn or convert a lexicon, on small and large inputs."""

import tarfile
from pathlib import Path

from benchmarks.measuring import Cost, measure, print_row
from benchmarks.service_rig import LEXBRIDGE
from benchmarks.training import trained_and_served
from benchmarks.workload import SAMPLE, Workload
from lexbridge.models.languages import profile_for
from lexbridge.training.readers.files import read_lines

HEADER = "Work", "Time", "Memory", "Peer", "Times as fast"
FORMAT_1 = Path(__file__).parents[1] / "tests/migrations/format_1/released.tar.xz"


def print_run(work: str, ours: Cost, name: str = "", theirs: Cost | None = None) -> None:
    beside = (
        (f"{name}: {theirs.seconds:,.1f} s", f"{theirs.seconds / ours.seconds:.1f}") if theirs else ("", "")
    )
    print_row(work, f"{ours.seconds:,.1f} s", f"{ours.gigabytes:.2f} GB", *beside)


def sample(given: Workload) -> None:
    print_run("`demo` to a store, with any compiling", given.demo)
    inputs = ["--comparable", *SAMPLE]
    print_run("`train`, the sample", trained_and_served("en", "id", inputs, given.folder / "again"))
    gold = given.folder / "gold.tsv"
    gold.write_text("water\tair\nhouse\trumah\nschool\tsekolah\n")
    print_run("`tables`, the sample", measure([*LEXBRIDGE, "tables", "en", "id", gold, *inputs])[0])


def news(given: Workload) -> None:
    """eflomal only aligns words. Its text is already cut into lower-case words, which is not timed."""
    _ = given.demo
    ours = trained_and_served("en", "id", ["--parallel", *given.news], given.folder / "news")
    theirs = None
    if given.eflomal:
        en, id_, forward, reverse = (given.folder / name for name in ("en", "id", "forward", "reverse"))
        for output, lines in zip((en, id_), given.news, strict=True):
            profile = profile_for(output.name)
            words = (
                " ".join(map(profile.normalise, profile.split(line))) for line in read_lines(lines, None)
            )
            output.write_text("\n".join(words) + "\n", "utf-8")
        theirs, _ = measure([given.eflomal, "-s", en, "-t", id_, "-f", forward, "-r", reverse])
    print_run("`train`, the news", ours, "eflomal", theirs)


def vectors_alone(given: Workload) -> None:
    ours = given.train("alone", "de", "--vectors", *given.vector_files)
    theirs = given.peer and given.peer.identical(given.vector_files).cost
    print_run(
        f"`train`, en-de vectors alone (P@1 {ours.accuracy:.1f})", ours.cost, "VecMap, at least", theirs
    )


def pivot_perceptron(given: Workload) -> None:
    es, fr = (given.parallel(f"bible-{language}-en", language, "en") for language in ("es", "fr"))
    inputs = ["--method", "pivot-perceptron", "--pivot", "en", "--src-pivot", *es, "--tgt-pivot", *fr]
    cost = trained_and_served("es", "fr", [*inputs, "--monolingual", es[0], fr[0]], given.folder / "pivot")
    print_run("`train --method pivot-perceptron`, es-fr Bible verses", cost)


def migrate(given: Workload) -> None:
    with tarfile.open(FORMAT_1) as archive:
        archive.extractall(given.folder / "small-format-1", filter="data")
    stores = {"the tests' store": given.folder / "small-format-1/store"}
    if given.baseline and given.data:
        store = stores["the news"] = given.folder / "large-format-1"
        measure([given.baseline, "train", "en", "id", "--parallel", *given.news, "--store", store])
    for name, store in stores.items():
        print_run(f"`migrate`, {name}", measure([*LEXBRIDGE, "migrate", "--store", store])[0])


ROWS = {
    "sample": sample,
    "news": news,
    "vectors-alone": vectors_alone,
    "pivot-perceptron": pivot_perceptron,
    "migrate": migrate,
}
