"""Time each text reader beside the usual library for its format, on one core.

The news, or else the sample, is saved in each format. "Read" is the reader alone, which is what the peers do.
"Cleaned" adds the cleaning step. Peers that are not installed (Babel, translate-toolkit) are left out.
For a Wikipedia dump, run `python -m benchmarks.readers PAGES.xml.bz2`.
"""

import bz2
import csv
import gettext
import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

import polib
import pyarrow
from pyarrow import parquet

from benchmarks.measuring import duration, print_header, print_row, timings
from benchmarks.workload import SAMPLE, Workload
from lexbridge.training.readers.cleaning import cleaned
from lexbridge.training.readers.documents import Source
from lexbridge.training.readers.inputs import Inputs
from lexbridge.training.readers.skipped import Skipped
from lexbridge.training.readers.texts import read_texts

Pairs = Sequence[tuple[str, str]]

SIZES = 100, 20_000
COLUMNS = "Peer", "Peer's time", "Read", "Cleaned", "Times as fast"

_XML = {
    "tmx": (
        '<tmx version="1.4"><header srclang="en"/><body>{}</body></tmx>',
        '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="id"><seg>{}</seg></tuv></tu>\n',
    ),
    "xlf": (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        '<file original="a" source-language="en" target-language="id"><body>{}</body></file></xliff>',
        '<trans-unit id="1"><source>{}</source><target>{}</target></trans-unit>\n',
    ),
    "tbx": (
        "<martif><text><body>{}</body></text></martif>",
        '<termEntry><langSet xml:lang="en"><tig><term>{}</term></tig></langSet>'
        '<langSet xml:lang="id"><tig><term>{}</term></tig></langSet></termEntry>\n',
    ),
}


def save(folder: Path, pairs: Pairs) -> None:
    for kind, (frame, unit) in _XML.items():
        units = "".join(unit.format(*map(escape, pair)) for pair in pairs)
        (folder / f"a.{kind}").write_text(frame.format(units), "utf-8")
    catalogue = polib.POFile()
    catalogue.metadata = {"Language": "id", "Content-Type": "text/plain; charset=UTF-8"}
    catalogue.extend(polib.POEntry(msgid=source, msgstr=target) for source, target in pairs)
    catalogue.save(str(folder / "a.po"))
    catalogue.save_as_mofile(str(folder / "a.mo"))
    records = [{"translation": {"en": source, "id": target}} for source, target in pairs]
    (folder / "a.jsonl").write_text("\n".join(map(json.dumps, records)), "utf-8")
    parquet.write_table(pyarrow.Table.from_pylist(records), folder / "a.parquet")
    (folder / "a.tsv").write_text("\n".join(map("\t".join, pairs)), "utf-8")


def toolkit(path: Path) -> object:
    store = import_module("translate.storage.factory").getobject(str(path))
    return [(unit.source, unit.target) for unit in store.units]


def babel(path: Path) -> object:
    with path.open("rb") as file:
        return import_module("babel.messages.pofile").read_po(file)


def standard_mo(path: Path) -> object:
    with path.open("rb") as file:
        return gettext.GNUTranslations(file)


def standard_tsv(path: Path) -> object:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def gensim_dump(path: Path) -> object:
    wiki = import_module("gensim.corpora.wikicorpus")
    with bz2.open(path) as file:
        return [wiki.filter_wiki(text) for _, text, _ in wiki.extract_pages(file, ("0",))]


PEERS: list[tuple[str, str, Callable[[Path], object]]] = [
    *((kind, "translate-toolkit", toolkit) for kind in ("tmx", "xlf", "tbx", "po", "mo")),
    ("po", "Babel", babel),
    ("po", "polib", lambda path: polib.pofile(str(path))),
    ("mo", "polib", lambda path: polib.mofile(str(path))),
    ("mo", "gettext", standard_mo),
    ("tsv", "csv", standard_tsv),
    ("jsonl", "json", lambda path: list(map(json.loads, path.read_text("utf-8").split("\n")))),
    ("parquet", "pyarrow", lambda path: parquet.read_table(path, use_threads=False).to_pylist()),
]


def ours(path: Path) -> Iterable[tuple[str, ...]]:
    source = Source(path, ("en", "id"), 0)
    if path.stem == "a":
        return source.pairs(path, Skipped())
    return ((document.text,) for document in source.documents())


def compare(path: Path, name: str, peer: Callable[[Path], object]) -> None:
    try:
        theirs = timings(partial(peer, path))[1]
    except ModuleNotFoundError:
        return
    read, whole = timings(lambda: list(ours(path)))[1], timings(lambda: list(cleaned(ours(path))))[1]
    print_row(path.suffix, name, *map(duration, (theirs, read, whole)), f"{theirs / read:.1f}")


def print_readers(given: Workload) -> None:
    inputs = Inputs(parallel=given.news) if given.data else Inputs(comparable=SAMPLE)
    texts = [re.sub(r"[\0- ]+", " ", each.text).strip() for each in read_texts("en", "id", inputs)]
    pairs = [pair for pair in dict(zip(texts[::2], texts[1::2], strict=True)).items() if all(pair)]
    for size in SIZES:
        print_header(f"Reading {len(pairs[:size]):,} pairs", *COLUMNS)
        with TemporaryDirectory() as folder:
            save(Path(folder), pairs[:size])
            for kind, name, peer in PEERS:
                compare(Path(folder, f"a.{kind}"), name, peer)


if __name__ == "__main__":
    print_header("Reading", *COLUMNS)
    compare(Path(sys.argv[1]), "gensim", gensim_dump)
