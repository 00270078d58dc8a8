import re
import signal
import subprocess
import sys
import tomllib

import h5py
from harness import OTHER, ROOT, YOKE, ProgramTest, needs_other_build, settings

DECK = """\
workload = "tasep"
[tasep]
sites = 3000
alpha = 0.33
beta = 0.3
warmup = 0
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
            ("tasep.time=1e-12", "tasep.time is 1e-12"),
            ("tasep.sites=1e8", "tasep.replicas=1e9", "of memory"),
            ("tasep.rates=none.csv", "none.csv"),
        ):
            self.assertIn(
                words, self.yoke("run", "deck.toml", *settings(*assignments), status=2).stderr
            )
        self.assertFalse((self.folder / "runs").exists())


class Stationarity(ProgramTest):
    deck = 'workload = "tasep"\n'

    def results(self, *keys):
        return self.run_deck("run", "--force", *settings(*(f"tasep.{key}" for key in keys)))[
            "results"
        ]

    def check(self, results, **right):
        self.assertTrue(results["stationary"], results.get("warnings"))
        for name, value in right.items():
            self.assertAlmostEqual(results[name], value, delta=3 * results[f"{name}_error"] + 1e-9)

    def rates(self, sites, slow):
        rows = (f"{slow.get(site, 1)}\n" for site in range(1, sites))
        (self.folder / "rates.csv").write_text("".join(rows))
        return f"sites={sites}", "rates=rates.csv"

    def test_claims_cover_the_truth_and_ample_runs_claim(self):
        script = [sys.executable, "-B", ROOT / "benchmarks/tasep_coverage.py", YOKE]
        cases = ["--cases", "coexistence", "high+both", "coexistence+footprint", "twin+both"]
        for words in ([], ["--replicas=8", "--start=full", "--lengths", "1", "10", "30"]):
            command = [*script, *cases, "--seeds=1", "--batch=80", *words]
            done = subprocess.run(command, capture_output=True, text=True)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_default_times_give_the_stationary_state(self):
        self.check(self.results(), current=0.21)
        self.check(self.results("sites=100", "alpha=0.2", "beta=0.2"), density=0.5)
        # The high phase of Lakatos and Chou (2003).
        self.check(self.results("footprint=10", "beta=0.1"), current=0.1 * 0.9 / (1 + 9 * 0.1))
        # Rates of 1 make the plain lattice, without its theory.
        self.check(self.results(*self.rates(200, {})), current=0.21, density=0.66764)

    def test_a_queue_that_is_still_growing_is_no_claim_and_the_advice_works(self):
        keys = [*self.rates(300, {}), "warmup=0", "time=3000"]
        results = self.results(*keys)
        self.assertLess(results["density"], 0.55)
        self.assertFalse(results["stationary"])
        advice = re.findall(r"tasep\.(\w+) = (\S+\d)", results["warnings"][0])
        self.check(self.results(*keys, *map("=".join, advice)), current=0.21)

    def test_a_queue_that_grows_as_the_rest_drains_is_no_claim(self):
        keys = [*self.rates(200, {100: 0.1}), "alpha=1", "beta=1", "start=0.5", "replicas=200"]
        self.assertFalse(self.results(*keys, "time=20_000")["stationary"])
        self.check(self.results(*keys, "time=20_000", "warmup=5000"), density=0.5)

    def test_errors_on_the_coexistence_line_hold_in_a_short_run(self):
        results = self.results(f"alpha={[0.2] * 40}", "beta=0.2", "warmup=0", "time=10_000")
        self.assertFalse(results["stationary"])
        pairs = zip(results["density"], results["density_error"], strict=True)
        self.assertGreaterEqual(sum(abs(mean - 0.5) < 1.96 * error for mean, error in pairs), 34)

    def test_a_current_that_is_high_by_chance_is_no_claim(self):
        keys = ["sites=60", "alpha=0.6", f"beta={[0.12] * 200}", "warmup=22", "time=225"]
        results = self.results(*keys)
        self.assertGreater(max(results["current"]) * 225, 30)
        self.assertIn("at 200 of 200 points", results["warnings"][0])

    def test_a_lattice_is_at_rest_only_if_nothing_can_move(self):
        times = ["start=empty", "warmup=2000", "time=1000"]
        self.check(self.results(*self.rates(50, {20: 0}), *times), current=0, density=0.4)
        self.assertFalse(self.results(*self.rates(50, {20: 1e-7}), *times)["stationary"])
        self.assertFalse(self.results("alpha=1e-9", "replicas=8", *times)["stationary"])

    def test_derived_times_are_shown_and_repeat_the_run(self):
        first = self.run_deck("run", *settings("tasep.sites=50", "tasep.footprint=3"))
        shown = tomllib.loads((self.folder / "run/deck.toml").read_text())["tasep"]
        self.assertGreater(shown["warmup"], 0)
        self.assertEqual(shown["time"], first["results"]["time"])
        self.assertEqual(self.digest(deck="run/deck.toml"), first["digest"])
        fresh = tomllib.loads(self.yoke("init", "tasep").stdout)["tasep"]
        self.assertEqual((fresh["warmup"], fresh["time"]), ("auto", 0))
