import shutil

import h5py
import numpy as np
from harness import OTHER, ROOT, ProgramTest, needs_other_build, settings
from pictures import png

EXAMPLE = ROOT / "inputs/hough.toml"
PICTURE = ROOT / "inputs/hough.png"


class Hough(ProgramTest):
    deck = 'workload = "hough"\n'

    def test_the_example_finds_what_was_drawn(self):
        self.run_deck("run", deck=EXAMPLE)
        circles = [
            [int(row[name]) for name in ("x", "y", "radius")]
            for row in self.rows("run/circles.csv")
        ]
        drawn = [[195, 215, 24], [335, 268, 42], [440, 70, 38], [455, 268, 42]]
        for found, expected in zip(sorted(circles), drawn, strict=True):
            self.assertLessEqual(max(abs(a - b) for a, b in zip(found, expected)), 1)
        lines = self.rows("run/lines.csv")
        self.assertEqual(list(lines[0]), ["rho", "theta", "votes"])
        with h5py.File(self.folder / "run/results.h5") as arrays:
            angle = list(arrays["theta"]).index(float(lines[0]["theta"]))
            place = list(arrays["rho"]).index(float(lines[0]["rho"]))
            self.assertEqual(arrays["accumulator"][angle, place], int(lines[0]["votes"]))
            self.assertEqual(arrays["accumulator"][...].max(), int(lines[0]["votes"]))

    def test_threads_change_nothing(self):
        self.assertEqual(len({self.digest(deck=EXAMPLE, threads=n) for n in (1, 2, 16)}), 1)

    @needs_other_build
    def test_another_build_agrees(self):
        for words in ([], settings("hough.convention=skimage", "hough.threshold=9")):
            self.assertEqual(
                self.digest(*words, deck=EXAMPLE), self.digest(*words, deck=EXAMPLE, program=OTHER)
            )

    def test_a_deep_mask_keeps_its_ones(self):
        (self.folder / "mask.png").write_bytes(png(np.array([[0, 1, 0, 0]] * 9, "u2")))
        words = settings("hough.image=mask.png", "hough.edges=given")
        self.assertEqual(self.run_deck("run", *words)["results"]["edge_pixels"], 9)
        self.assertEqual(self.rows("run/lines.csv")[0], {"rho": "1", "theta": "0", "votes": "9"})

    def test_a_folder_reports_its_bad_file_and_does_the_rest(self):
        images = self.folder / "images"
        images.mkdir()
        (images / "1-cut.png").write_bytes(PICTURE.read_bytes()[:-20])
        (images / "notes.txt").write_text("no image")
        shutil.copy(PICTURE, images / '=a,"b".PNG')
        words = settings("hough.image=images", "hough.max_lines=3")
        done = self.yoke("run", "deck.toml", "--out", "run", *words, status=2)
        self.assertIn("1-cut.png is truncated", done.stderr)
        self.assertIn("1 of 2 images", done.stderr)
        self.assertIn("skipped: notes.txt", done.stderr)
        again = self.yoke("run", "deck.toml", "--out", "run", "--resume", *words, status=2)
        self.assertRegex(again.stderr, r"already finished\.\n.*1 of 2 images")
        found = [(row["image"], row["file"]) for row in self.rows("run/lines.csv")]
        self.assertEqual(found, [("2", '\'=a,"b".PNG')] * 3)

        shutil.copy(PICTURE, images / "later.png")
        self.assertEqual(self.run_deck("run", "--resume", *words, status=2)["resumed_from"], 2)
        self.digest(*words, status=2)
        self.yoke("compare", "run", "any")
        shutil.copy(PICTURE, images / "0-earlier.png")
        refused = self.yoke("run", "deck.toml", "--out", "run", "--resume", *words, status=2)
        self.assertIn("no longer begins", refused.stderr)

    def test_a_stored_deck_without_the_keys_for_ink_and_circles_extends_as_it_began(self):
        images = self.folder / "images"
        images.mkdir()
        (images / "a.png").write_bytes(png(np.where(np.eye(40), 0, 255).astype("u1")))
        words = settings("hough.image=images", "hough.edges=given", "hough.circles=true")
        old = settings("hough.ink=nonzero", "hough.circle_method=ring")
        self.run_deck("run", *words, *old)
        stored = self.folder / "run/deck.toml"
        lines = stored.read_text().splitlines(keepends=True)
        kept = [line for line in lines if not line.startswith(("ink", "circle_method"))]
        self.assertEqual(len(kept), len(lines) - 2)
        stored.write_text("".join(kept))
        shutil.copy(images / "a.png", images / "b.png")
        extended = self.run_deck("run", "--resume", deck="run/deck.toml")
        self.assertEqual(extended["results"]["edge_pixels"], 2 * 40 * 39)
        self.assertEqual(extended["digest"], self.digest(*words, *old))

    def test_bad_input_is_refused_by_name(self):
        self.assertIn("hough.image is missing", self.yoke("check", "deck.toml", status=2).stderr)
        self.assertIn("max_lines", self.yoke("init", "hough").stdout)
        for assignment, words in (
            ("hough.image=deck.toml", "deck.toml is no PNG"),
            ("hough.image=none.png", "none.png cannot be read"),
            ("hough.image=.", "holds no PNG"),
            ("hough.theta_max=180", "hough.theta_max is 180"),
            ("hough.lines=false", "segments lie on lines"),
            ("hough.min_radius=70", "at most hough.max_radius"),
        ):
            self.assertIn(words, self.yoke("run", EXAMPLE, "--set", assignment, status=2).stderr)
        self.assertFalse((self.folder / "runs").exists())
