"""The totally asymmetric exclusion process."""

import os
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _worker
from ._arrays import Floats, numbers
from ._decks import changed, table_of
from ._native import core


@dataclass(frozen=True)
class TasepResult:
    """Means, and errors that hold the truth 68% of the time.

    Each is a number, or has an axis for a list of `alpha` and then one for a list of `beta`. The
    profiles have a last axis of sites. `stationary` says whether the start has been forgotten.

    `current_profile` and its error are None without attachment or detachment. `watch_hops` has the
    axes (time, replica, bond) after those of the lists, for `watch_times` and `watch_bonds`.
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
    current_profile: Floats | None
    current_profile_error: Floats | None
    watch_times: NDArray[np.float64]
    watch_bonds: list[int]
    watch_hops: NDArray[np.int64]


def tasep(
    sites: int = 1000,
    alpha: ArrayLike = 0.33,
    beta: ArrayLike = 0.3,
    *,
    rates: ArrayLike | None = None,
    start: str | os.PathLike[str] | ArrayLike = "bulk",
    seed: int = 1,
    **settings: Any,
) -> TasepResult:
    """Simulates open lattices or rings exactly, and warns if they are not yet stationary.

    Args:
        sites: the lattice's length.
        alpha: the entry rate, or a list of them.
        beta: the exit rate, or a list. Each alpha runs with each beta.
        rates: the hop rate from each site but an open lattice's last; by default 1.
        start: a word, a density or a file as in a deck, or a 0 or 1 for each site.
        seed: decides every random number.
        **settings: keys of a deck's [tasep], such as `time`, `replicas`, `boundary` or `watch`.
    """
    entries = numbers(alpha, "alpha", np.float64, (), (None,))
    exits = numbers(beta, "beta", np.float64, (), (None,))
    occupied = np.zeros(0, np.uint8)
    if isinstance(start, str | os.PathLike) or np.ndim(start) == 0:
        settings["start"] = start
    else:
        given = numbers(start, "start", np.float64, (sites,))
        if not np.isin(given, (0, 1)).all():
            raise ValueError("start must hold only 0 and 1")
        occupied = given.astype(np.uint8)
    deck = table_of("tasep", {"sites": sites, "alpha": entries, "beta": exits, **settings}, "tasep")
    changed(deck, {"workload": "tasep", "seed": seed}, "tasep")
    hops = numbers([] if rates is None else rates, "rates", np.float32, (None,))
    if rates is not None and hops.size == 0:
        raise ValueError("rates is empty")
    points, *profiles, times, bonds, watched, warmup, time, notes = _worker.call(
        lambda job: core.tasep(job.stop, deck, hops, occupied)
    )
    for note in notes:
        warnings.warn(note, stacklevel=2)
    axes = (*entries.shape, *exits.shape)
    columns = np.moveaxis(points.reshape(*axes, -1), -1, 0)
    current, current_error, density, density_error, variance, stationary = columns
    profile, error, currents, current_errors = (each.reshape(*axes, -1) for each in profiles)
    if bonds:
        watched = np.moveaxis(watched.reshape(len(times), *axes, -1, len(bonds)), 0, len(axes))
    return TasepResult(
        current,
        current_error,
        density,
        density_error,
        variance,
        stationary == 1,
        profile,
        error,
        warmup,
        time,
        currents if currents.size else None,
        current_errors if currents.size else None,
        times,
        bonds,
        watched,
    )
