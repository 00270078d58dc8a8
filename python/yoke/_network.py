"""Sparse recurrent networks."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _worker
from ._arrays import Floats, numbers, square_matrix, whole
from ._decks import table_of
from ._native import core


class Network:
    """A step gives each neuron activation(bias + input + matrix @ state), on the device.

    Args:
        matrix: square, SciPy's or dense. Entry (i, j) feeds neuron i from neuron j.
        bias: one for all neurons, or one for each.
        inputs: the neurons that get input, by their numbers from 0.
        outputs: the neurons whose values `step` returns.
        batch: the members that share the wiring. If given, arrays begin with an axis for them.
        **settings: `activation`, `values`, `fraction_bits` or `layout`, as in a deck's [network].
    """

    def __init__(
        self,
        matrix: Any,
        *,
        bias: ArrayLike = 0,
        inputs: ArrayLike = (),
        outputs: ArrayLike = (),
        batch: int | None = None,
        **settings: Any,
    ) -> None:
        self.neurons, entries = square_matrix(matrix, "matrix")
        self._axis = () if batch is None else (whole(batch, "batch", 1, 1 << 16),)
        self._members = (*self._axis, 1)[0]
        biases = numbers(bias, "bias", np.float32, (), (self.neurons,))
        fed = numbers(inputs, "inputs", np.int32, (None,))
        read = numbers(outputs, "outputs", np.int32, (None,))
        self._inputs, self._outputs = len(fed), len(read)
        deck = table_of("network", {**settings, "batch": self._members}, "Network")
        self._native = _worker.call(
            lambda job: core.Network.make(job.stop, deck, entries, biases, fed, read)
        )

    @property
    def state(self) -> Floats:
        """A copy of each neuron's value, which starts at 0. Assign to it to change them."""
        values = _worker.call(lambda job: self._native.values(job.stop))
        return values.reshape(self.neurons, *self._axis).T

    @state.setter
    def state(self, values: ArrayLike) -> None:
        given = numbers(values, "state", np.float32, (*self._axis, self.neurons))
        by_neuron = np.ascontiguousarray(given.T)
        _worker.call(lambda job: self._native.set_values(job.stop, by_neuron))

    def step(self, steps: int = 1, inputs: ArrayLike | None = None) -> Floats:
        """Takes steps, and returns the outputs after each, as (step, output).

        `inputs` is (step, input), and 0 by default. A batch's members may share it.
        """
        steps = whole(steps, "steps", 0, 2**40)
        members = self._members
        core.require_memory(4.0 * steps * members * self._outputs, "so many outputs")
        trace = np.empty((members, steps, self._outputs), np.float32)
        feed = np.empty((members, 0, 0), np.float32)
        if inputs is not None:
            shape = (steps, self._inputs)
            given = numbers(inputs, "inputs", np.float32, *{shape, (*self._axis, *shape)})
            feed = np.broadcast_to(given, (members, *shape))
        # Ctrl-C is seen between two stretches.
        work = members * (self._native.connections + self.neurons)
        stretch = min(max(10**9 // work, 1), 100_000)
        for first in range(0, steps, stretch):
            count = min(stretch, steps - first)
            fed = np.ascontiguousarray(feed[:, first : first + count].transpose(1, 2, 0))
            outputs = self._advance(count, fed).reshape(count, self._outputs, members)
            trace[:, first : first + count] = outputs.transpose(2, 0, 1)
        return trace if self._axis else trace[0]

    def _advance(self, steps: int, feed: Floats) -> Floats:
        return _worker.call(lambda job: self._native.advance(job.stop, steps, feed))
