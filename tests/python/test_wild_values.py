"""No argument may do worse than raise a ValueError or a TypeError."""

import contextlib
import os
import warnings

import numpy as np
import yoke
from support import InFolder

SQUARE = np.eye(3)
WILD = [
    *(None, -1, 0, 2**62, 10**30, np.nan, 1e300, 1j, "", "\0", "\udcff", b"1", [], [[]], [None]),
    *({}, object(), SQUARE[:0], SQUARE.astype(str), np.ma.masked_less(SQUARE, 1), -SQUARE),
    np.ones((1,) * 9),
]


def entry_points():
    """Each with arguments that it accepts. The objects keep their state from call to call."""
    envs, search = yoke.VectorEnv("cartpole", 3), yoke.Search("map_elites", 3, 3, cells=2)
    envs.reset()
    evaluator = yoke.Evaluator(yoke.example("cartpole"), {"task.steps": 5})
    policy = evaluator.policy(evaluator.initial_genome())
    network = yoke.Network(SQUARE, outputs=[0])
    wiring = {"matrix": SQUARE, "bias": 0, "inputs": [0], "outputs": [0]}
    lattice = {"sites": 3, "alpha": 1, "rates": [1, 1], "start": [0, 1, 0]}
    genes = {"genes": 3, "population": 4, "start": SQUARE, "spread": [1, 1, 1]}
    world = {"creature": "worm", "num_envs": 1, "engine": "box2d", "body": None, "set": {}}
    system = {"matrix": SQUARE, "b": [1, 1, 1]}

    def tell(**told):
        search.ask()
        search.tell(**told)

    return [
        (yoke.solve, system | {"method": "cg", "tolerance": 0.1, "restart": 1}),
        (yoke.Network, wiring | {"batch": 1, "values": "int8"}),
        (network.step, {"steps": 1, "inputs": None}),
        (yoke.hough_lines, {"image": SQUARE, "angles": 9, "edges": "given"}),
        (yoke.hough_circles, {"image": SQUARE, "max_radius": 20}),
        (yoke.tasep, lattice | {"seed": 1, "time": 9, "replicas": 1}),
        (yoke.Search, genes | {"algorithm": "ga", "seed": 1}),
        (tell, {"fitness": [1, 2, 3], "cells": [0, 1, 1]}),
        (evaluator, {"genomes": evaluator.initial_genome(), "generation": 1}),
        (yoke.Evaluator, {"deck": {}, "set": {}}),
        (yoke.VectorEnv, world | {"threads": 1, "autoreset_mode": "Disabled", "device": "cpu"}),
        (envs.step, {"actions": np.zeros((3, 1))}),
        (envs.reset, {"seed": 1, "options": None}),
        (policy, {"observation": np.zeros(policy.inputs)}),
        (policy.reset, {"mask": None}),
        (yoke.Policy.load, {"path": "none"}),
        (yoke.load, {"folder": "none"}),
    ]


def random_array(random, like):
    """Mostly of a shape that is right, so that its values get past the first checks."""
    shape = np.shape(like) if random.random() < 0.7 else random.integers(0, 5, random.integers(4))
    values = np.array(random.integers(-1, 4, shape), dtype=float)
    extremes = [np.nan, np.inf, -np.inf, 1e308, 1e-320, 3e38, 2.0**31, 0.5]
    values[random.random(shape) < random.choice([0, 0.2])] = random.choice(extremes)
    values = values.astype(random.choice(["f8", "f4", "f2", ">f8", "i8", "i1", "u8", "?", "O"]))
    return [values, np.flip(values), np.asfortranarray(values), values.tolist()][random.integers(4)]


def spoilt(random, usual):
    is_array = isinstance(usual, list | np.ndarray)
    if random.random() < (0.8 if is_array else 0.2):
        return random_array(random, usual if is_array else [0])
    return [*WILD, 1, 2, 3, 0.5, True][random.integers(len(WILD) + 5)]


class WildValues(InFolder):
    def setUp(self):
        super().setUp()
        self.enterContext(warnings.catch_warnings(action="ignore"))

    def returns(self, function, arguments):
        with (
            self.subTest(function, arguments=ascii(arguments)),
            contextlib.suppress(ValueError, TypeError, yoke.NotConverged),
        ):
            function(**arguments)
            return True
        return False

    def test_each_in_each_argument(self):
        for function, usual in entry_points():
            for name in usual:
                for value in WILD:
                    self.returns(function, usual | {name: value})

    def test_random_arrays_and_values_in_several_arguments(self):
        calls, count = entry_points(), int(os.environ.get("YOKE_WILD_CALLS", "3000"))
        random, accepted = np.random.default_rng(count), 0
        for _ in range(count):
            function, usual = calls[random.integers(len(calls))]
            names = random.choice(list(usual), random.integers(1, 4))
            changes = {str(name): spoilt(random, usual[name]) for name in names}
            accepted += self.returns(function, usual | changes)
        self.assertGreater(accepted, count / 20)  # So the calls reach more than the checks.
