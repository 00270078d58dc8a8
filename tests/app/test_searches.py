"""The searches, the curriculum, repeats, and starting from an earlier run."""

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
MLP = settings("controller.cell=mlp", "controller.layers=[12, 8]")
PGPE = settings("evolve.algorithm=pgpe")
CURRICULUM = settings(
    "curriculum.scores=[-9, 3]", "curriculum.terrain=0.3", "curriculum.steps=[9, 40]"
)
KINDS += [
    PGPE + MLP + CURRICULUM + settings("terrain.level_points=3"),
    PGPE + settings("pgpe.optimizer=adam", "evolve.restart_after=2", "task.engine=batched"),
    settings("evolve.algorithm=full_cma", "controller.hidden=2"),
    settings("evolve.algorithm=cma_mae", "map_elites.warm_up=2"),
]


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
        for algorithm in ["es", "ga", "cma", "map_elites", "pgpe", "full_cma", "cma_mae"]:
            with self.subTest(algorithm):
                self.digest(
                    *settings(f"evolve.algorithm={algorithm}", "evolve.start=old/policy.json")
                )
                first = self.rows("any/history.csv")[0]
                self.assertEqual(float(first["validation_fitness"]), earlier)

    def test_a_population_goes_on_whole(self):
        self.run_deck("old", *ELITES)
        old = self.arrays("old/results.h5")
        for name in ["map_elites", "cma_mae"]:
            self.run_deck(name, *settings(f"evolve.algorithm={name}", "evolve.start=old"))
            new = self.arrays(f"{name}/results.h5")
            self.assertTrue((new["archive_fitness"] >= old["archive_fitness"]).all())

        self.run_deck("ga", *settings("evolve.algorithm=ga"))
        keep_all = settings("evolve.algorithm=ga", "ga.elites=19", "evolve.generations=1")
        self.run_deck("next", *keep_all, *settings("evolve.start=ga"))
        before, after = (
            {row.tobytes() for row in self.arrays(f"{name}/checkpoint.h5")["search_genomes"]}
            for name in ("ga", "next")
        )
        self.assertEqual(len(before & after), 19)

    def test_an_mlp_is_scored_driven_and_started_from(self):
        results = self.run_deck("old", *PGPE, *MLP)["results"]
        policy = json.loads(self.contents("old")["policy.json"])
        self.assertEqual((policy["format"], policy["layers"]), (3, [12, 8]))
        done = self.yoke("evaluate", "old/policy.json", "old/deck.toml", "--json")
        self.assertEqual(json.loads(done.stdout)["cases"][0]["mean"], results["test_fitness"])
        self.run_deck("new", *MLP, *settings("evolve.start=old"))
        last = self.rows("old/history.csv")[-1]["validation_fitness"]
        self.assertEqual(self.rows("new/history.csv")[0]["validation_fitness"], last)

        observation = np.linspace(-0.3, 0.3, 24)
        units = inputs = (observation - policy["mean"]) * policy["scale"]
        for layer in (1, 2):
            units = np.tanh(policy[f"bias_{layer}"] + units @ np.array(policy[f"weights_{layer}"]))
        action = np.array(policy["readout"]) @ [*inputs, *units] + policy["readout_bias"]
        driven = self.yoke("drive", "old/policy.json", stdin=",".join(map(str, observation))).stdout
        np.testing.assert_allclose(
            np.array(driven.split(","), float), action.clip(-1, 1), atol=1e-5
        )

    def test_a_curriculum_eases_training_alone_in_both_engines(self):
        rough = settings("terrain.level_points=1", "task.creature=hardcore", "evolve.generations=1")
        for engine in ["box2d", "batched"]:

            def first_row(*assignments, engine=engine):
                self.digest(*rough, *settings(f"task.engine={engine}", *assignments))
                row = self.rows("any/history.csv")[0]
                return row["mean_training_fitness"], row["steps"]

            eased = first_row("curriculum.scores=[0, 1]", "curriculum.terrain=0.5")
            done = self.yoke(
                "evaluate",
                "any/policy.json",
                "any/deck.toml",
                "--json",
                "--case",
                "curriculum.terrain=1",
            )
            self.assertEqual(
                json.loads(done.stdout)["cases"][1]["mean"],
                self.summary("any")["results"]["test_fitness"],
            )
            self.assertEqual(
                eased[0], first_row("terrain.roughness=0.5", "terrain.obstacle_size=0.5")[0]
            )
            self.assertNotEqual(eased[0], first_row()[0])
            short = [
                first_row("curriculum.scores=[0, 1]", f"curriculum.steps=[{n}, 40]") for n in (3, 4)
            ]
            self.assertEqual(float(short[1][1]) - float(short[0][1]), 20)

    def test_a_training_factor_acts_on_training_alone(self):
        def first_row(assignment):
            self.digest(*settings(assignment, "evolve.generations=1", "es.step=0"))
            return self.rows("any/history.csv")[0]

        by_factor = first_row("reward.progress.training_factor=2")
        by_weight = first_row("reward.progress.weight=8.666666666666666")
        plain = first_row("reward.progress.training_factor=1")
        self.assertEqual(by_factor["mean_training_fitness"], by_weight["mean_training_fitness"])
        self.assertEqual(by_factor["validation_fitness"], plain["validation_fitness"])
        self.assertNotEqual(by_weight["validation_fitness"], plain["validation_fitness"])

    def test_what_does_not_fit_is_named(self):
        self.run_deck("old")
        for words, complaint in [
            (["evolve.start=old", "controller.hidden=6"], "5, as in evolve.start"),
            (["evolve.start=old/policy.json", "task.creature=car"], "a task like this one"),
            (["evolve.start=old", "controller.cell=mlp"], "gru, as in evolve.start"),
            (["controller.layers=[40, 2.5]"], "1 to 4 whole numbers"),
            (["controller.layers=[1, 1, 1, 1, 1]"], "1 to 4 whole numbers"),
            (["evolve.algorithm=pgpe", "evolve.population=7"], "even, because pgpe"),
            (["evolve.algorithm=cma_mae", "cma_mae.emitters=3"], "cma_mae.emitters, 3"),
            (
                ["evolve.algorithm=full_cma", "controller.hidden=500"],
                "these 789600 would need 10.0 TB",
            ),
            (
                ["evolve.algorithm=pgpe", "evolve.population=1e6", "controller.hidden=999"],
                " TB of memory",
            ),
            (["curriculum.terrain=0.5"], "curriculum.scores"),
            (["curriculum.scores=[3, 3]"], "low under high"),
            (["curriculum.scores=[0, 1]", "curriculum.steps=[9, 3]"], "do not fall"),
            (["evolve.algorithm=map_elites", "curriculum.scores=[0, 1]"], "one task"),
            (["evolve.start=nowhere"], "a policy that exists"),
            (["evolve.algorithm=map_elites", "descriptor.lean.sensor=tlit"], "tilt"),
        ]:
            done = self.yoke("check", "deck.toml", *settings(*words), status=2)
            self.assertIn(complaint, done.stderr)
        self.assertEqual(json.loads(self.contents("old")["policy.json"])["format"], 1)
