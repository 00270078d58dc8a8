"""Checks yoke's Hough transform against OpenCV and scikit-image. Exits with 1 if it differs."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import cv2
import h5py
import numpy as np
from skimage.transform import hough_line, hough_line_peaks

THRESHOLD = 40


def run_yoke(program: Path, picture: Any, **keys: object) -> tuple[Any, Any]:
    """The rows of lines.csv, and the accumulator."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cv2.imwrite(str(folder / "picture.png"), picture)
        (folder / "deck.toml").write_text('workload = "hough"\nhough.image = "picture.png"\n')
        keys = {"threshold": THRESHOLD, "edges": "given"} | keys
        words = [word for key, value in keys.items() for word in ("--set", f"hough.{key}={value}")]
        command = [str(program.resolve()), "run", "deck.toml", "--out", "run", *words]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        rows = (folder / "run/lines.csv").read_text().split()[1:]
        with h5py.File(folder / "run/results.h5") as arrays:
            lines = np.array([row.split(",") for row in rows], dtype=float).reshape(-1, 3)
            return lines, arrays["accumulator"][...]


def checks(program: Path, grey: Any) -> dict[str, bool]:
    edges = cv2.Canny(grey, 50, 150)
    agree = {}
    for rho, angles in ((1, 180), (0.5, 360), (3, 97)):
        lines, _ = run_yoke(program, edges, rho=rho, angles=angles)
        theirs = cv2.HoughLinesWithAccumulator(edges, rho, np.pi / angles, THRESHOLD)
        name = f"OpenCV's {len(lines)} lines, rho {rho}, {angles} angles"
        agree[name] = np.array_equal(lines, theirs.reshape(-1, 3))

    # Each edge pixel leaves its own curve, so equal votes are as good as equal edges.
    _, votes = run_yoke(program, grey, edges="canny", canny_low=50, canny_high=150)
    agree["the votes of OpenCV's Canny"] = np.array_equal(votes, run_yoke(program, edges)[1])

    lines, votes = run_yoke(program, edges, convention="skimage")
    accumulator, thetas, rhos = hough_line(edges)
    agree["scikit-image's accumulator"] = np.array_equal(votes, accumulator.T)
    peaks = np.array(hough_line_peaks(accumulator, thetas, rhos, threshold=THRESHOLD))
    ours, theirs = (sorted(map(tuple, rows)) for rows in (lines, peaks[::-1].T))
    agree[f"scikit-image's {len(theirs)} peaks"] = ours == theirs
    return agree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="a build's yoke")
    parser.add_argument("images", type=Path, nargs="+")
    options = parser.parse_args()
    failures = 0
    for image in options.images:
        grey = cv2.imread(str(image), cv2.IMREAD_GRAYSCALE)
        for name, same in checks(options.program, grey).items():
            print(f"{image.name}: {name}: {'same' if same else 'DIFFERENT'}")
            failures += not same
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
