"""These tests run against an installed wheel: see scripts/test-wheel."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMAND = os.environ.get("YOKE") or shutil.which("yoke", path=Path(sys.executable).parent)
SMALL = {
    "workload": "evolve",
    "seed": 3,
    "evolve": {"population": 16, "generations": 6, "validation_episodes": 3, "test_episodes": 5},
    "task": {"steps": 60, "engine": "batched"},
}


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(contextlib.chdir(self.folder))

    def command(self, *words, stdin=""):
        words = [COMMAND, *map(str, words)]
        done = subprocess.run(words, input=stdin, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def summary_of(self, deck, *assignments):
        words = [word for one in assignments for word in ("--set", one)]
        self.command("run", deck, "--out", "by-command", "--force", *words)
        return json.loads(Path("by-command/summary.json").read_text())

    def script(self, text):
        """Runs it in a new interpreter, which must end well."""
        text = f"SMALL = {SMALL}\n{textwrap.dedent(text)}"
        words = [sys.executable, "-c", text]
        done = subprocess.run(words, capture_output=True, text=True, check=False, timeout=300)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def assert_refused(self, cases):
        for number, (error, words, call) in enumerate(cases):
            with self.subTest(number, words=words), self.assertRaisesRegex(error, words):
                call()
