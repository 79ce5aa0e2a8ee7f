"""Synthetic lexicons, servers and `wrk`, for the service's benchmarks. Linux only."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np

from lexbridge.models.arrays import unit_rows
from lexbridge.models.learned import Learned, LearnedSide, Ranking, Vocabulary
from lexbridge.models.results import STORED_TRANSLATIONS

DIMENSIONS = 300
LETTERS = "eeeeeettttaaaaoooiiiinnnssssrrrhhllddccumfpgwybvk"
"""In about their English proportions."""
LEXBRIDGE = [str(Path(sys.executable).with_name("lexbridge"))]

# wrk sends the file's requests in turn. A line is a path, then a tab and a body if it is a POST.
WRK_SCRIPT = r"""
local requests, sent = {}, 0
function init(args)
  for line in io.lines(args[1]) do
    local path, body = line:match("([^\t]*)\t?(.*)")
    local post = body ~= ""
    requests[#requests + 1] = wrk.format(post and "POST" or "GET", path, nil, post and body or nil)
  end
end
function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end
function done(summary, latency)
  local e = summary.errors
  print(string.format('{"requests": %d, "seconds": %f, "failed": %d, "p99_ms": %f}',
    summary.requests, summary.duration / 1e6, e.connect + e.read + e.write + e.status + e.timeout,
    latency:percentile(99) / 1e3))
end
"""


def synthetic_lexicon(words: int, dimensions: int = DIMENSIONS, seed: int = 0) -> Learned:
    """An en-de pair of made-up words. The seed changes the translations, not the words."""
    return Learned(_side("en", words, dimensions, seed), _side("de", words, dimensions, seed))


def _side(language: str, words: int, dimensions: int, seed: int) -> LearnedSide:
    spelling = np.random.default_rng(list(language.encode()))
    lengths = 3 + spelling.poisson(5, 2 * words)
    letters = "".join(spelling.choice(list(LETTERS), lengths.sum()).tolist())
    drawn = (letters[end - length : end] for end, length in zip(lengths.cumsum(), lengths, strict=True))
    keys = list(dict.fromkeys(drawn))[:words]
    random = np.random.default_rng([seed, *language.encode()])
    targets = (random.integers(words, size=(words, 1)) + np.arange(STORED_TRANSLATIONS)) % words
    falling = np.cumprod(random.uniform(0.3, 1, targets.shape), axis=1).astype(np.float32)
    return LearnedSide(
        language,
        Vocabulary(keys, keys, np.arange(words, 0, -1)),
        Ranking(targets.astype(np.int32), falling, falling),
        unit_rows(random.standard_normal((words, dimensions), dtype=np.float32)),
        np.full(words, 0.3, np.float32),
    )


@dataclass
class Server:
    url: str
    pid: int
    ready_seconds: float


@contextmanager
def started(command: Sequence[str], probe: str, **variables: str) -> Iterator[Server]:
    """Run a server that takes `--port`, until its probe answers 200. Its output goes to a real file."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    with TemporaryDirectory() as folder, (log := Path(folder, "log")).open("wb") as output:
        client = httpx.Client(trust_env=False, timeout=60)
        start = time.perf_counter()
        process = subprocess.Popen(
            [*command, "--port", str(port)], stdout=output, stderr=output, env=os.environ | variables
        )
        try:
            while not _answers(client, url + probe):
                if process.poll() is not None:
                    raise RuntimeError(log.read_text())
                time.sleep(0.02)
            yield Server(url, process.pid, time.perf_counter() - start)
        finally:
            client.close()
            process.terminate()
            process.wait()


def _answers(client: httpx.Client, url: str) -> bool:
    with suppress(httpx.TransportError):
        return client.get(url).is_success
    return False


@dataclass
class Load:
    requests: int
    seconds: float
    failed: int
    p99_ms: float

    @property
    def rate(self) -> float:
        return self.requests / self.seconds


def load(url: str, requests: Sequence[str], seconds: int, connections: int = 16) -> Load:
    with TemporaryDirectory() as folder:
        script, listing = Path(folder, "script.lua"), Path(folder, "requests")
        script.write_text(WRK_SCRIPT)
        listing.write_text("\n".join(requests))
        options = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout", "10s", "-s", str(script)]
        output = subprocess.check_output(["wrk", *options, url, "--", str(listing)], text=True)
    return Load(**json.loads(output.splitlines()[-1]))


def worker_pids(server: Server) -> list[int]:
    children = Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text().split()
    return [int(pid) for pid in children if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()]


def private_megabytes(pid: int) -> float:
    """Memory that is the process's alone. Mapped files are left out: the page cache shares them."""
    lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("Anonymous:")) * 1024 / 1e6


def open_files(pid: int) -> int:
    return len(list(Path(f"/proc/{pid}/fd").iterdir()))
