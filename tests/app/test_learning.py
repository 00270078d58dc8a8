import json

from harness import ROOT, ProgramTest


class Learning(ProgramTest):
    def test_the_quickstart_deck_evolves_a_walker(self):
        results = self.run_deck("run", deck=ROOT / "inputs/walker.toml")["results"]
        self.assertGreaterEqual(results["test_fitness"], 280)

    def test_a_walker_learns_while_its_wiring_evolves(self):
        deck = ROOT / "inputs/walker-sparse.toml"
        results = self.run_deck("run", "--set", "evolve.target=200", deck=deck)["results"]
        self.assertGreaterEqual(results["test_fitness"], 150)

    def test_the_shipped_policy_crosses_hardcore(self):
        files = [ROOT / "benchmarks/policies/hardcore.json", ROOT / "inputs/hardcore.toml"]
        done = self.yoke("evaluate", *files, "--episodes", 100, "--case", "seed=77", "--json")
        for case in json.loads(done.stdout)["cases"]:
            self.assertGreaterEqual(case["mean"], 300)
