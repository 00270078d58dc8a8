import pickle

import numpy as np
import yoke
from numpy.testing import assert_allclose, assert_array_equal
from support import SMALL, InFolder

TOP = np.linspace(-1, 1, 10)
ALGORITHMS = ["es", "pgpe", "ga", "cma", "full_cma", "map_elites", "cma_mae"]


def search_by(algorithm, **options):
    cells = 5 if algorithm in ("map_elites", "cma_mae") else 0
    return yoke.Search(algorithm, len(TOP), 32, 7, cells=cells, **options)


def climb(search, generations):
    for _ in range(generations):
        genomes = search.ask()
        fitness = -np.square(genomes - TOP).sum(1)
        fitness[:2] = np.nan, -np.inf
        cells = np.clip(genomes[:, 5] * 5 + 2, 0, 4).astype(int)
        search.tell(fitness, cells if search.algorithm in ("map_elites", "cma_mae") else None)


class Searches(InFolder):
    def test_each_maximises_and_goes_on_from_a_pickle_with_the_same_bits(self):
        for algorithm in ALGORITHMS:
            with self.subTest(algorithm):
                search = search_by(algorithm)
                climb(search, 7)
                twin = pickle.loads(pickle.dumps(search))
                for one in search, twin:
                    climb(one, 300)
                assert_array_equal(twin.ask(), search.ask())
                self.assertEqual(twin.generation, 307)
                self.assertLess(np.square(search.best - TOP).sum(), 0.1)

    def test_start_spread_and_settings_shape_the_first_generation(self):
        spread = np.arange(10)
        genomes = yoke.Search("es", 10, 4000, start=TOP, spread=spread, sigma=0.5).ask()
        assert_allclose(genomes.mean(0), TOP, atol=1e-4)
        assert_allclose(genomes.std(0), spread / 2, rtol=0.06, atol=1e-4)

    def test_an_archive_holds_the_best_of_each_cell(self):
        search = yoke.Search("map_elites", 3, 4, cells=3)
        genomes = search.ask()
        search.tell([1, 5, 3, 9], [0, 0, 2, -1])
        elites, fitness = search.elites()
        assert_array_equal(fitness, [5, -np.inf, 3])
        assert_array_equal(elites[[0, 2]], genomes[1:3])

    def test_bad_arguments_are_named(self):
        search, archive = search_by("es"), search_by("map_elites")
        zeros = np.zeros(32)
        self.assert_refused(
            [
                (ValueError, '"full_cma"', lambda: search_by("adam")),
                (ValueError, "es.sigma", lambda: search_by("es", sgima=1)),
                (ValueError, "cma.sigma", lambda: search_by("full_cma", sigma=-1)),
                (ValueError, "even", lambda: yoke.Search("pgpe", 3, 5)),
                (ValueError, "genes is 0", lambda: yoke.Search("es", 0)),
                (ValueError, "GB", lambda: yoke.Search("full_cma", 50_000)),
                (ValueError, "GB of memory", lambda: yoke.Search("es", 10**7, 10**6)),
                (ValueError, "need cells", lambda: yoke.Search("cma_mae", 3)),
                (ValueError, "start has the shape", lambda: search_by("es", start=[1])),
                (ValueError, r"\(32,\)", lambda: search.tell([1, 2])),
                (ValueError, "inf", lambda: search.tell(zeros + np.inf)),
                (ValueError, "archive", lambda: search.tell(zeros, zeros.astype(int))),
                (ValueError, "archive", lambda: archive.tell(zeros)),
                (ValueError, "archive", lambda: archive.tell(zeros, np.full(32, 5))),
                (ValueError, "too large", lambda: archive.tell(zeros, np.full(32, 2**32))),
                (TypeError, "whole", lambda: archive.tell(zeros, zeros)),
                (ValueError, "elites", search.elites),
            ]
        )
        self.assertEqual((search.generation, archive.generation), (0, 0))


class Evaluators(InFolder):
    def test_a_runs_champion_gets_its_test_rewards(self):
        for keys in {"task.engine": "box2d"}, {"task.creature": "worm"}:
            keys["controller.normalise"] = False
            run = yoke.run(SMALL, set=keys, progress=False)
            genome = np.append(run.arrays["champion_genome"], run.policy.body)
            evaluator = yoke.Evaluator(SMALL, keys)
            assert_allclose(evaluator.test(genome), run.arrays["test_reward"], rtol=1e-6)
            row = np.ones(run.policy.inputs)
            assert_array_equal(evaluator.policy(genome)(row), run.policy(row))

    def test_a_generation_repeats_and_a_genomes_score_ignores_the_others(self):
        evaluator = yoke.Evaluator(SMALL, {"evolve.episodes": 2})
        genomes = np.random.default_rng(1).normal(0, 0.1, (9, evaluator.genes))
        fixed = evaluator(genomes, generation=0)
        self.assertEqual(len(set(fixed)), 9)
        self.assertEqual(evaluator(genomes[4], generation=0), fixed[4])
        assert_array_equal(evaluator(genomes[::-1])[::-1], fixed)
        self.assertEqual(evaluator.generation, 1)
        self.assertFalse((evaluator(genomes, generation=0) == fixed).any())

    def test_a_search_from_elsewhere_balances_the_pole(self):
        evaluator = yoke.Evaluator(yoke.example("cartpole"))
        random = np.random.default_rng(1)
        mean, deviation = evaluator.initial_genome(), evaluator.spread
        for _ in range(15):  # The cross-entropy method.
            genomes = random.normal(mean, deviation, (64, evaluator.genes))
            best = genomes[np.argsort(evaluator(genomes))[-8:]]
            mean, deviation = best.mean(0), best.std(0) + 0.05
        self.assertGreater(evaluator.test(mean).mean(), 475)

    def test_bad_arguments_are_named(self):
        evaluator = yoke.Evaluator(SMALL)
        self.assert_refused(
            [
                (ValueError, str(evaluator.genes), lambda: evaluator(np.zeros((2, 5)))),
                (ValueError, "rows of", lambda: evaluator(np.zeros((0, evaluator.genes)))),
                (ValueError, "finite", lambda: evaluator(np.full(evaluator.genes, np.nan))),
                (
                    ValueError,
                    "wiring",
                    lambda: yoke.Evaluator(SMALL, {"controller.cell": "sparse"}),
                ),
                (ValueError, "evolve", lambda: yoke.Evaluator(yoke.example("tasep"))),
            ]
        )
