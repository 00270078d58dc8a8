"""A run loses nothing: no file of the user's, and no earlier run before it can be replaced."""

import json
import signal
import subprocess
import sys

from harness import INPUTS, SMALL_DECK, YOKE, ProgramTest, needs_mpi, settings
from small_runs import SMALL

ENDLESS = settings("evolve.generations=1e6")


class UsersFiles(ProgramTest):
    def test_no_workload_writes_over_a_file_of_the_same_name(self):
        further = {"hough": ["hough.segments=true"], "network": ["network.write_wiring=true"]}
        further |= {"evolve": ["evolve.repeats=2"], "tasep": ["tasep.alpha=[0.2, 0.3]"]}
        for name, (deck, small) in SMALL.items():
            words = [deck, *settings(*small, *further.get(name, []))]
            self.yoke("run", *words, "--out", name)
            for file in (file for file in self.contents(name) if not file.startswith(".")):
                out = self.folder / f"{name}-{file.replace('/', '-')}"
                (out / file).parent.mkdir(parents=True)
                (out / file).write_text("mine")
                for flag in ([], ["--force"], ["--resume"]):
                    message = self.yoke("run", *words, "--out", out, *flag, status=2).stderr
                    self.assertIn(f"{file} is not a file that a run of yoke wrote", message)
                    self.assertNotIn("--force", message)
                    self.assertEqual(self.contents(out), {file: b"mine"})

    def test_a_runs_own_rates_file_is_not_taken_for_its_profile(self):
        (self.folder / "out").mkdir()
        (self.folder / "out/profile.csv").write_text("1\n" * 9)
        words = settings("tasep.sites=10", "tasep.rates=out/profile.csv")
        self.yoke("run", INPUTS / "tasep.toml", "--out", "out", *words, status=2)
        self.assertEqual(self.contents("out"), {"profile.csv": b"1\n" * 9})

    def test_a_result_that_the_user_has_edited_is_the_users(self):
        longer = settings("evolve.generations=8")
        for name in ("deck.toml", "policy.json", "history.csv", "report.html"):
            self.run_deck(name + "-run")
            with (self.folder / f"{name}-run" / name).open("a") as file:
                file.write("# my notes\n")
            before = self.contents(name + "-run")
            for words in (["--force"], ["--resume", *longer]):
                done = self.yoke("run", "deck.toml", "--out", name + "-run", *words, status=2)
                self.assertIn(f"{name} has been changed", done.stderr)
            self.assertEqual(self.contents(name + "-run"), before)
            (self.folder / f"{name}-run" / name).rename(self.folder / "kept")
            self.assertEqual(self.run_deck(name + "-run", "--resume", *longer)["resumed_from"], 6)

    def test_the_stored_deck_may_be_edited_to_extend_its_run(self):
        self.run_deck("run")
        deck = self.folder / "run/deck.toml"
        deck.write_text(deck.read_text().replace("generations = 6", "generations=8"))
        self.assertEqual(self.run_deck("run", "--resume", deck=deck)["step"], 8)

    def test_a_file_that_comes_during_the_run_stays(self):
        process = self.start_endless_run("run")
        (self.folder / "run/policy.json").write_text("mine")
        process.terminate()
        self.assertEqual(process.wait(), 2)
        self.assertEqual(self.contents("run")["policy.json"], b"mine")
        self.assertIn("checkpoint.h5", self.contents("run"))

    def test_a_drawing_replaces_only_a_drawing(self):
        (self.folder / "logo.svg").write_text("<svg/>")
        for name in ("deck.toml", "logo.svg"):
            before = self.contents(".")
            self.yoke("check", "deck.toml", "--draw", name, status=2)
            self.assertEqual(self.contents("."), before)
        self.yoke("check", "deck.toml", "--draw", "a.svg")
        self.yoke("check", "deck.toml", "--draw", "a.svg", "--set", "task.creature=car")
        self.assertIn(b"chassis", self.contents(".")["a.svg"])

    def test_compare_refuses_a_deeply_nested_summary(self):
        summary = self.run_deck("run")
        nested = json.dumps(summary | {"backend": "X"}).replace('"X"', "[" * 10**6 + "]" * 10**6)
        (self.folder / "run/summary.json").write_text(nested)
        self.assertIn("nested", self.yoke("compare", "run", "run", status=2).stderr)


class Force(ProgramTest):
    def start_forced(self, *words):
        command = [YOKE, "run", "deck.toml", "--out", "run", "--force", *ENDLESS, *words]
        process = subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        self.assertIn("generation 1,", process.stderr.readline())
        return process

    def visible(self):
        return {name: data for name, data in self.contents("run").items() if name[0] != "."}

    def test_a_killed_or_failed_run_leaves_the_old_one_whole(self):
        self.run_deck("run")
        before = self.visible()
        process = self.start_forced(*settings("evolve.start=run"))
        process.kill()
        process.wait()
        self.assertEqual(self.visible(), before)

        greets_and_dies = """print('{"protocol": 1, "observations": 1, "actions": 1}')"""
        command = json.dumps([sys.executable, "-c", greets_and_dies])
        deck = f'workload = "evolve"\ntask.kind = "external"\ntask.command = {command}'
        (self.folder / "dies.toml").write_text(deck)
        done = self.yoke("run", "dies.toml", "--out", "run", "--force", status=1)
        self.assertIn("The earlier results in run stay", done.stderr)
        self.assertEqual(self.visible(), before)

    def test_a_run_that_starts_from_its_own_folder_stops_and_resumes(self):
        for start in ("", "/policy-2.json"):
            self.run_deck("run", "--force", *settings("evolve.repeats=3"))
            self.run_deck("copy", "--force", *settings("evolve.repeats=3"))
            process = self.start_forced(*settings(f"evolve.start=run{start}"))
            process.terminate()
            self.assertEqual(process.wait(), 143)
            stopped = {"checkpoint.h5", "deck.toml", "history.csv", "policy.json", "report.html"}
            self.assertEqual(set(self.visible()), stopped)
            end = settings(f"evolve.generations={self.history_rows('run') + 2}")
            expected = self.digest(*end, *settings(f"evolve.start=copy{start}"))
            again = settings(f"evolve.start=run{start}")
            self.assertEqual(self.run_deck("run", "--resume", *end, *again)["digest"], expected)

    @needs_mpi
    def test_ranks_replace_a_run_and_mend_it(self):
        self.run_deck("run", *settings("evolve.repeats=2"))
        expected = self.digest(*settings("seed=9"))
        for seconds in (0, 60):
            words = settings("seed=9", f"checkpoint.seconds={seconds}")
            self.assertEqual(self.run_deck("run", "--force", *words, ranks=2)["digest"], expected)
        (self.folder / "run/policy.json").unlink()
        self.run_deck("run", "--resume", *words, ranks=2)
        self.assertEqual(set(self.contents("run")), set(self.contents("any")))
        self.assertEqual(self.contents("run")["policy.json"], self.contents("any")["policy.json"])


class Stops(ProgramTest):
    def test_a_stopped_run_has_its_best_policy_and_a_report(self):
        process = self.start_endless_run("run", *settings("evolve.repeats=2"))
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), 130)
        files = self.contents("run")
        self.assertNotIn("summary.json", files)
        self.assertIn(b"not finished", files["report.html"])
        self.assertIn(files["policy.json"], (files["policy-1.json"], files["policy-2.json"]))

        process = self.start_endless_run("one")
        process.terminate()
        process.wait()
        self.digest(*settings("evolve.start=one/policy.json"))
        best = self.rows("one/history.csv")[-1]["best_fitness"]
        self.assertEqual(self.rows("any/history.csv")[0]["validation_fitness"], best)

    def test_an_extension_that_is_stopped_or_killed_is_not_finished(self):
        for number in (signal.SIGTERM, signal.SIGKILL):
            self.run_deck("run", "--force")
            process = self.start_run("run", "--resume", *ENDLESS, rows=9)
            process.send_signal(number)
            process.wait()
            self.assertNotIn("summary.json", self.contents("run"))
            self.yoke("compare", "run", "run", status=2)
            if number == signal.SIGTERM:
                self.assertNotIn("results.h5", self.contents("run"))

    def test_a_resume_writes_missing_results_again_and_no_others(self):
        for name, (deck, small) in SMALL.items():
            words = ["run", deck, "--out", name, *settings(*small)]
            self.yoke(*words)
            whole = self.contents(name)
            lost = ["results.h5", "report.html", "history.csv", "deck.toml"]
            for file in lost + self.summary(name)["files"]:
                (self.folder / name / file).unlink()
                self.assertIn(f"Wrote again: {file}.", self.yoke(*words, "--resume").stderr)
                again = self.contents(name)
                self.assertEqual(again.keys(), whole.keys())
                for other in set(whole) - {"results.h5", "report.html", ".yoke-manifest"}:
                    self.assertEqual(again[other], whole[other], (name, file, other))


class StoredDeck(ProgramTest):
    def extend(self, *words, status=0):
        words = ["--resume", *settings("evolve.generations=8", *words)]
        return self.yoke("run", "deck.toml", "--out", "run", *words, status=status).stderr

    def test_keys_that_are_not_set_keep_their_values(self):
        for first, again in [
            (["es.sigma=0.3", "task.stall_steps=7"], []),
            (["body.hull.mass=9"], []),
            (["task.creature=car"], []),
            (["task.fall_penalty=3", "task.creature=car"], ["task.creature=car"]),
        ]:
            self.run_deck("run", "--force", *settings(*first))
            message = self.extend(*again)
            expected = self.digest(*settings("evolve.generations=8", *first))
            self.assertEqual(self.summary("run")["digest"], expected)
            self.assertIn("keep their values from the stored deck", message)
        self.assertIn(": task.fall_penalty = 3.", message)

    def test_it_names_only_the_keys_whose_defaults_differ(self):
        self.run_deck("run", *settings("es.sigma=0.3"))
        self.assertIn("stored deck: es.sigma = 0.3 (default 0.1).\n", self.extend())
        self.run_deck("run", "--force")
        self.assertNotIn("stored deck", self.extend("evolve.transfer=pinned"))

    def test_what_the_user_sets_is_never_passed_over(self):
        self.run_deck("run")
        self.assertIn("terrain.kind was", self.extend("task.creature=hardcore", status=2))
        self.assertIn("body.hull.mass was not set", self.extend("body.hull.mass=9", status=2))
        (self.folder / "deck.toml").write_text(SMALL_DECK + "[es]\nsigma = 0.2")
        self.assertIn("es.sigma was 0.1", self.extend(status=2))
