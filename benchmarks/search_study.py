"""Runs each search on each shipped task for the same number of steps, and prints their scores.

Only a deck's task and controller are used. Runs that the results file has are not made again.
"""

import argparse
import json
import statistics
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from decks import INPUTS, summary
from page.results import table

MILLION_STEPS = {
    "bipedal-walker": 4,
    "walker": 4,
    "hopper": 3,
    "quadruped": 2,
    "worm": 1.5,
    "car": 3,
    "cartpole": 0.1,
    "cartpole-memory": 1,
    "recorded": 30,
}
SEEDS = range(1, 6)
COMMON = ["evolve.generations=1e6", "evolve.validate_every=20", "evolve.validation_episodes=6"]
COMMON += ["evolve.test_episodes=20"]


def task_of(deck: str) -> str:
    tables = tomllib.loads((INPUTS / f"{deck}.toml").read_text())
    if "file" in tables["task"]:
        tables["task"]["file"] = str(INPUTS / tables["task"]["file"])

    def lines(key: str, value: Any) -> str:
        if isinstance(value, dict):
            return "".join(lines(f"{key}.{name}", inner) for name, inner in value.items())
        return f"{key} = {json.dumps(value)}\n"

    kept = ["workload", "task", "controller", "vary", "sensor"]
    return "".join(lines(key, tables[key]) for key in kept if key in tables)


def score(yoke: Path, search: str, deck: str, seed: int) -> float:
    algorithm, *assignments = search.split()
    words = [f"evolve.algorithm={algorithm}", f"seed={seed}", *COMMON, *assignments]
    words.append(f"evolve.max_steps={MILLION_STEPS[deck] * 1e6:.0f}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "task.toml")
        path.write_text(task_of(deck))
        results = summary(yoke, Path(folder, "run"), [str(path), *words], threads=1)["results"]
    return round(float(results["test_fitness"]), 3)


def overview(scores: Any) -> str:
    """A search's share is the mean over all its runs of the score over the task's best score."""
    best: dict[str, float] = {
        deck: max(max(runs[deck].values()) for runs in scores.values()) for deck in MILLION_STEPS
    }

    def share(runs: dict[str, dict[str, float]]) -> float:
        return statistics.mean(
            max(one, 0) / best[deck] for deck in best for one in runs[deck].values()
        )

    rows = [
        [
            f"`{search}`",
            *(f"{statistics.median(runs[deck].values()):.3g}" for deck in best),
            f"{share(runs):.0%}",
        ]
        for search, runs in sorted(scores.items(), key=lambda item: -share(item[1]))
    ]
    return table(["search", *best, "share"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("yoke", type=Path)
    parser.add_argument("results", type=Path, help="a JSON file, which is extended")
    parser.add_argument("searches", nargs="*", help="each an algorithm and then KEY=VALUE words")
    parser.add_argument("--jobs", type=int, default=1, help="runs at once")
    options = parser.parse_intermixed_args()
    scores = json.loads(options.results.read_text()) if options.results.exists() else {}
    cases = [
        (search, deck, seed)
        for search in options.searches
        for deck in MILLION_STEPS
        for seed in SEEDS
        if str(seed) not in scores.get(search, {}).get(deck, {})
    ]
    with ThreadPoolExecutor(options.jobs) as pool:
        found = pool.map(lambda case: score(options.yoke, *case), cases)
        for (search, deck, seed), value in zip(cases, found, strict=True):
            scores.setdefault(search, {}).setdefault(deck, {})[str(seed)] = value
            rows = (f"{json.dumps(name)}: {json.dumps(runs)}" for name, runs in scores.items())
            options.results.write_text("{\n" + ",\n".join(rows) + "\n}\n")
    print(overview(scores))


if __name__ == "__main__":
    main()
