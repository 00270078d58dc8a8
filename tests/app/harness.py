"""Runs the program that the YOKE variable names, in a folder of its own."""

import contextlib
import csv
import json
import os
import resource
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

YOKE = os.environ["YOKE"]
OTHER = os.environ.get("YOKE_OTHER")
needs_other_build = unittest.skipUnless(OTHER, "YOKE_OTHER names no second build")
LAUNCHER = os.environ.get("YOKE_MPIRUN")
# Open MPI's options. Its own refusals are not what is tested.
MPIRUN = (
    [LAUNCHER, "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"] if LAUNCHER else []
)
needs_mpi = unittest.skipUnless(MPIRUN, "YOKE_MPIRUN names no launcher")
ROOT = Path(__file__).resolve().parents[2]
INPUTS = ROOT / "inputs"
SHARED = Path(os.environ.get("YOKE_TEST_DATA", "/nowhere/data")).parent
CASES = SHARED / "cases"
needs_cases = unittest.skipUnless(CASES.is_dir(), "there are no cases beside YOKE_TEST_DATA")

SMALL_DECK = """\
workload = "evolve"
seed = 3

[evolve]
population = 20
generations = 6
validate_every = 2
validation_episodes = 3
test_episodes = 5

[controller]
cell = "gru"
hidden = 5

[task]
steps = 40
velocity_iterations = 8
position_iterations = 3
"""


def settings(*assignments):
    return [word for assignment in assignments for word in ("--set", assignment)]


def build_info():
    lines = subprocess.check_output([YOKE, "info"], text=True).splitlines()
    return dict(line.split(": ", 1) for line in lines)


def needs_memory_cap(test):
    """CUDA and the address sanitizer reserve terabytes of address space."""
    info = build_info()
    capped = info["backend"] == "openmp" and "-fsanitize" not in info["flags"]
    return unittest.skipUnless(capped, "this build cannot run under a memory cap")(test)


def launcher(ranks):
    return [*MPIRUN, "-n", str(ranks)] if ranks else []


class ProgramTest(unittest.TestCase):
    deck = SMALL_DECK

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "deck.toml").write_text(self.deck)

    def yoke(
        self, *words, status=0, threads=2, stdin="", file_limit=None, program=YOKE, ranks=None
    ):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))

        done = subprocess.run(
            [*launcher(ranks), program, *map(str, words)],
            cwd=self.folder,
            env={**os.environ, "OMP_NUM_THREADS": str(threads)},
            input=stdin,
            capture_output=True,
            text=True,
            check=False,
            preexec_fn=limit_files if file_limit else None,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def run_deck(self, out, *words, deck="deck.toml", **options):
        self.yoke("run", deck, "--out", out, *words, **options)
        return self.summary(out)

    def summary(self, out):
        return json.loads((self.folder / out / "summary.json").read_text())

    def digest(self, *words, **options):
        return self.run_deck("any", "--force", *words, **options)["digest"]

    def start_endless_run(self, out, *words):
        return self.start_run(out, *settings("evolve.generations=1e6"), *words)

    def start_run(self, out, *words, ranks=None, rows=3):
        """Returns the process once it has written so many rows of history."""
        process = subprocess.Popen(
            [*launcher(ranks), YOKE, "run", "deck.toml", "--out", out, *words],
            cwd=self.folder,
            env={**os.environ, "OMP_NUM_THREADS": "1" if ranks else "2"},
            stderr=subprocess.DEVNULL,
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        while self.history_rows(out) < rows:
            self.assertIsNone(process.poll())
            time.sleep(0.005)
        return process

    def await_report(self, process, out="run"):
        """Returns once the run has written a report as it goes."""
        while True:
            self.assertIsNone(process.poll())
            with contextlib.suppress(FileNotFoundError):
                if "Running, at step" in (self.folder / out / "report.html").read_text():
                    return
            time.sleep(0.05)

    def rows(self, name):
        with (self.folder / name).open() as file:
            return list(csv.DictReader(file))

    def history_rows(self, out):
        try:
            return (self.folder / out / "history.csv").read_text().count("\n") - 1
        except FileNotFoundError:
            return 0

    def contents(self, out):
        folder = self.folder / out
        files = filter(Path.is_file, folder.rglob("*"))
        return {str(file.relative_to(folder)): file.read_bytes() for file in files}
