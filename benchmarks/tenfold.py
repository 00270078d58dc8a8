"""Runs each workload at a usual size and at ten times that, and prints how time and memory grow."""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

from decks import CHEAP_SOLVER, command
from genome import write_genome

EVOLVE = "evolve.generations=5 task.steps=40 evolve.validation_episodes=2 evolve.test_episodes=2"
BATCHED = f"{EVOLVE} task.steps=100"
EVOLVE = " ".join([EVOLVE, "task.engine=box2d", *CHEAP_SOLVER])
UNCONVERGED = "solve.tolerance=1e-300 solve.max_iterations=200"
# A deck, its settings, and a key with its usual value. A side grows by the root of ten.
JOBS = [
    ("walker.toml", BATCHED, "evolve.episodes", 2),
    ("worm.toml", f"{BATCHED} evolve.population=64", "task.creature", 6),
    ("walker.toml", EVOLVE, "evolve.population", 512),
    ("walker-ga.toml", EVOLVE, "evolve.population", 512),
    (
        "cartpole.toml",
        "evolve.target=1e9 task.steps=20 task.engine=box2d",
        "evolve.generations",
        500,
    ),
    ("network.toml", "network.steps=200", "network.neurons", 100_000),
    ("network.toml", "network.steps=200 network.wiring=local", "network.neurons", 100_000),
    ("network.toml", "network.neurons=1000", "network.steps", 100_000),
    ("network-spiking.toml", "lif.trials=4", "network.steps", 100_000),
    ("life.toml", "life.steps=500 life.arena_steps=0", "life.particles", 20_000),
    ("life.toml", "life.arena_steps=0", "life.steps", 1000),
    ("tasep-long.toml", "tasep.time=2000 tasep.alpha=1 tasep.beta=1", "tasep.sites", 750_000),
    ("tasep.toml", "tasep.time=2e4 tasep.warmup=0", "tasep.replicas", 1000),
    ("tasep-genes.toml", "tasep.warmup=0 tasep.time=500", "tasep.sequence", 500),
    ("tasep-langmuir.toml", "tasep.warmup=0 tasep.time=500", "tasep.sites", 2000),
    ("tasep.toml", "tasep.time=2000 tasep.warmup=0", "seed", 20),
    ("hough.toml", "hough.circles=false hough.max_lines=50", "hough.image", 2000),
    ("solve.toml", f"{UNCONVERGED} solve.preconditioner=none", "solve.grid", 1000),
    ("solve.toml", "solve.preconditioner=multigrid", "solve.grid", 1000),
]
SIDES = {"hough.image", "solve.grid"}


def speckled_image(folder: Path, side: int) -> Path:
    path = folder / f"{side}.pgm"
    shades = bytes(255 if byte < 8 else 0 for byte in range(256))
    pixels = random.Random(1).randbytes(side * side).translate(shades)
    path.write_bytes(f"P5 {side} {side} 255\n".encode() + pixels)
    return path


def chain(folder: Path, bodies: int) -> Path:
    lines = ["sensor.tilt.reads = 's0.angle'", "reward.progress = {reads = 's0.x', change = true}"]
    lines += ["terrain.start = -30", "body.s0 = {box = [0.3, 0.1], position = [0, 0.8]}"]
    for i in range(1, bodies):
        lines += [
            f"body.s{i}.box = [0.3, 0.1]",
            f"joint.j{i} = {{parent = 's{i - 1}', child = 's{i}', parent_anchor = [-0.15, 0], "
            "child_anchor = [0.15, 0], limits = [-1, 1], strength = 0.3}",
        ]
    path = folder / "chain.toml"
    path.write_text("\n".join(lines))
    return path


def genome(folder: Path, genes: int) -> Path:
    write_genome(folder / "genes.fasta", genes)
    return folder / "genes.fasta"


FILES = {"hough.image": speckled_image, "task.creature": chain, "tasep.sequence": genome}


def measure(yoke: Path, case: list[str], out: Path) -> tuple[float, float]:
    """The run's seconds, and the process's peak in MB. A case that ends in seeds is a sweep."""
    words = command(yoke, out, case)
    sweeps = case[-1].startswith("seed=")
    if sweeps:
        words[1], words[-2:] = "sweep", ["--over", case[-1].replace("=", "=1..")]
    began = time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        complaint = process.stderr.read() if process.stderr else b""
        usage = os.wait4(process.pid, 0)[2]
    if not (out / ("sweep.csv" if sweeps else "summary.json")).exists():
        raise SystemExit(complaint.decode())
    if sweeps:
        return time.perf_counter() - began, usage.ru_maxrss / 1000
    return json.loads((out / "summary.json").read_text())["seconds"], usage.ru_maxrss / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("yoke", type=Path)
    yoke = parser.parse_args().yoke
    print("| deck | grows | from | seconds | times | MB | times |\n" + "|---" * 7 + "|")
    for deck, fixed, key, usual in JOBS:
        costs = []
        for size in (usual, round(usual * (10**0.5 if key in SIDES else 10))):
            with tempfile.TemporaryDirectory() as name:
                value = FILES[key](Path(name), size) if key in FILES else size
                case = [deck, *fixed.split(), f"{key}={value}"]
                costs.append(measure(yoke, case, Path(name, "run")))
        (seconds, memory), (more_seconds, more_memory) = costs
        print(
            f"| `{deck}` | `{key}` | {usual:,}{'²' if key in SIDES else ''} | {seconds:.2f} "
            f"| {more_seconds / seconds:.1f} | {memory:.0f} | {more_memory / memory:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
