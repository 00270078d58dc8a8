import signal
import tomllib

import h5py
import numpy as np
from harness import OTHER, ROOT, ProgramTest, needs_other_build, settings

DECK = """\
workload = "life"
[life]
particles = 2500
creatures = 50
steps = 10_000
arena_steps = 50
"""
BRIEF = settings("life.steps=700")


class Life(ProgramTest):
    deck = DECK

    def arrays(self, out):
        with h5py.File(self.folder / out / "results.h5") as file:
            return {name: file[name][()] for name in file}

    def test_the_files_agree_with_each_other_and_with_brute_force(self):
        for boundary in ("periodic", "walled"):
            words = settings(f"life.boundary={boundary}", "life.steps=2500")
            results = self.run_deck(boundary, *words)["results"]
            arrays = self.arrays(boundary)
            position, radius = arrays["position"], arrays["radius"]
            apart = abs(position[:, None] - position)
            if boundary == "periodic":
                apart = np.minimum(apart, results["size"] - apart)
            near = (apart**2).sum(axis=2) < (radius[:, None] + radius) ** 2
            self.assertEqual(results["overlaps"], np.triu(near, 1).sum())
            self.assertGreater(results["overlaps"], 0)

            population = 50 + results["births"] - results["deaths"]
            self.assertEqual(results["population"], population)
            self.assertEqual(np.bincount(arrays["kind"])[2:].tolist(), [25, population])
            held = arrays["creature_energy"].sum() + 10_000 * (arrays["kind"] == 1).sum()
            gained = results["energy_start"] + results["energy_regrown"]
            self.assertEqual(held, gained - results["energy_spent"] - results["energy_buried"])
            history = self.rows(f"{boundary}/history.csv")
            self.assertEqual({row["energy_error"] for row in history}, {"0"})
            self.assertEqual(int(history[-1]["contacts"]), results["contacts"])
            self.assertLess(results["bytes_to_host_per_step"], 64_000)

            parents = dict(zip(arrays["lineage_id"], arrays["lineage_parent"], strict=True))
            for one, age in zip(arrays["creature_id"], arrays["creature_generation"], strict=True):
                for _ in range(age):
                    one = parents[one]
                self.assertEqual(parents[one], -1)
            self.assertEqual(arrays["best_meals"][0], arrays["creature_meals"].max())
            self.assertEqual(arrays["best_sources"].shape, (10, 40, 8))
            self.assertTrue(((arrays["best_sources"] < 0) == (arrays["best_weights"] == 0)).all())

    def test_founders_take_the_genomes_of_an_earlier_run(self):
        sizes = ["life.fan_in=6", "life.neurons=20", "life.arena_steps=300"]
        old = self.run_deck("old", *settings(*sizes, "life.steps=25_000"))["results"]
        again = self.run_deck("again", *settings("life.start=old", "life.steps=1", sizes[2]))
        self.assertEqual(again["results"]["arena_first"], old["arena_late"])
        count = old["population"]
        words = settings("life.start=old", f"life.creatures={count}", "life.steps=1")
        self.run_deck("same", *words, *settings("life.birth_energy=1e6"))
        before, after = self.arrays("old"), self.arrays("same")
        for name in ("creature_neurons", "creature_radius"):
            np.testing.assert_array_equal(after[name], before[name])
        self.assertEqual(after["best_weights"].shape, (10, 25, 6))
        np.testing.assert_array_equal(after["lineage_neurons"], before["creature_neurons"])

        other = ["life.start=old", "life.boundary=walled", "life.creature_radius=3", "seed=9"]
        other += ["life.fan_in=9", "life.islands=2", "life.arena_steps=300"]
        new = self.run_deck("new", *settings(*other, "life.steps=200"))
        fresh = self.run_deck("fresh", *settings(*other[1:], "life.steps=200"))["results"]
        self.assertGreater(new["results"]["meals"], fresh["meals"])
        firsts = [results["islands"][0]["arena_first"] for results in (new["results"], fresh)]
        self.assertGreater(firsts[0], 1.2 * firsts[1])
        self.assertEqual(new["results"]["energy_error"], 0)
        self.run_deck("third", *settings("life.start=new/checkpoint.h5", "life.steps=5"))

        self.run_deck("parts", *settings(*other, "life.steps=70"))
        for assignment, cause in (
            ("life.fan_in=5", "at least 6"),
            ("life.most_neurons=16", "life.most_neurons"),
            ("life.start=deck.toml", "earlier run"),
        ):
            done = self.yoke("run", "deck.toml", *words, *settings(assignment), status=2)
            self.assertIn(cause, done.stderr)
        (self.folder / "old").rename(self.folder / "gone")
        again = self.run_deck("parts", "--resume", *settings(*other, "life.steps=200"))
        self.assertEqual(again["digest"], new["digest"])

    def test_derived_settings_are_shown_and_repeat_the_run(self):
        first = self.run_deck("run", *settings("life.steps=60"))
        shown = tomllib.loads((self.folder / "run/deck.toml").read_text())["life"]
        regrow = int(2475 * 10_000 / (0.85 * 50 * 300))
        derived = {
            "pool": 150,
            "size": first["results"]["size"],
            "regrow": regrow,
            "most_neurons": 40,
        }
        report = (self.folder / "run/report.html").read_text()
        fresh = tomllib.loads(self.yoke("init", "life").stdout)["life"]
        for key, value in derived.items():
            self.assertEqual(shown[key], value)
            self.assertIn(f"{key} = {value:g}", report)
            self.assertEqual(fresh[key], 0)  # So that it follows the keys that the user edits.
        self.assertEqual(self.digest(deck="run/deck.toml"), first["digest"])
        done = self.yoke("run", "deck.toml", "--out", "run", "--resume", *settings("life.steps=70"))
        self.assertNotIn("stored deck", done.stderr)

    def test_threads_stops_and_a_longer_deck_change_nothing_in_10000_steps(self):
        straight = self.run_deck("any", threads=1)
        self.assertEqual(straight["step"], 10_000)
        self.assertEqual(self.digest(threads=3), straight["digest"])
        for number, seconds in ((signal.SIGTERM, 60), (signal.SIGKILL, 0)):
            process = self.start_run(number.name, *settings(f"checkpoint.seconds={seconds}"))
            while seconds == 0 and not (self.folder / number.name / "checkpoint.h5").exists():
                self.assertIsNone(process.poll())
            process.send_signal(number)
            process.wait()
            self.assertGreater(self.run_deck(number.name, "--resume")["resumed_from"], 0)
            self.yoke("compare", number.name, "any")
        self.run_deck("grown", *settings("life.steps=777", "life.frames=7"))
        self.assertEqual(self.run_deck("grown", "--resume")["resumed_from"], 777)
        self.yoke("compare", "grown", "any")
        self.assertEqual(self.rows("grown/history.csv"), self.rows("any/history.csv"))

    def test_many_threads_and_the_resolved_deck_change_nothing_but_a_seed_does(self):
        expected = self.digest(*BRIEF, threads=16)
        self.assertEqual(self.digest(deck="any/deck.toml"), expected)
        self.assertNotEqual(self.digest(*BRIEF, *settings("seed=2")), expected)

    @needs_other_build
    def test_another_build_agrees_and_shares_checkpoints(self):
        for words in (
            settings("life.neurons=4096", "life.fan_in=5", "life.steps=600"),
            settings("life.boundary=walled", "life.density=0.5", "life.pool=50", "life.steps=2e3"),
            settings("life.particles=30_000", "life.creatures=400", "life.neurons=128"),
        ):
            expected = self.digest(*words, program=OTHER, threads=8)
            self.assertEqual(self.digest(*words), expected)
        self.digest(*words, *settings("life.steps=9321"))
        resumed = self.run_deck("any", "--resume", *words, program=OTHER, threads=8)
        self.assertEqual((resumed["step"], resumed["digest"]), (10_000, expected))

    def test_late_brains_forage_far_better_and_mutation_is_why(self):
        def gain(*keys):
            words = ["--force", *settings(*keys)]
            summary = self.run_deck("any", *words, deck=ROOT / "inputs/life.toml")
            return summary["results"]["arena_gain"]

        mutants, clones = gain(), gain("life.mutation=0")
        self.assertGreater(mutants, 2)
        self.assertGreater(mutants, 1.5 * clones)

    def test_extinction_ends_the_run_with_its_results(self):
        words = settings("life.lifespan=123")
        done = self.yoke("run", "deck.toml", "--out", "run", *words)
        self.assertIn("Extinction: the last creature died in step", done.stdout + done.stderr)
        summary = self.run_deck("run", "--resume", *words, *settings("life.steps=20_000"))
        results = summary["results"]
        self.assertEqual((results["reason"], results["population"]), ("extinction", 0))
        self.assertEqual(results["deaths"], 50 + results["births"])
        self.assertEqual(int(self.rows("run/history.csv")[-1]["step"]), summary["step"])
        self.assertEqual(len(self.arrays("run")["radius"]), 2500)
        self.assertEqual(len(self.arrays("run")["best_id"]), 10)

    def test_a_full_pool_says_so(self):
        words = [*BRIEF, *settings("life.ripe=1", "life.birth_energy=20_000")]
        done = self.yoke("run", "deck.toml", *words, *settings("life.pool=51"))
        self.assertIn("pool of 51 was full, which delayed births", done.stderr)
        self.assertNotIn("full", self.yoke("run", "deck.toml", "--force", *BRIEF).stderr)

    def test_worlds_without_creatures_or_without_particles_run(self):
        gas = self.run_deck("gas", *BRIEF, *settings("life.creatures=0"))["results"]
        self.assertEqual((gas["reason"], gas["meals"]), ("steps", 0))
        self.assertGreater(gas["contacts"], 0)
        desert = self.run_deck("desert", *settings("life.particles=0"))["results"]
        self.assertEqual(desert["reason"], "extinction")

    def test_a_thin_world_of_large_bodies_has_an_arena(self):
        thin = settings("life.density=1e-4", "life.food_radius=8", "life.steps=5")
        self.assertIn("arena_late", self.run_deck("run", *thin)["results"])

    def test_bad_input_is_refused_by_name(self):
        for *assignments, words in (
            ("life.size=20", "life.size.*too small for 2500 particles"),
            ("life.creatures=1e7", "life.neurons=4096", "(?s)of memory.*life.creatures"),
            ("life.particles=4e8", "life.food_radius=8", "life.particles.*too small"),
            ("life.particles=1e8", "life.density=0.001", "life.density"),
            ("life.neurons=15", "life.neurons is 15"),
            ("life.neurons=4097", "life.neurons is 4097"),
            ("life.most_neurons=20", "at least life.neurons"),
            ("life.pool=49", "at least life.creatures"),
            ("life.boundary=round", "periodic"),
        ):
            done = self.yoke("run", "deck.toml", *settings(*assignments), status=2)
            self.assertRegex(done.stderr, words)
        self.assertFalse((self.folder / "runs").exists())
