"""How long the quick commands take, from start to exit.

python -m benchmarks.command STORE SRC TGT
"""

import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from statistics import median

from benchmarks.service_rig import LEXBRIDGE
from lexbridge.cli.evaluate import markdown_table
from lexbridge.models.store import Store

ROUNDS = 9
PEER = "Peer: Python, importing FAISS"


def command_table(store: Path, src: str, tgt: str) -> str:
    first, second = (entry.word for entry in islice(Store(store).lexicon(src, tgt).entries(k=1), 1000, 1002))
    translate = [*LEXBRIDGE, "translate", "--store", str(store), src, tgt]
    commands = {
        PEER: [sys.executable, "-c", "import faiss"],
        "`--help`": [*LEXBRIDGE, "--help"],
        "`translate`, a known word": [*translate, first],
        "`translate`, a misspelt word": [*translate, f"{first[:2]}q{first[2:]}"],
        "`translate`, two words joined": [*translate, first + second],
        "`translate -k 50`": [*translate, first, "-k", "50"],
    }
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(ROUNDS):
        for name, command in commands.items():
            started = time.perf_counter()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            times[name].append(time.perf_counter() - started)
    rows = [
        [name, f"{median(each):.2f} s", f"{max(each):.2f} s", f"{median(each) / median(times[PEER]):.1f}"]
        for name, each in times.items()
    ]
    return markdown_table([["Command", "Median", "Slowest", "Times the peer's time"], *rows])


if __name__ == "__main__":
    print(command_table(Path(sys.argv[1]), *sys.argv[2:]))
