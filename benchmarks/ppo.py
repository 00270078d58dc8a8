"""Trains Stable-Baselines3's PPO on yoke's walker, and scores it there and in Gymnasium's own."""

import argparse
import time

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
    parser.add_argument("--steps", type=int, default=2_000_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(1)
    envs = VecNormalize(make_vec_env(TASK, 32, options.seed))
    start = time.perf_counter()
    model = PPO(
        "MlpPolicy",
        envs,
        n_steps=256,
        batch_size=512,
        learning_rate=1e-3,
        policy_kwargs={"log_std_init": -1},
        seed=options.seed,
        device="cpu",
    ).learn(options.steps)
    print(f"{options.steps:,} steps in {time.perf_counter() - start:.0f} s")
    for task in TASK, "BipedalWalker-v3":
        tests = VecNormalize(make_vec_env(task, 10, 10**6), training=False, norm_reward=False)
        tests.obs_rms = envs.obs_rms
        mean, deviation = evaluate_policy(model, tests, EPISODES)
        print(f"{task}: {mean:.1f} ± {deviation / EPISODES**0.5:.1f} over {EPISODES} episodes")


if __name__ == "__main__":
    main()
