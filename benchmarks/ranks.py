"""Whole runs on MPI ranks, each beside the same run in one process with as many cores."""

import sys
import tempfile
from pathlib import Path
from typing import Any

from decks import CHEAP_SOLVER, summary

REPETITIONS = 3
WALKERS = ["walker.toml", "controller.hidden=32", "evolve.target=1000", "task.steps=500"]
WALKERS += ["task.engine=box2d", "evolve.validate_every=10", "evolve.validation_episodes=32"]
WALKERS += [*CHEAP_SOLVER, "es.sigma=0.1", "es.step=0.05", "es.fraction=0.5"]


def cases(start: Path, cores: int, on_gpu: bool) -> dict[str, list[str]]:
    """Each takes a second or two."""
    scale = 1000 if on_gpu else cores
    evolve = [*WALKERS, f"evolve.start={start}", "evolve.population=512"]
    evolve += [f"evolve.generations={(cores + 1) // 2}", "evolve.test_episodes=2"]
    flat = ["tasep-long.toml", "tasep.alpha=0.6", "tasep.beta=0.6"]
    found = {
        "evolve": evolve,
        "tasep, one lattice": [*flat, f"tasep.time={3000 * scale}"],
        "tasep, replicas": [
            *flat,
            "tasep.sites=100",
            "tasep.replicas=7500",
            f"tasep.time={3000 * scale}",
        ],
    }
    if on_gpu:
        found["evolve, a launch a step"] = [*evolve, "evolve.launch=step"]
    return found


def figures(runs: list[Any]) -> dict[str, Any]:
    """The rates of all runs, and the times and exchanges of the middle one."""
    rate = "steps_per_second" if runs[0]["workload"] == "evolve" else "hops_per_second"
    runs.sort(key=lambda run: run["results"][rate])
    middle = runs[len(runs) // 2]
    kept = {key: value for key, value in middle["results"].items() if key.endswith("_seconds")}
    if "generations" in middle["results"]:
        kept["generations"] = middle["results"]["generations"]
    return {"rates": [run["results"][rate] for run in runs], **kept, **middle.get("sharing", {})}


def measure(yoke: Path, backend: str, threads: int) -> list[dict[str, Any]]:
    on_gpu = backend == "cuda"
    counts = [2] if on_gpu else [2**i for i in range(threads.bit_length())]
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        summary(yoke, folder / "start", [*WALKERS, "evolve.generations=100"], 1, threads)
        for ranks in counts:
            cores = max(threads, 2) if on_gpu else ranks
            for title, case in cases(folder / "start", cores, on_gpu).items():
                alone, shared = [], []
                for _ in range(REPETITIONS):
                    alone.append(summary(yoke, folder / "run", case, 1, cores))
                    if ranks > 1:
                        shared.append(summary(yoke, folder / "run", case, ranks, cores // ranks))
                if len({run["digest"] for run in alone + shared}) > 1:
                    sys.exit(f"{title}: {ranks} ranks give another digest than one")
                row = {"case": title, "ranks": ranks, "cores": cores, "alone": figures(alone)}
                rows.append(row | {"shared": figures(shared or alone)})
    return rows
