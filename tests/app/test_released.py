"""The runs that earlier releases stored still open, extend and drive."""

import json
import shutil
import unittest

from harness import SHARED, ProgramTest, settings

RELEASES = sorted(SHARED.glob("released/*/expected.json"))


@unittest.skipUnless(RELEASES, "there are no released runs beside YOKE_TEST_DATA")
class Released(ProgramTest):
    def each_run(self, check):
        for release in RELEASES:
            for name, expected in json.loads(release.read_text()).items():
                with self.subTest(release=release.parent.name, run=name):
                    shutil.rmtree(self.folder / "run", ignore_errors=True)
                    for file, data in self.contents(release.parent / name).items():
                        (self.folder / "run" / file).parent.mkdir(parents=True, exist_ok=True)
                        (self.folder / "run" / file).write_bytes(data)
                    check(release.parent / name, expected)

    def resume(self, *words):
        status = 1 if self.summary("run")["results"].get("reason") == "limit" and not words else 0
        self.yoke("run", "run/deck.toml", "--out", "run", "--resume", *words, status=status)
        return self.summary("run")

    def test_each_opens_and_gets_its_report_again(self):
        def check(original, _):
            self.resume()
            self.assertLessEqual(self.contents(original).items(), self.contents("run").items())
            self.assertIn("report.html", self.contents("run"))
            self.yoke("compare", original, "run")

        self.each_run(check)

    def test_each_extends_to_its_digest(self):
        def check(_, expected):
            summary = self.resume(*settings(*expected.pop("extend")))
            self.assertEqual({key: summary[key] for key in expected}, expected)

        self.each_run(check)

    def test_each_policy_drives_scores_and_starts_a_run(self):
        def check(original, _):
            if not (original / "policy.json").exists():
                return
            done = self.yoke("drive", "run/policy.json", "--input", "run/observations.csv")
            self.assertEqual(done.stdout, (original / "actions.csv").read_text())
            summary = self.summary("run")
            results = summary["results"]
            seed = results.get("champion_seed", summary["seed"])
            own = next((one for one in results.get("repeats", []) if one["seed"] == seed), results)
            words = ["run/deck.toml", "--set", f"seed={seed}", "--case", "vary.delay=1", "--json"]
            cases = json.loads(self.yoke("evaluate", "run/policy.json", *words).stdout)["cases"]
            self.assertEqual(cases[0]["mean"], own["test_fitness"])
            self.run_deck("run", "--force", "--set", "evolve.start=run", deck="run/deck.toml")
            self.assertIn("actions.csv", self.contents("run"))

        self.each_run(check)
