import json
import math
import sys

import h5py
from browser import PageTest
from harness import INPUTS, ROOT, ProgramTest, settings
from PIL import Image, ImageSequence


def numbers(rows, prefix):
    return [[float(row[name]) for name in row if name.startswith(prefix)] for row in rows]


class Tables(ProgramTest):
    def replay(self, *words, out="a.csv", deck="run/deck.toml", status=0):
        return self.yoke("replay", "run/policy.json", deck, "--out", out, *words, status=status)

    def check_episode(self, number, *words, array="test_reward"):
        self.replay("--force", *words)
        rows = self.rows("a.csv")
        with h5py.File(self.folder / "run/results.h5") as arrays:
            score, steps = arrays[array][number], arrays["test_steps"][number]
        self.assertAlmostEqual(math.fsum(float(row["reward"]) for row in rows), score, 9)
        if array == "test_reward":
            self.assertEqual([int(row["step"]) for row in rows], list(range(steps + 1)))
        for row, terms in zip(rows, numbers(rows, "reward.")):
            self.assertAlmostEqual(
                sum(terms) if terms else float(row["reward"]), float(row["reward"]), 9
            )
        # The same observations must give the same actions in another part of the program.
        lines = "".join(
            ",".join(map(repr, row)) + "\n" for row in numbers(rows[:-1], "observation.")
        )
        driven = self.yoke("drive", "run/policy.json", stdin=lines).stdout.splitlines()
        actions = [[float(word) for word in line.split(",")] for line in driven]
        self.assertEqual(actions, numbers(rows[:-1], "action."))
        return rows

    def test_rewards_sum_to_the_tests_scores_with_noise_delay_and_falls(self):
        varied = settings("vary.noise=0.02", "vary.delay=2", "task.steps=150")
        results = self.run_deck("run", *varied, *settings("task.engine=batched"))["results"]
        self.assertGreater(results["fall_rate"], 0)
        for number in range(5):
            self.check_episode(number, "--episode", number)
        self.check_episode(3, "--episode", 3, "--engine", "batched", array="batched_test_reward")
        with h5py.File(self.folder / "run/results.h5") as arrays:
            order = arrays["test_reward"][:].argsort()
        for word, number in zip(("worst", "Median", "BEST"), order[::2]):
            self.check_episode(number, "--episode", word)

    def test_a_row_has_the_pose_that_its_observation_saw(self):
        self.run_deck("run")
        rows = self.check_episode(0)
        for row in rows:
            self.assertEqual(row["pose.hull.angle"], row["observation.tilt"])
        self.assertEqual(float(rows[10]["time"]), 0.2)
        self.replay("--force", *settings("task.steps=7"))
        self.assertEqual(self.rows("a.csv")[:7], rows[:7])
        self.assertEqual(len(self.rows("a.csv")), 8)

    def test_a_grown_body_and_the_seed_of_a_repeat(self):
        self.run_deck("run", *settings("body.thigh1.grow_y=[0.7,1.4]", "evolve.generations=12"))
        self.check_episode(1, "--episode", 1)
        self.run_deck("run", "--force", *settings("evolve.repeats=2"))
        self.yoke("replay", "run/policy-2.json", "deck.toml", "--out", "b.csv", *settings("seed=4"))
        with h5py.File(self.folder / "run/results.h5") as arrays:
            total = math.fsum(float(row["reward"]) for row in self.rows("b.csv"))
            self.assertAlmostEqual(total, arrays["repeat2_test_reward"][0], 9)

    def test_a_recording_and_a_program_give_tables_and_no_pictures(self):
        self.run_deck("run", *settings("evolve.generations=2"), deck=INPUTS / "recorded.toml")
        self.check_episode(1, "--episode", 1)
        self.assertIn("only a creature", self.replay(out="a.gif", status=2).stderr)
        name = '=cmd|"x",1'
        (self.folder / "name").write_text(name)
        command = f'task.command=["{sys.executable}", "{ROOT}/tests/app/steering_program.py"]'
        (self.folder / "own.toml").write_text('workload = "evolve"\ntask.kind = "external"')
        small = settings(command, "task.steps=9", "evolve.generations=2", "evolve.test_episodes=3")
        self.run_deck("run", "--force", *small, deck="own.toml")
        self.assertIn(f"observation.{name}", self.check_episode(2, "--episode", 2)[0])

    def test_bad_input_is_named_and_writes_nothing(self):
        self.run_deck("run")
        before = self.contents(".")
        for words, options, message in [
            (["--episode", "5"], {}, "from 0 to 4"),
            (["--episode=-1"], {}, "from 0 to 4"),
            (["--episode", "last"], {}, "best, median, worst"),
            ([], {"out": "a.mp4"}, ".html, .gif or .csv"),
            ([], {"deck": INPUTS / "car.toml"}, "the policy has 24 inputs"),
            ([], {"deck": INPUTS / "tasep.toml"}, "workload"),
            (settings("task.step=3"), {}, "did you mean task.steps"),
        ]:
            self.assertIn(message, self.replay(*words, status=2, **options).stderr)
        self.assertIn(
            "cannot write nowhere/a.csv", self.replay(out="nowhere/a.csv", status=1).stderr
        )
        self.assertEqual(self.contents("."), before)

    def test_it_replaces_only_what_it_made(self):
        self.run_deck("run")
        for name in ("a.html", "a.GIF", "a.csv"):
            self.replay(out=name)
            self.replay(out=name)
            self.replay("--episode", 1, out=name, status=2 if name == "a.csv" else 0)
            edited = (self.folder / name).read_bytes().replace(b"e", b"E", 1)
            (self.folder / name).write_bytes(edited)
            self.assertIn("--force", self.replay(out=name, status=2).stderr)
            self.assertEqual((self.folder / name).read_bytes(), edited)
            self.replay("--force", out=name)
        self.replay(out="run/report.html", status=2)
        self.yoke("compare", "run", "run", "--report", "run/report.html", status=2)


class Pictures(PageTest):
    words = ("replay", ROOT / "benchmarks/policies/hardcore.json", INPUTS / "hardcore.toml")

    def test_a_page_plays_the_episode_to_its_score(self):
        for name in ("a.html", "a.csv"):
            self.yoke(*self.words, "--out", name, *settings("task.steps=200"))
        page = (self.folder / "a.html").read_text()
        self.assertNotRegex(page, r"\b(src|href)=|url\(|@import")
        seen = self.browse(page)
        self.assertEqual(seen["errors"], [])
        self.assertEqual(len({seen[when]["picture"] for when in ("start", "playing", "end")}), 3)
        score = sum(float(row["reward"]) for row in self.rows("a.csv"))
        self.assertEqual(seen["end"]["caption"], f"4.00 s, reward {score:.1f}")

    def test_flames_springs_and_markers_are_drawn(self):
        lander = INPUTS / "lander.toml"
        self.run_deck("run", *settings("evolve.generations=1"), deck=lander)
        policy = json.loads((self.folder / "run/policy.json").read_text())
        self.assertEqual(policy["output_names"], ["main", "port", "starboard"])
        policy["readout_bias"] = [1, 0, 0]
        (self.folder / "burn.json").write_text(json.dumps(policy))

        def orange_in_last_frames(*assignments):
            words = ["replay", "burn.json", lander, *settings("task.steps=9", *assignments)]
            for name in ("a.gif", "a.html"):
                self.yoke(*words, "--out", name)
            self.assertEqual(self.browse((self.folder / "a.html").read_text())["errors"], [])
            with Image.open(self.folder / "a.gif") as gif:
                pictures = list(ImageSequence.all_frames(gif, lambda one: one.convert("RGB")))
            return [list(one.getdata()).count((0xD5, 0x5E, 0x00)) for one in pictures[-2:]]

        firing, ended = orange_in_last_frames()
        self.assertGreater(firing, 0)
        self.assertEqual(ended, 0)
        flag = ["radius=0.5", "position=[0, 9]", "static=true", "collides=false"]
        tether = ["joint.a.kind=spring", "joint.a.parent=flag", "joint.a.child=hull"]
        self.assertGreater(orange_in_last_frames(*(f"body.flag.{k}" for k in flag), *tether)[1], 99)

    def test_a_gif_runs_in_real_time_and_has_the_body_where_the_table_does(self):
        short = settings("task.steps=41", "body.hull.push=0")
        for name in ("a.gif", "a.csv"):
            self.yoke(*self.words, "--out", name, *short)
        rows = self.rows("a.csv")
        lengths, places = [], []
        with Image.open(self.folder / "a.gif") as gif:
            self.assertEqual((gif.size, gif.n_frames, gif.info["loop"]), ((736, 240), 22, 0))
            for frame in range(gif.n_frames):
                gif.seek(frame)
                lengths.append(gif.info["duration"])
                pixels = enumerate(gif.convert("RGB").getdata())
                hull = [divmod(i, 736) for i, colour in pixels if colour == (0x00, 0x72, 0xB2)]
                places.append([sum(part) / len(hull) for part in zip(*hull)] + [len(hull)])
        self.assertEqual(sum(lengths[:-1]), 41 * 20)
        # The hull's area of 1.08 m², less its outline, gives the scale.
        pixels_per_metre = math.sqrt(places[0][2] / 1.08)
        for axis, name, sign in (0, "pose.hull.y", -1), (1, "pose.hull.x", 1):
            metres = float(rows[-1][name]) - float(rows[0][name])
            pixels = sign * (places[-1][axis] - places[0][axis])
            self.assertAlmostEqual(pixels, metres * pixels_per_metre, delta=2)
        self.assertGreater(math.dist(places[0][:2], places[-1][:2]), 6)
