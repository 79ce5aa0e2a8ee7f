"""The time and memory that a command takes, with all the processes that it starts."""

import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float
    """The peak of the processes' resident memory, added up. Pages that they share count for each."""

    def __add__(self, other: "Cost") -> "Cost":
        """Of one step after another."""
        return Cost(self.seconds + other.seconds, max(self.gigabytes, other.gigabytes))


def measure(command: Sequence[object], is_enough: Callable[[str], bool] | None = None) -> tuple[Cost, str]:
    """Gives the command's output too. It is stopped early if `is_enough` says so of the output so far."""
    with TemporaryDirectory() as folder, (log := Path(folder, "log")).open("wb") as output:
        started, peak = time.perf_counter(), 0.0
        with subprocess.Popen(list(map(str, command)), stdout=output, stderr=output) as process:
            while not _ends_soon(process):
                peak = max(peak, resident_gigabytes(process.pid))
                if is_enough and is_enough(log.read_text()):
                    process.kill()
                    break
            else:
                if process.returncode:
                    raise SystemExit(f"{process.args} failed:\n{log.read_text()}")
        return Cost(time.perf_counter() - started, peak), log.read_text()


def resident_gigabytes(pid: int) -> float:
    total = 0
    with suppress(psutil.NoSuchProcess):
        for process in (parent := psutil.Process(pid), *parent.children(recursive=True)):
            total += process.memory_info().rss
    return total / 1e9


def _ends_soon(process: subprocess.Popen[bytes]) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(0.1)
    return process.returncode is not None
