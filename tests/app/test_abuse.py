"""What must hold of every workload, whatever is done to its deck and its folder."""

import fcntl
import os
import random
import re
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

from harness import INPUTS, YOKE, ProgramTest, needs_memory_cap, settings
from small_runs import FEW_EPISODES, KINDS, LONGER, SMALL

WILD = [
    "0",
    "-1",
    "1e300",
    "1e-300",
    str(2**63 - 1),
    "nan",
    "inf",
    "text",
    "true",
    "[]",
    "[1e30,nan]",
]
# Decks in which further keys matter, with a pattern for those.
FURTHER = [
    ("walker-ga.toml", ["task.steps=20", "controller.cell=sparse"], r"ga\.|controller"),
    ("walker.toml", ["task.steps=20", "evolve.algorithm=cma"], r"cma\.|controller"),
    ("walker-elites.toml", ["task.steps=20"], "map_elites|descriptor"),
    ("recorded.toml", [], r"task\.|vary"),
    ("hardcore.toml", ["task.steps=20"], "terrain"),
]
MEMORY_CAP = ["prlimit", "--as=3000000000"]
RUNS = {name: (deck, small, LONGER[name]) for name, (deck, small) in SMALL.items()} | KINDS
KILLS = int(os.environ.get("YOKE_KILLS", "1"))  # The least for each kind of run.


class Keys(ProgramTest):
    def assignments(self, deck, words, pattern):
        """Each kind of key with wild values, and with the limits that its help states."""
        resolved = self.yoke("check", deck, *words).stdout
        workload = re.search(r'workload = "(\w+)', resolved)[1]
        limits = re.findall(r"# Takes (.*)\n(\w+) =", self.yoke("init", workload).stdout)
        table, seen = "", set()
        for line in resolved.splitlines():
            if line.startswith("["):
                table = line[1:-1] + "."
            name = line.partition(" = ")[0]
            kind = table.split(".")[0], name
            if " = " not in line or kind in seen or not re.match(pattern, table + name):
                continue
            seen.add(kind)
            stated = " ".join(text for text, key in limits if key == name)
            ends = re.findall(r"(?:from|to|least|most) (-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)", stated)
            yield from (f"{table}{name}={value}" for value in dict.fromkeys(WILD + ends))

    def outcome(self, deck, words, assignment):
        with tempfile.TemporaryDirectory() as out:
            command = [YOKE, "run", deck, "--out", out, "--walltime", "0.4", *words]
            done = subprocess.run(
                [*MEMORY_CAP, *command, "--set", assignment],
                env={**os.environ, "OMP_NUM_THREADS": "1"},
                cwd=out,
                capture_output=True,
                text=True,
                timeout=200,
            )
        refused = done.returncode == 2 and done.stderr.splitlines()[-1].startswith("yoke: ")
        unsolved = done.returncode == 1 and "not converged" in done.stderr
        hurried = done.returncode == 1 and "walltime of 0.4 s is too short" in done.stderr
        if done.returncode in (0, 142) or refused or unsolved or hurried:
            return None
        return deck.name, assignment, done.returncode, done.stderr[-200:]

    @needs_memory_cap
    def test_every_value_gets_a_result_or_a_message(self):
        decks = [(deck, small, "") for deck, small in SMALL.values()]
        decks += [(INPUTS / deck, FEW_EPISODES + more, keys) for deck, more, keys in FURTHER]
        runs = [
            (deck, settings(*small), assignment)
            for deck, small, keys in decks
            for assignment in self.assignments(deck, settings(*small), keys)
        ]
        self.assertGreater(len(runs), 3000)
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            faults = list(filter(None, pool.map(lambda run: self.outcome(*run), runs)))
        self.assertEqual(faults, [])


class Folders(ProgramTest):
    def each_workload(self, check, runs=SMALL):
        for name, (deck, small, *_) in runs.items():
            with self.subTest(name):
                check(name, ["run", deck, "--out", name, *settings(*small)])

    def files(self, out):
        return {
            path: path.read_bytes() for path in (self.folder / out).rglob("*") if path.is_file()
        }

    def killed(self, words, seconds):
        """Starts or resumes a run, and returns whether it was still going when its time was up."""
        with subprocess.Popen(
            [YOKE, *words, "--resume"],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "OMP_NUM_THREADS": "2"},
        ) as process:
            time.sleep(seconds)
            process.kill()
        self.assertIn(process.returncode, (0, -9))
        return process.returncode == -9

    def test_kills_at_random_moments_change_no_result(self):
        chance = random.Random(1)
        (self.folder / "images").mkdir()
        for i in range(30):
            (self.folder / f"images/{i}.png").symlink_to(INPUTS / "hough.png")

        def check(name, words):
            words += settings("checkpoint.seconds=0", *RUNS[name][2])
            start = time.monotonic()
            self.yoke(*words)
            seconds, expected = time.monotonic() - start, self.summary(name)["digest"]
            kills = 0
            while kills < KILLS:
                shutil.rmtree(self.folder / name)
                kills += sum(
                    self.killed(words, chance.uniform(0.05, 0.35) * seconds) for _ in range(6)
                )
                self.yoke(*words, "--resume")
                self.assertEqual(self.summary(name)["digest"], expected)

        self.each_workload(check, RUNS)

    def test_a_full_disk_is_named_and_the_run_goes_on_afterwards(self):
        def check(name, words):
            self.yoke(*words)
            expected = self.summary(name)["digest"]
            sizes = {len(content) for content in self.files(name).values()}
            for size in sorted(sizes - {0}):
                before = self.files(name)
                done = self.yoke(*words, "--force", status=1, file_limit=size * 3 // 4)
                self.assertRegex(done.stderr, "cannot write .*File too large")
                self.assertEqual(self.files(name), before)
                shutil.rmtree(self.folder / name)
                self.yoke(*words, status=1, file_limit=size * 3 // 4)
                self.assertFalse((self.folder / name / "summary.json").exists())
                self.yoke(*words, "--resume")
                self.assertEqual(self.summary(name)["digest"], expected)

        self.each_workload(check, RUNS)

    def test_a_folder_that_cannot_be_made_or_is_in_use_is_named(self):
        def check(name, words):
            (self.folder / name).write_text("a file")
            self.assertIn(f"cannot write {name}", self.yoke(*words, status=1).stderr)
            (self.folder / name).unlink()
            (self.folder / name).mkdir()
            with (self.folder / name / ".lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                self.assertIn("in use by another run", self.yoke(*words, status=2).stderr)

        self.each_workload(check)

    def test_a_cut_or_a_flipped_bit_is_named_and_spoils_nothing(self):
        chance = random.Random(2)

        def check(name, words):
            self.yoke(*words)
            checkpoint = self.folder / name / "checkpoint.h5"
            sound = checkpoint.read_bytes()
            for place in [0, 30, 511, 512, *(chance.randrange(len(sound)) for _ in range(3))]:
                flipped = bytearray(sound)
                flipped[place] ^= 1 << chance.randrange(8)
                for damaged in (sound[:place], flipped):
                    checkpoint.write_bytes(damaged)
                    before = self.files(name)
                    self.assertIn("is damaged", self.yoke(*words, "--resume", status=2).stderr)
                    self.assertEqual(self.files(name), before)

        self.each_workload(check)

    def test_force_leaves_none_of_the_earlier_results_but_those_that_it_reads(self):
        def run(name, *more):
            deck, small = SMALL[name]
            self.run_deck("run", "--force", *settings(*small, *more), deck=deck)
            return {path.name for path in self.files("run")}

        run("solve")
        (self.folder / "run/notes.txt").write_text("the user's")
        self.assertEqual(run("tasep") & {"notes.txt", "solution.csv", "00.h5"}, {"notes.txt"})
        self.assertNotIn("profile.csv", run("network"))
        reading = ["network.start=run/state.csv", "network.write_state=false"]
        self.assertIn("state.csv", run("network", *reading))
