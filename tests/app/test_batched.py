"""The batched engine trains, and Box2D has the last word."""

import json
import signal

import h5py
from harness import (
    OTHER,
    SMALL_DECK,
    ProgramTest,
    needs_mpi,
    needs_other_build,
    settings,
)

ELITES = ["evolve.algorithm=map_elites", "map_elites.warm_up=2", "descriptor.tilt.sensor=tilt"]
SEARCHES = [
    settings("evolve.algorithm=es", "controller.cell=lstm"),
    settings("evolve.algorithm=ga", "evolve.episodes=2", "controller.cell=sparse"),
    settings("evolve.algorithm=cma", "task.creature=worm", "evolve.repeats=2"),
    settings(*ELITES, "descriptor.tilt.range=[-1, 1]", "vary.noise=0.1"),
]
LAGGED = settings("evolve.validate_every=4", "evolve.generations=14", "task.creature=car")


class Batched(ProgramTest):
    deck = SMALL_DECK + 'engine = "batched"\n'

    def scores(self, out, *words):
        done = self.yoke("evaluate", f"{out}/policy.json", f"{out}/deck.toml", "--json", *words)
        return [case["mean"] for case in json.loads(done.stdout)["cases"]]

    def test_threads_slots_and_vector_lanes_change_nothing(self):
        for search in SEARCHES:
            digests = {self.digest(*search, threads=threads) for threads in (1, 2, 5)}
            for change in ("evolve.slots=3", "task.lockstep=false"):
                digests.add(self.digest(*search, *settings(change)))
            self.assertEqual(len(digests), 1)
        self.assertNotIn(self.digest(*search, *settings("task.engine=box2d")), digests)

    @needs_mpi
    def test_ranks_change_nothing(self):
        for words in (SEARCHES[2], LAGGED):
            self.assertEqual(self.digest(*words, ranks=3, threads=1), self.digest(*words))

    @needs_other_build
    def test_another_build_agrees(self):
        for words in (*SEARCHES, LAGGED):
            self.assertEqual(self.digest(*words), self.digest(*words, program=OTHER))

    def test_a_run_extends_from_every_stage_of_a_validation(self):
        expected = self.digest(*LAGGED)
        for generations in (1, 4, 5, 6, 8, 11, 14):
            limit = settings(f"evolve.generations={generations}")
            digest = self.run_deck("run", "--resume", *LAGGED, *limit)["digest"]
        self.assertEqual(digest, expected)

    def test_a_killed_run_resumes_to_the_same_bits(self):
        every = settings("evolve.validate_every=7")
        for number in (signal.SIGKILL, signal.SIGTERM):
            out = number.name
            endless = settings("evolve.generations=1e6", "checkpoint.seconds=0")
            process = self.start_run(out, *every, *endless, rows=9)
            process.send_signal(number)
            process.wait()
            words = [*every, *settings(f"evolve.generations={self.history_rows(out) + 9}")]
            self.assertGreaterEqual(self.run_deck(out, "--resume", *words)["resumed_from"], 8)
            self.digest(*words)
            self.yoke("compare", out, "any")

    def test_the_scores_are_box2ds_and_the_gap_is_the_other_engines(self):
        results = self.run_deck("run", *LAGGED)["results"]
        judged, box2d, batched = self.scores(
            "run", "--case", "task.engine=box2d", "--case", "task.engine=batched"
        )
        self.assertEqual([judged, box2d], [results["test_fitness"]] * 2)
        self.assertNotEqual(results["engine_gap"], 0)
        self.assertAlmostEqual(batched - box2d, results["engine_gap"], 9)
        with h5py.File(self.folder / "run/results.h5") as arrays:
            self.assertAlmostEqual(arrays["batched_test_reward"][:].mean(), batched, 9)
        self.assertIn("batched_fitness", (self.folder / "run/report.html").read_text())

    def test_a_verdict_arrives_before_the_next_validation_starts(self):
        results = self.run_deck("run", *LAGGED)["results"]
        rows = self.rows("run/history.csv")
        for column in ("validation_fitness", "batched_fitness"):
            values = [row[column] for row in rows]
            changes = [i + 1 for i in range(1, 14) if values[i] != values[i - 1]]
            self.assertEqual(changes, [8, 12, 14])
        # A run that ends on the champion's generation validates that very candidate.
        generation = results["champion_generation"]
        self.assertGreater(generation, 0)
        self.run_deck("short", *LAGGED, *settings(f"evolve.generations={generation}"))
        last = self.rows("short/history.csv")[-1]
        self.assertAlmostEqual(float(last["validation_fitness"]), results["best_fitness"], 9)
        self.assertEqual(self.contents("short")["policy.json"], self.contents("run")["policy.json"])

    def test_a_large_gap_and_broken_episodes_are_warnings(self):
        plank = """
            [body.plank]
            box = [4, 0.1]
            position = [0, 0.07]
            push = 1
            [body.flag]
            radius = 0.1
            [joint.mast]
            parent = "plank"
            child = "flag"
            parent_anchor = [0, 1]
            strength = 1
            [sensor]
            x.reads = "plank.x"
            [reward]
            alive.reads = "one"
        """
        (self.folder / "deck.toml").write_text(self.deck + plank)
        self.assertNotIn("batched", " ".join(self.run_deck("sound")["results"]["warnings"]))
        fine = settings("terrain.spacing=0.05", "body.plank.position=[1, 0.07]")
        results = self.run_deck("crowded", *fine)["results"]
        self.assertEqual(results["test_fitness"], 40)
        self.assertGreaterEqual(results["broken_episodes"], 120)
        self.assertRegex(" ".join(results["warnings"]), "more contacts .* and 40.0 in Box2D")
