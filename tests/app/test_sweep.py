import json
import os
import random
import statistics
import subprocess
import sys
import time

from browser import PageTest
from harness import INPUTS, ROOT, YOKE, ProgramTest, needs_mpi, settings
from small_runs import LONGER, SMALL

GRID = ["--over", "es.sigma=0.05,0.2", "--over", "seed=1..3"]


class Sweeping(ProgramTest):
    def sweep(self, *words, out="all", deck="deck.toml", **options):
        return self.yoke("sweep", deck, "--out", out, *words, **options)

    def table(self, out="all"):
        """Without the columns of times and rates."""
        return [
            [(name, cell) for name, cell in row.items() if "second" not in name and name != "pace"]
            for row in self.rows(f"{out}/sweep.csv")
        ]

    def start_sweep(self, *words, deck="deck.toml"):
        process = subprocess.Popen(
            [YOKE, "sweep", deck, "--out", "all", *words],
            cwd=self.folder,
            env={**os.environ, "OMP_NUM_THREADS": "2"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process


class Points(Sweeping):
    def test_each_point_is_an_ordinary_run_and_a_row(self):
        self.sweep(*GRID)
        rows = self.rows("all/sweep.csv")
        expected = [(sigma, seed) for sigma in ("0.05", "0.2") for seed in "123"]
        self.assertEqual([(row["es.sigma"], row["seed"]) for row in rows], expected)
        for row in rows[2:4]:
            alone = self.run_deck("one", "--force", *settings(*row["folder"].split(",")))
            self.assertEqual((row["status"], row["digest"]), ("done", alone["digest"]))
            self.assertEqual(float(row["test_fitness"]), alone["results"]["test_fitness"])
            self.assertEqual(float(row["endings.time"]), alone["results"]["endings"]["time"])
            self.yoke("compare", "one", f"all/{row['folder']}")

    def test_an_ending_that_a_point_never_met_is_zero_and_not_missing(self):
        self.sweep("--over", "end.crash.above=0.5,-1")
        self.assertEqual([float(row["endings.time"]) for row in self.rows("all/sweep.csv")], [1, 0])

    def test_a_grid_grows_and_its_runs_extend_without_playing_anything_again(self):
        self.sweep("--over", "seed=2,1", "--over", "ES.Sigma = 0.2")
        before = self.contents("all/es.sigma=0.2,seed=1")
        self.sweep(*GRID)
        self.assertEqual(self.contents("all/es.sigma=0.2,seed=1"), before)
        longer = [*GRID, *settings("evolve.generations=8")]
        self.sweep(*longer, "--resume")
        self.assertEqual(self.summary("all/es.sigma=0.2,seed=1")["resumed_from"], 6)
        self.sweep(*longer, out="straight")
        self.assertEqual(self.table(), self.table("straight"))

    def test_values_may_be_lists_and_quoted_texts(self):
        lists = ["--over", "controller.layers=[3, 2],[4]", "--over", 'controller.cell="mlp"']
        self.sweep(*lists)
        rows = self.rows("all/sweep.csv")
        policies = [self.folder / "all" / row["folder"] / "policy.json" for row in rows]
        self.assertEqual([json.loads(one.read_text())["layers"] for one in policies], [[3, 2], [4]])

    def test_a_bad_sweep_is_refused_by_name_before_any_run(self):
        for words, message in [
            (["evolve.population=20,21"], "evolve.population is 21; it must be even"),
            (["es.sigma=0.1,wide"], 'es.sigma is the text "wide"'),
            (["es.sigma=0,1;0,2"], "es.sigma is"),
            (["es.sgima=0.1"], "did you mean es.sigma"),
            (["cma.sigma=0.1,0.2"], 'cma.sigma has no effect, since evolve.algorithm is "es"'),
            (
                ["evolve.population=20,1e6", *settings("controller.hidden=1024")],
                "needs .* TB of memory",
            ),
            (["seed=1,2", *settings("evolve.repeats=2")], "repeats use seed 2"),
            (["seed=1,2", *settings("seed=3")], "--set gives that key too"),
            (["seed=1,2", "--over", "Seed=3"], "has an --over already"),
            (["es.sigma=0.1,0.10"], '"0.10" is there twice'),
            (["seed=1,,2"], "a value is empty"),
            (["seed=3..1"], "backwards"),
            (["seed"], "expected key=a,b,c"),
            (["controller.layers=[3,2"], "no partner"),
            (["seed=1..1e15"], "more than 10000 points"),
            (["seed=1..101", "--over", "task.steps=1..100"], "more than 10000 points"),
        ]:
            self.assertRegex(self.sweep("--over", *words, status=2).stderr, message)
            self.assertFalse((self.folder / "all").exists())
        self.sweep("--over", "evolve.algorithm=es,cma", "--over", "cma.sigma=0.2")

    def test_it_never_mixes_two_decks_nor_writes_over_a_users_file(self):
        self.sweep(*GRID, *settings("es.step=0.2"))
        before = self.contents("all")
        other = settings("es.step=0.3")
        self.assertIn("es.step was 0.2", self.sweep(*GRID, *other, status=2).stderr)
        self.assertIn("run with es.step = 0.2", self.sweep(*GRID, status=2).stderr)
        self.assertEqual(self.contents("all"), before)
        for word in ("--resume", "--force"):
            refused = self.yoke("run", "deck.toml", "--out", "all", word, status=2)
            self.assertIn("holds a sweep", refused.stderr)
        self.sweep(*GRID, "--force")
        (self.folder / "all/sweep.csv").write_text("mine")
        self.assertIn("has been changed", self.sweep(*GRID, status=2).stderr)
        self.run_deck("run")
        self.assertIn("holds a single run", self.sweep(*GRID, out="run", status=2).stderr)

    def test_a_failed_point_is_marked_and_the_others_run(self):
        deck, small = SMALL["solve"]
        words = ["--over", "solve.max_iterations=2,500", *settings(*small)]
        for _ in range(2):
            self.assertIn("1 of 2 points failed", self.sweep(*words, deck=deck, status=1).stderr)
            failed, done = self.rows("all/sweep.csv")
            self.assertEqual((failed["status"], failed["iterations"]), ("failed", "2"))
            self.assertIn("converge", failed["error"])
            self.assertEqual((done["status"], done["error"]), ("done", ""))

    def test_a_point_whose_program_died_says_why_and_is_tried_again(self):
        command = f'task.command=["{sys.executable}", "{ROOT}/tests/app/steering_program.py"]'
        (self.folder / "own.toml").write_text('workload = "evolve"\ntask.kind = "external"')
        words = ["--over", "seed=1,2", *settings(command, "task.steps=9", "evolve.generations=2")]
        (self.folder / "fault").write_text("dies")
        self.sweep(*words, deck="own.toml", status=1)
        for row in self.rows("all/sweep.csv"):
            self.assertIn("the gearbox is on fire", row["error"])
        (self.folder / "fault").unlink()
        self.sweep(*words, deck="own.toml")

    def test_a_damaged_checkpoint_fails_only_its_point(self):
        self.sweep(*GRID)
        checkpoint = self.folder / "all/es.sigma=0.2,seed=1/checkpoint.h5"
        checkpoint.write_bytes(checkpoint.read_bytes()[:-100])
        self.sweep(*GRID, status=1)
        rows = self.rows("all/sweep.csv")
        self.assertEqual([row["status"] for row in rows].count("done"), 5)
        self.assertIn("is damaged", rows[3]["error"])


class Stops(Sweeping):
    def test_random_kills_end_in_the_same_table(self):
        luck = random.Random(1)
        for workload in ("evolve", "life", "network", "solve", "tasep"):
            deck, small = SMALL[workload]
            words = ["--over", "seed=1..3"]
            words += settings(*small, *LONGER[workload], "checkpoint.seconds=0.05")
            began = time.monotonic()
            self.sweep(*words, deck=deck, out=f"straight-{workload}")
            whole = time.monotonic() - began
            for _ in range(5):
                process = self.start_sweep(*words, deck=deck)
                time.sleep(luck.uniform(0, 0.35 * whole))
                process.kill()
                process.wait()
            self.sweep(*words, deck=deck)
            self.assertEqual(self.table(), self.table(f"straight-{workload}"))
            (self.folder / "all").rename(self.folder / workload)

    def test_a_stop_and_a_walltime_leave_a_table_of_what_is_done(self):
        words = ["--over", "evolve.generations=3,1e6,4"]
        process = self.start_sweep(*words)
        while self.history_rows("all/evolve.generations=1e6") < 2:
            self.assertIsNone(process.poll())
            time.sleep(0.01)
        self.assertIn("in use", self.sweep(*words, status=2).stderr)
        process.terminate()
        self.assertEqual(process.wait(), 143)
        table = self.table()
        self.assertEqual([dict(row)["status"] for row in table], ["done", *["unfinished"] * 2])
        self.sweep(*words, "--walltime", 6, status=142)
        self.assertEqual(self.table(), table)

    @needs_mpi
    def test_ranks_share_the_points_and_their_failures(self):
        self.sweep(*GRID, out="alone")
        said = self.sweep(*GRID, ranks=3, threads=1).stderr
        self.assertEqual(said.count("Point "), 6)
        self.assertEqual(self.table(), self.table("alone"))
        self.sweep("--over", "seed=1", out="few", ranks=2, threads=1)
        self.sweep("--over", "evolve.population=20,21", out="bad", ranks=2, threads=1, status=2)
        deck, small = SMALL["solve"]
        words = ["--over", "solve.max_iterations=500,2,3,400", *settings(*small)]
        self.sweep(*words, deck=deck, out="solve", ranks=2, threads=1, status=1)
        statuses = [row["status"] for row in self.rows("solve/sweep.csv")]
        self.assertEqual(statuses, ["done", "failed", "failed", "done"])


class Page(Sweeping, PageTest):
    def test_curves_and_results_have_students_band_over_the_seeds(self):
        self.sweep(*GRID)
        groups, bands, links, response = self.look(
            "all/report.html",
            '[run.groups, all("[aria-label=best_fitness] polygon").length, '
            'all("#points a").map((link) => link.getAttribute("href")), '
            'all("[aria-label=steps] circle").length]',
            before='choose("x", "steps"); choose("result", "steps")',
        )
        self.assertEqual((bands, len(links), response), (2, 6, 2))
        self.assertEqual(links[0], "./es.sigma%3D0.05%2Cseed%3D1/report.html")
        folders = [f"all/es.sigma=0.2,seed={seed}" for seed in "123"]
        last = [float(self.rows(f"{name}/history.csv")[-1]["best_fitness"]) for name in folders]
        tests = [self.summary(name)["results"]["test_fitness"] for name in folders]
        curve, test = groups[1]["curves"]["best_fitness"], groups[1]["results"]["test_fitness"]
        for values, mean, band in (
            (last, curve["mean"][-1], curve["band"][-1]),
            (tests, test["mean"], test["band"]),
        ):
            self.assertAlmostEqual(mean, statistics.mean(values), 5)
            self.assertAlmostEqual(band / statistics.stdev(values), 4.3027 / 3**0.5, 4)

    def test_a_run_that_ends_early_holds_its_last_values(self):
        self.sweep("--over", "seed=1..6", *settings("evolve.target=1.5", "evolve.generations=30"))
        rows = self.rows("all/sweep.csv")
        self.assertGreater(len({row["generations"] for row in rows}), 1)
        mean = self.look("all/report.html", "run.groups[0].curves.best_fitness.mean")
        ends = [float(row["best_fitness"]) for row in rows]
        self.assertAlmostEqual(mean[-1], statistics.mean(ends), 5)

    def test_a_points_warning_reaches_the_table_and_the_page(self):
        self.sweep("--over", "evolve.generations=1,30", "--over", "seed=1,2")
        warned = ["untrained" in row["warnings"] for row in self.rows("all/sweep.csv")]
        self.assertEqual(warned[2:], [False, False])
        self.assertIn(True, warned)
        shown = self.look("all/report.html", 'all(".warning").map((one) => one.innerText)')
        self.assertRegex(shown[0], "evolve.generations=1,seed=.*untrained")

    def test_a_residual_is_drawn_by_its_logarithm(self):
        self.sweep("--over", "solve.grid=20,30", deck=INPUTS / "solve.toml")
        self.assertIn("log10 residual", self.look("all/report.html", "main.innerText"))

    def test_every_workload_has_a_page(self):
        for workload, (deck, small) in SMALL.items():
            self.sweep("--over", "seed=1,2", *settings(*small), deck=deck, out=workload)
            shapes = self.look(
                f"{workload}/report.html",
                'all("polyline, polygon").map((one) => one.getAttribute("points"))',
            )
            self.assertNotRegex("".join(shapes), "NaN|undefined")
            self.assertGreater(len(shapes), 1)

    def test_names_stay_text_and_folders_stay_inside(self):
        names = ["=1+1.png", "<b>$(x).png", "../up, out.png"]
        (self.folder / "in").mkdir()
        for name in names:
            (self.folder / "in" / name).write_bytes((INPUTS / "hough.png").read_bytes())
        self.folder /= "in"
        deck, small = SMALL["hough"]
        self.sweep(
            "--over",
            f'hough.image={names[0]},{names[1]},"{names[2]}"',
            *settings(*small),
            deck=deck,
        )
        rows = self.rows("all/sweep.csv")
        typed = [*names[:2], f'"{names[2]}"']
        self.assertEqual([row["hough.image"] for row in rows], ["'" + typed[0], *typed[1:]])
        for row in rows:
            self.assertRegex(row["folder"], r"^[\w.,=+-]+$")
        shown, bold = self.look("all/report.html", '[cells("points"), all("main b").length]')
        self.assertEqual(([row[1] for row in shown[1:]], bold), (typed, 0))
