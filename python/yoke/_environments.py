"""Creatures as Gymnasium environments."""

import contextlib
import importlib
import os
import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _worker
from ._arrays import Floats, numbers, whole
from ._decks import SHARE, DeckLike, Keys, evolve_deck
from ._native import core

T = TypeVar("T")
Picture = NDArray[np.uint8]
CREATURES = sorted(path.stem for path in (SHARE / "inputs/creatures").glob("*.toml"))
LAST_SEED = 2**64 - 1


def deck_for(creature: DeckLike, keys: Keys | None) -> core.Deck:
    is_shipped = isinstance(creature, str) and creature.strip().lower() in CREATURES
    if isinstance(creature, str) and not is_shipped and not os.path.isfile(creature):
        raise ValueError(f"creature is {creature!r}; it must be a file, or one of {CREATURES}")
    return evolve_deck({"task.creature": creature} if is_shipped else creature, keys)


def choice(value: Any, name: str, options: Sequence[Any]) -> None:
    if not (value is None or isinstance(value, str)) or value not in options:
        raise ValueError(f"{name} is {value!r}; it must be one of {list(options)}")


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """Many episodes of a creature, stepped together, on the host's cores or on a GPU.

    Rewards are the real task's. `info["ending"]` indexes `endings` where `info["_ending"]` is true.
    Environment i with `reset(seed=s)` plays the episodes of an `Env` with the seed s + i.

    Args:
        creature: a shipped one's name, the path of a creature's file or of a deck, or a dict.
        num_envs: how many.
        engine: "batched", or "box2d", which is slower and has the last word.
        set: keys over the creature's, such as {"vary.mass": [0.8, 1.2]}.
        body: its body genes, such as a policy's `body`.
        autoreset_mode: one of Gymnasium's three. If disabled, an ended episode stays as it is.
        render_mode: None or "rgb_array".
        device: "cpu", or "cuda" in the CUDA build. There, actions come through DLPack.
        arrays: on a GPU, the library whose arrays it returns: "torch" or "cupy".
        threads: the most of the host's threads to use; 0: all.

    Attributes:
        observation_names, action_names, endings: lists of names.
    """

    metadata = {"render_modes": ["rgb_array"], "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        creature: DeckLike = "walker",
        num_envs: int = 1,
        engine: str = "batched",
        *,
        set: Keys | None = None,
        body: ArrayLike | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        device: str = "cpu",
        arrays: str = "torch",
        threads: int = 0,
    ) -> None:
        choice(engine, "engine", ["batched", "box2d"])
        choice(render_mode, "render_mode", [None, "rgb_array"])
        choice(device := str(device), "device", ["cpu", "cuda", "cuda:0"])
        choice(arrays, "arrays", ["torch", "cupy"])
        self.num_envs = whole(num_envs, "num_envs", 1, 1 << 22)
        self.render_mode = render_mode
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self._on_gpu = device != "cpu"
        self._pid = os.getpid()
        # GNU OpenMP hangs in a forked child whose parent has used it.
        self._threads = 1 if _worker.has_forked else whole(threads, "threads", 0, 1 << 16)
        genes = [] if body is None else numbers(body, "body", np.float32, (None,)).tolist()
        deck, is_batched = deck_for(creature, set), engine == "batched"
        self._native = native = self._call(
            core.Environments, deck, self.num_envs, is_batched, self._on_gpu, self._threads, genes
        )
        self._xp: Any = importlib.import_module(arrays) if self._on_gpu else np
        self._place = {"device": f"cuda:{native.gpu}"} if self._xp.__name__ == "torch" else {}
        self._is_seeded = self._has_started = False
        self.observation_names, self.action_names = native.observation_names, native.action_names
        self.endings = native.endings
        self.metadata = self.metadata | {
            "autoreset_mode": self.autoreset_mode,
            "render_fps": round(1 / native.step_seconds),
        }
        self._observations, self._actions = len(self.observation_names), len(self.action_names)
        self.single_observation_space = Box(-np.inf, np.inf, (self._observations,), np.float32)
        self.single_action_space = Box(-1, 1, (self._actions,), np.float32)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        """Starts new episodes: all, or those where `options["reset_mask"]` is true."""
        if not (options is None or isinstance(options, Mapping)):
            raise TypeError(f"options must be a dict, and not {type(options).__name__}")
        mask = (options or {}).get("reset_mask")
        if mask is not None:
            mask = self._taken(mask, "reset_mask", "bool", (self.num_envs,))
        seeds = self._seeds(seed)
        if seeds and mask is not None:
            seeds = [one if chosen else None for one, chosen in zip(seeds, mask.tolist())]
        if seeds:
            self._call(self._native.seed, seeds)
            self._is_seeded = True
        observations = self._empty("float32", self._observations)
        self._play(self._native.reset, mask, observations)
        self._has_started = True
        return observations, {}

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        """Takes a row of actions for each environment, which are clipped to [-1, 1]."""
        if not self._has_started:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        given = self._taken(actions, "actions", "float32", (self.num_envs, self._actions))
        observations, rewards = self._empty("float32", self._observations), self._empty("float32")
        terminated, truncated = self._empty("bool"), self._empty("bool")
        endings = self._empty("int32")
        restarts = self.autoreset_mode == AutoresetMode.NEXT_STEP
        results = observations, rewards, terminated, truncated
        self._play(self._native.step, given, restarts, *results, endings)
        ended = terminated | truncated
        if not self._on_gpu and not ended.any():
            return *results, {}
        info = {"ending": endings, "_ending": ended}
        if self.autoreset_mode != AutoresetMode.SAME_STEP:
            return *results, info
        final = observations
        if not self._on_gpu:
            final = np.full(self.num_envs, None, object)
            for env in np.flatnonzero(ended):
                final[env] = observations[env]
        observations = self._empty("float32", self._observations)
        self._play(self._native.reset, ended, observations)
        info = {"final_obs": final, "_final_obs": ended, "final_info": info, "_final_info": ended}
        return observations, rewards, terminated, truncated, info

    def render(self) -> Any:
        """Returns a picture of each environment, as (240, 736, 3) bytes."""
        if self.render_mode is None:
            return None
        core.require_memory(1.0 * self.num_envs * np.prod(core.picture_shape), "so many pictures")
        return tuple(self.picture(env) for env in range(self.num_envs))

    def picture(self, env: int) -> Picture:
        """Returns a picture of one environment, whatever the render mode."""
        if not self._has_started:
            raise gymnasium.error.ResetNeeded("call reset() before render()")
        pixels = self._call(self._native.picture, whole(env, "env", 0, self.num_envs - 1))
        if pixels is None:
            return np.zeros(core.picture_shape, np.uint8)
        return pixels.reshape(core.picture_shape)

    def _seeds(self, seed: Any) -> list[int | None]:
        """Without a seed, an environment that has had none gets a random one."""
        fresh = secrets.randbits(62)
        if seed is None:
            return [] if self._is_seeded else list(range(fresh, fresh + self.num_envs))
        if np.ndim(seed) == 0:
            first = whole(seed, "seed", 0, LAST_SEED - self.num_envs)
            super().reset(seed=first)
            return list(range(first, first + self.num_envs))
        if len(seed) != self.num_envs:
            raise ValueError(f"there are {len(seed)} seeds for {self.num_envs} environments")
        unset = [None if self._is_seeded else fresh + env for env in range(self.num_envs)]
        return [
            otherwise if one is None else whole(one, "seed", 0, LAST_SEED)
            for one, otherwise in zip(seed, unset)
        ]

    def _call(self, function: Callable[..., T], *arguments: Any) -> T:
        if self._on_gpu:
            return _worker.call(lambda _: function(*arguments))
        return function(*arguments)

    def _play(self, function: Callable[..., None], *arguments: Any) -> None:
        """A step stays on this thread, since waking another takes longer than a GPU's step."""
        is_shared = self._on_gpu or (self._threads != 1 and self.num_envs > 1)
        if is_shared and self._pid != os.getpid():
            raise RuntimeError("these environments did not survive a fork: make them in the child")
        with self._device():
            function(*arguments)

    def _device(self) -> Any:
        """Makes the environments' GPU the current one for a while."""
        if not self._on_gpu:
            return contextlib.nullcontext()
        return (self._xp.cuda.device if self._place else self._xp.cuda.Device)(self._native.gpu)

    def _empty(self, dtype: str, *columns: int) -> Any:
        shape = (self.num_envs, *columns)
        if self._xp.__name__ != "cupy":
            return self._xp.empty(shape, dtype=self._dtype(dtype), **self._place)
        with self._device():
            return self._xp.empty(shape, dtype)

    def _dtype(self, name: str) -> Any:
        return getattr(self._xp, name) if self._place else np.dtype(name)

    def _taken(self, value: Any, name: str, dtype: str, shape: tuple[int, ...]) -> Any:
        """Returns a contiguous array where the environments run."""
        if not self._on_gpu:
            if dtype == "bool" and np.asarray(value).dtype != bool:
                raise TypeError(f"{name} must be bools")
            return numbers(value, name, np.dtype(dtype).type, shape)
        cuda = 2
        if not hasattr(value, "__dlpack_device__") or value.__dlpack_device__()[0] != cuda:
            raise ValueError(f"{name} must be an array on the GPU, as the environments are")
        value = value.detach() if hasattr(value, "detach") else value
        array = value if self._place and self._xp.is_tensor(value) else self._xp.from_dlpack(value)
        if tuple(array.shape) != shape:
            raise ValueError(f"{name} has the shape {tuple(array.shape)}; it must be {shape}")
        if "complex" in str(array.dtype) or (dtype == "bool" and "bool" not in str(array.dtype)):
            raise TypeError(f"{name} cannot be {array.dtype}")
        if self._place:
            return array.to(self._dtype(dtype)).contiguous()
        return self._xp.ascontiguousarray(array, self._dtype(dtype))


class Env(gymnasium.Env[Floats, Floats]):
    """One creature on the host. Its arguments are those of `VectorEnv`.

    At an episode's end, `info` names the `ending`, and `is_success` says whether that is a goal.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 50}

    def __init__(
        self,
        creature: DeckLike = "walker",
        engine: str = "batched",
        *,
        set: Keys | None = None,
        body: ArrayLike | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._all = one = VectorEnv(
            creature,
            1,
            engine,
            set=set,
            body=body,
            autoreset_mode=AutoresetMode.DISABLED,
            render_mode=render_mode,
        )
        self.render_mode = render_mode
        self.metadata = self.metadata | {"render_fps": one.metadata["render_fps"]}
        self.observation_space = one.single_observation_space
        self.action_space = one.single_action_space
        self.observation_names, self.action_names = one.observation_names, one.action_names

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        """Starts the first episode of a seed, or else the next one."""
        seed = None if seed is None else whole(seed, "seed", 0, LAST_SEED - 1)
        super().reset(seed=seed)
        return self._all.reset(seed=seed)[0][0], {}

    def step(self, action: ArrayLike) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        """Takes an action, which is clipped to [-1, 1]."""
        row = numbers(action, "action", np.float32, (len(self.action_names),), finite=False)
        observations, rewards, terminated, truncated, info = self._all.step(row[None])
        if info:
            ending = self._all.endings[info["ending"][0]]
            info = {"ending": ending, "is_success": ending in self._all._native.goals}
        return observations[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), info

    def render(self) -> Any:
        """Returns a picture, as (240, 736, 3) bytes."""
        return None if self.render_mode is None else self._all.picture(0)


def register_environments() -> None:
    for creature in CREATURES:
        name = "CartPole" if creature == "cartpole" else creature.capitalize()
        if f"yoke/{name}-v0" not in gymnasium.registry:
            gymnasium.register(
                f"yoke/{name}-v0",
                entry_point="yoke:Env",
                vector_entry_point="yoke:VectorEnv",
                kwargs={"creature": creature},
            )
