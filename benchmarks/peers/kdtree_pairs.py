"""SciPy's cKDTree, built and queried for pairs: as it comes, and with its quickest build."""

from functools import partial

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from peers.discs import SCENES, scattered, timed


def find(centres: NDArray[np.float64], diameter: float, tidy: bool) -> int:
    tree = cKDTree(centres, balanced_tree=tidy, compact_nodes=tidy)
    return len(tree.query_pairs(diameter, output_type="ndarray"))


def measure() -> dict[str, object]:
    results: dict[str, object] = {"version": scipy.__version__}
    for discs, cover in SCENES[:2]:
        for name, tidy in (("default", True), ("unbalanced", False)):
            work = partial(find, *scattered(discs, cover), tidy)
            results[f"discs:{discs}/cover:{cover}/{name}"] = timed(work, 3)
    return results
