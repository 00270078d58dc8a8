"""The score that evolve reports is true, or comes with the reason why it may not be."""

import json
import re
import sys
import tomllib

from harness import CASES, INPUTS, SMALL_DECK, ProgramTest, needs_cases, needs_mpi, settings


@needs_cases
class Cases(ProgramTest):
    def results(self, name, *words):
        deck = CASES / f"evolve/{name}.toml"
        self.done = self.yoke("run", deck, "--out", "run", "--force", *settings(*words))
        return self.summary("run")["results"]

    def test_a_task_that_is_no_race_is_not_paid_for_ending_early(self):
        self.assertAlmostEqual(self.results("ball")["test_fitness"], -5.4, delta=0.3)
        pole = self.results("pole")
        self.assertEqual(pole["test_fitness"], 500)
        self.assertEqual(pole["endings"], {"fell": 0, "out": 0, "time": 1})
        self.assertEqual(pole["warnings"], [], "equal scores are not identical episodes")

    def test_the_ground_bounds_a_distance_and_one_figure_stands_everywhere(self):
        results = self.results("cliff")
        self.assertAlmostEqual(results["test_fitness"], -5 + 199 * 14 / 30, delta=0.2)
        self.assertEqual(results["endings"], {"off_terrain": 1})
        last = self.rows("run/history.csv")[-1]
        figures = [results["best_fitness"], last["best_fitness"], last["validation_fitness"]]
        self.assertEqual(set(map(float, figures)), {results["test_fitness"]})
        shown = re.findall(r"(?:100% .* best|champion scores) ([\d.]+)", self.done.stderr)
        self.assertEqual(shown, [f"{results['test_fitness']:.1f}"] * 2)

    def test_identical_episodes_get_no_error_bar(self):
        results = self.results("crawler", "evolve.generations=2", "task.steps=100")
        self.assertIn("All 100 test episodes are identical", results["warnings"][-1])
        self.assertIn(results["warnings"][-1], self.done.stderr)
        self.assertNotIn("±", self.done.stderr)
        varied = self.results("crawler", "evolve.generations=2", "body.trunk.push=5")
        self.assertNotIn("identical", " ".join(varied["warnings"]))

    def test_a_slide_starts_within_its_limits(self):
        results = self.results("slide")
        self.assertAlmostEqual(results["test_fitness"], 3, 5)
        self.assertEqual(results["champion_generation"], 0)
        self.assertIn("untrained", results["warnings"][0])


class Results(ProgramTest):
    long = settings("task.steps=300", "evolve.test_episodes=12", "vary.noise=0.5")

    def test_shipped_walkers_are_judged_on_the_real_task(self):
        decks = [tomllib.loads(path.read_text()) for path in INPUTS.glob("*.toml")]
        tasks = [deck.get("task", {}) for deck in decks if deck["workload"] == "evolve"]
        walkers = [
            task
            for task in tasks
            if "kind" not in task and task.get("creature", "walker") in ("walker", "hardcore")
        ]
        self.assertGreaterEqual(len(walkers), 6)
        for task in walkers:
            self.assertEqual((task["velocity_iterations"], task["position_iterations"]), (180, 60))

    def test_endings_and_terms_add_up(self):
        for more in ([], settings("evolve.repeats=2")):
            results = self.run_deck("run", "--force", *self.long, *more)["results"]
            endings, terms = results["endings"], results["reward_terms"]
            self.assertAlmostEqual(sum(endings.values()), 1)
            self.assertGreater(endings["crash"], 0)
            self.assertAlmostEqual(endings["crash"] + endings["backwards"], results["fall_rate"])
            self.assertEqual(list(terms), ["progress", "tilt", "effort", "fall_penalty"])
            self.assertAlmostEqual(sum(terms.values()), results["test_fitness"])
            self.assertAlmostEqual(terms["fall_penalty"], -100 * results["fall_rate"])

    @needs_mpi
    def test_ranks_give_the_same_endings_and_terms(self):
        alone = self.run_deck("one", *self.long)["results"]
        shared = self.run_deck("three", *self.long, ranks=3, threads=1)["results"]
        for key in ("endings", "reward_terms", "champion_generation", "warnings"):
            self.assertEqual(shared[key], alone[key])

    def test_the_champion_is_that_of_its_generation_and_the_history_ends_on_it(self):
        def run(out, *words):
            car = settings("task.creature=car", "task.steps=100", "evolve.validate_every=3", *words)
            results = self.run_deck(out, *car)["results"]
            last = self.rows(f"{out}/history.csv")[-1]
            self.assertAlmostEqual(float(last["best_fitness"]), results["best_fitness"])
            return results

        generation = run("long", "evolve.generations=14")["champion_generation"]
        self.assertGreater(generation, 0)
        short = run("short", f"evolve.generations={generation}")
        self.assertEqual(short["champion_generation"], generation)
        self.assertEqual(
            self.contents("short")["policy.json"], self.contents("long")["policy.json"]
        )
        run("repeats", "evolve.generations=2", "evolve.repeats=3")

    def test_a_key_with_no_effect_is_named(self):
        def unused(*words, deck="deck.toml"):
            stderr = self.yoke("check", deck, *settings(*words)).stderr
            return re.findall(r"Warning: (\S+) has no effect", stderr)

        for words in [
            ["cma.sigma=0.5"],
            ["es.step=0.05", "evolve.algorithm=ga"],
            ["ga.tournament=3", "evolve.algorithm=ga"],
            ["controller.fan_in=3"],
            ["controller.cell=gru", "controller.hidden=0"],
            ["task.stall_distance=2", "task.stall_steps=0"],
            ["terrain.obstacle_size=2"],
            ["joint.hinge.speed=1", "task.creature=cartpole"],
        ]:
            self.assertEqual(unused(*words), [words[0].split("=")[0]])
        for deck in INPUTS.glob("*.toml"):
            (self.folder / "full.toml").write_text(self.yoke("check", deck).stdout)
            self.assertEqual(unused(deck=deck) + unused(deck="full.toml"), [], deck)

        (self.folder / "deck.toml").write_text(SMALL_DECK + "[cma]\nsigma = 0.5\n")
        warning = self.run_deck("run")["results"]["warnings"][-1]
        self.assertEqual(warning, 'cma.sigma has no effect, since evolve.algorithm is "es".')
        self.assertIn(json.dumps(warning), (self.folder / "run/report.html").read_text())

    def test_a_run_whose_episodes_all_broke_has_no_score(self):
        program = """if True:
            import json, sys
            print('{"protocol": 1, "observations": 1, "actions": 1}', flush=True)
            for line in sys.stdin:
                n = len(json.loads(line).get("step", [0]))
                reply = {"observations": [[0]] * n, "rewards": [0] * n, "endings": ["broken"] * n}
                print(json.dumps(reply), flush=True)"""
        command = json.dumps([sys.executable, "-c", program])
        deck = SMALL_DECK.split("velocity")[0] + f'kind = "external"\ncommand = {command}'
        (self.folder / "deck.toml").write_text(deck)
        done = self.yoke("run", "deck.toml")
        self.assertIn("The champion has no score", done.stderr)
        results = self.summary("runs/deck")["results"]
        self.assertEqual(results["endings"]["broken"], 1)
        self.assertRegex(" ".join(results["warnings"]), "All training .* All 5 test episodes broke")
