"""Times yoke drive with 32 units and the walker's 24 inputs, and watches its memory."""

import argparse
import random
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BLOCK = 1000
LINES = [
    (",".join(f"{random.uniform(-1, 1):.8f}" for _ in range(24)) + "\n").encode()
    for _ in range(BLOCK)
]


def peak_kilobytes(pid: int) -> str:
    return str(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])


def stream(drive: list[str], lines: int) -> None:
    with subprocess.Popen(drive, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        assert process.stdin
        for sent in range(BLOCK, lines + 1, BLOCK):
            process.stdin.write(b"".join(LINES))
            if sent in (10 * BLOCK, lines):
                print(f"after {sent} lines: {peak_kilobytes(process.pid)} kB at most", flush=True)


def converse(drive: list[str]) -> None:
    """As a client sees it: with both pipes, and the waking of both processes."""
    pipe = subprocess.PIPE
    with subprocess.Popen(drive, stdin=pipe, stdout=pipe, bufsize=0) as process:
        assert process.stdin and process.stdout
        waits = []
        for line in 100 * LINES:
            start = time.perf_counter()
            process.stdin.write(line)
            process.stdout.read(4096)
            waits.append(1e6 * (time.perf_counter() - start))
    cuts = statistics.quantiles(waits, n=100)
    print(f"round trip: median {cuts[49]:.1f} us, 99th percentile {cuts[98]:.1f} us")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("yoke")
    parser.add_argument("--lines", type=int, default=10_000_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as out:
        keys = ["--set", "controller.hidden=32", "--set", "evolve.generations=20"]
        run = [options.yoke, "run", str(ROOT / "inputs/walker.toml"), "--out", out, *keys]
        subprocess.run(run, check=True, capture_output=True)
        drive = [options.yoke, "drive", f"{out}/policy.json"]
        stream(drive, options.lines)
        converse(drive)


if __name__ == "__main__":
    main()
