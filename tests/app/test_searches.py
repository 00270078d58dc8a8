"""CMA-ES, MAP-Elites, repeats, and starting from an earlier run."""

import json
import statistics

import h5py
import numpy as np
from harness import OTHER, SMALL_DECK, ProgramTest, needs_other_build, settings

DESCRIPTORS = """
[descriptor]
lean = {sensor = "tilt", range = [-0.5, 0.5], cells = 6}
swing = {sensor = 5, takes = "deviation", range = [0, 0.5], cells = 4}
"""
ELITES = settings("evolve.algorithm=map_elites", "map_elites.warm_up=2")
VARIED = settings("vary.noise=[0, 0.1]", "vary.delay=[0, 2]", "vary.mass=[0.5, 2]")
VARIED += settings("body.shank1.grow_y=[0.5, 1.5]", "evolve.episodes=2")
KINDS = [settings("evolve.algorithm=cma"), ELITES, settings("evolve.repeats=3")]


class Searches(ProgramTest):
    deck = SMALL_DECK + DESCRIPTORS

    def arrays(self, path):
        with h5py.File(self.folder / path) as file:
            return {name: file[name][()] for name in file}

    def test_each_resumes_and_repeats_on_other_schedules(self):
        for kind in KINDS:
            with self.subTest(kind):
                straight = self.digest(*kind, *VARIED, *settings("evolve.cohorts=2"), threads=1)
                self.digest(*kind, *VARIED, *settings("evolve.generations=4"))
                self.assertEqual(
                    self.run_deck("any", "--resume", *kind, *VARIED)["digest"], straight
                )

    @needs_other_build
    def test_the_other_build_gives_the_same_bits(self):
        creatures = [settings(f"task.creature={name}") for name in ["hardcore", "car", "hopper"]]
        plain = settings("evolve.algorithm=cma", "controller.hidden=90")
        for words in [*(kind + VARIED for kind in KINDS), *(one + plain for one in creatures)]:
            with self.subTest(words):
                self.assertEqual(self.digest(*words, program=OTHER), self.digest(*words))

    def test_the_archive_only_gains_after_its_warm_up(self):
        results = self.run_deck("run", *ELITES, *settings("evolve.generations=12"))["results"]
        fitness = self.arrays("run/results.h5")["archive_fitness"]
        self.assertEqual(fitness.shape, (6, 4))
        self.assertEqual(np.isfinite(fitness).sum(), results["filled_cells"])
        rows = self.rows("run/history.csv")[2:]
        filled = [int(row["filled_cells"]) for row in rows]
        self.assertEqual(filled, sorted(filled))
        self.assertGreater(filled[-1], filled[0])
        self.assertEqual(fitness.max(), max(float(row["top_training_fitness"]) for row in rows))

    def test_a_cell_is_where_the_sensors_mean_and_deviation_put_it(self):
        # Over 40 steps of 20 ms, a clock has the mean 0.39 and the deviation 0.231.
        clock = settings("sensor.tilt.reads=time", "descriptor.swing.sensor=1")
        clock += settings("descriptor.lean.range=[0, 0.6]", "end.crash.above=2")
        self.run_deck("run", *ELITES, *clock)
        fitness = self.arrays("run/results.h5")["archive_fitness"]
        self.assertEqual(np.argwhere(np.isfinite(fitness)).tolist(), [[3, 1]])

    def test_repeats_are_the_runs_of_their_seeds(self):
        aim = settings("evolve.max_steps=2000", "task.stall_steps=25")
        results = self.run_deck("all", *settings("evolve.repeats=3"), *aim)["results"]
        alone = [self.run_deck(f"{seed}", *settings(f"seed={seed}"), *aim) for seed in (3, 4, 5)]
        self.assertEqual(
            [one["digest"] for one in results["repeats"]], [a["digest"] for a in alone]
        )
        self.assertEqual(self.contents("all")["policy-2.json"], self.contents("4")["policy.json"])
        best = max(alone, key=lambda one: one["results"]["best_fitness"])["seed"]
        self.assertEqual(
            self.contents("all")["policy.json"], self.contents(f"{best}")["policy.json"]
        )

        def assert_band(mean, band, values):
            self.assertAlmostEqual(float(mean), statistics.mean(values))
            self.assertAlmostEqual(float(band) / statistics.stdev(values), 4.3027 / 3**0.5, 3)

        scores = [one["results"]["test_fitness"] for one in alone]
        assert_band(results["test_fitness"], results["test_band"], scores)
        last = self.rows("all/history.csv")[-1]
        lasts = [float(self.rows(f"{seed}/history.csv")[-1]["best_fitness"]) for seed in (3, 4, 5)]
        assert_band(last["best_fitness"], last["best_fitness_band"], lasts)

    def test_every_search_starts_from_a_policy(self):
        earlier = self.run_deck("old")["results"]["best_fitness"]
        for algorithm in ["es", "ga", "cma", "map_elites"]:
            with self.subTest(algorithm):
                self.digest(
                    *settings(f"evolve.algorithm={algorithm}", "evolve.start=old/policy.json")
                )
                first = self.rows("any/history.csv")[0]
                self.assertEqual(float(first["validation_fitness"]), earlier)

    def test_a_population_goes_on_whole(self):
        self.run_deck("old", *ELITES)
        old = self.arrays("old/results.h5")
        self.run_deck("new", *settings("evolve.algorithm=map_elites", "evolve.start=old"))
        self.assertTrue(
            (self.arrays("new/results.h5")["archive_fitness"] >= old["archive_fitness"]).all()
        )

        self.run_deck("ga", *settings("evolve.algorithm=ga"))
        keep_all = settings("evolve.algorithm=ga", "ga.elites=19", "evolve.generations=1")
        self.run_deck("next", *keep_all, *settings("evolve.start=ga"))
        before, after = (
            {row.tobytes() for row in self.arrays(f"{name}/checkpoint.h5")["search_genomes"]}
            for name in ("ga", "next")
        )
        self.assertEqual(len(before & after), 19)

    def test_what_does_not_fit_is_named(self):
        self.run_deck("old")
        for words, complaint in [
            (["evolve.start=old", "controller.hidden=6"], "5, as in evolve.start"),
            (["evolve.start=old/policy.json", "task.creature=car"], "a task like this one"),
            (["evolve.start=nowhere"], "a policy that exists"),
            (["evolve.algorithm=map_elites", "descriptor.lean.sensor=tlit"], "tilt"),
        ]:
            done = self.yoke("check", "deck.toml", *settings(*words), status=2)
            self.assertIn(complaint, done.stderr)
        self.assertEqual(json.loads(self.contents("old")["policy.json"])["format"], 1)
