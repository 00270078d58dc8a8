"""A program of the user's as the task."""

import json
import os
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from harness import OTHER, ROOT, ProgramTest, needs_other_build, settings

COMMAND = [sys.executable, str(ROOT / "tests/app/steering_program.py"), "$(touch x); 'a b'"]
DECK = f"""\
workload = "evolve"

[evolve]
population = 16
generations = 40
validation_episodes = 4
test_episodes = 8

[controller]
hidden = 0

[task]
kind = "external"
command = {json.dumps(COMMAND)}
steps = 10
"""
OWN_ENVIRONMENT = """\
import random
import gymnasium, numpy as np
from gymnasium import spaces

HUGE = np.finfo(np.float32).max


class Worn(gymnasium.Env):
    observation_space = spaces.Box(-HUGE, HUGE, (3,), np.float32)
    action_space = spaces.Tuple(
        [spaces.Box(-HUGE, HUGE, (1,), np.float32), spaces.MultiDiscrete([2, 3], np.int32)]
    )
    wear = 0

    def reset(self, seed=None, options=None):
        return np.zeros(3, np.float32), {}

    def step(self, action):
        assert self.action_space.contains(action), action
        self.wear += 1
        seen = [action[0][0], action[1][1], self.wear + np.random.rand() + random.random()]
        return np.array(seen, np.float32), seen[0] * seen[2], False, False, {}


gymnasium.register("Worn-v0", Worn)
"""
GYMNASIUM = os.environ.get("YOKE_GYMNASIUM_PYTHON")


class External(ProgramTest):
    deck = DECK

    def test_it_learns_and_arguments_pass_as_written(self):
        # An action of zero loses a half a step.
        self.assertGreater(self.run_deck("run")["results"]["test_fitness"], -0.5)
        self.assertEqual(json.loads((self.folder / "arguments").read_text()), COMMAND[2:])
        self.assertFalse((self.folder / "x").exists())

    def test_processes_and_batches_change_no_result(self):
        shared = settings("task.processes=1", "task.batch=3", "evolve.cohorts=2")
        self.assertEqual(self.digest(*shared, threads=3), self.digest(threads=1))
        self.assertEqual(self.digest(deck="any/deck.toml"), self.digest(threads=1))

    @needs_other_build
    def test_the_other_build_gives_the_same_bits(self):
        self.assertEqual(self.digest(program=OTHER), self.digest())

    def test_a_fault_ends_the_run_with_its_last_words_and_a_checkpoint(self):
        straight = self.digest()
        for fault, complaint in [
            ("dies", "ended with status 3"),
            ("stalls", "no answer within 2 s"),
            ("babbles", "Segment 4 ready"),
            ("miscounts", "the protocol wants a list"),
            ("closes its input", "closed its input or output"),
            ("closes its output", "closed its input or output"),
            ("leaves a child", "ended with status 4"),
        ]:
            with self.subTest(fault):
                (self.folder / "fault").write_text(fault)
                words = ["--out", fault, *settings("task.timeout=2")]
                done = self.yoke("run", "deck.toml", *words, status=1)
                self.assertIn(complaint, done.stderr)
                self.assertIn("the gearbox is on fire", done.stderr)
                (self.folder / "fault").unlink()
                resumed = self.run_deck(fault, "--resume")
                self.assertGreater(resumed["resumed_from"], 0)
                self.assertEqual(resumed["digest"], straight)

    def test_a_signal_stops_it_with_a_checkpoint(self):
        process = self.start_endless_run("run")
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), 130)
        self.assertTrue((self.folder / "run/checkpoint.h5").exists())

    def test_its_children_end_with_it_however_the_run_ends(self):
        def is_alive(child):
            try:
                return Path(f"/proc/{child.name}/stat").read_text().split()[2] != "Z"
            except (FileNotFoundError, ProcessLookupError):
                return False

        (self.folder / "children").mkdir()
        self.run_deck("finished")
        self.start_endless_run("killed").kill()
        children = list((self.folder / "children").iterdir())
        self.assertGreaterEqual(len(children), 2)
        for _ in range(2000):
            time.sleep(0.01 * any(map(is_alive, children)))
        self.assertEqual(list(filter(is_alive, children)), [])

    def test_a_resume_refuses_other_names(self):
        self.run_deck("run")
        (self.folder / "name").write_text("aim")
        words = ["--out", "run", "--resume", *settings("evolve.generations=50")]
        self.assertRegex(self.yoke("run", "deck.toml", *words, status=2).stderr, '"aim".*"target"')

    def test_a_command_that_cannot_start_is_bad_input(self):
        done = self.yoke("check", "deck.toml", *settings("task.command=python3 a.py"), status=2)
        self.assertIn("There is no shell", done.stderr)


@unittest.skipUnless(GYMNASIUM, "YOKE_GYMNASIUM_PYTHON names no interpreter with Gymnasium")
class Gymnasium(ProgramTest):
    deck = DECK
    adapter = [GYMNASIUM, str(ROOT / "examples/gymnasium_adapter.py")]

    def test_cartpole_is_learnt_through_the_adapter(self):
        command = json.dumps([*self.adapter, "CartPole-v1", "max_episode_steps=100"])
        words = settings(f"task.command={command}", "task.steps=999", "evolve.target=100")
        self.assertAlmostEqual(self.run_deck("run", *words)["results"]["test_fitness"], 95, delta=5)

    def test_an_ending_is_a_fall_or_a_goal_as_the_environment_means_it(self):
        command = json.dumps([*self.adapter, "CartPole-v1"])
        still = settings("evolve.generations=1", "es.step=0", "task.steps=999")
        results = self.run_deck("run", *still, "--set", f"task.command={command}")["results"]
        self.assertEqual((results["fall_rate"], results["endings"]), (1, {"fall": 1}))

        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([*self.adapter, "MountainCar-v0"], **pipes) as adapter:
            request, reply = {"start": [0], "seeds": [1]}, json.loads(adapter.stdout.readline())
            while reply.get("endings", [None]) == [None]:
                print(json.dumps(request), file=adapter.stdin, flush=True)
                reply = json.loads(adapter.stdout.readline())
                speed = reply["observations"][0][1]
                request = {"step": [0], "actions": [[float(speed < 0), 0, float(speed >= 0)]]}
        self.assertEqual(reply["endings"], ["goal"])

    def test_an_environment_in_the_decks_folder_depends_on_its_seed_alone(self):
        (self.folder / "worn.py").write_text(OWN_ENVIRONMENT)
        command = json.dumps([*self.adapter, "worn:Worn-v0"])
        words = settings(f"task.command={command}", "evolve.generations=5")
        alone = self.digest(*words, *settings("evolve.slots=1"), threads=1)
        self.assertEqual(self.digest(*words), alone)
        results = self.summary("any")["results"]
        self.assertEqual(results["broken_episodes"], 0)
        self.assertTrue(0 < results["test_fitness"] < 100, "actions span [-1, 1]")

    def test_actions_span_a_box_and_choices_are_observed_as_ones(self):
        def replies(name, action):
            requests = [{"start": [4], "seeds": [1]}, {"step": [4], "actions": [action]}]
            text = "".join(json.dumps(request) + "\n" for request in requests)
            lines = subprocess.check_output([*self.adapter, name], input=text, text=True)
            return [json.loads(line) for line in lines.splitlines()]

        # Pendulum-v1 takes torques up to 2, and each adds 0.15 to the speed.
        fast, slow = (replies("Pendulum-v1", [end])[2]["observations"][0][2] for end in (1, -1))
        self.assertAlmostEqual(fast - slow, 0.6, 5)
        greeting, start, _ = replies("Blackjack-v1", [0, 1])
        self.assertEqual(greeting["observations"], 45)
        self.assertEqual(greeting["actions"], ["choice=0", "choice=1"])
        self.assertEqual(sum(start["observations"][0]), 3)
