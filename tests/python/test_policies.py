import copy
import pickle
import sys
from pathlib import Path

import gymnasium
import numpy as np
import onnx
import onnxruntime
import torch
import yoke
from numpy.testing import assert_allclose, assert_array_equal
from support import ROOT, SMALL, InFolder

CONTROLLERS = [
    {"cell": "rnn", "hidden": 0},
    {"cell": "rnn", "hidden": 8},
    {"cell": "gru", "hidden": 7},
    {"cell": "lstm", "hidden": 5},
    {"cell": "sparse", "hidden": 12},
    {"cell": "mlp", "layers": [9, 6, 5]},
]


def trained(controller):
    keys = {"controller": controller, "evolve.generations": 30, "evolve.validate_every": 29}
    keys |= {"evolve.algorithm": "ga"} if controller["cell"] == "sparse" else {}
    return yoke.run(SMALL, set=keys, progress=False)


def walk(steps):
    """The observations of a walker under way."""
    env, policy = yoke.Env(), yoke.Policy.load(ROOT / "benchmarks/policies/recurrent.json")
    rows = [env.reset(seed=1)[0]]
    while len(rows) < steps:
        rows.append(env.step(policy(rows[-1]))[0])
    return np.array(rows)


class Exports(InFolder):
    def check(self, path, observations):
        lines = "".join(",".join(map(str, row)) + "\n" for row in observations)
        answers = self.command("drive", path, stdin=lines).splitlines()
        expected = np.array([line.split(",") for line in answers], np.float32)
        self.assertGreater(expected.std(0).min(), 0.01)
        policy = yoke.Policy.load(path)
        assert_array_equal([policy(row) for row in observations], expected)

        policy.to_onnx("policy.onnx")
        onnx.checker.check_model("policy.onnx", full_check=True)
        session = onnxruntime.InferenceSession("policy.onnx", providers=["CPUExecutionProvider"])
        module = policy.to_torch()
        states, state = [np.zeros((1, policy.states), np.float32)], None
        by_onnx, by_torch = [], []
        for row in observations:
            feed = {"observation": row[None]} | ({"state": states[0]} if policy.states else {})
            action, *states = session.run(None, feed)
            by_onnx.append(action[0])
            with torch.no_grad():
                given = torch.tensor(row.tolist())
                action, state = module(given, state) if policy.states else (module(given), None)
            by_torch.append(action.tolist())
        errors = [abs(np.array(actions) - expected).max() for actions in (by_onnx, by_torch)]
        print(policy, f"ONNX Runtime {errors[0]:.1e}, PyTorch {errors[1]:.1e}", file=sys.stderr)
        self.assertLess(max(errors), 1e-5)

    def test_every_cell_gives_drives_actions_for_1000_steps(self):
        observations = walk(1000)
        for controller in CONTROLLERS:
            with self.subTest(controller):
                self.check(trained(controller).folder / "policy.json", observations)
        for name in "hardcore", "recurrent":
            with self.subTest(name):
                self.check(ROOT / f"benchmarks/policies/{name}.json", observations)

    def test_a_recorded_tasks_outputs_are_in_its_units(self):
        run = yoke.run(yoke.example("recorded"), set={"evolve.generations": 2}, progress=False)
        mean, scale = run.arrays["champion_mean"], run.arrays["champion_scale"]
        noise = np.random.default_rng(1).standard_normal((1000, len(mean)))
        self.check(run.folder / "policy.json", (mean + noise / scale).astype(np.float32))

    def test_the_module_trains(self):
        module = yoke.Policy.load(ROOT / "benchmarks/policies/hardcore.json").to_torch()
        module(torch.tensor(walk(20).tolist())).square().sum().backward()
        self.assertEqual([bool(one.grad.any()) for one in module.parameters()], [True] * 6)


class Memory(InFolder):
    def setUp(self):
        super().setUp()
        self.policy = yoke.Policy.load(ROOT / "benchmarks/policies/recurrent.json")

    def test_each_row_has_its_own_which_a_mask_clears(self):
        rows = walk(20)
        alone = [self.policy(row) for row in rows]
        self.policy.reset()
        for row in rows[:10]:
            self.policy([row, -row])
        self.policy.reset([False, True])
        for step in range(10):
            assert_array_equal(
                self.policy([rows[10 + step], rows[step]]), [alone[10 + step], alone[step]]
            )

    def test_a_copy_goes_on_alone_and_a_saved_one_starts_afresh(self):
        row = walk(1)[0]
        first = self.policy(row)
        twins = [
            pickle.loads(pickle.dumps(self.policy)),
            copy.copy(self.policy),
            copy.deepcopy(self.policy),
        ]
        assert_array_equal([twin(row) for twin in twins], [self.policy(row)] * 3)
        self.policy.save("again.json")
        assert_array_equal(yoke.Policy.load("again.json")(row), first)

    def test_bad_arguments_are_named(self):
        self.policy(np.zeros((2, 24)))
        Path("bad.json").write_text("{}")
        self.assert_refused(
            [
                (ValueError, r"\(23,\); it must be \(24,\)", lambda: self.policy(np.zeros(23))),
                (ValueError, "reset", lambda: self.policy(np.zeros((3, 24)))),
                (ValueError, "finite", lambda: self.policy(np.full((2, 24), 1e300))),
                (TypeError, "real numbers", lambda: self.policy({})),
                (TypeError, "bools", lambda: self.policy.reset([0, 1])),
                (ValueError, "bad.json", lambda: yoke.Policy.load("bad.json")),
                (TypeError, "Policy.load", lambda: yoke.Policy("bad.json")),
            ]
        )


class Adapter(InFolder):
    """The adapter's episodes follow its seeds, so a logging wrapper tells what it did."""

    def check(self, name, generations):
        Path("logged.py").write_text(LOGGED.format(name=name))
        adapter = yoke.example("lunar-lander").with_name("gymnasium_adapter.py")
        deck = {"workload": "evolve", "controller": {"hidden": 0}}
        deck["evolve"] = {
            "population": 8,
            "generations": generations,
            "validation_episodes": 1,
            "test_episodes": 2,
        }
        deck["task"] = {"kind": "external", "processes": 1, "steps": 30}
        deck["task"]["command"] = [sys.executable, adapter, "logged:Logged-v0"]
        run = yoke.run(deck, progress=False)
        Path("log").unlink()
        self.command(
            "replay", run.folder / "policy.json", run.folder / "deck.toml", "--out", "a.csv"
        )
        seed, *actions = Path("log").read_text().split("seed")[-1].split()
        env = gymnasium.make(name)
        observation, _ = env.reset(seed=int(seed))
        for expected in actions:
            action = run.policy(observation)
            self.assertTrue(env.action_space.contains(action), action)
            assert_allclose(action, float(expected), atol=1e-4)
            observation, *_ = env.step(action)
        self.assertGreater(len(set(actions)), 1)

    def test_a_policy_plays_a_bounded_environment_directly(self):
        self.check("Pendulum-v1", 40)

    def test_and_a_discrete_one(self):
        self.check("CartPole-v1", 12)


LOGGED = """
import gymnasium, numpy

class Logged(gymnasium.Wrapper):
    def reset(self, *, seed=None, options=None):
        print("seed", seed, file=open("log", "a"), flush=True)
        return self.env.reset(seed=seed)

    def step(self, action):
        print(numpy.ravel(action)[0], file=open("log", "a"), flush=True)
        return self.env.step(action)

gymnasium.register("Logged-v0", lambda: Logged(gymnasium.make("{name}")))
"""
