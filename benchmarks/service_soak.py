"""Two workers under steady load, while versions, corrections and a collection change.

    python -m benchmarks.service_soak

Every reply that is checked must be wholly what the version that it names holds. Needs `wrk`.
"""

import argparse
import random
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from benchmarks.service import BATCH, KNOWN, request_mixes, serving
from benchmarks.service_rig import (
    Server,
    load,
    open_files,
    private_megabytes,
    synthetic_lexicon,
    worker_pids,
)
from benchmarks.subject import COLLECTION, write_documents
from lexbridge.models.lexicon import Lexicon
from lexbridge.models.maintenance import prune, rollback
from lexbridge.models.store import Store
from lexbridge.training.collection import add_collection
from lexbridge.training.publish import publish

WORDS, DIMENSIONS = 10_000, 64
SPELL_SECONDS = 2
PAIR = {"src": "en", "tgt": "de"}
WRITE_KEY = "key"


class Soak:
    def __init__(self, store: str) -> None:
        self.store = store
        self.lexicons: dict[str, Lexicon] = {}
        """Every version, kept open to check replies against."""
        first = self.publish(seed=0)
        self.words, self.targets = (
            [row.display for row in side.rows()] for side in (first.source, first.target)
        )
        self.add_collection(500)
        self.finished = threading.Event()

    def publish(self, seed: int) -> Lexicon:
        publish(synthetic_lexicon(WORDS, DIMENSIONS, seed), self.store, force=True)
        lexicon = Store(self.store).lexicon("en", "de")
        self.lexicons[lexicon.version] = lexicon
        return lexicon

    def add_collection(self, count: int) -> None:
        documents = write_documents(self.targets, count, Path(self.store, "documents.jsonl"))
        add_collection(COLLECTION, "de", documents, self.store)

    def change(self, number: int) -> None:
        self.add_collection(500 + number)
        if number % 3:
            self.publish(seed=number)
        else:
            rollback(self.store, "en", "de")
            prune(self.store)

    def review(self, server: Server, number: int) -> int:
        """Pins a new word. Gives the number of the requests that follow it which fail or do not obey it."""
        word = f"pinned {number}"
        headers = {"Connection": "close", "X-API-Key": WRITE_KEY}
        with httpx.Client(base_url=server.url, headers=headers, trust_env=False, timeout=60) as client:
            pin = {"action": "pin", "source": word, "target": "obeyed"}
            client.post("/corrections", json=PAIR | {"corrections": [pin]}).raise_for_status()
            asked = {
                "/translate": {"word": word},
                "/expand": {"query": word},
                "/corrections": {"word": word},
                "/glossary": {"approved_only": "true"},
            }
            replies = [client.get(path, params=PAIR | parameters) for path, parameters in asked.items()]
            changed = client.get("/review", params=PAIR | {"changed": "true"})
        # A rollback may leave no earlier version to compare with.
        return sum("obeyed" not in reply.text for reply in replies) + (changed.status_code not in (200, 409))

    def check_replies(self, server: Server) -> tuple[Counter[str], int]:
        """How many batches each version answered, and how many of them it does not explain."""
        replies = []
        with httpx.Client(headers={"Connection": "close"}, trust_env=False) as client:
            while not self.finished.wait(0.05):
                batch = PAIR | {"words": random.sample(self.words, 100)}
                replies.append(client.post(f"{server.url}/translate", json=batch).raise_for_status().json())
        mixed = sum(
            any(
                result != asdict(self.lexicons[reply["version"]].lookup(result["word"]))
                for result in reply["results"]
            )
            for reply in replies
        )
        return Counter(reply["version"] for reply in replies), mixed

    def run(self, server: Server, changes: int, least_requests: int) -> bool:
        mixes = request_mixes("en", "de", self.words)
        requests = mixes[KNOWN][:19_000] + ["/review?src=en&tgt=de"] * 20
        requests += [request for name in mixes if name != BATCH for request in mixes[name][:200]]
        random.shuffle(requests)
        sent = failed = number = 0
        print(f"{'change':>6}{'requests':>10}{'failed':>8}  each worker's private MB and open files")
        with ThreadPoolExecutor() as pool:
            checking = pool.submit(self.check_replies, server)
            try:
                while number < changes or sent < least_requests:
                    number += 1
                    spell = pool.submit(load, server.url, requests, SPELL_SECONDS)
                    time.sleep(0.3)
                    self.change(number)
                    failed += self.review(server, number)
                    sent, failed = sent + spell.result().requests, failed + spell.result().failed
                    usage = [
                        f"{private_megabytes(pid):6.1f}{open_files(pid):4}" for pid in worker_pids(server)
                    ]
                    print(f"{number:6}{sent:10}{failed:8}  {'  '.join(usage)}", flush=True)
            finally:
                self.finished.set()
        versions, mixed = checking.result()
        print(f"{versions.total()} batches from {len(versions)} versions were checked: {mixed} mixed.")
        return not (failed or mixed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--changes", type=int, default=20)
    parser.add_argument("--requests", type=int, default=200_000)
    arguments = parser.parse_args()
    with TemporaryDirectory() as store:
        soak = Soak(store)
        settings = {"LEXBRIDGE_REFRESH_SECONDS": "0.2", "LEXBRIDGE_WRITE_KEYS": WRITE_KEY}
        with serving(Path(store), workers=2, **settings) as server:
            passed = soak.run(server, arguments.changes, arguments.requests)
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
