"""The scenes of the life_pairs benchmarks."""

import statistics
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

SIDE = 1024
SCENES = [(1_000_000, 10), (1_000_000, 50), (16_000_000, 10)]


def scattered(discs: int, cover: int) -> tuple[NDArray[np.float64], float]:
    """Returns the centres and the common diameter."""
    mixed = np.arange(2 * discs, dtype=np.uint32)
    for _ in range(3):
        mixed = (mixed ^ (mixed >> 15)) * np.uint32(0x9E3779B1)
    centres = (mixed >> 8).astype(np.float64).reshape(discs, 2) * (SIDE / 2**24)
    return centres, 2 * SIDE * float(np.sqrt(cover / 100 / np.pi / discs))


def timed(find: Callable[[], int], repeats: int) -> dict[str, float]:
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        pairs = find()
        seconds.append(time.perf_counter() - start)
    return {"pairs": pairs, "milliseconds": 1e3 * statistics.median(seconds)}
