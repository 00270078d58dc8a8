from harness import ROOT, ProgramTest


class Learning(ProgramTest):
    def test_the_quickstart_deck_evolves_a_walker(self):
        results = self.run_deck("run", deck=ROOT / "inputs/walker.toml")["results"]
        self.assertGreaterEqual(results["test_fitness"], 250)
