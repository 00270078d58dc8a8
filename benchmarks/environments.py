"""Steps of the walker from Python: yoke's VectorEnv, beside Gymnasium's and EnvPool's.

All step in lockstep under one policy, whose time counts. `taskset` chooses the cores.
"""

import argparse
import json
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import yoke

POLICY = Path(__file__).with_name("policies") / "hardcore.json"
TASK = "BipedalWalker-v3"


def rate_of(envs: Any, policy: Callable[[Any], Any], seconds: float) -> float:
    """The median of three stretches, after one in which episodes drift apart."""
    observations = envs.reset()[0]
    rates = []
    for _ in range(4):
        steps, start = 0, time.perf_counter()
        while (elapsed := time.perf_counter() - start) < seconds:
            observations = envs.step(policy(observations))[0]
            steps += len(observations)
        rates.append(steps / elapsed)
    return statistics.median(rates[1:])


def linear_policy() -> Callable[[Any], Any]:
    """A walking policy that costs next to nothing, so that the environments are what is timed."""
    fields = json.loads(POLICY.with_name("gymnasium-solver.json").read_text())
    weights = (np.array(fields["readout"]) * fields["scale"]).T.astype(np.float32)
    bias = (fields["readout_bias"] - fields["mean"] @ weights).astype(np.float32)
    return lambda observations: (observations @ weights + bias).clip(-1, 1)


def on_host(seconds: float) -> dict[str, float]:
    import envpool

    cores = len(os.sched_getaffinity(0))
    makers: dict[str, Callable[[int], Any]] = {
        "yoke": lambda count: yoke.VectorEnv("walker", count, threads=cores),
        "yoke, box2d": lambda count: yoke.VectorEnv("walker", count, "box2d", threads=cores),
        "EnvPool": lambda count: envpool.make_gymnasium(TASK, num_envs=count, num_threads=cores),
    }
    if cores == 1:
        makers["SyncVectorEnv"] = lambda count: gymnasium.make_vec(TASK, count, "sync")
    return {
        f"{name}, {count} on {cores} cores": rate_of(make(count), linear_policy(), seconds)
        for name, make in makers.items()
        for count in (16, 256)
    }


def on_gpu(seconds: float) -> dict[str, float]:
    import torch

    module = yoke.Policy.load(POLICY).to_torch().cuda()
    with torch.no_grad():
        return {
            f"yoke, {count}": rate_of(
                yoke.VectorEnv("walker", count, device="cuda"), module, seconds
            )
            for count in (1024, 8192, 32768, 131072)
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", action="store_true", help="with a 24-40-40-4 network in PyTorch")
    parser.add_argument("--seconds", type=float, default=2, help="of each stretch")
    options = parser.parse_args()
    print(yoke.info()["device" if options.gpu else "host"])
    for name, rate in (on_gpu if options.gpu else on_host)(options.seconds).items():
        print(f"{name}: {rate:,.0f} steps/s")


if __name__ == "__main__":
    main()
