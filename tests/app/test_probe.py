import json

from harness import OTHER, ProgramTest, needs_other_build, settings

SMALL_PROBE = (
    'workload = "probe"\n[probe]\nsamples = 3\nmegabytes = 3\nsums = 50\nn = 33\nm = 70\np = 9\n'
)


class Probe(ProgramTest):
    deck = SMALL_PROBE

    def test_every_case_is_measured_or_says_that_it_needs_a_device(self):
        printed = self.yoke("run", "deck.toml", "--out", "run").stdout
        summary = json.loads((self.folder / "run/summary.json").read_text())
        rows = self.rows("run/probe.csv")
        self.assertEqual(len({row["section"] for row in rows}), 9)
        self.assertEqual(len(rows), len(summary["results"]["readings"]))
        sizes = [int(row["size"]) for row in rows if row["section"] == "transfers"]
        self.assertEqual((min(sizes), max(sizes)), (4, 3 << 20))

        missing = [row for row in rows if row["note"] == "needs a device"]
        self.assertEqual(bool(missing), summary["backend"] == "openmp")
        self.assertEqual(printed.count("needs a device"), len(missing))
        for row in rows:
            if row in missing:
                self.assertEqual(row["median_seconds"], "")
                continue
            seconds = [float(row[f"{name}_seconds"]) for name in ("low", "median", "high")]
            self.assertEqual(seconds, sorted(seconds))
            self.assertGreater(seconds[0], 0)
            if row["ceiling"] == "kernel":
                self.assertAlmostEqual(float(row["share"]), int(row["size"]) / 1e6 / seconds[1])
        self.assertRegex(printed, r"(?s)\nAdvice\n.*evolve\.launch")

    def test_sections_can_be_chosen(self):
        self.run_deck("run", *settings('probe.sections=["Sums"]'))
        self.assertEqual(
            {row["section"] for row in self.rows("run/probe.csv")}, {"ceilings", "sums"}
        )
        done = self.yoke("run", "deck.toml", *settings("probe.sections=sum"), status=2)
        self.assertIn("some of ceilings, transfers", done.stderr)

    def test_a_resumed_run_keeps_its_readings(self):
        process = self.start_run("run", *settings("checkpoint.seconds=0"))
        process.kill()
        process.wait()
        resumed = self.run_deck("run", "--resume")
        self.assertGreaterEqual(resumed["resumed_from"], 2)
        self.assertEqual(resumed["digest"], self.digest())
        self.assertGreater(resumed["results"]["memory_bytes_per_second"], 0)

    @needs_other_build
    def test_another_build_lists_the_same_cases(self):
        self.assertEqual(self.digest(), self.digest(program=OTHER))
