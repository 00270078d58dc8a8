"""Plays a policy through 'yoke drive' in one of Gymnasium's walker tasks, and prints its score."""

import argparse
import statistics
import subprocess
from typing import IO

import gymnasium
import numpy as np


def play(task: str, seed: int, observations: IO[str], actions: IO[str]) -> float:
    world = gymnasium.make(task)
    observation, _ = world.reset(seed=seed)
    print("reset", file=observations)
    total = 0.0
    ended = False
    while not ended:
        print(*observation, sep=",", file=observations, flush=True)
        action = np.array(actions.readline().split(","), dtype=np.float32)
        observation, reward, fell, late, _ = world.step(action)
        total += float(reward)
        ended = fell or late
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policy")
    parser.add_argument("--task", default="BipedalWalker-v3", help="or BipedalWalkerHardcore-v3")
    parser.add_argument("--yoke", default="build/openmp/bin/yoke")
    parser.add_argument("--episodes", type=int, default=100)
    options = parser.parse_args()
    with subprocess.Popen(
        [options.yoke, "drive", options.policy],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as yoke:
        assert yoke.stdin and yoke.stdout
        rewards = [
            play(options.task, seed, yoke.stdin, yoke.stdout) for seed in range(options.episodes)
        ]
    error = statistics.stdev(rewards) / len(rewards) ** 0.5
    mean = statistics.mean(rewards)
    print(f"{mean:.1f} ± {error:.1f} (mean and standard error) over {len(rewards)} episodes")


if __name__ == "__main__":
    main()
