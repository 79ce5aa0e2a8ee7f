"""A running service while its store changes."""

import shutil
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from serving import eventually, serving
from stores import EN_AR, publish_sample

from lexbridge.models.collections import collection_path
from lexbridge.models.corrections import correct
from lexbridge.models.maintenance import prune, rollback
from lexbridge.training.collection import add_collection

WATER = "/translate?src=en&tgt=id&word=water&k=1"
WORDS = ["water", *(f"word{letter}" for letter in "abcdefghij")]
FRESH = {"Connection": "close"}  # so that requests spread over the workers


def publish_marked(store, mark):
    """A version whose every translation ends in its mark."""
    return publish_sample(store, pairs=[(word, word + mark, 0.9) for word in WORDS])


def served_everywhere(server, version):
    eventually(
        lambda: all(server.client.get(WATER, headers=FRESH).json()["version"] == version for _ in range(8))
    )


def samples(server, name):
    families = text_string_to_metric_families(server.client.get("/metrics", headers=FRESH).text)
    return [sample for family in families for sample in family.samples if sample.name == name]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    store = tmp_path_factory.mktemp("store")
    publish_marked(store, "first")
    return store


@pytest.fixture(scope="module")
def server(store):
    with serving(store, workers=2) as server:
        yield server


def test_publishing_rolling_back_and_pruning_fail_no_request_and_mix_no_reply(server, store):
    stop = threading.Event()

    def keep_asking():
        seen = set()
        while not stop.wait(0.01):
            batch = {"src": "en", "tgt": "id", "words": WORDS * 20, "k": 1}
            reply = server.client.post("/translate", json=batch, headers=FRESH).raise_for_status().json()
            for result in reply["results"]:
                seen.add((reply["version"], result["translations"][0]["word"].removeprefix(result["word"])))
        return seen

    marks = {}
    with ThreadPoolExecutor() as pool:
        clients = [pool.submit(keep_asking) for _ in range(2)]
        try:
            for mark in ("one", "two", "three"):
                marks[version := publish_marked(store, mark).info.version] = mark
                served_everywhere(server, version)
            served_everywhere(server, rollback(store, "en", "id").version)
            prune(store)
        finally:
            stop.set()
    seen = set().union(*(client.result() for client in clients))
    assert len(seen) == len(dict(seen)) >= 3
    assert all(marks.get(version, "first") == mark for version, mark in seen)


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="reads /proc")
def test_replaced_versions_are_closed(server, store):
    old = publish_marked(store, "old").info.version
    served_everywhere(server, old)
    new = publish_marked(store, "new").info.version
    for event in server.events("started"):
        maps = Path(f"/proc/{event['pid']}/maps")
        eventually(lambda maps=maps: new in maps.read_text() and old not in maps.read_text())


def test_the_etag_changes_with_the_version_and_with_corrections(server, store):
    def ask_if_changed(etag):
        return server.client.get(WATER, headers={"If-None-Match": f'"other", W/{etag}'})

    def changed_reply(etag):
        return eventually(lambda: (reply := ask_if_changed(etag)).status_code == 200 and reply)

    served_everywhere(server, publish_marked(store, "before").info.version)
    first = server.client.get(WATER).headers["etag"]
    assert (ask_if_changed(first).status_code, ask_if_changed(first).content) == (304, b"")
    publish_marked(store, "after")
    second = changed_reply(first).headers["etag"]
    correct(store, "en", "id", pin=[("water", "tirta")])
    assert changed_reply(second).json()["translations"][0]["word"] == "tirta"
    correct(store, "en", "id", clear=True)


def test_metrics_count_every_worker_exactly(server):
    for _ in range(40):
        server.client.get("/suggest?src=en&tgt=id&prefix=w", headers=FRESH)
    for name in ("lexbridge_requests_total", "lexbridge_request_seconds_count"):
        for _ in range(4):
            [count] = [sample for sample in samples(server, name) if sample.labels["route"] == "/suggest"]
            assert (count.value, count.labels["status"]) == (40, "200")


def test_logs_and_metrics_leave_out_what_users_sent(server):
    server.client.get("/translate?src=en&tgt=id&word=confidential")
    server.client.post("/translate", json={"src": "en", "tgt": "id", "words": ["confidential"]})
    server.client.put("/confidential")
    [line] = eventually(lambda: [line for line in server.events("request") if line["method"] == "PUT"])
    assert (line["route"], line["status"], line["level"]) == ("other", 404, "info")
    assert "confidential" not in server.log_path.read_text() + server.client.get("/metrics").text


def test_pairs_arrive_and_damage_is_reported_without_harming_the_rest(tmp_path):
    store, elsewhere = tmp_path / "store", tmp_path / "elsewhere"
    store.mkdir()
    with serving(store) as server:
        get = server.client.get
        assert (get("/health").status_code, get("/ready").status_code) == (200, 503)
        good = publish_sample(store).info.version
        eventually(lambda: get("/ready").status_code == 200)

        # A new version and a new pair, both cut short on their way from another machine.
        shutil.copytree(store, elsewhere)
        for published in (publish_sample(elsewhere), publish_sample(elsewhere, "en", "ar", EN_AR)):
            (published.folder / "lexicon.sqlite").write_bytes(b"SQLite format 3\0")
            pair = published.folder.parent.parent
            shutil.copytree(published.folder, store / published.folder.relative_to(elsewhere))
            (pair / "published.json").replace(store / pair.name / "published.json")

        def damaged():
            """A pair that is seen in the middle of its copy is also reported for what it still lacks."""
            return {
                event["pair"] for event in server.events("pair_problem") if "checksum" in event["problem"]
            }

        eventually(lambda: damaged() == {"ar-en", "en-id"})

        assert [
            (pair["version"], "checksum" in pair["problem"]) for pair in get("/pairs").json()["pairs"]
        ] == [
            (None, True),
            (good, True),
        ]
        assert [sample.value for sample in samples(server, "lexbridge_pair_problem")] == [1, 1]
        assert (get(WATER).json()["version"], get("/ready").status_code) == (good, 200)
        broken = get("/translate?src=en&tgt=ar&word=water")
        assert (broken.status_code, broken.json()["error"]["code"]) == (503, "pair_unavailable")


def test_a_collection_is_listed_when_it_arrives_and_damage_to_it_is_logged(server, store, tmp_path):
    (tmp_path / "shop.txt").write_text("air minum yang bersih\nhotel yang murah\n")
    add_collection("shop", "id", tmp_path / "shop.txt", store=store)
    [listed] = eventually(lambda: server.client.get("/pairs").json()["collections"])
    assert (listed["name"], listed["language"], listed["documents"]) == ("shop", "id", 2)
    (tmp_path / "shop.txt").replace(collection_path(store, "shop"))
    assert "shop" in eventually(lambda: server.events("collection_problem"))[0]["problem"]
    collection_path(store, "shop").unlink()


@pytest.mark.parametrize("workers", [1, 2])
def test_stopping_finishes_the_request_in_hand(store, workers):
    body = b'{"src": "en", "tgt": "id", "words": ["water"]}'
    head = (
        f"POST /translate HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    with serving(store, workers=workers) as server:
        url = server.client.base_url

        def refuses_newcomers():
            try:
                server.client.get("/health", timeout=0.3)
            except httpx.TransportError:
                return True
            return False

        with socket.create_connection((url.host, url.port), 20) as link, link.makefile("rb") as replies:
            link.sendall(head.encode())
            assert b"100 Continue" in replies.readline()
            server.process.terminate()
            eventually(refuses_newcomers)
            link.sendall(body)
            assert b'"matched":"water"' in replies.read()
        assert server.process.wait(20) == 0
        assert len(server.events("stopped")) == workers
        assert [line["status"] for line in server.events("request")] == [200]
