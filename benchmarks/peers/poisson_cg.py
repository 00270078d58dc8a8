"""SciPy's or CuPy's float64 CG on the Poisson matrices of the solve benchmarks."""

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


def with_cupy() -> dict[str, object]:
    import cupy
    from cupyx.scipy.sparse import csr_matrix
    from cupyx.scipy.sparse.linalg import cg

    return {"version": cupy.__version__} | {
        str(side): time_cg(cg, csr_matrix(poisson(side)), cupy.ones(side**2), 5) for side in GRIDS
    }
