import os
from unittest import mock

from harness import ROOT, ProgramTest, settings

DRIVER = {"read", "start", "advance", "checkpoint", "finish", "report"}
CASES = {
    "evolve": ("deck.toml", [], {"rollout", "search", "test"}),
    "hough": (None, [], {"decoding", "copy", "edges", "voting"}),
    "life": (None, ["life.steps=20"], {"collisions", "senses", "networks", "lives", "arena"}),
    "network": (None, ["network.neurons=500"], {"building", "stepping"}),
    "probe": (None, ["probe.sections=ceilings", "probe.megabytes=1"], {"ceilings"}),
    "solve": (None, ["solve.grid=20"], {"wait_for_ring", "compute", "copy", "write"}),
    "tasep": (None, ["tasep.time=100", "tasep.warmup=0"], {"sweep"}),
}


class Regions(ProgramTest):
    def test_a_tool_sees_every_phase_and_changes_no_result(self):
        tool = os.environ["YOKE_REGION_TOOL"]
        for workload, (own_deck, assignments, phases) in CASES.items():
            deck, words = own_deck or ROOT / f"inputs/{workload}.toml", settings(*assignments)
            with mock.patch.dict(os.environ, KOKKOS_PROFILE_LIBRARY=tool):
                lines = self.yoke("run", deck, "--out", workload, *words).stdout.splitlines()
            pushed = [line[5:] for line in lines if line.startswith("push ")]
            expected = {f"yoke::run::{name}" for name in DRIVER}
            expected |= {f"yoke::{workload}::{name}" for name in phases}
            self.assertEqual(expected - set(pushed), set())
            self.assertEqual(len(pushed), lines.count("pop"))
            summary = self.summary(workload)
            self.assertEqual(summary["digest"], self.digest(*words, deck=deck))
