"""Turns what callers pass into the arrays that the library takes, or says what is wrong."""

import operator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._native import core

Scalar = TypeVar("Scalar", bound=np.generic)
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]


def whole(value: Any, name: str, low: int, high: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, and not {type(value).__name__}")
    if not low <= (number := operator.index(value)) <= high:
        raise ValueError(f"{name} is {number}; it must be from {low} to {high}")
    return number


def on_host(value: Any, name: str) -> NDArray[Any]:
    """Returns real numbers as an array of their own type."""
    cpu, pinned = 1, 3
    if hasattr(value, "__dlpack_device__") and not isinstance(value, np.ndarray):
        if value.__dlpack_device__()[0] not in (cpu, pinned):
            raise ValueError(f"{name} must be on the host, and not on a GPU")
        value = value.detach() if hasattr(value, "detach") else value
    if np.ma.is_masked(value):
        raise ValueError(f"{name} has masked values: fill them in")
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} must be an array of numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        found = type(value).__name__ if array.ndim == 0 else array.dtype
        raise TypeError(f"{name} must be real numbers, and not {found}")
    return array


def numbers(
    value: Any, name: str, dtype: type[Scalar], *shapes: tuple[int | None, ...], finite: bool = True
) -> NDArray[Scalar]:
    """Returns a contiguous array of one of the shapes, in which None stands for any length."""
    given = on_host(value, name)
    if not any(
        len(shape) == given.ndim and all(n in (None, m) for n, m in zip(shape, given.shape))
        for shape in shapes
    ):
        wanted = " or ".join(str(shape).replace("None", "any") for shape in shapes)
        raise ValueError(f"{name} has the shape {given.shape}; it must be {wanted}")
    if given.size > 1 << 20:  # A broadcast array can be far larger than its memory.
        core.require_memory(16.0 * given.size, name)
    is_whole = issubclass(dtype, np.integer)
    if is_whole and given.size > 0 and given.dtype.kind not in "iu":
        raise TypeError(f"{name} must be whole numbers, and not {given.dtype}")
    with np.errstate(over="ignore"):
        array: NDArray[Scalar] = np.require(given, dtype, ["C", "A"])
    if is_whole and not np.array_equal(array, given):
        raise ValueError(f"{name} has a number that is too large")
    if finite and not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite, as {array.dtype}")
    return array


def square_matrix(matrix: Any, name: str) -> tuple[int, core.Entries]:
    """Returns the rows and the entries of a SciPy matrix in any format, or of a dense one."""
    is_sparse = hasattr(matrix, "tocoo")
    matrix = matrix if is_sparse else on_host(matrix, name)
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1] or matrix.shape[0] == 0:
        raise ValueError(f"{name} has the shape {matrix.shape}; it must be square, and not empty")
    if is_sparse:
        if hasattr(matrix, "check_format"):  # SciPy's conversion trusts the indices.
            matrix.check_format()
        entries = matrix.tocoo()
        rows, columns, values = entries.row, entries.col, entries.data
    else:
        dense = numbers(matrix, name, np.float64, (None, None))
        rows, columns = np.nonzero(dense)
        values = dense[rows, columns]
    size = int(matrix.shape[0])
    return size, core.Entries(
        size,
        numbers(rows, name, np.int64, (None,)),
        numbers(columns, name, np.int64, (None,)),
        numbers(values, name, np.float64, (None,)),
    )
