"""Whole runs of the example decks. A case is a deck's name, then its assignments."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

INPUTS = Path(__file__).resolve().parents[1] / "inputs"

# The walkers of the benchmarks, which have a cheaper solver than the shipped decks.
CHEAP_SOLVER = ["task.velocity_iterations=8", "task.position_iterations=3"]


def command(yoke: Path, out: Path, case: list[str]) -> list[str]:
    deck, *assignments = case
    words = [word for one in assignments for word in ("--set", one)]
    return [str(yoke), "run", str(INPUTS / deck), "--force", "--out", str(out), *words]


def summary(yoke: Path, out: Path, case: list[str], ranks: int = 1, threads: int = 0) -> Any:
    launcher = ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", str(ranks)]
    environment = os.environ | ({"OMP_NUM_THREADS": str(threads)} if threads else {})
    words = [*(launcher if ranks > 1 else []), *command(yoke, out, case)]
    subprocess.run(words, env=environment, check=True, stdout=subprocess.DEVNULL)
    return json.loads((out / "summary.json").read_text())
