"""How long the commands on a store take, from start to exit."""

import shlex
import subprocess
import sys
from functools import partial

from benchmarks.measuring import duration, measure, print_header, print_row, timings
from benchmarks.service_rig import LEXBRIDGE
from benchmarks.subject import COLLECTION, Subject, as_in_text

# In the order in which they run: corrections come last, since they would slow the others.
COMMANDS = {
    "`translate`, a known word": "translate {pair} {known}",
    "`translate`, a misspelt word": "translate {pair} {misspelt}",
    "`translate`, two words joined": "translate {pair} {joined}",
    "`translate -k 50`": "translate {pair} {known} -k 50",
    "`translate -`, up to 5,000 words": "translate {pair} -",
    "`expand`, four words": "expand {pair} {query}",
    "`expand --collection`": "expand {pair} {query} --collection " + COLLECTION,
    "`collection list`": "collection list",
    "`evaluate`, up to 5,000 words": "evaluate {pair} {pairs}",
    "`export`, TSV": "export {pair}",
    "`export`, xlsx": "export {pair} -o {workbook}",
    "`diff`": "diff {pair} --from {version} --to {version}",
    "`list`": "list",
    "`list SRC TGT`": "list {pair}",
    "`verify`": "verify",
    "`rollback`": "rollback {pair} --to {version}",
    "`prune`": "prune",
    "`correct`, one pin": "correct {pair} --action pin --word {known} --translation x",
    "`correct`, that workbook": "correct {pair} {workbook}",
    "`correct`, up to 5,000 pins": "correct {pair} --pin {pairs}",
    "`correct`, to list them": "correct {pair}",
    "`translate`, after them": "translate {pair} {known}",
}


def print_commands(subject: Subject) -> None:
    words = subject.words
    first, second = words[min(1_000, len(words) // 2) :][:2]
    values = {
        "known": first,
        "misspelt": f"{first[:2]}q{first[2:]}",
        "joined": first + second,
        "query": as_in_text(words, 1, 4)[0],
        "pairs": subject.pairs_file,
        "workbook": subject.folder / "terms.xlsx",
        "version": subject.lexicon.version,
    }
    quoted = {name: shlex.quote(str(value)) for name, value in values.items()}
    run = partial(subprocess.run, check=True, capture_output=True, input="\n".join(words[:5_000]).encode())
    peer = timings(partial(run, [sys.executable, "-c", "import faiss"]))[1]

    def show(name: str, seconds: float) -> None:
        print_row(name, duration(seconds), f"{seconds / peer:.1f}")

    def time(name: str, arguments: list[str]) -> None:
        show(name, timings(partial(run, [*LEXBRIDGE, *arguments]))[1])

    print_header(f"Command, on {subject}", "Time", "Times the peer's")
    show("Peer: Python, importing FAISS", peer)
    time("`--help`", ["--help"])
    with subject.copy() as store:
        for name, command in COMMANDS.items():
            arguments = shlex.split(command.format(pair=f"{subject.src} {subject.tgt}", **quoted))
            time(name, [*arguments, "--store", str(store)])
        removal, _ = measure([*LEXBRIDGE, "collection", "remove", COLLECTION, "--store", store])
        show("`collection remove`", removal.seconds)
