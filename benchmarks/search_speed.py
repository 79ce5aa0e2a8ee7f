"""The speed of collections: adding one beside FTS5's indexing, and `/expand` beside an empty route.

    python -m benchmarks.search_speed add LANG DOCUMENTS.jsonl
    python -m benchmarks.search_speed serve STORE SRC TGT COLLECTION QUERIES.tsv

`serve` draws queries of four content words from QUERIES (id, text).
"""

import argparse
import json
import random
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen

from benchmarks.measuring import measure
from benchmarks.service import peer, serving
from benchmarks.service_rig import LEXBRIDGE, load
from lexbridge.models.languages import profile_for

CLIENTS = 16


def add(language: str, documents: str) -> None:
    with TemporaryDirectory() as folder:
        ours, _ = measure([*LEXBRIDGE, "collection", "add", "docs", language, documents, "--store", folder])
        peer_command = [sys.executable, "-m", "benchmarks.search_fts5_peer"]
        theirs, _ = measure([*peer_command, documents, Path(folder, "fts5.sqlite")])
    print(f"collection add: {ours.seconds:.1f} s, {ours.gigabytes:.2f} GB. FTS5: {theirs.seconds:.1f} s")


def serve(store: str, src: str, tgt: str, collection: str, queries: str) -> None:
    profile = profile_for(src)
    texts = (line.partition("\t")[2] for line in Path(queries).read_text(encoding="utf-8").splitlines())
    words = [
        word for text in texts for word in profile.split(text) if word.lower() not in profile.function_words
    ]
    chance = random.Random(0)

    def request(query: Iterable[str]) -> str:
        asked = {"src": src, "tgt": tgt, "collection": collection, "query": " ".join(query)}
        return f"/expand\t{json.dumps(asked)}"

    def requests(count: int) -> list[str]:
        return [request(chance.choices(words, k=4)) for _ in range(count)]

    with peer("empty") as empty, serving(Path(store), workers=1) as ours:

        def report(name: str, sent: list[str]) -> None:
            plain = load(empty.url, [f"/translate?src={src}&tgt={tgt}&word=word"], 2)
            expanded = load(ours.url, sent, 2, CLIENTS)
            if expanded.failed:
                raise SystemExit("Requests failed.")
            print(
                f"{name}: {expanded.rate:,.0f} a second, {expanded.rate / plain.rate:.2f} of the empty "
                f"route's {plain.rate:,.0f}; p99 {expanded.p99_ms:.1f} ms with {CLIENTS} clients"
            )

        report("Just started", requests(20_000))
        other = next(filter(str.islower, words), words[0])
        for word in sorted(set(words)):  # a capital means more inside a query than at its start
            for query in ([word, other], [other, word]):
                path, body = request(query).split("\t")
                urlopen(Request(ours.url + path, body.encode(), {"Content-Type": "application/json"})).close()
        report("New queries of words seen before", requests(40_000))
        load(ours.url, popular := requests(1_000), 1)
        report("Repeated queries", popular)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", choices=["add", "serve"])
    parser.add_argument("arguments", nargs="+")
    given = parser.parse_args()
    (add if given.work == "add" else serve)(*given.arguments)


if __name__ == "__main__":
    main()
