"""What a place to run tasks must offer."""

from collections.abc import Callable
from concurrent import futures
from typing import NamedTuple

from lexbridge.models.errors import LexbridgeError


class Executor(NamedTuple):
    pool: futures.Executor
    size: Callable[[], int]
    """How many tasks it runs at once. Raises `WorkerError` when nobody is left to run them."""
    is_cluster: bool = False
    shares_memory: bool = False


class WorkerError(LexbridgeError):
    """The workers failed, and the inputs are not to blame."""
