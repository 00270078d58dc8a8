"""Lines and circles in an image."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _worker
from ._arrays import Doubles, numbers, on_host
from ._decks import Keys, table_of
from ._native import core

Records = np.recarray[Any, Any]


def detect(image: ArrayLike, settings: Keys, caller: str) -> tuple[Doubles, Doubles]:
    pixels = on_host(image, "image")
    if pixels.dtype == bool:
        settings = {"edges": "given", **settings}
    shapes = [(None, None), *((None, None, channels) for channels in (1, 2, 3, 4))]
    if pixels.dtype.kind != "u" or pixels.itemsize > 2:
        # As in a file, other types run from their lowest value to their highest.
        values = numbers(pixels, "image", np.float64, *shapes)
        low, high = (values.min(), values.max()) if values.size else (0, 0)
        low = 0 if pixels.dtype == bool else low
        pixels = np.round((values - low) / ((high - low) or 1) * 65535).astype(np.uint16)
    samples = numbers(pixels, "image", np.uint8 if pixels.itemsize == 1 else np.uint16, *shapes)
    raw = np.atleast_3d(samples).view(np.uint8)
    deck = table_of("hough", settings, caller)
    lines, circles, notes = _worker.call(
        lambda job: core.hough(job.stop, deck, raw, samples.itemsize)
    )
    for note in notes:
        warnings.warn(note, stacklevel=3)
    return lines, circles


def records(values: Doubles, **fields: type) -> Records:
    columns = list(values.reshape(-1, len(fields)).T)
    return np.rec.fromarrays(columns, dtype=list(fields.items()))


def hough_lines(image: ArrayLike, **settings: Any) -> Records:
    """Returns records of `rho`, `theta` and `votes`, the strongest first.

    A line is x cos(theta) + y sin(theta) = rho, with y down from the top left pixel.

    Args:
        image: grey or RGB, perhaps with alpha, with rows from the top. Bools are an edge map.
        **settings: keys of a deck's [hough], such as `threshold=80` or `convention="skimage"`.
    """
    lines, _ = detect(image, settings, "hough_lines")
    return records(lines, rho=float, theta=float, votes=int)


def hough_circles(image: ArrayLike, **settings: Any) -> Records:
    """Returns records of `x`, `y`, `radius`, `votes` and the `coverage` of the outline.

    Args:
        image: as for `hough_lines`.
        **settings: keys of a deck's [hough], such as `min_radius=5` and `max_radius=40`.
    """
    _, circles = detect(image, {**settings, "lines": False, "circles": True}, "hough_circles")
    return records(circles, x=int, y=int, radius=int, votes=int, coverage=float)
