"""Trains each shipped creature in the batched engine, and scores its last mean in both engines."""

import argparse
import json
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from decks import summary

DECKS = ["walker", "hardcore", "hopper", "quadruped", "worm", "car", "cartpole"]
# A run that starts from the search's mean and does not move it has that mean as its champion.
STANDING_STILL = [
    *("evolve.algorithm=es", "es.step=0", "evolve.population=2", "evolve.generations=1"),
    *("evolve.validation_episodes=1", "evolve.test_episodes=2"),
]


def row(yoke: Path, deck: str, seed: int, options: argparse.Namespace) -> str:
    case = [f"{deck}.toml", f"seed={seed}", *options.set]
    with tempfile.TemporaryDirectory() as folder:
        trained, last = Path(folder, "trained"), Path(folder, "last")
        run = summary(yoke, trained, case)["results"]
        summary(yoke, last, [*case, *STANDING_STILL, f"evolve.start={trained}"])
        evaluate = [str(yoke), "evaluate", f"{last}/policy.json", f"{last}/deck.toml", "--json"]
        choices = ["--episodes", str(options.episodes), "--case", "task.engine=batched"]
        box2d, batched = json.loads(subprocess.check_output([*evaluate, *choices]))["cases"]
    scores = (f"{one['mean']:.1f} ± {one['band']:.1f}" for one in (box2d, batched))
    gap = box2d["mean"] / batched["mean"] - 1
    cells = [deck, str(seed), str(run["generations"]), f"{run['test_fitness']:.1f}", *scores]
    return f"| {' | '.join(cells)} | {gap:+.1%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("yoke", type=Path)
    parser.add_argument("decks", nargs="*", default=DECKS)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--episodes", type=int, default=1000)
    parser.add_argument("--jobs", type=int, default=1, help="runs at once")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    options = parser.parse_args()
    print("| deck | seed | generations | champion | Box2D | batched | difference |")
    print("|---" * 7 + "|")
    cases = [(deck, seed) for deck in options.decks for seed in options.seeds]
    with ThreadPoolExecutor(options.jobs) as pool:
        for line in pool.map(lambda case: row(options.yoke, case[0], case[1], options), cases):
            print(line, flush=True)


if __name__ == "__main__":
    main()
