"""One worker with default settings, beside an empty FastAPI route and FastAPI over a flat FAISS index."""

import json
import random
import sys
from contextlib import AbstractContextManager
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

from benchmarks.measuring import print_header, print_row, resident_gigabytes
from benchmarks.service_rig import LEXBRIDGE, Load, Server, load, private_megabytes, started, worker_pids
from benchmarks.subject import COLLECTION, Subject, as_in_text

ROUNDS = 3
EMPTY, FLAT = "Peer: an empty FastAPI route", "Peer: FastAPI over a flat FAISS index"
KNOWN, MISSPELT, DEEP = "`/translate`", "`/translate`, a misspelt word", "`/translate`, k=50"
DEPENDENT, DETAILED = "`/translate` with a FastAPI dependency", "`/translate` with all details"
SUGGEST, BATCH = "`/suggest`", "A batch of 1,000 words"
EXPAND, EXPAND_IN = "`/expand`, ten words drawn by Zipf's law", "`/expand` with a collection"

Cases = dict[str, tuple[Server, list[str]]]


def request_mixes(src: str, tgt: str, words: list[str]) -> dict[str, list[str]]:
    chance = random.Random(0)
    pair = {"src": src, "tgt": tgt}

    def get(path: str, **parameters: object) -> str:
        return f"{path}?{urlencode(pair | parameters)}"

    def post(path: str, **fields: object) -> str:
        return f"{path}\t{json.dumps(pair | fields)}"

    def mistype(word: str) -> str:
        position = chance.randrange(len(word))
        return word[:position] + chance.choice("qxy") + word[position:]

    known, some, queries = set(words), chance.choices(words, k=10_000), as_in_text(words, 20_000, 10)
    details = "forms,back_translations,frequency,evidence,examples"
    return {
        KNOWN: [get("/translate", word=word) for word in chance.choices(words, k=100_000)],
        MISSPELT: [get("/translate", word=typo) for typo in map(mistype, some) if typo not in known],
        DEEP: [get("/translate", word=word, k=50) for word in some],
        DETAILED: [get("/translate", word=word, include=details) for word in some],
        SUGGEST: [get("/suggest", prefix=word[:3]) for word in some],
        EXPAND: [post("/expand", query=query) for query in queries],
        EXPAND_IN: [post("/expand", query=query, collection=COLLECTION) for query in queries],
        BATCH: [post("/translate", words=chance.choices(words, k=1_000)) for _ in range(200)],
    }


def peer(name: str, **variables: str) -> AbstractContextManager[Server]:
    uvicorn = [sys.executable, "-m", "uvicorn", "--factory", "--no-access-log"]
    return started([*uvicorn, f"benchmarks.service_peers:{name}"], "/docs", **variables)


def serving(store: Path, workers: int, **variables: str) -> AbstractContextManager[Server]:
    command = [*LEXBRIDGE, "serve", "--store", str(store), "--workers", str(workers)]
    return started(command, "/ready", **variables)


def take_turns(cases: Cases) -> dict[str, list[Load]]:
    """Each case's rounds. They alternate, so that noise favours none."""
    runs: dict[str, list[Load]] = {name: [] for name in cases}
    for _ in range(ROUNDS):
        for name, (server, requests) in cases.items():
            # The slowest have one client, so that no backlog runs on into the next case.
            runs[name].append(load(server.url, requests, 2, 1 if name in (BATCH, FLAT) else 16))
    if failed := [name for name, loads in runs.items() if any(run.failed for run in loads)]:
        raise SystemExit(f"Requests failed: {', '.join(failed)}")
    return runs


def median_rate(runs: list[Load]) -> float:
    return median(run.rate for run in runs)


def print_routes(subject: Subject) -> None:
    mixes, target = request_mixes(subject.src, subject.tgt, subject.words), subject.lexicon.target
    shape = {"WORDS": str(len(target)), "DIMENSIONS": str(target.index.vectors(0, 1).shape[1])}
    with subject.copy() as store:
        with (
            peer("empty") as empty,
            peer("flat_index", **shape) as flat,
            peer("with_dependency", LEXBRIDGE_STORE=str(store)) as dependent,
            serving(store, workers=1) as ours,
        ):
            cases = {EMPTY: (empty, mixes[KNOWN]), FLAT: (flat, mixes[KNOWN])}
            cases |= {name: (ours, requests) for name, requests in mixes.items()}
            cases[DEPENDENT] = dependent, mixes[KNOWN]
            print_header(f"Request, on {subject}", "A second", "Of the empty route", "p99", "Memory")
            for name, runs in (results := take_turns(cases)).items():
                rate, memory = median_rate(runs), resident_gigabytes(cases[name][0].pid)
                share, p99 = rate / median_rate(results[EMPTY]), median(run.p99_ms for run in runs)
                print_row(name, f"{rate:,.0f}", f"{share:.0%}", f"{p99:.1f} ms", f"{memory:.2f} GB")
        with serving(store, workers=2) as two:
            for requests in mixes.values():
                load(two.url, requests, 1)
            held = " and ".join(f"{private_megabytes(pid):.0f}" for pid in worker_pids(two))
    print(
        f"\nOne worker is ready in {ours.ready_seconds:.2f} s, and two in {two.ready_seconds:.2f} s. "
        f"After load, the two hold {held} MB beside the mapped files."
    )
