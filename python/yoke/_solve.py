"""Sparse linear systems."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _worker
from ._arrays import Doubles, numbers, square_matrix
from ._decks import table_of
from ._native import core


@dataclass(frozen=True)
class Solution:
    """`x`, and its true `residual` |b - A x| / |b| after so many `iterations` of the `method`.

    For several right-hand sides they are the largest residual, and the sum of the iterations.
    """

    x: Doubles
    residual: float
    iterations: int
    method: str


class NotConverged(RuntimeError):
    """The message has the cause and a remedy, and `solution` has what was reached."""

    solution: Solution


def solve(
    matrix: Any,
    b: ArrayLike,
    *,
    start: ArrayLike | None = None,
    method: str = "auto",
    preconditioner: str = "auto",
    tolerance: float = 1e-8,
    max_iterations: int = 100_000,
    restart: int = 0,
    scaling: bool = True,
) -> Solution:
    """Solves matrix @ x = b, or raises NotConverged.

    Args:
        matrix: square and real: SciPy's in any format, or a dense array.
        b: a value for each row, or a column of them for each right-hand side.
        start: the first guess at x, for all right-hand sides or for each; by default 0.
        method: "cg", "bicgstab", "gmres" or "jacobi"; "auto" follows the matrix.
        preconditioner: "none", "jacobi", "multigrid" or "auto".
        tolerance: of the true relative residual.
        max_iterations: the most to make for each right-hand side.
        restart: the steps in a cycle of "gmres"; 0: by the size.
        scaling: the tolerance must also hold with each row scaled to 1.
    """
    rows, entries = square_matrix(matrix, "matrix")
    rhs = numbers(b, "b", np.float64, (rows,), (rows, None))
    guess = (
        np.zeros(0) if start is None else numbers(start, "start", np.float64, (rows,), rhs.shape)
    )
    keys = {"method": method, "preconditioner": preconditioner, "tolerance": tolerance}
    keys |= {"max_iterations": max_iterations, "restart": restart, "scaling": scaling}
    deck = table_of("solve", keys, "solve")
    x, iterations, residual, used, failure = _worker.call(
        lambda job: core.solve(job.stop, deck, entries, rhs.T.ravel(), guess.T.ravel())
    )
    solution = Solution(x.reshape(rhs.T.shape).T, residual, iterations, used)
    if failure:
        error = NotConverged(failure)
        error.solution = solution
        raise error
    return solution
