import signal

import h5py
from harness import OTHER, ROOT, ProgramTest, needs_other_build, settings

DECK = """\
workload = "tasep"
[tasep]
sites = 3000
alpha = 0.33
beta = 0.3
time = 20_000
"""


class Tasep(ProgramTest):
    deck = DECK

    def test_the_files_agree_with_each_other(self):
        results = self.run_deck("run", *settings("tasep.replicas=2"))["results"]
        self.assertTrue(results["stationary"])
        self.assertAlmostEqual(results["current"], 0.21, delta=4 * results["current_error"])
        self.assertAlmostEqual(results["hops"] / 2 / 3001 / 20_000, results["current"])
        profile = self.rows("run/profile.csv")
        self.assertEqual(list(profile[0]), ["site", "density", "error"])
        self.assertEqual([int(row["site"]) for row in profile], list(range(1, 3001)))
        mean = sum(float(row["density"]) for row in profile) / 3000
        self.assertAlmostEqual(mean, results["density"], places=6)
        last = self.rows("run/history.csv")[-1]
        with h5py.File(self.folder / "run/results.h5") as arrays:
            self.assertEqual(arrays["snapshot_time"][-1], float(last["time"]))
            self.assertAlmostEqual(arrays["snapshots"][-1].mean(), float(last["density"]))

    def test_threads_tiles_attempts_and_the_resolved_deck_change_nothing(self):
        digests = {self.digest(threads=threads) for threads in (1, 2, 16)}
        digests |= {self.digest(*settings(f"tasep.tile={sites}")) for sites in (100, 1e6)}
        digests.add(self.digest(*settings("tasep.attempts=6e7")))
        digests.add(self.digest(deck="any/deck.toml"))
        self.assertEqual(len(digests), 1)
        self.assertNotIn(self.digest(*settings("seed=2")), digests)

    @needs_other_build
    def test_another_build_agrees_and_shares_checkpoints(self):
        short = settings("tasep.time=3000", "tasep.warmup=100")
        for name in ("tasep", "tasep-long", "tasep-phases", "tasep-ribosomes"):
            deck = ROOT / f"inputs/{name}.toml"
            expected = self.digest(*short, deck=deck, program=OTHER, threads=8)
            self.assertEqual(self.digest(*short, deck=deck), expected)
        self.digest(*settings("tasep.time=777"))
        self.assertEqual(self.run_deck("any", "--resume", program=OTHER)["digest"], self.digest())

    def test_stopped_and_extended_runs_end_as_a_straight_one(self):
        long = settings("tasep.time=1.2e6", "tasep.sites=1000")
        self.digest(*long)
        for number, seconds in ((signal.SIGTERM, 60), (signal.SIGKILL, 0)):
            process = self.start_run(number.name, *long, *settings(f"checkpoint.seconds={seconds}"))
            while seconds == 0 and not (self.folder / number.name / "checkpoint.h5").exists():
                self.assertIsNone(process.poll())
            process.send_signal(number)
            process.wait()
            self.assertGreater(self.run_deck(number.name, "--resume", *long)["resumed_from"], 0)
            self.yoke("compare", number.name, "any")
        self.run_deck("grown", *long, *settings("tasep.time=100_000"))
        self.assertGreater(self.run_deck("grown", "--resume", *long)["resumed_from"], 0)
        self.yoke("compare", "grown", "any")

    def test_a_resume_refuses_other_rates_and_a_shorter_time(self):
        rates = self.folder / "rates.csv"
        rates.write_text("0.5\n" * 3)
        words = settings("tasep.sites=4", "tasep.rates=rates.csv")
        self.run_deck("run", *words)
        before = self.contents("run")
        again = ["run", "deck.toml", "--out", "run", "--resume", *words]
        self.assertIn("only grow", self.yoke(*again, *settings("tasep.time=5"), status=2).stderr)
        rates.write_text("0.6\n" * 3)
        self.assertIn("other rates", self.yoke(*again, status=2).stderr)
        self.assertEqual(self.contents("run"), before)

    def test_lists_give_a_phase_diagram(self):
        lists = settings("tasep.alpha=[0.2, 0.9]", "tasep.beta=[0.1, 0.7, 1]", "tasep.sites=300")
        results = self.run_deck("run", *lists, *settings("tasep.replicas=8"))["results"]
        rows = self.rows("run/phases.csv")
        self.assertEqual([float(row["density"]) for row in rows], results["density"])
        for density, bulk in zip(results["density"], (0.9, 0.2, 0.2, 0.9, 0.5, 0.5), strict=True):
            self.assertAlmostEqual(density, bulk, delta=0.02)
        self.assertEqual(len(self.rows("run/profile.csv")), 6 * 300)

    def test_a_start_at_half_filling_is_warned_of(self):
        done = self.yoke("run", "deck.toml", *settings("tasep.start=0.5", "tasep.time=30_000"))
        self.assertRegex(done.stderr, r"too short to be stationary.*\(18\.\d L\)")

    def test_bad_input_is_refused_by_name(self):
        for *assignments, words in (
            ("tasep.alpha=-1", "tasep.alpha is -1"),
            ("tasep.beta=[0.5, nan]", "not nan"),
            ("tasep.footprint=3001", "at most tasep.sites"),
            ("tasep.footprint=10", "tasep.start=0.2", "at most 1 / tasep.footprint"),
            ("tasep.time=5", "tasep.attempts=5", "beside tasep.attempts"),
            ("tasep.time=0", "tasep.time is 0"),
            ("tasep.sites=1e8", "tasep.replicas=1e9", "of memory"),
            ("tasep.rates=none.csv", "none.csv"),
        ):
            self.assertIn(
                words, self.yoke("run", "deck.toml", *settings(*assignments), status=2).stderr
            )
        self.assertFalse((self.folder / "runs").exists())
