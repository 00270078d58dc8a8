"""The CUDA build on a GPU that is made to report the limits of other cards."""

import os
import unittest
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from harness import INPUTS, ROOT, ProgramTest, settings
from small_runs import FEW_EPISODES, SMALL

TOOL = os.environ.get("YOKE_CARD_TOOL")
LARGE_NETWORK = ["network.neurons=1e5", "network.steps=20"]
LARGE_CONTROLLER = [*FEW_EPISODES, "task.steps=20", "controller.hidden=256"]
RUNS = [
    *SMALL.values(),
    (INPUTS / "walker.toml", [*LARGE_CONTROLLER, "task.engine=box2d"]),
    (INPUTS / "walker.toml", LARGE_CONTROLLER),
    (INPUTS / "quadruped.toml", [*FEW_EPISODES, "task.steps=20", "evolve.population=4e4"]),
    (INPUTS / "recorded.toml", ["evolve.generations=3"]),
    (INPUTS / "network.toml", LARGE_NETWORK),
    (INPUTS / "network.toml", [*LARGE_NETWORK, "network.values=int16"]),
    (INPUTS / "solve.toml", ["solve.grid=200", "solve.save_every=50"]),
    (INPUTS / "tasep-long.toml", ["tasep.time=2000"]),
]


def rows():
    lines = (ROOT / "tests/transfer/cards.txt").read_text().splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


@unittest.skipUnless(TOOL, "YOKE_CARD_TOOL names no library")
class Cards(ProgramTest):
    def card(self, *numbers):
        return mock.patch.dict(os.environ, LD_PRELOAD=TOOL, YOKE_CARD=" ".join(map(str, numbers)))

    def digests(self):
        def digest(i):
            deck, assignments = RUNS[i]
            return self.run_deck(f"run{i}", "--force", *settings(*assignments), deck=deck)["digest"]

        with ThreadPoolExecutor(len(RUNS)) as pool:
            return list(pool.map(digest, range(len(RUNS))))

    def test_the_limits_of_each_card_change_no_digest(self):
        expected = self.digests()
        for _, *limits, name in rows():
            with self.subTest(name), self.card(0, *limits):
                self.assertEqual(self.digests(), expected)

    def test_the_limits_bind(self):
        with self.card(0, 512, 16, 64, 40), self.assertRaises(AssertionError):
            self.digest(*settings(*LARGE_NETWORK), deck=INPUTS / "network.toml")

    def test_a_card_that_is_too_old_is_named(self):
        with self.card(61, 2048, 32, 96, 28):
            done = self.yoke("run", "deck.toml", status=1)
        self.assertIn("has compute capability 6.1", done.stderr)
