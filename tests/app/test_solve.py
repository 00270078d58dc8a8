import json
import os
import shutil
import subprocess
import time
import unittest
from pathlib import Path
from subprocess import DEVNULL

import h5py
import numpy as np
from harness import OTHER, YOKE, ProgramTest, needs_other_build, settings

DATA = os.environ.get("YOKE_TEST_DATA")
HEADER = "%%MatrixMarket matrix coordinate real general\n"
SPRINGS = HEADER + "3 3 7\n1 1 2\n1 2 -1\n2 1 -1\n2 2 2\n2 3 -1\n3 2 -1\n3 3 2\n"
ENDLESS = settings("solve.method=jacobi", "solve.grid=120", "solve.save_every=3")


def product(path, x):
    """A Matrix Market file times a vector, by a reader of the test's own."""
    lines = path.read_text().splitlines()
    entries = np.array([line.split() for line in lines if not line.startswith("%")][1:], float)
    rows, columns = entries[:, :2].astype(int).T - 1
    values = entries[:, 2] if entries.shape[1] > 2 else np.ones(len(rows))
    out = np.bincount(rows, values * x[columns], len(x))
    if "symmetric" in lines[0]:
        out += np.bincount(columns, values * x[rows] * (rows != columns), len(x))
    return out


class Solve(ProgramTest):
    deck = 'workload = "solve"\n'

    def array(self, out, name):
        with h5py.File(self.folder / out / "results.h5") as arrays:
            return arrays[name][:]

    def write(self, name, text):
        (self.folder / name).write_bytes(text.encode())

    def refusal(self, *assignments):
        return self.yoke("run", "deck.toml", *settings(*assignments), status=2).stderr

    @unittest.skipUnless(DATA, "YOKE_TEST_DATA is not set")
    def test_residuals_on_public_matrices_are_as_reported(self):
        converged = set()
        for path in Path(DATA, "matrices").glob("*.mtx"):
            for method in (
                ("cg", "bicgstab") if path.stem in ("494_bus", "karate") else ["bicgstab"]
            ):
                for by in ("fused", "library"):
                    words = settings(f"solve.matrix={path}", f"solve.method={method}")
                    words += settings(f"solve.product={by}", "solve.max_iterations=6000")
                    command = [YOKE, "run", "deck.toml", "--out", "run", "--force", *words]
                    done = subprocess.run(
                        command, cwd=self.folder, capture_output=True, check=False
                    )
                    results = json.loads((self.folder / "run/summary.json").read_text())["results"]
                    self.assertEqual(done.returncode, results["reason"] != "converged", done.stderr)
                    x = np.array([float(row["value"]) for row in self.rows("run/solution.csv")])
                    residual = np.linalg.norm(1 - product(path, x)) / len(x) ** 0.5
                    if results["reason"] == "converged":
                        self.assertLess(residual, 1e-8)
                        converged.add((path.stem, method, by))
                    if abs(x).max() < 1e9:  # Past that, rounding decides the residual.
                        self.assertAlmostEqual(results["residual"] / residual, 1, delta=0.01)
        self.assertEqual(sum(name == "494_bus" for name, *_ in converged), 4)

    def test_the_files_hold_the_solution_the_frames_and_their_statistics(self):
        saving = settings("solve.grid=31", "solve.save_every=1")
        results = self.run_deck("run", *saving)["results"]
        frames = self.array("run", "frames")
        self.assertEqual(frames.shape, (results["iterations"], 961))
        self.assertEqual(len(self.rows("run/history.csv")), results["iterations"])
        solution = self.rows("run/solution.csv")
        self.assertEqual([row["row"] for row in solution], [str(i + 1) for i in range(961)])
        self.assertEqual([float(row["value"]) for row in solution], list(frames[-1]))
        self.assertIn(results["pace"], ("compute", "copy", "write"))

        shutil.move(self.folder / "run", self.folder / "moved")
        np.testing.assert_array_equal(self.array("moved", "frames"), frames)

        less = settings("solve.precision=float32", "solve.stride=4", "solve.save_every=2")
        self.run_deck("less", *saving, *less)
        sampled = frames.reshape(-1, 31, 31)[1::2, ::4, ::4].astype(np.float32)
        np.testing.assert_array_equal(self.array("less", "frames"), sampled.reshape(-1, 64))

        self.run_deck("few", *saving, *settings("solve.save=statistics", "solve.quantiles=0.123"))
        np.testing.assert_array_equal(self.array("few", "frame_median"), np.median(frames, 1))
        listed = [float(row["quantile_0.123"]) for row in self.rows("few/statistics.csv")]
        np.testing.assert_allclose(listed, np.quantile(frames, 0.123, 1), rtol=1e-14)

    def test_threads_and_overlap_change_nothing(self):
        words = settings("solve.grid=100", "solve.method=bicgstab")
        digests = {self.digest(*words, threads=threads) for threads in (1, 2, 5)}
        digests.add(self.digest(*words, *settings("solve.overlap=false")))
        self.assertEqual(len(digests), 1)

    @needs_other_build
    def test_another_build_agrees_and_shares_checkpoints(self):
        for method, grid in (("cg", 800), ("bicgstab", 90), ("jacobi", 12), ("gmres", 90)):
            words = settings(f"solve.method={method}", f"solve.grid={grid}", "solve.tolerance=1e-3")
            words += settings("solve.save_every=50", "solve.save=statistics", "solve.restart=20")
            expected = self.digest(*words, program=OTHER, threads=8)
            self.digest(*words, *settings("solve.max_iterations=9"), status=1, program=OTHER)
            self.assertEqual(self.run_deck("any", "--resume", *words)["digest"], expected)

    def test_a_limit_exits_with_1_and_its_results_and_can_be_raised(self):
        short = self.run_deck("run", *settings("solve.max_iterations=20"), status=1)["results"]
        self.assertEqual((short["reason"], short["iterations"]), ("limit", 20))
        self.assertEqual(len(self.rows("run/solution.csv")), 128 * 128)
        raised = settings("solve.max_iterations=1000")
        self.assertEqual(self.run_deck("run", "--resume", *raised)["digest"], self.digest())

    def expect_whole_frames_after_resume(self, iterations):
        words = [*ENDLESS, *settings(f"solve.max_iterations={iterations}")]
        resumed = self.run_deck("run", "--resume", *words, status=1)
        self.assertEqual(resumed["digest"], self.digest(*words, status=1))
        frames = self.array("run", "frames")
        self.assertEqual(len(np.unique(frames.sum(1))), iterations // 3)
        np.testing.assert_array_equal(frames, self.array("any", "frames"))
        return resumed["resumed_from"]

    def test_after_kills_every_frame_is_there_once(self):
        for kill, seconds in enumerate((0, 0.02, 60, 0)):
            every = settings(f"checkpoint.seconds={seconds}")
            before = self.history_rows("run")
            process = self.start_run("run", "--resume", *ENDLESS, *every)
            while self.history_rows("run") < before + 150 + 37 * kill:
                time.sleep(0.001)
            process.kill()
            process.wait()
        self.assertGreater(self.expect_whole_frames_after_resume(self.history_rows("run") + 300), 0)

    def test_a_full_disk_leaves_a_checkpoint_that_resumes(self):
        done = self.yoke(
            "run", "deck.toml", "--out", "run", *ENDLESS, status=1, file_limit=3_000_000
        )
        self.assertRegex(done.stderr, "(?s)too large.*after a checkpoint")
        self.assertGreater(self.expect_whole_frames_after_resume(600), 0)

    def test_lost_frames_are_named(self):
        self.run_deck("run", *ENDLESS, *settings("solve.max_iterations=90"), status=1)
        (self.folder / "run/frames/01.h5").unlink()
        words = ["--resume", *ENDLESS, *settings("solve.max_iterations=200")]
        done = self.yoke("run", "deck.toml", "--out", "run", *words, status=2)
        self.assertRegex(done.stderr, "counts 30 frames.*01.h5")

    def test_memory_does_not_grow_with_the_frames(self):
        def peak_kilobytes(frames):
            words = settings(
                "solve.grid=400", "solve.save_every=1", f"solve.max_iterations={frames}"
            )
            command = [YOKE, "run", "deck.toml", "--force", *words]
            with subprocess.Popen(
                command, cwd=self.folder, stdout=DEVNULL, stderr=DEVNULL
            ) as process:
                return os.wait4(process.pid, 0)[2].ru_maxrss

        self.assertLess(peak_kilobytes(300) - peak_kilobytes(30), 10_000)  # Of 350,000 written.

    def test_a_right_hand_side_reads_as_users_save_it(self):
        self.write("a.mtx", SPRINGS)
        for text in (
            "0.5\n0\n1.5\n",
            "0.5 0 1.5",
            "\ufeffLoads\r\n\r\nRow;Value\r\n3;1,5\r\n1;0,5\r\n2;0\r\n;\r\n",
            "row\tvalue\n0\t0.5\n1\t0\n2\t1.5\n",
            "%%MatrixMarket matrix array real general\n3 1\n0.5\n0\n1.5\n",
            HEADER + "3 1 2\n1 1 0.5\n3 1 1.5\n",
        ):
            self.write("b.txt", text)
            self.digest(*settings("solve.matrix=a.mtx", "solve.rhs=b.txt"))
            np.testing.assert_allclose(self.array("any", "solution"), [0.75, 1, 1.25], err_msg=text)

    def test_several_right_hand_sides_read_in_each_form_and_solve_as_they_would_alone(self):
        self.write("a.mtx", SPRINGS)
        self.write("one.txt", "0.5\n0\n1.5\n")
        self.write("two.txt", "1\n0\n1\n")
        keys = settings("solve.matrix=a.mtx", "solve.rhs=b.txt")
        expected = self.digest(*keys, *settings('solve.rhs=["one.txt", "two.txt"]'))
        np.testing.assert_allclose(self.array("any", "solution"), [[0.75, 1, 1.25], [1, 1, 1]])
        self.assertEqual(list(self.rows("any/solution.csv")[0]), ["row", "value1", "value2"])
        for text in (
            "0.5 1\n0 0\n1.5 1\n",
            "1,0.5,1\n2,0,0\n3,1.5,1\n",
            "b10,b9,row\n1,0.5,1\n0,0,2\n1,1.5,3\n",
            '"","V1","V2"\n"1",0.5,1\n"2",0,0\n"3",1.5,1\n',
            "x;b_1;b_2\n7;0,5;1\n8;0;0\n9;1,5;1\n",
            "%%MatrixMarket matrix array real general\n3 2\n0.5\n0\n1.5\n1\n0\n1\n",
        ):
            self.write("b.txt", text)
            self.assertEqual(self.digest(*keys), expected, text)
        for text, cause in (
            ("x,y\n0.5,1\n0,0\n1.5,1\n", "which column"),
            ("1,0.5\n2,0\n2,1.5\n", "each must come once"),
            ("10,5\n20,0\n30,5\n", "decimal marks"),
        ):
            self.write("b.txt", text)
            self.assertIn(cause, self.refusal("solve.matrix=a.mtx", "solve.rhs=b.txt"))

    def test_a_series_goes_on_after_a_failure_and_resumes_after_its_limit(self):
        self.write("a.mtx", HEADER + "2 2 4\n1 1 1\n1 2 -1\n2 1 -1\n2 2 1\n")
        self.write("b.txt", "b1,b2\n1,1\n1,-1\n")
        keys = settings("solve.matrix=a.mtx", "solve.rhs=b.txt")
        done = self.yoke("run", "deck.toml", "--out", "both", *keys, status=1)
        self.assertIn("right-hand side 1 of 2: the matrix is singular", done.stderr)
        each = self.summary("both")["results"]["right_hand_sides"]
        self.assertEqual([side["reason"] for side in each], ["singular", "converged"])

        loads = np.random.default_rng(1).normal(size=(400, 3))
        loads[:, 0] = 0
        np.savetxt(self.folder / "b.txt", loads)
        keys = settings("solve.grid=20", "solve.rhs=b.txt")
        self.run_deck("run", *keys, *settings("solve.max_iterations=9"), status=1)
        self.assertTrue(np.isnan(self.array("run", "solution")[2]).all())
        again = self.run_deck("run", "--resume", *keys, *settings("solve.max_iterations=999"))
        self.assertEqual(again["digest"], self.digest(*keys))

    def test_a_start_from_an_earlier_run_saves_its_iterations(self):
        keys = settings("solve.grid=60")
        cold = self.run_deck("cold", *keys)["results"]["iterations"]
        self.run_deck("rough", *keys, *settings("solve.tolerance=1e-6"))
        warm = self.run_deck("warm", *keys, *settings("solve.start=rough"))["results"]
        self.assertLess(warm["iterations"], cold / 2)
        np.testing.assert_allclose(
            self.array("warm", "solution"), self.array("cold", "solution"), 1e-6
        )
        exact = self.run_deck("exact", *keys, *settings("solve.start=cold/solution.csv"))
        self.assertEqual(exact["results"]["iterations"], 0)
        self.assertIn("first guess has the wrong length", self.refusal("solve.start=cold"))

    def test_a_large_grid_takes_multigrid_unless_its_iterations_are_watched(self):
        quick = self.run_deck("quick", *settings("solve.grid=200"))["results"]
        self.assertEqual((quick["preconditioner"], quick["iterations"] < 10), ("multigrid", True))
        slow = self.run_deck("slow", *settings("solve.grid=200", "solve.save_every=100"))["results"]
        self.assertEqual(slow["preconditioner"], "none")
        np.testing.assert_allclose(
            self.array("quick", "solution"), self.array("slow", "solution"), 1e-6
        )

    def test_a_system_that_cannot_be_taken_is_refused_with_its_cause(self):
        matrix = "solve.matrix=a.mtx"
        self.write("a.mtx", SPRINGS.replace("2 1 -1", "2 1 -3"))
        self.assertRegex(
            self.refusal(matrix, "solve.method=cg"), r"not symmetric.*\(1, 2\).*bicgstab"
        )
        self.write("a.mtx", SPRINGS.replace("2 2 2", "2 2 0"))
        for key in ("method", "preconditioner"):
            self.assertIn(
                "row 2 has a zero on the diagonal", self.refusal(matrix, f"solve.{key}=jacobi")
            )
        self.write("a.mtx", SPRINGS.replace("2 2 2", "2 2 nan"))
        self.assertRegex(self.refusal(matrix), "a.mtx:6.*nan")
        self.write("a.mtx", SPRINGS)
        for text, cause in (
            ("1\n2\n", "2 values, where the matrix has 3"),
            ("1\nNaN\n3\n", "b.txt:2.*NaN"),
        ):
            self.write("b.txt", text)
            self.assertRegex(self.refusal(matrix, "solve.rhs=b.txt"), cause)
        self.assertIn(
            "solve.grid", self.refusal("solve.grid=31000", "solve.save_every=1", "solve.ring=256")
        )

    def test_a_changed_system_does_not_resume(self):
        self.write("a.mtx", SPRINGS)
        words = settings("solve.matrix=a.mtx", "solve.method=jacobi")
        self.run_deck("run", *words, *settings("solve.max_iterations=3"), status=1)
        self.write("a.mtx", SPRINGS.replace("2 2 2", "2 2 3"))
        done = self.yoke("run", "deck.toml", "--out", "run", "--resume", *words, status=2)
        self.assertIn("has changed", done.stderr)
