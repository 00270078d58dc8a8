"""A controller meets its observations, actions and body genes by name, or is refused."""

import json
import re

import numpy as np
from harness import INPUTS, ProgramTest, settings
from test_recorded import DECK, readings

ARM = """\
workload = "evolve"
[evolve]
population = 16
generations = 12
validate_every = 20
validation_episodes = 2
test_episodes = 3
[task]
steps = 60
gravity = 0
[body]
a = {box = [1, 1], position = [0, 3], push = 5, grow_x = [0.5, 2]}
b = {box = [1, 1], position = [0, 6], push = 5, grow_x = [0.5, 2]}
[joint]
ja = {kind = "prismatic", parent = "world", child = "a", parent_anchor = [0, 3], strength = 5}
jb = {kind = "prismatic", parent = "world", child = "b", parent_anchor = [0, 6], strength = 9}
[sensor]
xa = {reads = "a.x"}
xb = {reads = "b.x"}
va = {reads = "a.vx"}
[reward]
ra = {reads = "a.x", about = 1, form = "abs", weight = -1}
rb = {reads = "b.x", about = -2, form = "abs", weight = -1}
"""


def swapped(text, *pairs):
    lines = text.splitlines(keepends=True)
    for pair in pairs:
        i, j = (next(k for k, line in enumerate(lines) if line.startswith(f"{n} =")) for n in pair)
        lines[i], lines[j] = lines[j], lines[i]
    return "".join(lines)


class Named(ProgramTest):
    def evaluated(self, deck, *words):
        done = self.yoke("evaluate", "old/policy.json", deck, "--json", "--case", "seed=2", *words)
        return json.loads(done.stdout)["cases"][0]["mean"]

    def first_validation(self, deck, start, *words):
        self.digest(*settings(f"evolve.start={start}", "evolve.generations=2"), *words, deck=deck)
        return float(self.rows("any/history.csv")[0]["validation_fitness"])


class Creature(Named):
    deck = re.sub(", push = 5", "", ARM)

    def test_another_order_gives_the_same_score(self):
        # The sleds do not touch, so the order of their parts changes no physics.
        other = swapped(self.deck, ("a", "b"), ("ja", "jb"), ("xa", "xb"), ("xb", "va"))
        (self.folder / "other.toml").write_text(other)
        for cell in ("gru", "sparse"):
            words = settings(f"controller.cell={cell}")
            results = self.run_deck("old", "--force", *words)["results"]
            self.assertEqual(results["champion_generation"], 12)
            self.assertEqual(self.evaluated("other.toml", *words), results["test_fitness"])
            for start in ("old", "old/policy.json"):
                score = self.first_validation("other.toml", start, *words)
                self.assertAlmostEqual(score / results["best_fitness"], 1, 4)

    def test_another_name_is_refused(self):
        self.run_deck("old")
        for old, new in [("xb =", "yb ="), ("jb =", "jc ="), ("grow_x", "grow_y")]:
            (self.folder / "other.toml").write_text(self.deck.replace(old, new))
            name = new.rstrip(" =")
            done = self.yoke("evaluate", "old/policy.json", "other.toml", status=2)
            self.assertRegex(done.stderr, f"{name}.*the controller lacks")
            for start in ("old", "old/policy.json"):
                done = self.yoke("run", "other.toml", "--set", f"evolve.start={start}", status=2)
                self.assertRegex(done.stderr, f"evolve.start.*{name}.*the controller lacks")
        self.assertFalse((self.folder / "runs").exists())

    def test_a_walker_with_two_joints_listed_the_other_way_still_walks(self):
        policy = json.loads(
            (INPUTS.parent / "benchmarks/policies/gymnasium-solver.json").read_text()
        )
        (self.folder / "old").mkdir()
        policy["output_names"] = ["hip1", "knee1", "hip2", "knee2"]
        (self.folder / "old/policy.json").write_text(json.dumps(policy))
        text = (INPUTS / "creatures/walker.toml").read_text()
        hip, knee = re.findall(r"\[joint\.\w+1\][^\n]*\n(?:.+\n)+", text)
        other = text.replace(f"{hip}\n{knee}", f"{knee}\n{hip}")
        self.assertNotEqual(other, text)
        (self.folder / "other.toml").write_text('workload = "evolve"\n' + other)
        self.assertGreater(self.evaluated("other.toml", "--episodes", 8), 280)


class Recorded(Named):
    deck = DECK.replace('["level"]', '["level", "gust"]').replace("= 8", "= 60")

    def write(self, names, table):
        columns = dict(zip(["time", "inflow", "wind", "level", "gust"], table.T))
        columns["extra"] = np.sin(columns["time"])
        rows = np.column_stack([columns[name.lower()] for name in names])
        np.savetxt(self.folder / "log.csv", rows, "%g", ",", header=",".join(names), comments="")

    def setUp(self):
        super().setUp()
        self.table = np.column_stack([readings(), 0.01 * readings()[:, 2]])
        self.write(["time", "inflow", "wind", "level", "gust"], self.table)
        self.results = self.run_deck("old")["results"]

    def test_columns_and_their_scales_go_by_name(self):
        self.write(["gust", "extra", "Wind", "level", "inflow", "time"], self.table)
        turned = settings('task.targets=["gust", "level"]')
        self.assertAlmostEqual(
            self.evaluated("deck.toml", *turned), self.results["test_fitness"], 9
        )
        score = self.first_validation("deck.toml", "old/policy.json", *turned)
        self.assertAlmostEqual(score, self.results["best_fitness"], 5)
        longer = settings("evolve.generations=61")
        self.assertEqual(self.run_deck("old", "--resume", *longer)["resumed_from"], 60)

    def test_a_start_on_other_readings_predicts_what_it_did(self):
        self.table[100, 3] = 200
        self.write(["time", "inflow", "wind", "level", "gust"], self.table)
        still = settings("evolve.algorithm=es", "es.step=0", "evolve.generations=1")
        results = self.run_deck("new", *still, "--set", "evolve.start=old/policy.json")["results"]
        ranges = [
            json.loads(self.contents(o)["policy.json"])["output_range"] for o in ("old", "new")
        ]
        self.assertGreater(ranges[1][0], 1.3 * ranges[0][0])
        np.testing.assert_allclose(results["test_rmse"], self.results["test_rmse"], 1e-4)
