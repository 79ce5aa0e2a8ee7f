import os
import signal
import stat
import subprocess
import sys
import time
from itertools import count, islice

import numpy as np
import psutil
import pytest
from planted import SOURCE, TARGET, Planted

from lexbridge.models.errors import MissingExtraError
from lexbridge.models.storage.layout import PairFolder
from lexbridge.training.runtime.workers import (
    WorkerError,
    batches,
    compiled_work,
    parallel_map,
    sharing,
    store,
    working,
)
from lexbridge.training.runtime.workers.local import processes


def test_processes_give_results_in_order_and_share_values_through_the_disk(tmp_path):
    with processes(2) as executor, working(executor, tmp_path):
        stored = list(parallel_map(lambda n: store((os.getpid(), np.arange(n))), range(20)))
        assert len(list(tmp_path.iterdir())) == 20
        assert list(parallel_map(lambda each: each.load()[1].sum(), stored)) == [
            n * (n - 1) // 2 for n in range(20)
        ]
        assert os.getpid() not in {each.load()[0] for each in stored}

        def lacking(extra):
            raise MissingExtraError("This", extra)

        with pytest.raises(MissingExtraError, match=r"^This needs the 'korean' extra"):
            list(parallel_map(lacking, ["korean"]))


def test_compiled_work_stays_in_this_process_and_writes_nothing_to_share(tmp_path):
    with processes(1) as executor, working(executor, tmp_path):
        with compiled_work(), sharing(np.arange(4)) as shared:
            assert list(parallel_map(lambda n: (os.getpid(), shared.load()[n]), [3])) == [(os.getpid(), 3)]
            assert not list(tmp_path.iterdir())
        assert list(parallel_map(lambda _: os.getpid(), [0])) != [os.getpid()]


def test_an_idle_worker_ends_and_another_takes_the_next_task(tmp_path, monkeypatch):
    monkeypatch.setattr("lexbridge.training.runtime.workers.local._IDLE_SECONDS", 0.2)
    with processes(1) as executor, working(executor, tmp_path):
        [first] = parallel_map(lambda _: os.getpid(), [0])
        deadline = time.monotonic() + 30
        while psutil.pid_exists(first) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert list(parallel_map(lambda _: os.getpid(), [0])) != [first]


def test_a_worker_that_grows_is_replaced_without_a_warning(tmp_path, recwarn):
    def hoard(_):
        sys.hoard = [*getattr(sys, "hoard", []), np.ones(45_000_000)]
        time.sleep(1.1)  # loky looks once a second
        return os.getpid()

    with processes(1) as executor, working(executor, tmp_path):
        assert len(set(parallel_map(hoard, range(3)))) == 2
    assert not recwarn


def test_a_worker_that_dies_is_explained(tmp_path):
    with (
        pytest.raises(WorkerError, match="lack of memory"),
        processes(1) as executor,
        working(executor, tmp_path),
    ):
        list(parallel_map(lambda _: os.kill(os.getpid(), signal.SIGKILL), [0]))


def test_only_a_few_items_are_read_ahead():
    items = count()
    assert list(islice(parallel_map(abs, items), 3)) == [0, 1, 2]
    assert next(items) <= 4 + 2 * os.cpu_count()


def test_a_fault_in_reading_comes_after_all_that_was_read():
    def faulty():
        yield from range(5)
        raise OSError("cut short")

    sums = parallel_map(sum, batches(faulty(), lambda _: 1, 2))
    assert list(islice(sums, 3)) == [1, 5, 4]
    with pytest.raises(OSError, match="cut short"):
        next(sums)


def test_scratch_is_private_and_outlasts_other_runs_but_not_its_own(tmp_path):
    pair = PairFolder.of(tmp_path, "en", "id")
    with pair.scratch() as first:
        with pair.scratch() as second:
            assert stat.S_IMODE(second.stat().st_mode) == 0o700
        assert (first.exists(), second.exists()) == (True, False)
    assert list(tmp_path.iterdir()) == []


# As docs/python.md has it, with no test of `__name__`.
SCRIPT = """
import sys
from lexbridge.training import Inputs
from lexbridge.training import train
from lexbridge.training.runtime.workers import local

local._SMALL_INPUT_BYTES, local.usable_cores = 0, lambda: 2
print("started", flush=True)
train(*sys.argv[1:3], Inputs(parallel=sys.argv[3:5]), store=sys.argv[5])
"""


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_workers_end_with_their_run_and_the_next_run_tidies_up(tmp_path, ending):
    (tmp_path / "script.py").write_text(SCRIPT)
    files = Planted().parallel(tmp_path)
    command = [sys.executable, tmp_path / "script.py", SOURCE, TARGET, *files, tmp_path / "store"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None and not list(tmp_path.glob("store/*/.scratch-*/*")):
            time.sleep(0.01)
        workers = psutil.Process(run.pid).children()
        run.send_signal(ending)
    assert len(workers) >= 2
    alive = psutil.wait_procs(workers, 30, None)[1]
    assert [worker for worker in alive if worker.status() != psutil.STATUS_ZOMBIE] == []
    if ending == signal.SIGKILL:
        assert subprocess.check_output(command, text=True) == "started\n"
    assert not list(tmp_path.glob("store/*/.scratch*"))
