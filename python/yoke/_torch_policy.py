"""A policy in PyTorch, which only this module imports."""

from typing import Any

import torch

from ._export import Layers

UNTRAINED = ("mean", "scale", "output_centre", "output_range")


class TorchPolicy(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, layers: Layers) -> None:
        super().__init__()
        self.layers = layers
        for name, values in layers.weights.items():
            if name in UNTRAINED:
                self.register_buffer(name, torch.tensor(values))
            else:
                self.register_parameter(name, torch.nn.Parameter(torch.tensor(values)))

    def forward(self, observation: Any, state: Any = None) -> Any:
        weights = {name: getattr(self, name) for name in self.layers.weights}
        if state is None:
            state = observation.new_zeros((*observation.shape[:-1], self.layers.states))
        action, state = self.layers.step(torch, weights, observation, state)
        return (action, state) if self.layers.states else action
