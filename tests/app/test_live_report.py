"""A report that is renewed as the run goes must cost the folder none of its promises."""

import resource
import subprocess

import h5py
from harness import INPUTS, YOKE, ProgramTest, settings


class LiveReport(ProgramTest):
    def test_a_killed_run_owns_its_report_and_resumes_to_the_same_digest(self):
        process = self.start_endless_run("run")
        self.await_report(process)
        process.kill()
        process.wait()
        self.assertNotIn("policy.json", self.contents("run"))
        self.assertEqual(
            self.run_deck("run", "--resume", *settings("evolve.generations=6"))["digest"],
            self.digest(),
        )
        self.assertNotIn(b"Running, at step", self.contents("run")["report.html"])

    def test_an_extension_that_fails_brings_the_finished_report_back(self):
        self.run_deck("run")
        before = self.contents("run")
        process = self.start_endless_run("run", "--resume")
        self.await_report(process)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1000, 1000))
        self.assertEqual(process.wait(), 1)
        self.assertEqual(self.contents("run"), before)

    def test_force_leaves_the_earlier_report_until_its_first_checkpoint(self):
        self.run_deck("run")
        process = self.start_endless_run("run", "--force", *settings("checkpoint.seconds=3"))
        self.await_report(process)
        self.assertFalse((self.folder / "run/summary.json").exists())

    def test_an_edited_report_stays_and_the_run_goes_on(self):
        words = [YOKE, "run", "deck.toml", "--out", "run", *settings("evolve.generations=1e6")]
        process = subprocess.Popen(words, cwd=self.folder, stderr=subprocess.PIPE, text=True)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        self.await_report(process)
        (self.folder / "run/report.html").write_text("mine")
        self.assertIn(
            "has been changed", next(line for line in process.stderr if "Warning" in line)
        )
        next(line for line in process.stderr if "generation" in line)
        self.assertEqual((self.folder / "run/report.html").read_text(), "mine")

    def test_a_solver_loses_no_frame_to_it(self):
        (self.folder / "deck.toml").write_text((INPUTS / "solve.toml").read_text())
        slow = settings("solve.method=jacobi", "solve.grid=200", "solve.tolerance=1e-14")
        slow += settings("solve.save_every=50", "solve.stride=8")
        process = self.start_run("run", *slow, *settings("solve.max_iterations=1e6"))
        self.await_report(process)
        process.terminate()
        process.wait()
        iterations = int(self.rows("run/history.csv")[-1]["iteration"]) + 100
        slow += settings(f"solve.max_iterations={iterations}")
        self.assertGreater(self.run_deck("run", "--resume", *slow, status=1)["resumed_from"], 0)
        self.run_deck("straight", *slow, status=1)
        with (
            h5py.File(self.folder / "run/results.h5") as watched,
            h5py.File(self.folder / "straight/results.h5") as straight,
        ):
            self.assertEqual(len(watched["frames"]), iterations // 50)
            self.assertTrue((watched["frames"][:] == straight["frames"][:]).all())
