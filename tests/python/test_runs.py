import contextlib
import html
import io
import os
import re
import shutil
import tomllib
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import yoke
from support import ROOT, SMALL, InFolder

RELEASED = Path(os.environ.get("YOKE_TEST_DATA", "/nowhere/data")).parent / "released"


def quiet(deck, out=None, **options):
    return yoke.run(deck, out, progress=False, **options)


class Runs(InFolder):
    def test_a_path_and_a_dict_give_the_commands_digest(self):
        for name, changes in {
            "lander": {"evolve.generations": 3},
            "walker-ga": {"evolve.generations": 2, "task.steps": 50},
            "life": {"life.steps": 20},
            "network": {"network.steps": 20},
            "solve": {"solve.grid": 20},
        }.items():
            with self.subTest(name):
                path = yoke.example(name)
                expected = self.summary_of(path, *(f"{k}={v}" for k, v in changes.items()))
                for deck in path, tomllib.loads(path.read_text()):
                    self.assertEqual(quiet(deck, set=changes).summary["digest"], expected["digest"])

    def test_a_run_has_its_folders_contents_and_keeps_them(self):
        run = quiet(SMALL, "a", set={"controller": {"cell": "gru", "hidden": np.int64(3)}})
        loaded = yoke.load("a")
        quiet(SMALL, "a", force=True, set={"seed": 9})
        for one in run, loaded:
            self.assertEqual(one.summary["seed"], 3)
            self.assertEqual(one.policy.states, 3)
            self.assertEqual(len(one.history["best_fitness"]), 6)
            np.testing.assert_array_equal(one.history["steps"], one.arrays["history_steps"])
            score = one.summary["results"]["test_fitness"]
            self.assertAlmostEqual(one.arrays["test_reward"].mean(), score, 5)
        page = html.unescape(
            re.fullmatch(
                '<iframe .*?srcdoc="([^"]*)"></iframe>', yoke.load("a")._repr_html_(), re.S
            )[1]
        )
        self.assertEqual(page, Path("a/report.html").read_text())

    def test_without_a_folder_each_run_gets_a_new_one(self):
        self.assertEqual([quiet(SMALL).folder.name for _ in range(2)], ["run", "run-2"])
        self.assertRaises(ValueError, quiet, SMALL, set={"no.such": 1})
        self.assertEqual(sorted(os.listdir("runs")), ["run", "run-2"])

    @unittest.skipUnless(RELEASED.is_dir(), "there are no stored runs beside YOKE_TEST_DATA")
    def test_every_released_run_loads(self):
        folders = [path.parent for path in RELEASED.glob("**/summary.json")]
        self.assertGreater(len(folders), 5)
        for number, folder in enumerate(folders):
            with self.subTest(folder.name):
                run = yoke.load(shutil.copytree(folder, str(number)))
                self.assertGreater(len(run.arrays), 0)
                self.assertEqual(run.policy is not None, run.summary["workload"] == "evolve")

    def test_progress_comes_on_the_callers_thread_which_may_use_yoke(self):
        seen = []

        def watch(now):
            seen.append((now.fraction, yoke.solve([[2]], [now.work]).x[0] * 2 - now.work))

        with contextlib.redirect_stderr(io.StringIO()) as shown:
            digest = yoke.run(SMALL, progress=watch).summary["digest"]
            self.assertEqual(shown.getvalue(), "")
            self.assertEqual(yoke.run(SMALL).summary["digest"], digest)
        self.assertIn("The champion scores", shown.getvalue())
        np.testing.assert_allclose(seen, [(i / 6, 0) for i in range(1, 7)], atol=1e-6)

    def test_a_quiet_run_still_warns(self):
        with self.assertWarnsRegex(UserWarning, "ga.sigma has no effect"):
            quiet(SMALL, set={"ga.sigma": 1})

    def test_an_error_in_the_callback_leaves_a_checkpoint(self):
        with self.assertRaises(ZeroDivisionError):
            yoke.run(SMALL, "a", progress=lambda now: 1 / (now.fraction < 0.5))
        stopped = yoke.load("a")
        self.assertEqual((stopped.finished, len(stopped.history["steps"])), (False, 3))
        self.assertRaisesRegex(ValueError, "resume=True", lambda: stopped.summary)
        resumed = quiet(SMALL, "a", resume=True).summary
        self.assertEqual(
            (resumed["resumed_from"], resumed["digest"]), (3, quiet(SMALL).summary["digest"])
        )

    def test_any_thread_may_call(self):
        with ThreadPoolExecutor(3) as pool:
            digests = set(pool.map(lambda _: quiet(SMALL).summary["digest"], range(3)))
        self.assertEqual(digests, {quiet(SMALL).summary["digest"]})

    def test_text_stays_text(self):
        name = 'a "b" \\ \u00e9\U0001f600\n'
        shutil.copy(yoke.example("hough").with_name("hough.png"), name + ".png")
        deck = {"workload": "hough", "hough": {"image": Path(name + ".png")}}
        self.assertEqual(quiet(deck, name).folder.name, name)

    def test_bad_arguments_are_named(self):
        quiet(SMALL, "taken")
        endless = {}
        endless["a"] = endless
        self.assert_refused(
            [
                (TypeError, "path or a dict", lambda: quiet(3)),
                (ValueError, "missing.toml", lambda: quiet("missing.toml")),
                (
                    ValueError,
                    "evolve.population",
                    lambda: quiet(SMALL, set={"evolve.populaton": 4}),
                ),
                (
                    ValueError,
                    "evolve.population",
                    lambda: quiet(SMALL, set={"evolve.population": "x"}),
                ),
                (TypeError, "seed must be", lambda: quiet(SMALL, set={"seed": None})),
                (ValueError, "64 bits", lambda: quiet(SMALL, set={"seed": 2**70})),
                (TypeError, "set must be a dict", lambda: quiet(SMALL, set=["seed=1"])),
                (ValueError, "no deck has", lambda: quiet(endless)),
                (ValueError, "already holds a run", lambda: quiet(SMALL, "taken")),
                (ValueError, "needs the run's folder", lambda: quiet(SMALL, resume=True)),
                (TypeError, "progress", lambda: yoke.run(SMALL, progress="yes")),
                (
                    ValueError,
                    "memory",
                    lambda: quiet(
                        SMALL, set={"evolve.population": 10**6, "controller.hidden": 999}
                    ),
                ),
                (ValueError, "holds no run", lambda: yoke.load(".")),
                (ValueError, "no example", lambda: yoke.example("../walker")),
                (
                    RuntimeError,
                    "not converged",
                    lambda: quiet(yoke.example("solve"), set={"solve.max_iterations": 2}),
                ),
            ]
        )


class Process(InFolder):
    def test_ctrl_c_checkpoints_and_other_threads_run_meanwhile(self):
        done = self.script("""
            import os, pathlib, signal, threading, time, yoke

            def interrupt():
                history = pathlib.Path("a/history.csv")
                while not history.exists() or history.read_text().count("\\n") < 5:
                    time.sleep(0.01)
                os.kill(os.getpid(), signal.SIGINT)

            signal.signal(signal.SIGINT, signal.default_int_handler)
            threading.Thread(target=interrupt).start()
            try:
                yoke.run(SMALL, "a", {"evolve.generations": 10**6}, progress=False)
            except KeyboardInterrupt as stop:
                print(*stop.__notes__)
        """)
        self.assertIn("resume=True", done.stdout)
        longer = {"evolve.generations": len(yoke.load("a").history["steps"]) + 2}
        resumed = quiet(SMALL, "a", set=longer, resume=True).summary
        self.assertGreaterEqual(resumed["resumed_from"], 4)
        self.assertEqual(resumed["digest"], quiet(SMALL, set=longer).summary["digest"])

    def test_ctrl_c_stops_a_long_kernel(self):
        self.script("""
            import os, signal, threading, numpy, yoke

            signal.signal(signal.SIGINT, signal.default_int_handler)
            network = yoke.Network(numpy.eye(50))
            for call in lambda: yoke.tasep(10_000, time=1e11), lambda: network.step(10**12):
                threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
                try:
                    call()
                    raise SystemExit("it was not interrupted")
                except KeyboardInterrupt:
                    assert yoke.solve([[2]], [4]).x[0] == 2
        """)

    def test_importing_and_running_leave_the_process_alone(self):
        done = self.script("""
            import os, re, gymnasium, h5py

            def state():
                status = open("/proc/self/status").read()
                # The C library takes signals 32 and 33 for its threads.
                found = re.findall(r"Sig(?:Ign|Cgt):\\s(.*)", status)
                masks = [int(mask, 16) & 0x7FFFFFFF for mask in found]
                return masks, dict(os.environ), os.getpid()

            before = state()
            print("once")
            import yoke
            yoke.run(SMALL, progress=False)
            assert state() == before, (state(), before)
        """)
        self.assertEqual(done.stdout, "once\n")

    def test_it_works_before_and_after_pytorch(self):
        uses = [
            "import yoke; print(yoke.run(SMALL, progress=False).summary['digest'])",
            "import torch; assert (torch.ones(300, 300) @ torch.ones(300, 300)).sum() == 27e6",
        ]
        digests = {self.script("\n".join(order * 2)).stdout for order in (uses, uses[::-1])}
        self.assertEqual(digests, {2 * f"{quiet(SMALL).summary['digest']}\n"})

    def test_a_daemon_threads_run_gets_a_checkpoint_at_exit(self):
        self.script("""
            import threading, yoke

            started = threading.Event()
            arguments = SMALL, "a", {"evolve.generations": 10**6}, lambda now: started.set()
            threading.Thread(target=yoke.run, args=arguments, daemon=True).start()
            started.wait()
        """)
        self.assertTrue(Path("a/checkpoint.h5").exists())

    def test_a_forked_child_plays_environments_and_is_told_about_the_rest(self):
        self.script("""
            import os, yoke

            inherited = yoke.VectorEnv("walker", 64)
            expected = inherited.reset(seed=1)[0]
            yoke.solve([[1]], [1])
            if os.fork() == 0:
                refusals = 0
                for call in inherited.reset, lambda: yoke.solve([[1]], [1]):
                    try:
                        call()
                    except RuntimeError as error:
                        refusals += "fork" in str(error)
                same = (yoke.VectorEnv("walker", 64).reset(seed=1)[0] == expected).all()
                os._exit(0 if same and refusals == 2 else 1)
            assert os.wait()[1] == 0
        """)


class Manual(InFolder):
    def test_the_tutorial_runs(self):
        blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
        self.assertGreater(len(blocks), 5)
        self.script(
            "\n".join(blocks) + "\nassert hops.summary['results']['endings']['arrived'] >= 0.8"
        )

    def test_the_reference_has_every_public_name_and_each_has_a_docstring(self):
        reference = (ROOT / "docs/python-reference.md").read_text()
        for name in yoke.__all__:
            value = getattr(yoke, name)
            self.assertRegex(reference, rf"`(yoke\.)?{name}\b")
            self.assertTrue(value.__doc__, name)
            own = vars(value) if isinstance(value, type) and not issubclass(value, tuple) else {}
            for member in (one for one in own if one[0] != "_" and one != "metadata"):
                self.assertRegex(reference, rf"\b{member}\b")
                self.assertTrue(getattr(value, member).__doc__, (name, member))
