"""A program of the user's as the task."""

import json
import os
import signal
import subprocess
import sys
import unittest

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
        self.assertEqual((greeting["observations"], greeting["actions"]), (45, 2))
        self.assertEqual(sum(start["observations"][0]), 3)
