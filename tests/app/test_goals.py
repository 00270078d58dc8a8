"""Creatures whose goal differs by episode, and the decks that state such tasks."""

import csv
import math
import tomllib

from harness import INPUTS, ProgramTest, settings

SHORT = settings("evolve.generations=2", "evolve.population=8", "evolve.test_episodes=4")
SHORT += settings("task.steps=60", "evolve.validation_episodes=2")


class ShippedGoals(ProgramTest):
    """The endings are the deck's own verdict, so replayed poses are judged here as well."""

    def last_poses(self, name, ending, share):
        results = self.run_deck("run", deck=INPUTS / f"{name}.toml")["results"]
        self.assertGreaterEqual(results["endings"][ending], share)
        rows = []
        for episode in range(10):
            words = ["run/policy.json", "run/deck.toml", "--episode", episode]
            self.yoke("replay", *words, "--out", f"{episode}.csv")
            *_, last = csv.DictReader((self.folder / f"{episode}.csv").read_text().splitlines())
            rows.append({key[5:]: float(last[key]) for key in last if key.startswith("pose.")})
        return rows

    def test_the_reacher_ends_at_its_target(self):
        rows = self.last_poses("reacher", "reached", 0.9)
        misses = [math.hypot(*(r[f"tip.{a}"] - r[f"target.{a}"] for a in "xy")) for r in rows]
        self.assertGreaterEqual(sum(miss < 0.05 for miss in misses), 9)
        self.assertEqual(len({row["target.y"] for row in rows}), 10)

    def test_the_lander_stands_on_its_pad(self):
        rows = self.last_poses("lander", "landed", 0.9)
        standing = [
            abs(row["hull.x"] - row["pad.x"]) < 1.5
            and abs(row["hull.y"] - row["pad.y"] - 1.41) < 0.02
            and abs(row["hull.angle"]) < 0.02
            for row in rows
        ]
        self.assertGreaterEqual(sum(standing), 9)
        self.assertEqual(len({row["pad.x"] for row in rows}), 10)

    def test_the_pushers_ball_ends_at_its_mark(self):
        rows = self.last_poses("pusher", "parked", 0.8)
        self.assertGreaterEqual(sum(abs(row["ball.x"] - row["mark.x"]) < 0.25 for row in rows), 8)
        self.assertEqual(len({row["mark.x"] for row in rows}), 10)


class Refusals(ProgramTest):
    def refusal(self, creature, *assignments):
        words = ["run", INPUTS / f"{creature}.toml", "--out", "run", *settings(*assignments)]
        message = self.yoke(*words, status=2).stderr
        self.assertFalse((self.folder / "run").exists())
        return message

    def test_each_names_its_key_and_its_cause(self):
        post = ["body.post.radius=1", "body.post.position=[9, 9]", "body.post.static=true"]
        motor = ["joint.m.parent=post", "joint.m.child=target", "joint.m.strength=1"]
        cases = [
            ("reacher", ["reward.away.from=targt"], "reward.away.from", '"target"'),
            ("reacher", post + motor, "joint.m has a motor between body.post and body.target"),
            ("reacher", ["body.upper.static=true"], "joint.shoulder has a motor", "the world"),
            ("reacher", ["sensor.far.reads=tip.distance"], "sensor.far.from is missing"),
            ("reacher", ["reward.away.from=tip"], "reward.away.from", "another body"),
            ("reacher", ["sensor.elbow.from=tip"], "sensor.elbow.from", "only a body's"),
            ("reacher", ["sensor.elbow.reads=wrist.position"], "sensor.elbow.reads", "weld"),
            ("reacher", ["sensor.elbow.reads=target.contact"], "touches nothing"),
            ("reacher", ["end.reached.reads=tip.contact"], "end.reached.from", "collides"),
            ("reacher", ["joint.wrist.strength=1"], "joint.wrist is a weld"),
            ("reacher", ["body.tip.scatter_x=[0, 1]"], "body.tip is jointed to body.upper"),
            ("reacher", ["body.target.scatter_x=[1, 0]"], "body.target.scatter_x", "order"),
            ("reacher", ["body.target.grow_x=[1, 2]"], "body.target is static"),
            ("reacher", ["body.extra.radius=1"], "body.extra is no part"),
            ("lander", ["thruster.main.body=pad"], "thruster.main.body", "not static"),
            ("lander", ["thruster.jet.body=hull"], "thruster.jet must have a strength"),
            ("lander", ["thruster.main.direction=[0, 0]"], "thruster.main.direction"),
            ("lander", ["end.landed.also=rihgt"], "end.landed.also", "rihgt"),
            ("lander", ["end.low.steps=2"], "end.low is named in an `also`"),
            ("lander", ["body.hull.scatter_x=[0, 50]"], "body.hull may be scattered", "x = 50"),
            ("lander", ["terrain.slope=1"], "body.hull starts at y = 8, under the ground at 20"),
            ("car", ["sensor.ground.sees=wall"], "sensor.ground.sees", "wall"),
            ("car", ["sensor.ground.from=rear"], "sensor.ground.from", "`sees`"),
            ("car", ["thruster.rear.body=rear", "thruster.rear.strength=1"], "name of a motor"),
            ("car", ["terrain.profile=[[1, 0], [0, 0]]"], "terrain.profile", "rising x"),
        ]
        for creature, assignments, *expected in cases:
            with self.subTest(assignments):
                message = self.refusal(creature, *assignments)
                for words in expected:
                    self.assertIn(words, message)

    def test_a_flaw_in_a_profile_is_named(self):
        for text, expected in {
            "x,height\n0,0\n2,1\n2,3\n": "hill.csv:4: x must rise",
            "x,height\n0,0\n2,\n": "hill.csv:3",
            "x (km),height\n0,0\n2,1\n": "not in metres",
            "row,height\n0,0\n1,1\n": 'Head them "x" and "height"',
            "height\n0\n1\n\n2\n": "hill.csv:5: a row above has no height",
            "x,height\n0,0\n": "2 to 10000 points",
            "x,height\n0,350\n9,351\n": "under the ground at 350",
            "0\n" * 10_001: "over the limit of 10000",
        }.items():
            with self.subTest(text[:30]):
                (self.folder / "hill.csv").write_text(text)
                self.assertIn(expected, self.refusal("car", "terrain.profile=hill.csv"))
        spike = "terrain.profile=[[3, 0], [3.5, 1], [4, 0]]"
        self.assertIn("by 1 m at x = 3.5", self.refusal("car", spike, "terrain.spacing=4"))


class Scenes(ProgramTest):
    def terrain_of(self, deck, *assignments):
        return tomllib.loads(self.yoke("check", deck, *settings(*assignments)).stdout)["terrain"]

    def test_a_profile_reads_the_same_however_it_was_saved(self):
        for text in [
            "x,height\n0,0\n2.5,0.25\n10,-1\n",
            "0 0\n2.5 0.25\n10 -1",
            "\ufeffSurvey\r\n\r\nElevation (m);Note;Distance (m)\r\n"
            "0;a;0\r\n\r\n0,25;b;2,5\r\n-1;;10\r\n",
        ]:
            (self.folder / "hill.csv").write_bytes(text.encode())
            terrain = self.terrain_of(INPUTS / "car.toml", "terrain.profile=hill.csv")
            self.assertEqual(terrain["profile"], [[0, 0], [2.5, 0.25], [10, -1]])
            self.assertEqual((terrain["start"], terrain["spacing"]), (-5, 0.5))

    def test_a_creatures_profile_lies_beside_it_and_its_run_needs_neither_file(self):
        (self.folder / "kit").mkdir()
        hill = self.folder / "kit/hill.csv"
        hill.write_text("".join(f"{-0.3 * math.sin(i / 9) ** 2:.4f}\n" for i in range(10_000)))
        (self.folder / "kit/mine.toml").write_text(
            'task.creature = "walker"\nterrain.profile = "hill.csv"\n'
        )
        mine = [*SHORT, *settings("task.creature=kit/mine.toml")]
        whole = self.digest(*mine, *settings("evolve.generations=4"))
        self.assertNotEqual(whole, self.digest(*SHORT, *settings("evolve.generations=4")))
        self.run_deck("run", *mine)
        hill.write_text("0\n0\n")
        done = self.yoke("run", "deck.toml", "--out", "run", "--resume", *mine, status=2)
        self.assertIn("terrain.profile was", done.stderr)
        self.assertLess(len(done.stderr), 1000)
        hill.unlink()
        longer = ["--resume", *settings("evolve.generations=4")]
        self.assertEqual(self.run_deck("run", *longer, deck="run/deck.toml")["digest"], whole)

    def test_a_deck_adds_props_to_a_shipped_creature_and_resumes(self):
        wall = settings(
            "body.wall.box=[2, 1]", "body.wall.position=[4.6, 3]", "body.wall.static=true"
        )
        whole = self.digest(*SHORT, *wall, *settings("evolve.generations=4"))
        self.assertNotEqual(whole, self.digest(*SHORT, *settings("evolve.generations=4")))
        self.run_deck("run", *SHORT, *wall)
        longer = ["--resume", *SHORT, *wall, *settings("evolve.generations=4")]
        self.assertEqual(self.run_deck("run", *longer)["digest"], whole)
