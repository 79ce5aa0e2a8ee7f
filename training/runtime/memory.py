"""Keeping a run's resident memory near what it is using, at little cost in time."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

OBJECTS_BETWEEN_COLLECTIONS = 200_000


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """A run makes millions of objects and few cycles, so Python's usual collections only cost time."""
    usual = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def release_freed_memory() -> None:
    """glibc holds on to freed arrays of up to 32 MB, which can add up to a gigabyte between steps."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
