"""Seeded sequences of runs, kills, stops, resumes, replacements and extensions in one folder."""

import json
import os
import random
import shutil
import signal
import subprocess
import tomllib
import unittest

import h5py
from harness import INPUTS, YOKE, ProgramTest, settings
from small_runs import FEW_EPISODES

TOOL = os.environ.get("YOKE_SIGNAL_TOOL")
WALKER = [*FEW_EPISODES, "task.steps=10", "evolve.validate_every=1"]
# A deck, its settings, the key that extends it, and that key's two values.
KINDS = {
    "single": ("walker.toml", [*WALKER, "evolve.repeats=1"], "evolve.generations", (2, 4)),
    "repeats": ("walker.toml", [*WALKER, "evolve.repeats=2"], "evolve.generations", (2, 3)),
    "solve": (
        "solve.toml",
        ["solve.grid=150", "solve.save_every=1"],
        "solve.max_iterations",
        (4, 14),
    ),
    "network": ("network.toml", ["network.neurons=50"], "network.steps", (5, 9)),
}
PLANTED = ["notes.txt", "policy.json.part", "policy-3.json", "frames/mine.h5", "lines.csv"]
IN_THE_WAY = ["policy.json", "policy-2.json", "deck.toml", "history.csv", "summary.json"]
IN_THE_WAY += ["checkpoint.h5", "report.html", "frames/01.h5", "solution.csv", "state.csv"]


def identity(deck_text):
    """The kind, seed and length of the run that a resolved deck describes."""
    deck = tomllib.loads(deck_text)
    kind = deck["workload"]
    if kind == "evolve":
        kind = "single" if deck["evolve"]["repeats"] == 1 else "repeats"
    table, key = KINDS[kind][2].split(".")
    return kind, deck["seed"], deck[table][key]


@unittest.skipUnless(TOOL, "YOKE_SIGNAL_TOOL names no library")
class Sequences(ProgramTest):
    def setUp(self):
        super().setUp()
        self.references = {}
        self.planted = {}

    def attempt(self, run, *words, out="run", number=0, at=0):
        kind, seed, length = run
        deck, small, key, _ = KINDS[kind]
        variables = {"LD_PRELOAD": TOOL, "YOKE_SIGNAL": str(int(number)), "YOKE_SIGNAL_AT": str(at)}
        done = subprocess.run(
            [YOKE, "run", INPUTS / deck, "--out", out, *words]
            + settings(*small, f"seed={seed}", f"{key}={length}"),
            cwd=self.folder,
            env={**os.environ, "OMP_NUM_THREADS": "1", **variables},
            capture_output=True,
            text=True,
            check=False,
        )
        unsolved = done.returncode == 1 and "not converged" in done.stderr
        self.assertTrue(unsolved or done.returncode in (0, 2, 143, -9), done.stderr)
        return 0 if unsolved else done.returncode

    def reference(self, run):
        if run not in self.references:
            out = "-".join(map(str, run))
            self.assertEqual(self.attempt(run, out=out), 0)
            self.references[run] = out
        return self.references[run]

    def results(self, out):
        files = self.contents(out).items()
        return {name: data for name, data in files if name[0] != "." and "/." not in name}

    def check(self):
        """Returns the run that has finished in the folder, if one has."""
        files = self.results("run")
        for name, data in self.planted.items():
            self.assertEqual(files.pop(name), data)
        owners = set()
        if "deck.toml" in files:
            owners.add(identity(files["deck.toml"].decode())[:2])
        if "checkpoint.h5" in files:
            with h5py.File(self.folder / "run/checkpoint.h5") as checkpoint:
                owners.add(identity(checkpoint.attrs["deck"])[:2])
        self.assertLessEqual(len(owners), 1)
        if "summary.json" in files:
            run = identity(files["deck.toml"].decode())
            self.check_finished(files, self.reference(run))
            return run
        for kind, seed in owners:
            longest = self.results(self.reference((kind, seed, KINDS[kind][3][1])))
            self.assertLessEqual(files.keys(), longest.keys())
            rows = files.get("history.csv", b"").splitlines()[:-1]
            self.assertEqual(rows, longest["history.csv"].splitlines()[: len(rows)])
        return None

    def check_finished(self, files, reference):
        expected = self.results(reference)
        self.assertEqual(files.keys(), expected.keys())
        digest = self.summary(reference)["digest"]
        self.assertEqual(json.loads(files["summary.json"])["digest"], digest)
        self.assertIn(digest.encode(), files["report.html"])
        for name in files:
            if name.endswith(".csv") or name.startswith("policy"):
                self.assertEqual(files[name], expected[name], name)
        with (
            h5py.File(self.folder / "run/results.h5") as arrays,
            h5py.File(self.folder / reference / "results.h5") as others,
        ):
            for name in others:
                self.assertEqual(arrays[name][()].tobytes(), others[name][()].tobytes(), name)

    def plant(self, name):
        path = self.folder / "run" / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            self.planted[name] = f"the user's {name}".encode()
            path.write_bytes(self.planted[name])

    def clear_the_way(self):
        for name in set(self.planted) & set(IN_THE_WAY):
            (self.folder / "run" / name).unlink()
            del self.planted[name]

    def test_any_sequence_leaves_planted_files_and_one_run(self):
        statuses = []
        for seed in range(6):
            chance = random.Random(seed)
            shutil.rmtree(self.folder / "run", ignore_errors=True)
            self.planted = {}
            kind, own_seed = "single", 1
            for _ in range(50):
                flag = chance.choice([[], ["--force"], ["--force"], ["--resume"], ["--resume"]])
                if flag == ["--force"] or chance.random() < 0.1:
                    kind, own_seed = chance.choice(list(KINDS)), chance.choice((1, 2))
                run = kind, own_seed, chance.choice(KINDS[kind][3])
                self.plant(chance.choice(PLANTED if chance.random() < 0.8 else IN_THE_WAY))
                words = [*flag, *settings(f"checkpoint.seconds={chance.choice((0, 60))}")]
                number = chance.choice((0, signal.SIGKILL, signal.SIGTERM))
                at = chance.randint(1, 25 if number == signal.SIGKILL else 8)
                statuses.append(self.attempt(run, *words, number=number, at=at))
                finished = self.check()
                if statuses[-1] == 0:
                    self.assertEqual(finished, run)
                if statuses[-1] == 2:
                    self.clear_the_way()
            self.clear_the_way()
            self.assertEqual(self.attempt(run, "--force"), 0)
            self.assertEqual(self.check(), run)
        for status in (0, 2, 143, -9):
            self.assertGreaterEqual(statuses.count(status), 10, status)

    def test_a_kill_at_each_step_of_a_replacement_leaves_the_old_run_or_the_new(self):
        for old, new in [
            (("repeats", 1, 2), ("solve", 1, 4)),
            (("solve", 1, 14), ("single", 2, 2)),
        ]:
            survivors = []
            for at in range(1, 100):
                shutil.rmtree(self.folder / "run", ignore_errors=True)
                shutil.copytree(self.folder / self.reference(old), self.folder / "run")
                if self.attempt(new, "--force", number=signal.SIGKILL, at=at) == 0:
                    break
                self.check()
                self.assertEqual(self.attempt(new), 2)  # Even a refused run ends a commit.
                survivors.append(self.check())
            self.assertEqual(set(survivors), {old, new})
            self.assertEqual(survivors, sorted(survivors, key=[old, new].index))

    def test_a_kill_at_each_step_of_an_extension_loses_no_work(self):
        for kind, (_, _, _, (short, long)) in KINDS.items():
            for at in range(1, 100):
                shutil.rmtree(self.folder / "run", ignore_errors=True)
                shutil.copytree(self.folder / self.reference((kind, 1, short)), self.folder / "run")
                status = self.attempt((kind, 1, long), "--resume", number=signal.SIGKILL, at=at)
                self.check()
                self.assertEqual(self.attempt((kind, 1, long), "--resume"), 0)
                self.assertEqual(self.check(), (kind, 1, long))
                self.assertGreater(self.summary("run")["resumed_from"], 0)
                if status == 0:
                    break
            self.assertGreater(at, 10)
