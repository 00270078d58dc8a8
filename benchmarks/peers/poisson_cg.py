"""SciPy's or CuPy's float64 CG, and PyAMG, on the Poisson matrices of the solve benchmarks."""

import os
import statistics
import time
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # NumPy reads it as it is imported.

import numpy as np
from scipy import sparse

GRIDS = (128, 1732)
ITERATIONS = 256  # In all, as in the benchmark, so that the two residuals can be compared.


def poisson(side: int) -> Any:
    line = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
    return sparse.kronsum(line, line, format="csr")


def time_cg(cg: Any, matrix: Any, rhs: Any, repeats: int) -> dict[str, float]:
    cg(matrix, rhs, rtol=0.0, atol=0.0, maxiter=8)
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        x, _ = cg(matrix, rhs, rtol=0.0, atol=0.0, maxiter=ITERATIONS)
        float(x[0])  # Waits for the device.
        seconds.append(time.perf_counter() - start)
    left = rhs - matrix @ x
    return {
        "microseconds": 1e6 * statistics.median(seconds) / ITERATIONS,
        "residual": float(left @ left / (rhs @ rhs)) ** 0.5,
    }


def with_scipy() -> dict[str, object]:
    from scipy import __version__
    from scipy.sparse.linalg import cg

    return {"version": __version__} | {
        str(side): time_cg(cg, poisson(side), np.ones(side**2), 5 if side < 1000 else 1)
        for side in GRIDS
    }


def with_pyamg() -> dict[str, object]:
    """Seconds to a residual of 1e-8 with the set-up, by CG around each of its two usual solvers."""
    import pyamg

    matrix = poisson(GRIDS[-1])
    rhs = np.ones(matrix.shape[0])
    found: dict[str, object] = {"version": pyamg.__version__}
    ways = {"classical": pyamg.ruge_stuben_solver, "aggregation": pyamg.smoothed_aggregation_solver}
    for way, make in ways.items():
        start = time.perf_counter()
        x = make(matrix).solve(rhs, tol=1e-8, accel="cg")
        found[way] = {"seconds": time.perf_counter() - start}
        if np.linalg.norm(rhs - matrix @ x) > 1e-8 * np.linalg.norm(rhs):
            raise RuntimeError(f"PyAMG's {way} solver has not converged")
    return found


def with_cupy() -> dict[str, object]:
    import cupy
    from cupyx.scipy.sparse import csr_matrix
    from cupyx.scipy.sparse.linalg import cg

    return {"version": cupy.__version__} | {
        str(side): time_cg(cg, csr_matrix(poisson(side)), cupy.ones(side**2), 5) for side in GRIDS
    }
