"""The evaluations that pycma takes on the problems of tests/search/test_functions.hpp."""

import statistics
from collections.abc import Callable
from typing import Any

import cma
import numpy as np

COSTS: dict[str, Callable[[Any], Any]] = {
    "sphere": lambda x: ((x - 1) ** 2).sum(axis=1),
    "ellipsoid": lambda x: (x - 1) ** 2 @ np.logspace(0, 6, x.shape[1]),
    "rosenbrock": lambda x: (100 * (x[:, :-1] ** 2 - x[:, 1:]) ** 2 + (x[:, :-1] - 1) ** 2).sum(1),
}


def evaluations(cost: Callable[[Any], Any], genes: int, seed: int) -> int:
    search = cma.CMAEvolutionStrategy([0] * genes, 0.5, {"seed": seed, "verbose": -9})
    while search.best.f >= 1e-6 and search.countevals < 200_000:
        genomes = search.ask()
        search.tell(genomes, cost(np.array(genomes)).tolist())
    return int(search.countevals)


def measure() -> dict[str, object]:
    counts = {
        f"{name}/genes:{genes}": statistics.median(
            evaluations(cost, genes, seed) for seed in range(1, 12)
        )
        for name, cost in COSTS.items()
        for genes in (10, 40)
    }
    return {"version": cma.__version__, **counts}
