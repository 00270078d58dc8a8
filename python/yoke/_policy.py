"""A trained controller."""

import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Floats, numbers
from ._decks import PathLike, path_of
from ._export import Layers, onnx_model
from ._native import core


class Policy:
    """A controller and its memory, with the bits of `yoke drive`. Get one from `load` or a run.

    Attributes:
        inputs, outputs, states: the values in an observation, an action and its memory.
        input_names, output_names: as its task named them, or empty.
        body: the genes that shape its creature, for an environment's `body`.
        choices: the options of a discrete action, or None.
    """

    def __init__(self, native: core.Policy) -> None:
        if not isinstance(native, core.Policy):
            raise TypeError("read a policy with Policy.load(path)")
        self._native = native
        self._fields: dict[str, Any] = json.loads(native.text())
        self.inputs: int = self._fields["inputs"]
        self.outputs: int = self._fields["outputs"]
        self.states = native.states
        self.input_names: list[str] = self._fields.get("input_names", [])
        self.output_names: list[str] = self._fields.get("output_names", [])
        self.body: Floats = np.array(self._fields.get("body", []), np.float32)
        options = [name.partition("choice=")[2] for name in self.output_names]
        is_choice = options and all(one.removeprefix("-").isdecimal() for one in options)
        self.choices = [int(one) for one in options] if is_choice else None
        self._state: Floats | None = None

    @classmethod
    def load(cls, path: PathLike) -> "Policy":
        """Reads a policy.json, or that of a run's folder."""
        file = path_of(path, "the policy")
        return cls(core.Policy.read(file / "policy.json" if file.is_dir() else file))

    def save(self, path: PathLike) -> None:
        """Writes it as a policy.json, which the commands take too."""
        path_of(path, "the policy").write_text(self._native.text(), "utf-8")

    def __call__(self, observation: ArrayLike) -> Any:
        """Returns the action for an observation, or a row of actions for each row of them.

        Actions are in the task's own units, and a discrete one is its choice. Each row has its own
        memory, so a recurrent policy needs the same number of rows until `reset`.
        """
        seen = numbers(observation, "observation", np.float32, (self.inputs,), (None, self.inputs))
        rows = seen.size // self.inputs
        state = self._state
        if state is None or self.states == 0:
            state = self._state = np.zeros((rows, self.states), np.float32)
        if len(state) != rows:
            raise ValueError(f"it remembers {len(state)} rows, and not {rows}: call reset() first")
        action = self._native.act(seen, state).reshape(*seen.shape[:-1], self.outputs)
        return action if self.choices is None else np.take(self.choices, action.argmax(-1))

    def reset(self, mask: ArrayLike | None = None) -> None:
        """Clears the memory for a new episode: all of it, or the rows where `mask` is true."""
        if mask is None:
            self._state = None
        elif self._state is not None:
            if np.asarray(mask).dtype != bool:
                raise TypeError("mask must be bools, one for each row")
            self._state[numbers(mask, "mask", np.bool_, (len(self._state),))] = 0

    def to_onnx(self, path: PathLike) -> None:
        """Writes an ONNX model from `observation` to `action`, both with a row for each member.

        A recurrent one also takes `state`, which starts as zeros, and gives `next_state`. A
        discrete action is a score for each choice. This needs the package `onnx`.
        """
        model = onnx_model(Layers(self._fields, self.states))
        path_of(path, "the model").write_bytes(model.SerializeToString())

    def to_torch(self) -> Any:
        """Returns a torch.nn.Module from an observation to an action, whose weights can train.

        A recurrent one is called as `action, state = module(observation, state)`, where None is an
        episode's first state. A discrete action is a score for each choice.
        """
        from ._torch_policy import TorchPolicy

        return TorchPolicy(Layers(self._fields, self.states))

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_text, (self._native.text(),), {"_state": self._state}

    def __copy__(self) -> "Policy":
        twin = Policy(self._native)
        twin._state = None if self._state is None else self._state.copy()
        return twin

    def __repr__(self) -> str:
        return f"<yoke.Policy: {self._fields['cell']}, {self.inputs} to {self.outputs}>"


def _from_text(text: str) -> Policy:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "policy.json").write_text(text, "utf-8")
        return Policy.load(folder)
