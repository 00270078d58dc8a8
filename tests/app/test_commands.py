import csv
import json
import os
import statistics
import subprocess
import unittest
from unittest import mock

import h5py
from harness import ROOT, YOKE, ProgramTest, build_info, settings


class Commands(ProgramTest):
    def test_a_run_fills_its_folder(self):
        self.assertIn("runs/deck/report.html", self.yoke("run", "deck.toml").stdout)
        out = self.folder / "runs/deck"
        summary = json.loads((out / "summary.json").read_text())
        expected = {"format": 1, "workload": "evolve", "seed": 3, "threads": 2, "resumed_from": 0}
        self.assertEqual({key: summary[key] for key in expected}, expected)
        results = summary["results"]
        phases = ("physics", "networks", "search", "waiting")
        seconds = sum(results[f"{phase}_seconds"] for phase in phases)
        self.assertAlmostEqual(results["steps_per_second"] * seconds / results["steps"], 1)

        rows = list(csv.DictReader((out / "history.csv").read_text().splitlines()))
        self.assertEqual([row["generation"] for row in rows], list("123456"))
        with h5py.File(out / "results.h5") as arrays:
            rewards = arrays["test_reward"]
            self.assertEqual((rewards.dims[0].label, rewards.attrs["units"]), ("episode", "reward"))
            self.assertAlmostEqual(statistics.mean(rewards), results["test_fitness"])
            self.assertAlmostEqual(statistics.stdev(rewards) / 5**0.5, results["test_error"])
            self.assertEqual(list(arrays["history_steps"]), [int(row["steps"]) for row in rows])
        with h5py.File(out / "checkpoint.h5") as checkpoint:
            self.assertEqual(checkpoint.attrs["deck"], (out / "deck.toml").read_text())

    def test_the_resolved_deck_repeats_the_run(self):
        self.run_deck("first", *settings("controller.cell=lstm", "es.sigma=0.3"))
        self.run_deck("second", deck="first/deck.toml")
        self.assertIn("Speed ratio", self.yoke("compare", "first", "second").stdout)

    def test_compare_names_the_first_row_that_differs(self):
        self.run_deck("first")
        self.run_deck("second", *settings("es.step=0.2"))
        self.assertIn(
            "row 2 (generation 2", self.yoke("compare", "first", "second", status=1).stdout
        )
        self.assertIn("no finished run", self.yoke("compare", "first", "none", status=2).stderr)

    def test_init_prints_the_defaults(self):
        (self.folder / "full.toml").write_text(self.yoke("init", "evolve").stdout)
        (self.folder / "bare.toml").write_text('workload = "evolve"')
        resolved = self.yoke("check", "bare.toml").stdout
        self.assertEqual(self.yoke("check", "full.toml").stdout, resolved)
        self.assertIn("Memory needed", resolved)

    def test_the_shipped_decks_are_valid(self):
        decks = list((ROOT / "inputs").glob("*.toml"))
        self.assertGreaterEqual(len(decks), 3)
        for deck in decks:
            self.yoke("check", deck)

    def test_info_follows_the_thread_count(self):
        self.assertIn("threads: 3\n", self.yoke("info", threads=3).stdout)

    @unittest.skipUnless("GNU" in build_info()["compiler"], "only GNU OpenMP has that setting")
    def test_spins_are_short_unless_the_user_has_chosen(self):
        plain = {name: value for name, value in os.environ.items() if "OMP_" not in name}
        for chosen, short in [
            ({}, True),
            ({"OMP_WAIT_POLICY": "active"}, False),
            ({"OMP_PROC_BIND": "true"}, False),
        ]:
            variables = {**plain, "OMP_DISPLAY_ENV": "verbose", **chosen}
            with mock.patch.dict(os.environ, variables, clear=True):
                shown = self.yoke("run", "deck.toml", "--force").stderr
            self.assertEqual("GOMP_SPINCOUNT = '3000'" in shown, short)

    def test_drive_answers_each_line_before_the_next_is_written(self):
        self.run_deck("run")
        line = ",".join(["0.1"] * 24)
        with subprocess.Popen(
            [YOKE, "drive", self.folder / "run/policy.json"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            answers = []
            for text in (line, line, f"reset\n{line}"):
                print(text, file=process.stdin, flush=True)
                answers.append([float(word) for word in process.stdout.readline().split(",")])
        self.assertEqual(process.returncode, 0)
        self.assertEqual(len(answers[0]), 4)
        self.assertEqual(answers[2], answers[0])
        self.assertNotEqual(answers[1], answers[0])
