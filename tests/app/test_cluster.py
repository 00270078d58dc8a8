"""Launchers, shared file systems and Slurm, each faked."""

import os
import pty
import signal
import subprocess
import time
import unittest
from unittest import mock

from harness import MPIRUN, ROOT, YOKE, ProgramTest, needs_mpi, settings

MOUNT_TOOL = os.environ.get("YOKE_MOUNT_TOOL")
ENDLESS = settings("evolve.generations=1e6")


def environment(**variables):
    return mock.patch.dict(os.environ, variables)


class Launchers(ProgramTest):
    def test_a_run_that_is_typed_in_the_shell_of_srun_is_alone(self):
        expected = self.digest()
        step = {"SLURM_STEP_NUM_TASKS": "4", "SLURM_PTY_PORT": "4242", "SLURM_TASK_PID": "1"}
        step |= {"SLURM_JOBID": "7", "SLURM_STEP_ID": "0", "SLURM_NODELIST": "node1"}
        for more in ({}, {"PMI_SIZE": "4", "PMI_RANK": "0"}, {"PMIX_RANK": "0"}):
            leader, terminal = pty.openpty()
            self.addCleanup(os.close, leader)
            self.addCleanup(os.close, terminal)
            done = subprocess.run(
                ["setsid", "--ctty", "--wait", YOKE, "run", "deck.toml", "--force", "--out", "run"],
                cwd=self.folder,
                env={**os.environ, **step, **more},
                stdin=terminal,
                capture_output=True,
                text=True,
            )
            self.assertEqual(done.returncode, 0, done.stderr)
            summary = self.summary("run")
            self.assertEqual((summary["ranks"], summary["digest"]), (1, expected))

    def test_the_launcher_of_another_mpi_is_refused_unless_each_is_to_be_alone(self):
        expected = self.digest()
        with environment(PMI_SIZE="3", PMI_RANK="1", MPI_LOCALNRANKS="3"):
            done = self.yoke("run", "deck.toml", "--out", "run", status=2)
            self.assertRegex(done.stderr, "a launcher started 3 processes .*--no-mpi")
            self.assertFalse((self.folder / "run").exists())
            self.assertEqual(self.digest("--no-mpi"), expected)

    @needs_mpi
    def test_mpirun_counts_within_a_step_of_slurm(self):
        with environment(SLURM_STEP_NUM_TASKS="1"):
            self.assertEqual(self.run_deck("run", ranks=2, threads=1)["ranks"], 2)

    @needs_mpi
    def test_ranks_count_their_gpus_and_share_an_evaluator(self):
        command = [*MPIRUN, "-n", "3", f"{YOKE}_tests", "--gtest_filter=ThreeRanks.*"]
        with environment(OMP_NUM_THREADS="1", GTEST_COLOR="no"):
            done = subprocess.run(command, capture_output=True, text=True, timeout=120)
        self.assertEqual(done.stdout.count("[  PASSED  ] 2 tests"), 3, done.stdout + done.stderr)


@unittest.skipUnless(MOUNT_TOOL, "YOKE_MOUNT_TOOL names no library")
class SharedFolders(ProgramTest):
    def elsewhere(self, flock):
        return environment(LD_PRELOAD=MOUNT_TOOL, YOKE_FLOCK=flock)

    def claims(self, out):
        return list((self.folder / out).glob(".*.yoke-claim"))

    def age_claims(self, out, seconds):
        [claim] = self.claims(out)
        os.utime(claim, (time.time() - seconds,) * 2)

    def test_a_run_needs_no_flock_and_leaves_no_claim(self):
        with self.elsewhere("none"):
            digest = self.run_deck("run")["digest"]
        self.assertEqual((digest, self.claims("run")), (self.digest(), []))

    def test_a_folder_in_use_on_another_machine_is_refused(self):
        for flock in ("none", "local"):
            with self.subTest(flock), self.elsewhere(flock):
                first = self.start_endless_run(flock)
                done = self.yoke("run", "deck.toml", "--out", flock, "--force", status=2)
                self.assertIn("in use by another run", done.stderr)
                first.terminate()
                self.assertEqual(first.wait(), 143)

    def test_of_runs_that_start_together_at_most_one_goes_on(self):
        command = [YOKE, "run", "deck.toml", "--out", "run", "--resume", *ENDLESS]
        with self.elsewhere("local"), environment(OMP_NUM_THREADS="1"):
            runs = [
                subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL)
                for _ in range(4)
            ]
        for run in runs:
            self.addCleanup(run.wait)
            self.addCleanup(run.kill)
        end = time.monotonic() + 60
        while sum(run.poll() is None for run in runs) > 1 and time.monotonic() < end:
            time.sleep(0.05)
        self.assertGreaterEqual([run.poll() for run in runs].count(2), 3)

    def test_a_dead_runs_folder_is_free_when_its_lease_ends(self):
        with self.elsewhere("none"):
            first = self.start_endless_run("run")
            first.kill()
            first.wait()
            self.age_claims("run", 28)
            digest = self.run_deck("run", "--force")["digest"]
        self.assertEqual((digest, self.claims("run")), (self.digest(), []))

    def test_a_suspended_run_that_lost_its_folder_writes_no_more(self):
        with self.elsewhere("local"):
            first = self.start_endless_run("run")
            first.send_signal(signal.SIGSTOP)
            time.sleep(3.5)  # For three seconds a run trusts its last renewal.
            self.age_claims("run", 40)
            self.run_deck("run", "--force")
        before = self.contents("run")
        first.send_signal(signal.SIGCONT)
        self.assertEqual(first.wait(), 1)
        self.assertEqual(self.contents("run"), before)


class SlurmExample(ProgramTest):
    def submit(self, left, *words):
        """Runs the script with so much time left. Returns what it gave sbatch, and its outcome."""
        commands = {
            "srun": f'shift 3; exec "{YOKE}" "$@"',
            "squeue": f"case $3 in *%L) echo {left};; *%l) echo 2:00:00;; *) echo '(null)';; esac",
            "sbatch": 'printf "%s\\n" "$@"',
        }
        for name, text in commands.items():
            (self.folder / name).write_text(f"#!/bin/sh\n{text}\n")
            (self.folder / name).chmod(0o755)
        job = {"SLURM_CPUS_PER_TASK": "2", "SLURM_JOB_NUM_NODES": "5", "SLURM_JOB_ACCOUNT": "a b"}
        done = subprocess.run(
            ["bash", ROOT / "examples/slurm.sbatch", "deck.toml", *words],
            cwd=self.folder,
            env={**os.environ, **job, "PATH": f"{self.folder}:{os.environ['PATH']}"},
            capture_output=True,
            text=True,
        )
        return done.stdout.splitlines(), done

    def test_it_submits_itself_again_with_the_options_of_both_commands(self):
        words = [*ENDLESS, "--out", "my run"]
        again, _ = self.submit("0:05", *words)
        self.assertLessEqual({"--time=2:00:00", "--nodes=5", "--account=a b"}, set(again))
        self.assertEqual(again[-6:], [str(ROOT / "examples/slurm.sbatch"), "deck.toml", *words])
        self.assertNotIn("(null)", "".join(again))

    def test_it_ends_when_the_time_allows_no_progress(self):
        again, done = self.submit("0:01", *settings("evolve.population=20000"))
        self.assertEqual((again, done.returncode), ([], 1))
        self.assertIn("the walltime of 1 s is too short", done.stderr)

    def test_it_ends_with_the_run(self):
        again, done = self.submit("UNLIMITED")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("--nodes=5", again)
