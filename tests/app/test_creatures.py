"""Creatures in decks and files, and their scores under yoke evaluate."""

import json
import xml.etree.ElementTree as ElementTree

from harness import ROOT, ProgramTest, settings

SHORT = settings("evolve.generations=3", "evolve.population=8", "evolve.test_episodes=4")
SHORT += settings("task.steps=60", "evolve.validation_episodes=2")
DECKS = ["car", "cartpole", "cartpole-memory", "hardcore", "hopper", "quadruped", "worm"]
DECKS += ["lander", "pusher", "reacher"]


class Creatures(ProgramTest):
    def test_each_shipped_deck_repeats_on_other_threads_from_its_resolved_deck(self):
        for name in DECKS:
            with self.subTest(name):
                first = self.run_deck(name, *SHORT, deck=ROOT / f"inputs/{name}.toml")
                self.assertEqual(first["results"]["broken_episodes"], 0)
                self.assertEqual(self.digest(deck=f"{name}/deck.toml", threads=1), first["digest"])

    def test_the_walker_is_a_file_that_a_deck_can_amend(self):
        walker = settings(f"task.creature={ROOT}/inputs/creatures/walker.toml")
        self.assertEqual(self.digest(*walker), self.digest())
        self.assertNotEqual(self.digest(*walker, *settings("body.hull.mass=9")), self.digest())

    def test_check_draws_every_body(self):
        self.yoke("check", ROOT / "inputs/quadruped.toml", "--draw", "picture.svg")
        picture = ElementTree.parse(self.folder / "picture.svg")
        self.assertIn("hind2_shank", "".join(picture.getroot().itertext()))
        self.assertGreaterEqual(len(picture.findall(".//{*}polygon")), 9)
        self.yoke("check", ROOT / "inputs/tasep.toml", "--draw", "other.svg", status=2)

    def test_a_flaw_in_a_creatures_file_is_named_with_its_line(self):
        text = (ROOT / "inputs/creatures/hopper.toml").read_text()
        (self.folder / "mine.toml").write_text(text.replace('child = "foot"', 'child = "fot"'))
        line = text.splitlines().index('child = "foot"') + 1
        done = self.yoke("check", "deck.toml", *settings("task.creature=mine.toml"), status=2)
        self.assertIn(f"mine.toml:{line}: joint.ankle.child", done.stderr)

    def test_a_resume_refuses_another_body(self):
        self.run_deck("run")
        heavier = settings("body.hull.density=6")
        done = self.yoke("run", "deck.toml", "--out", "run", "--resume", *heavier, status=2)
        self.assertIn("body.hull.density was 5", done.stderr)

    def test_memory_balances_a_pole_whose_speeds_are_hidden(self):
        deck = ROOT / "inputs/cartpole-memory.toml"
        self.assertGreater(self.run_deck("rnn", deck=deck)["results"]["test_fitness"], 475)
        stateless = self.run_deck("linear", *settings("controller.hidden=0"), deck=deck)
        self.assertLess(stateless["results"]["test_fitness"], 400)


class Evaluate(ProgramTest):
    def cases(self, *words, deck="deck.toml"):
        done = self.yoke("evaluate", "run/policy.json", deck, "--json", *words)
        return json.loads(done.stdout)["cases"]

    def test_it_repeats_the_runs_test_with_the_evolved_body(self):
        longer = [
            *SHORT,
            *settings("evolve.generations=15", "evolve.population=32", "task.steps=150"),
        ]
        results = self.run_deck("run", *longer, deck=ROOT / "inputs/worm.toml")["results"]
        self.assertTrue(any(json.loads((self.folder / "run/policy.json").read_text())["body"]))
        first, *others = self.cases(deck="run/deck.toml")
        self.assertEqual(first["mean"], results["test_fitness"])
        self.assertEqual(first["fall_rate"], results["fall_rate"])
        self.assertAlmostEqual(first["band"] / results["test_error"], 3.182, 3)
        changed = " ".join(case["change"] for case in others if case["mean"] != first["mean"])
        for key in ["noise", "delay", "mass", "friction", "velocity_iterations"]:
            self.assertIn(key, changed)

    def test_a_case_is_the_deck_with_its_keys_set(self):
        self.run_deck("run")
        _, case = self.cases("--case", "vary.delay=2; task.steps=30", "--episodes", 7)
        same = settings("vary.delay=2", "task.steps=30", "evolve.test_episodes=7")
        self.assertEqual(case["episodes"], 7)
        self.assertEqual(case["mean"], self.cases(*same, "--case", "seed=1")[0]["mean"])
        self.assertIn("falls", self.yoke("evaluate", "run/policy.json", "deck.toml").stdout)

    def test_it_refuses_another_task_and_an_unknown_key(self):
        self.run_deck("run")
        done = self.yoke("evaluate", "run/policy.json", ROOT / "inputs/car.toml", status=2)
        self.assertIn("24 inputs", done.stderr)
        done = self.yoke("evaluate", "run/policy.json", "deck.toml", "--case", "noise=1", status=2)
        self.assertIn("vary.noise", done.stderr)
