"""A table of readings as the task."""

import json
import tomllib

import numpy as np
from harness import CASES, OTHER, ProgramTest, needs_cases, needs_other_build, settings

DECK = """\
workload = "evolve"

[evolve]
algorithm = "cma"
population = 24
generations = 8
episodes = 2

[controller]
hidden = 3

[task]
kind = "recorded"
file = "log.csv"
targets = ["level"]
window = 30
warm_up = 10
"""
ROWS = 1000


def readings():
    """The level follows the inflow with a lag, so only a controller with memory can give it."""
    inflow, wind = np.random.default_rng(1).normal(size=(2, ROWS)).round(3)
    level = np.convolve(inflow, 0.6 ** np.arange(30))[:ROWS]
    return np.column_stack([np.arange(ROWS), 5 + inflow, wind, 100 + 10 * level]).round(3)


class Recorded(ProgramTest):
    deck = DECK

    def setUp(self):
        super().setUp()
        self.write(readings())

    def write(self, table):
        header = "Time,Inflow (l/s),wind,Level"
        np.savetxt(self.folder / "log.csv", table, "%g", ",", header=header, comments="")

    def test_it_learns_a_lag_and_drive_gives_its_predictions(self):
        longer = settings("evolve.generations=600", "evolve.episodes=4")
        longer += settings("task.start_from_baseline=false", "controller.cell=rnn", "cma.sigma=0.1")
        results = self.run_deck("run", *longer)["results"]
        self.assertGreater(results["test_fitness"], 0.97)
        linear = self.run_deck("linear", *longer, *settings("controller.hidden=0"))["results"]
        self.assertAlmostEqual(linear["test_fitness"], 1 - 0.6**2, delta=0.12)

        driven = self.yoke("drive", "run/policy.json", "--input", "log.csv").stdout.split()
        predicted = [row["predicted Level"] for row in self.rows("run/predictions.csv")]
        self.assertEqual(predicted, driven[800:])
        level = readings()[:, 3]
        squares = np.mean((np.array(predicted, float) - level[800:]) ** 2)
        self.assertAlmostEqual(results["test_rmse"][0], squares**0.5, 3)
        self.assertAlmostEqual(results["test_fitness"], 1 - squares / level[:650].var(), 2)
        policy = json.loads((self.folder / "run/policy.json").read_text())
        self.assertEqual(policy["input_names"], ["Inflow (l/s)", "wind"])

    def test_the_baseline_finds_a_lag_and_the_defaults_follow_it(self):
        random = np.random.default_rng(2)
        inflow, wind = random.normal(size=(2, 400)).repeat(10, axis=1)
        level = 50 + wind + np.convolve(inflow, 0.975 ** np.arange(900))[:4000]
        level += random.normal(0, 0.1, 4000)
        self.write(np.column_stack([np.arange(4000), inflow, wind, level]))
        lengths = settings("task.window=-1", "task.warm_up=-1", "evolve.generations=1")
        results = self.run_deck("run", *lengths)["results"]
        self.assertAlmostEqual(results["least_squares_rmse"][0], 0.1, delta=0.01)
        self.assertLess(results["test_rmse"][0], 0.02 * level.std())
        deck = tomllib.loads(self.contents("run")["deck.toml"].decode())
        self.assertAlmostEqual(deck["task"]["warm_up"], 6 * 40, delta=2)
        longer = [*lengths, *settings("evolve.generations=3")]
        self.assertEqual(self.run_deck("run", "--resume", *longer)["digest"], self.digest(*longer))

    @needs_cases
    def test_the_oven_needs_no_tuning(self):
        results = self.run_deck("run", deck=CASES / "recorded/oven.toml")["results"]
        self.assertLess(results["test_rmse"][0], 0.5)
        self.assertAlmostEqual(results["least_squares_rmse"][0], 0.05, delta=0.005)

    def test_the_device_scores_as_the_host_does(self):
        for cell in ["rnn", "gru", "lstm", "sparse", "mlp"]:
            words = settings(f"controller.cell={cell}", "controller.hidden=37")
            results = self.run_deck("run", "--force", *words)["results"]
            done = self.yoke("evaluate", "run/policy.json", "run/deck.toml", "--json")
            self.assertEqual(json.loads(done.stdout)["cases"][0]["mean"], results["test_fitness"])
        # Noise too faint to change a reading sends every episode through the host.
        self.write(readings() + [0, 0, 10, 0])
        self.assertEqual(self.digest(*settings("vary.noise=1e-30")), self.digest(threads=1))

    @needs_other_build
    def test_the_other_build_gives_the_same_bits(self):
        elites = ["evolve.algorithm=map_elites", "descriptor.wet.sensor=inflow", "evolve.slots=5"]
        for words in [[], ["controller.hidden=300", "controller.cell=lstm"], elites]:
            self.assertEqual(
                self.digest(*settings(*words), program=OTHER), self.digest(*settings(*words))
            )

    def test_the_held_out_rows_do_not_reach_the_champion(self):
        first = self.run_deck("first")
        table = readings()
        table[800:, 1:] *= 3
        self.write(table)
        second = self.run_deck("second")
        self.assertEqual(
            self.contents("first")["policy.json"], self.contents("second")["policy.json"]
        )
        self.assertLess(second["results"]["test_fitness"], first["results"]["test_fitness"])
        done = self.yoke("run", "deck.toml", "--out", "first", "--resume", status=2)
        self.assertIn("other readings", done.stderr)

    def test_a_spreadsheets_file_reads_like_a_clean_one(self):
        clean = self.digest()
        header, *rows = (self.folder / "log.csv").read_text().splitlines()
        lines = [
            "\ufeffTank level;;;",
            "",
            header.upper().replace(",", ";") + ";Note",
            "s;l/s;m/s;cm",
        ]
        lines += [row.replace(",", ";").replace(".", ",") + ';"fine; dry"' for row in rows]
        (self.folder / "log.csv").write_text("\r\n".join([*lines, ";;;", ""]))
        self.assertEqual(self.digest(), clean)

    def test_bad_tables_are_named(self):
        def complaint(*words):
            return self.yoke("check", "deck.toml", *settings(*words), status=2).stderr

        self.assertIn("Level", complaint("task.targets=levle"))
        self.assertIn("650 training rows", complaint("task.window=700"))
        self.assertIn("without the targets", complaint("task.inputs=level"))
        self.assertIn("task.targets", complaint("task.targets=[]"))
        table = readings()
        table[500::8, 2] = np.nan
        self.write(table)
        self.assertRegex(complaint(), "task.warm_up .* gaps.*log.csv:502")
