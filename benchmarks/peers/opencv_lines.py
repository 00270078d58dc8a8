"""cv2.HoughLines, on the edge map and with the threshold of the hough benchmarks."""

import statistics
import time

import cv2
import numpy as np

WIDTH, HEIGHT, THRESHOLD = 3840, 2160, 450


def measure() -> dict[str, object]:
    mixed = np.arange(WIDTH * HEIGHT, dtype=np.uint32)
    for _ in range(2):
        mixed = (mixed ^ (mixed >> 15)) * np.uint32(0x9E3779B1)
    edges = (mixed < 2**32 // 10).astype(np.uint8).reshape(HEIGHT, WIDTH)
    seconds = []
    for _ in range(5):
        start = time.perf_counter()
        lines = cv2.HoughLines(edges, 1, np.pi / 180, THRESHOLD)
        seconds.append(time.perf_counter() - start)
    return {
        "version": cv2.__version__,
        "edge_pixels": int(edges.sum()),
        "lines": 0 if lines is None else lines.size // 2,
        "milliseconds": 1e3 * statistics.median(seconds),
    }
