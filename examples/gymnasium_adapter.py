"""Serves a Gymnasium environment to yoke, as task.kind = "external".

    python3 gymnasium_adapter.py LunarLander-v3 continuous=true

Words after the name are arguments of gymnasium.make, with JSON values or plain text.
An environment of your own, in the working directory, is named as MODULE:NAME.
"""

import json
import os
import random
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.random.mtrand import set_bit_generator

Message = dict[str, Any]
LARGEST = float(np.finfo(np.float32).max)


def action_count(space: Any) -> int:
    """A choice takes an action for each option, and the highest wins."""
    return int(spaces.flatdim(space))


def decode(space: Any, values: Iterator[float]) -> Any:
    """Makes a member of the space from values in [-1, 1]."""
    if isinstance(space, spaces.Dict):
        return {key: decode(part, values) for key, part in space.items()}
    if isinstance(space, spaces.Tuple):
        return tuple(decode(part, values) for part in space)
    if isinstance(space, spaces.MultiDiscrete):
        picks = [np.fromiter(values, float, int(count)).argmax() for count in space.nvec.flat]
        return (space.start + np.reshape(picks, space.shape)).astype(space.dtype)
    own = np.fromiter(values, float, action_count(space))
    if isinstance(space, spaces.Discrete):
        return int(space.start + own.argmax())
    if isinstance(space, spaces.MultiBinary):
        return (own > 0).astype(space.dtype).reshape(space.shape)
    low, high = bounds(space)
    action = low + (high - low) * (own.reshape(space.shape) + 1) / 2
    return (action if space.dtype.kind == "f" else action.round()).astype(space.dtype)


def bounds(box: Any) -> tuple[Any, Any]:
    """Environments often write "no bound" as their type's largest number. Such a side is 1 away."""
    low, high = box.low.astype(float), box.high.astype(float)
    huge = 1e30 if box.dtype.kind == "f" else 2**31 - 1
    low = np.where(low > -huge, low, np.minimum(-1, high - 2))
    return low, np.where(high < huge, high, np.maximum(1, low + 2))


class Episode:
    """Depends on its seed and its actions alone.

    A reset may leave traces of the last episode, as in Box2D's worlds, so the environment is new.
    It may draw from the global generators, so each episode has its own state of those.
    """

    def __init__(self, make: Callable[[], Any], seed: int) -> None:
        random.seed(seed)
        self.generator = np.random.MT19937(seed)
        set_bit_generator(self.generator)
        self.environment = make()
        self.observation = self.environment.reset(seed=seed)[0]
        self.random_state = random.getstate()
        self.rewards: list[float] = []

    def step(self, action: Any) -> str | None:
        """Returns the ending."""
        random.setstate(self.random_state)
        set_bit_generator(self.generator)
        self.observation, reward, over, cut, info = self.environment.step(action)
        self.random_state = random.getstate()
        self.rewards.append(float(reward))
        if over:
            return "goal" if self.succeeded(info) else "fall"
        return "time" if cut else None

    def succeeded(self, info: Message) -> bool:
        """Gymnasium has no word for success. Unless the environment has, the rewards tell."""
        for key in ("is_success", "success"):
            if key in info:
                return bool(info[key])
        *earlier, last = self.rewards
        if type(self.environment.unwrapped).__module__.startswith("gymnasium.envs.box2d"):
            return last > -100
        if not earlier:
            return last > 0
        low, high, usual = min(earlier), max(earlier), sum(earlier) / len(earlier)
        if max(low - last, last - high) > max(high - low, abs(usual) / 2):
            return last > high  # A bonus or a penalty.
        return usual < 0  # It ends a cost, as in MountainCar, and not an income, as in CartPole.


class Server:
    def __init__(self, make: Callable[[], Any]) -> None:
        self.make = make
        self.episodes: dict[int, Episode] = {}
        sample = make()
        self.seen, self.done = sample.observation_space, sample.action_space
        sample.close()

    def greeting(self) -> Message:
        observations = int(spaces.flatdim(self.seen))
        hello: Message = {
            "protocol": 1,
            "observations": observations,
            "actions": action_count(self.done),
        }
        # With these, a policy can play the environment without this adapter.
        if isinstance(self.done, spaces.Discrete):
            hello["actions"] = [f"choice={self.done.start + i}" for i in range(self.done.n)]
        elif isinstance(self.done, spaces.Box):
            low, high = (side.ravel() for side in bounds(self.done))
            if (low < high).all():
                hello |= {"action_low": low.tolist(), "action_high": high.tolist()}
        return hello

    def flat(self, observation: Any) -> list[float]:
        values: list[float] = np.asarray(spaces.flatten(self.seen, observation), float).tolist()
        return values

    def start(self, slots: Iterable[int], seeds: Iterable[int]) -> Message:
        observations = []
        for slot, seed in zip(slots, seeds, strict=True):
            if slot in self.episodes:
                self.episodes[slot].environment.close()
            self.episodes[slot] = Episode(self.make, seed)
            observations.append(self.flat(self.episodes[slot].observation))
        return {"observations": observations}

    def step(self, slots: Iterable[int], actions: Iterable[list[float]]) -> Message:
        reply: Message = {"observations": [], "rewards": [], "endings": []}
        for slot, action in zip(slots, actions, strict=True):
            episode = self.episodes[slot]
            ending = episode.step(decode(self.done, iter(action)))
            observation, reward = self.flat(episode.observation), episode.rewards[-1]
            if not all(abs(value) <= LARGEST for value in (*observation, reward)):
                observation, reward, ending = [0] * len(observation), 0, "broken"
            reply["observations"].append(observation)
            reply["rewards"].append(reward)
            reply["endings"].append(ending)
        return reply


def argument(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    # Whatever an environment prints must not reach the pipe.
    pipe = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    sys.path.insert(0, os.getcwd())
    options = {key: argument(text) for key, _, text in (w.partition("=") for w in sys.argv[2:])}
    server = Server(lambda: gymnasium.make(sys.argv[1], **options))
    print(json.dumps(server.greeting()), file=pipe, flush=True)
    for line in sys.stdin:
        request = json.loads(line)
        if "start" in request:
            reply = server.start(request["start"], request["seeds"])
        else:
            reply = server.step(request["step"], request["actions"])
        print(json.dumps(reply), file=pipe, flush=True)


if __name__ == "__main__":
    main()
