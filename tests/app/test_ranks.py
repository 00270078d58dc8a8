import os
import shutil
import signal
import subprocess
from pathlib import Path

import h5py
from harness import INPUTS, MPIRUN, OTHER, YOKE, ProgramTest, needs_mpi, needs_other_build, settings

LATTICE = ["tasep.sites=3000", "tasep.time=900", "tasep.warmup=100", "tasep.replicas=1"]
WORLDS = [
    *("life.particles=1500", "life.creatures=30", "life.birth_energy=30000", "life.steps=250"),
    *("life.arena_steps=20", "life.islands=4", "life.migration_every=60", "life.frames=5"),
]
BATCH = ["network.neurons=300", "network.batch=5", "network.steps=90", "network.outputs=[3,7]"]


@needs_mpi
class Ranks(ProgramTest):
    def agree(self, deck, *assignments, shorter=None):
        """On 1, 2 and 3 ranks, and in a run that grows from `shorter` on other numbers."""
        words, options = settings(*assignments), {"deck": deck, "threads": 1}
        expected = self.run_deck("one", "--force", *words, **options)["digest"]
        for ranks in (2, 3):
            summary = self.run_deck("many", "--force", *words, ranks=ranks, **options)
            self.assertEqual((summary["ranks"], summary["digest"]), (ranks, expected))
            self.assertEqual(summary["sharing"]["working_ranks"], ranks)
        self.yoke("compare", "one", "many")
        if shorter:
            for first, second in ((3, 2), (2, 1)):
                self.digest(*words, *settings(shorter), ranks=first, **options)
                summary = self.run_deck("any", "--resume", *words, ranks=second, **options)
                self.assertGreater(summary["resumed_from"], 0)
                self.assertEqual(summary["digest"], expected)
        return expected

    def test_a_launcher_with_one_rank_changes_nothing(self):
        self.assertEqual(self.digest(ranks=1), self.digest())

    def test_evolve(self):
        self.agree("deck.toml", "evolve.slots=3", shorter="evolve.generations=3")
        self.agree("deck.toml", "evolve.algorithm=ga", "evolve.episodes=2", "evolve.repeats=2")
        self.agree(INPUTS / "recorded.toml", "evolve.generations=3")
        self.agree(INPUTS / "walker-elites.toml", "evolve.generations=2", "task.steps=30")

    def test_pgpe_is_sharded(self):
        words = ["evolve.algorithm=pgpe", "evolve.episodes=2", "evolve.population=14"]
        self.agree(
            "deck.toml", *words, "evolve.validation_episodes=2", shorter="evolve.generations=3"
        )
        words += ["task.engine=batched", "pgpe.optimizer=adam", "evolve.restart_after=2"]
        self.agree("deck.toml", *words, shorter="evolve.generations=3")
        # Past the episodes whose observations count, a rank receives a number for each individual.
        words = [
            "evolve.algorithm=pgpe",
            "task.engine=batched",
            "task.steps=2",
            "evolve.generations=1",
        ]

        def received(population):
            sizes = settings(*words, "evolve.episodes=8", f"evolve.population={population}")
            return self.run_deck("any", "--force", *sizes, ranks=2, threads=1)["sharing"]["bytes"]

        self.assertLessEqual(received(1600) - received(600), 8 * 1000)

    def test_tasep_cuts_one_lattice(self):
        deck = INPUTS / "tasep.toml"
        self.agree(deck, *LATTICE, shorter="tasep.time=333")
        self.agree(deck, *LATTICE, "tasep.start=empty", "tasep.tile=200", shorter="tasep.time=9")
        long_feet = ["tasep.sites=9000", "tasep.footprint=7", "tasep.replicas=2", "tasep.time=2e4"]
        self.agree(deck, *long_feet, "tasep.warmup=0", shorter="tasep.time=1e4")

    def test_tasep_shares_out_lattices(self):
        points = ["tasep.alpha=[0.2,0.7]", "tasep.beta=[0.1,0.5,0.9]", "tasep.time=500"]
        self.agree(INPUTS / "tasep.toml", *points, "tasep.warmup=50", shorter="tasep.time=200")
        self.agree(INPUTS / "tasep.toml", *LATTICE, "tasep.replicas=6", shorter="tasep.time=500")
        self.agree(INPUTS / "tasep-ribosomes.toml", "tasep.time=500", "tasep.warmup=0")

    def test_network(self):
        for values in ("int16", "float"):
            words = [*BATCH, f"network.values={values}"]
            self.agree(INPUTS / "network.toml", *words, shorter="network.steps=37")
        for i in range(3):
            (self.folder / f"{i}.csv").write_text(f"5,6\n0.{i}1,0.5\n0.3,-0.{i}\n")
        feeds = 'network.inputs=["0.csv","1.csv","2.csv"]'
        self.agree(INPUTS / "network.toml", *BATCH, "network.batch=3", feeds)

    def test_hough_with_a_bad_image(self):
        (self.folder / "images").mkdir()
        for name in "bcde":
            shutil.copy(INPUTS / "hough.png", self.folder / f"images/{name}.png")
        self.agree(INPUTS / "hough.toml", "hough.image=images")
        (self.folder / "images/a.png").write_text("no image")
        words = settings("hough.image=images")
        digests = {
            self.digest(*words, deck=INPUTS / "hough.toml", ranks=ranks, status=2)
            for ranks in (None, 3)
        }
        self.assertEqual(len(digests), 1)

    def test_life_trades_brains_among_islands(self):
        deck = INPUTS / "life.toml"
        trading = self.agree(deck, *WORLDS, shorter="life.steps=120")
        with h5py.File(self.folder / "many/results.h5") as file:
            self.assertEqual(file["island4/position"].shape[1], 2)

        def run(*more):
            return self.run_deck("any", "--force", *settings(*WORLDS, *more), deck=deck)

        apart = run("life.migrants=0")
        self.assertNotEqual(apart["digest"], trading)
        islands = apart["results"]["islands"]
        self.assertEqual(len({island["digest"] for island in islands}), 4)
        self.assertEqual(islands[0]["digest"], run("life.islands=1")["digest"])
        self.assertEqual(apart["results"]["meals"], sum(island["meals"] for island in islands))
        self.assertEqual({row["energy_error"] for row in self.rows("many/history.csv")}, {"0"})

    def test_islands_that_die_out_end_the_run(self):
        self.agree(INPUTS / "life.toml", *WORLDS, "life.body_cost=2000", "life.birth_energy=1e5")
        results = self.summary("many")["results"]
        self.assertEqual(results["reason"], "extinction")
        self.assertEqual(results["steps"], max(island["steps"] for island in results["islands"]))

    def test_ranks_without_a_share_idle(self):
        for deck, assignments, note in (
            ("solve.toml", ["solve.grid=20"], "2 of 3 ranks will idle, since solve runs on one"),
            ("network.toml", [*BATCH, "network.batch=2"], "1 of 3 ranks will idle, since network"),
        ):
            words = settings(*assignments)
            expected = self.digest(*words, deck=INPUTS / deck)
            done = self.yoke("run", INPUTS / deck, "--out", deck, *words, ranks=3)
            self.assertEqual((done.stderr.count(note), done.stdout.count("Report: ")), (1, 1))
            summary = self.summary(deck)
            self.assertEqual((summary["ranks"], summary["digest"]), (3, expected))

    def only_message(self, done):
        lines = [line for line in done.stderr.splitlines() if line.startswith("yoke: ")]
        self.assertEqual(len(lines), 1, done.stderr)
        return lines[0]

    def test_an_error_everywhere_or_on_the_leader_gives_one_message(self):
        def refusal(*words, status=2, **options):
            return self.only_message(self.yoke("run", *words, ranks=3, status=status, **options))

        self.assertIn("evolve.population", refusal("deck.toml", *settings("evolve.populaton=3")))
        self.assertIn("cannot read", refusal("none.toml"))
        self.run_deck("held")
        self.assertIn("already holds", refusal("deck.toml", "--out", "held"))
        (self.folder / "blocked/.lock").mkdir(parents=True)
        words = [INPUTS / "tasep.toml", "--out", "blocked", *settings(*LATTICE)]
        self.assertIn("cannot write", refusal(*words, status=1))
        process = self.start_run("late", *settings("evolve.generations=1e6"), ranks=3)
        (self.folder / "late/checkpoint.h5").mkdir()
        process.send_signal(signal.SIGUSR1)
        self.assertEqual(process.wait(), 2)
        done = self.yoke("run", "deck.toml", "--resum", ranks=3, status=2)
        self.assertEqual(done.stderr.count("--resum"), 1)

    def launch(self, *commands):
        words = [word for command in commands for word in (":", "-n", "1", *command)][1:]
        return subprocess.run(
            [*MPIRUN, *words], cwd=self.folder, capture_output=True, text=True, timeout=120
        )

    def test_an_error_on_one_rank_ends_all(self):
        run = [YOKE, "run", "--out", "out"]
        done = self.launch([*run, "deck.toml"], [*run, "deck.toml"], [*run, "none.toml"])
        self.assertEqual(done.returncode, 2)
        self.assertIn("on rank 2, cannot read none.toml", self.only_message(done))
        done = self.launch([*run, "deck.toml"], [*run, "deck.toml", "--set", "seed=9"])
        self.assertIn("on rank 1, the deck is not that of rank 0", self.only_message(done))

    def test_ranks_that_name_other_folders_are_other_runs(self):
        run = [YOKE, "run", "deck.toml", "--out"]
        self.assertEqual(self.launch([*run, "a"], [*run, "b"], [*run, "a"]).returncode, 0)
        summaries = [self.summary(out) for out in "ab"]
        self.assertEqual([summary["ranks"] for summary in summaries], [2, 1])

    def test_a_signal_to_one_rank_checkpoints_all(self):
        deck = (INPUTS / "tasep.toml").read_text()
        lattice = settings("tasep.sites=20000", "tasep.replicas=1", "tasep.time=4e5")
        for text, words in ((self.deck, settings("evolve.generations=300")), (deck, lattice)):
            (self.folder / "deck.toml").write_text(text)
            shutil.rmtree(self.folder / "run", ignore_errors=True)
            launcher = self.start_run("run", *words, ranks=3)
            children = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text()
            os.kill(int(children.split()[-1]), signal.SIGTERM)
            self.assertEqual(launcher.wait(), 143)
            resumed = self.run_deck("run", "--resume", *words, ranks=2, threads=1)
            self.assertGreater(resumed["resumed_from"], 0)
            self.assertEqual(resumed["digest"], self.digest(*words))

    @needs_other_build
    def test_two_builds_share_a_lattice(self):
        words = ["run", str(INPUTS / "tasep.toml"), *settings(*LATTICE), "--out"]
        self.assertEqual(self.launch([YOKE, *words, "both"], [OTHER, *words, "both"]).returncode, 0)
        self.yoke(*words, "one")
        self.yoke("compare", "one", "both")


class Walltime(ProgramTest):
    def test_a_run_stops_by_itself_and_resumes(self):
        for ranks in (None, 2) if MPIRUN else (None,):
            words = ["run", "deck.toml", "--out", "run", "--force", "--walltime", "0:03"]
            done = self.yoke(*words, *settings("evolve.generations=1e6"), ranks=ranks, status=142)
            self.assertEqual(done.stderr.count("before the walltime ends"), 1)
            words = settings(f"evolve.generations={self.history_rows('run') + 2}")
            self.assertEqual(
                self.run_deck("run", "--resume", *words)["digest"], self.digest(*words)
            )

    def test_times_are_read_or_refused(self):
        for text in ("600", "10M", "1.5h", "10:00", "1:00:00", "1-0", "2-00:00:00"):
            self.digest("--walltime", text)
        for text in ("0", "soon", "1:2:3:4", "1:30h", "1:2-3", "nan", "1e99"):
            done = self.yoke("run", "deck.toml", "--walltime", text, status=2)
            self.assertIn("is no time such as", done.stderr)
