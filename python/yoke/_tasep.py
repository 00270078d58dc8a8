"""The totally asymmetric exclusion process."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _worker
from ._arrays import Floats, numbers
from ._decks import changed, table_of
from ._native import core


@dataclass(frozen=True)
class TasepResult:
    """Means, and errors that hold the truth 68% of the time.

    Each is a number, or has an axis for a list of `alpha` and then one for a list of `beta`. The
    profiles have a last axis of sites. `stationary` says whether the start has been forgotten.
    """

    current: Any
    current_error: Any
    density: Any
    density_error: Any
    current_variance: Any
    stationary: Any
    profile: Floats
    profile_error: Floats
    warmup: float
    time: float


def tasep(
    sites: int = 1000,
    alpha: ArrayLike = 0.33,
    beta: ArrayLike = 0.3,
    *,
    rates: ArrayLike | None = None,
    seed: int = 1,
    **settings: Any,
) -> TasepResult:
    """Simulates open lattices exactly, and warns if they are not yet stationary.

    Args:
        sites: the lattice's length.
        alpha: the entry rate, or a list of them.
        beta: the exit rate, or a list. Each alpha runs with each beta.
        rates: the hop rate from each site but the last; by default 1.
        seed: decides every random number.
        **settings: keys of a deck's [tasep], such as `time`, `replicas` or `footprint`.
    """
    entries = numbers(alpha, "alpha", np.float64, (), (None,))
    exits = numbers(beta, "beta", np.float64, (), (None,))
    deck = table_of("tasep", {"sites": sites, "alpha": entries, "beta": exits, **settings}, "tasep")
    changed(deck, {"workload": "tasep", "seed": seed}, "tasep")
    hops = numbers([] if rates is None else rates, "rates", np.float32, (None,))
    if rates is not None and hops.size == 0:
        raise ValueError("rates is empty")
    points, profile, error, warmup, time, notes = _worker.call(
        lambda job: core.tasep(job.stop, deck, hops)
    )
    for note in notes:
        warnings.warn(note, stacklevel=2)
    axes = (*entries.shape, *exits.shape)
    columns = np.moveaxis(points.reshape(*axes, -1), -1, 0)
    current, current_error, density, density_error, variance, stationary = columns
    return TasepResult(
        current,
        current_error,
        density,
        density_error,
        variance,
        stationary == 1,
        profile.reshape(*axes, -1),
        error.reshape(*axes, -1),
        warmup,
        time,
    )
