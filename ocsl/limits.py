"""The bounds that make a stranger's rule file safe to run. `docs/limits.md` lists them for users."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

FILE_BYTES = 5_000_000
FILES = 1_000
NESTING = 60
OPERATORS_IN_A_ROW = 300
DICE = 10_000
SIDES = 1_000_000
EXPLOSIONS = 20
LIST_LENGTH = 100_000
TEXT_LENGTH = 100_000
DIGITS = 10_000
CALL_DEPTH = 2_000
STEPS = 2_000_000
CASCADE_ROUNDS = 1_000
TURNS_TO_FIND_A_STEP = 100
GRID_CELLS = 10_000

_PYTHON_FRAMES = 60_000
_lock = threading.Lock()
_earlier_limits: list[int] = []


@contextmanager
def deep_stack() -> Iterator[None]:
    """Lets Python recurse as deep as the limits above allow, and puts its own limit back afterwards."""
    with _lock:
        _earlier_limits.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(_PYTHON_FRAMES, _earlier_limits[0]))
    try:
        yield
    finally:
        with _lock:
            sys.setrecursionlimit(_earlier_limits.pop())
