"""Serves a Gymnasium environment to yoke, as task.kind = "external".

    python3 gymnasium_adapter.py LunarLander-v3 continuous=true

Words after the name are arguments of gymnasium.make, with JSON values or plain text.
"""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

Message = dict[str, Any]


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
        picks = [np.fromiter(values, float, count).argmax() for count in space.nvec.flat]
        return space.start + np.reshape(picks, space.shape)
    own = np.fromiter(values, float, action_count(space))
    if isinstance(space, spaces.Discrete):
        return int(space.start + own.argmax())
    if isinstance(space, spaces.MultiBinary):
        return (own > 0).astype(space.dtype).reshape(space.shape)
    low, high = space.low, space.high
    if not space.is_bounded():
        low = np.where(space.bounded_below, low, np.minimum(-1, high - 2))
        high = np.where(space.bounded_above, high, np.maximum(1, low + 2))
    action = low + (high - low) * (own.reshape(space.shape) + 1) / 2
    return (action if space.dtype.kind == "f" else action.round()).astype(space.dtype)


class Server:
    def __init__(self, make: Callable[[], Any]) -> None:
        self.make = make
        self.environments = {0: make()}
        self.seen = self.environments[0].observation_space
        self.done = self.environments[0].action_space

    def greeting(self) -> Message:
        observations = int(spaces.flatdim(self.seen))
        return {"protocol": 1, "observations": observations, "actions": action_count(self.done)}

    def flat(self, observation: Any) -> list[float]:
        values: list[float] = np.asarray(spaces.flatten(self.seen, observation), float).tolist()
        return values

    def start(self, slots: Iterable[int], seeds: Iterable[int]) -> Message:
        observations = []
        for slot, seed in zip(slots, seeds, strict=True):
            if slot not in self.environments:
                self.environments[slot] = self.make()
            observations.append(self.flat(self.environments[slot].reset(seed=seed)[0]))
        return {"observations": observations}

    def step(self, slots: Iterable[int], actions: Iterable[list[float]]) -> Message:
        reply: Message = {"observations": [], "rewards": [], "endings": []}
        for slot, action in zip(slots, actions, strict=True):
            seen, reward, over, cut, _ = self.environments[slot].step(
                decode(self.done, iter(action))
            )
            observation = self.flat(seen)
            # Gymnasium does not tell success from failure, so the last reward's sign does.
            ending = ("fall" if reward < 0 else "goal") if over else "time" if cut else None
            if not np.isfinite(sum(observation, reward)):
                observation, reward, ending = [0] * len(observation), 0, "broken"
            reply["observations"].append(observation)
            reply["rewards"].append(float(reward))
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
