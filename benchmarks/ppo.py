"""Trains Stable-Baselines3's PPO on yoke's walker, and scores it there and in Gymnasium's own."""

import argparse
import time
from pathlib import Path

import torch
import yoke  # noqa: F401
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecNormalize

TASK = "yoke/Walker-v0"
EPISODES = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=4_000_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, help="a folder for the model")
    options = parser.parse_args()
    torch.set_num_threads(1)
    envs = VecNormalize(make_vec_env(TASK, 32, options.seed))
    start = time.perf_counter()
    model = PPO(
        "MlpPolicy",
        envs,
        n_steps=512,
        batch_size=512,
        gamma=0.995,
        learning_rate=lambda left: 6e-4 * left,
        seed=options.seed,
        device="cpu",
    ).learn(options.steps)
    print(f"{options.steps:,} steps in {time.perf_counter() - start:.0f} s")
    if options.out:
        model.save(options.out / "model.zip")
        envs.save(str(options.out / "statistics.pkl"))
    for task, keys in (TASK, {}), (TASK, {"engine": "box2d"}), ("BipedalWalker-v3", {}):
        tests = make_vec_env(task, 10, 10**6, env_kwargs=keys)
        tests = VecNormalize(tests, training=False, norm_reward=False)
        tests.obs_rms = envs.obs_rms
        mean, deviation = evaluate_policy(model, tests, EPISODES)
        print(task, *keys.values(), f"{mean:.1f} ± {deviation / EPISODES**0.5:.1f}", flush=True)


if __name__ == "__main__":
    main()
