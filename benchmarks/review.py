"""What a reviewer waits for over HTTP, and the routes that no one calls often."""

from collections.abc import Callable
from functools import partial
from itertools import cycle, islice

import httpx

from benchmarks.measuring import duration, print_header, print_row, timings
from benchmarks.service import serving
from benchmarks.subject import Subject
from lexbridge.models.maintenance import versions

EARLIER_CORRECTIONS = 2_000
PLAIN_ROUTES = "/health", "/ready", "/pairs", "/metrics", "/access", "/", "/openapi.json"


def print_review(subject: Subject) -> None:
    pair, words = {"src": subject.src, "tgt": subject.tgt}, cycle(subject.words)
    with (
        subject.copy() as store,
        serving(store, workers=1, LEXBRIDGE_WRITE_KEYS="key") as server,
        httpx.Client(
            base_url=server.url, headers={"X-API-Key": "key"}, trust_env=False, timeout=300
        ) as client,
    ):

        def get(path: str, **parameters: str | int) -> None:
            client.get(path, params=None if path in PLAIN_ROUTES else pair | parameters).raise_for_status()

        def approve(number: int) -> None:
            changes = [{"action": "approve", "source": word, "target": "x"} for word in islice(words, number)]
            client.post("/corrections", json=pair | {"corrections": changes}).raise_for_status()
            get("/review", word=changes[0]["source"], progress="all")

        def time(name: str, work: Callable[..., None], *arguments: object, **parameters: object) -> None:
            print_row(name, *map(duration, timings(partial(work, *arguments, **parameters))))

        print_header(f"Request, on {subject}", "First", "Later")
        for path in PLAIN_ROUTES:
            time(f"`{path}`", get, path)
        time("`/review`, 40 entries", get, "/review", limit=40)
        time("The same, filtered", get, "/review", limit=40, containing="a", min_count=3, offset=100)
        if len(versions(store, subject.src, subject.tgt)) > 1:
            time("The same, only what changed", get, "/review", limit=40, changed="true")
        time("`/glossary`", get, "/glossary")
        time("A correction, saved and shown", approve, 1)
        approve(EARLIER_CORRECTIONS)
        time(f"The same, after {EARLIER_CORRECTIONS:,} others", approve, 1)
        time("`/corrections`, to list them", get, "/corrections")
