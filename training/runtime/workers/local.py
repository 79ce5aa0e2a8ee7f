"""Workers on this machine."""

import gc
import os
import signal
import threading
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from itertools import accumulate
from multiprocessing import current_process
from pathlib import Path

from lexbridge.models.machine import usable_cores
from lexbridge.training.runtime.memory import OBJECTS_BETWEEN_COLLECTIONS
from lexbridge.training.runtime.workers.executor import Executor, WorkerError

_MOST_PROCESSES = 8  # Each takes memory, which a container may have less of than it has cores.
_SMALL_INPUT_BYTES = 2_000_000
_IDLE_SECONDS = 8  # Then a process gives its memory back. Another starts if there is more to do.
# The second stops a worker from importing files that happen to be in the working folder.
_VARIABLES = {"OPENBLAS_NUM_THREADS": "1", "PYTHONSAFEPATH": "1"}


def local_executor(inputs: list[Path]) -> AbstractContextManager[Executor]:
    files = (file for path in inputs for file in (path, *path.rglob("*")) if file.is_file())
    is_large = any(size > _SMALL_INPUT_BYTES for size in accumulate(file.stat().st_size for file in files))
    # A daemon, such as a task queue's worker, may start no processes.
    if is_large and usable_cores() > 1 and not current_process().daemon:
        return processes(min(usable_cores(), _MOST_PROCESSES))
    return threads()


@contextmanager
def threads() -> Iterator[Executor]:
    """For compiled work, and for jobs that end before a process could start."""
    with ThreadPoolExecutor(usable_cores()) as pool:
        yield Executor(pool, usable_cores, shares_memory=True)


@contextmanager
def processes(count: int) -> Iterator[Executor]:
    # Unlike the standard library, loky spawns without running the user's script again.
    from loky import ProcessPoolExecutor

    # It replaces a worker whose memory has grown, which is no news to the user.
    warnings.filterwarnings("ignore", "A worker (stopped|was restarted) while", module="loky")
    pool = ProcessPoolExecutor(
        count, timeout=_IDLE_SECONDS, initializer=_follow, initargs=(os.getpid(),), env=_VARIABLES
    )
    try:
        yield Executor(pool, lambda: count)
    except BrokenExecutor as error:
        raise WorkerError(
            "A worker process died, most likely for lack of memory. Give the run more memory or fewer cores."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # elsewhere a process keeps its dead parent's id
        threading.Thread(target=watch, daemon=True).start()
