"""NVIDIA Warp's HashGrid, built and queried for pairs, at the best of several widths of cell."""

from functools import partial

import numpy as np
import warp as wp

from peers.discs import SCENES, SIDE, scattered, timed

Points = wp.array(dtype=wp.vec3)
Counter = wp.array(dtype=wp.int32)
Pairs = wp.array(dtype=wp.vec2i)


def list_pairs(grid: wp.uint64, points: Points, reach: float, count: Counter, pairs: Pairs) -> None:  # type: ignore[valid-type]
    own = wp.hash_grid_point_id(grid, wp.tid())
    centre = points[own]  # type: ignore[index]
    for other in wp.hash_grid_query(grid, centre, reach):
        if other > own:
            offset = points[other] - centre  # type: ignore[index]
            if wp.length_sq(offset) < reach * reach:
                pairs[wp.atomic_add(count, 0, 1)] = wp.vec2i(own, other)  # type: ignore[index]


def measure_scene(kernel: wp.Kernel, discs: int, cover: int, diameters: float) -> dict[str, float]:
    centres, diameter = scattered(discs, cover)
    width = diameters * diameter
    # In the middle of one layer of cells, so that a query stays within it.
    points = wp.array(np.c_[centres, np.full(discs, width / 2)], dtype=wp.vec3)
    count = wp.zeros(1, dtype=wp.int32)
    pairs = wp.empty(2 * discs, dtype=wp.vec2i)
    grid = wp.HashGrid(int(SIDE / width) + 1, int(SIDE / width) + 1, 1)

    def find() -> int:
        count.zero_()
        grid.build(points, width)
        wp.launch(kernel, dim=discs, inputs=[grid.id, points, diameter, count, pairs])
        return int(count.numpy()[0])

    find()
    return {**timed(find, 9), "cell_in_diameters": diameters}


def measure() -> dict[str, object]:
    wp.init()
    del list_pairs.__annotations__["return"]  # Older releases refuse it.
    kernel = wp.kernel(list_pairs)
    results: dict[str, object] = {"version": wp.__version__, "device": wp.get_device().name}
    for discs, cover in SCENES if wp.get_device().is_cuda else SCENES[:2]:
        tried = map(partial(measure_scene, kernel, discs, cover), (2.05, 3, 4.5, 7))
        results[f"discs:{discs}/cover:{cover}"] = min(tried, key=lambda row: row["milliseconds"])
    return results
