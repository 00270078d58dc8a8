"""What the defaults find in pictures as users have them."""

import math
import unittest

import numpy as np
from harness import CASES, OTHER, SHARED, ProgramTest, needs_cases, needs_other_build, settings
from pictures import discs, grainy, png, strokes, tiff

IMAGES = SHARED / "data/images"
needs_images = unittest.skipUnless(IMAGES.is_dir(), "YOKE_TEST_DATA has no images")
LINES = [(60, 0), (170, 37), (40, 115)]
SCENE = grainy(255 - 255 * strokes(LINES, 20), 3)
CIRCLES = ["hough.circles=true", "hough.lines=false"]


class PictureTest(ProgramTest):
    deck = 'workload = "hough"\n'

    def look(self, picture, *assignments, **options):
        """Takes a path, a file's bytes or an array."""
        if isinstance(picture, np.ndarray):
            picture = png(picture)
        if isinstance(picture, bytes):
            (self.folder / "picture").write_bytes(picture)
            picture = "picture"
        words = settings(f"hough.image={picture}", *assignments)
        return self.run_deck("run", "--force", *words, **options)

    def lines(self, picture, *assignments):
        self.look(picture, *assignments)
        rows = self.rows("run/lines.csv")
        return [(float(row["rho"]), math.degrees(float(row["theta"]))) for row in rows]

    def circles(self, picture, *assignments):
        self.look(picture, *CIRCLES, *assignments)
        return [[int(row[n]) for n in ("x", "y", "radius")] for row in self.rows("run/circles.csv")]

    def assert_finds(self, found, drawn, within=1.0):
        self.assertEqual(len(found), len(drawn), found)
        for shape in drawn:
            misses = [max(abs(a - b) for a, b in zip(one, shape)) for one in found]
            self.assertLessEqual(min(misses), within, (shape, found))


class Files(PictureTest):
    def test_each_way_to_store_a_picture_gives_its_digest(self):
        deep, black = SCENE.astype("u2"), np.zeros_like(SCENE)
        files = {
            "10 bits": png(deep << 2),
            "14 bits": png(deep << 6),
            "16 bits": png(deep * 257),
            "alpha": png(np.dstack([black, 255 - SCENE])),
            "PGM": b"P5 300 240 765\n" + (deep * 3).astype(">u2").tobytes(),
            "TIFF": tiff(SCENE),
            "TIFF, 12 bits": tiff(deep << 4),
            "TIFF, white is 0": tiff(255 - SCENE, photometric=0),
            "TIFF, RGB": tiff(np.dstack([SCENE] * 3), photometric=2),
            "TIFF, CMYK": tiff(np.dstack([black, black, black, 255 - SCENE]), photometric=5),
            "TIFF, float": tiff(SCENE.astype("f4") / 64 - 1),
            "TIFF, signed": tiff(SCENE.astype("i2") * 9 - 1000),
        }
        turns = [np.rot90(SCENE, n) for n in range(4)]
        stored = {2: SCENE[:, ::-1], 3: turns[2], 4: SCENE[::-1], 5: SCENE.T, 6: turns[1]}
        for orientation, array in (stored | {7: turns[2].T, 8: turns[3]}).items():
            files[f"PNG, orientation {orientation}"] = png(array, orientation)
            files[f"TIFF, orientation {orientation}"] = tiff(array, orientation)
        expected = self.look(SCENE)["digest"]
        for name, file in files.items():
            with self.subTest(name):
                self.assertEqual(self.look(file)["digest"], expected)

    def test_white_on_nothing_is_seen(self):
        alpha = grainy(255 * strokes(LINES, 3), 0)
        self.assert_finds(self.lines(np.dstack([alpha | 255, alpha])), LINES)

    def test_a_hot_pixel_does_not_darken_the_rest(self):
        deep = grainy(255 * strokes(LINES, 3), 0).astype("u2") << 4
        deep[5, 5] = 65535
        self.assert_finds(self.lines(deep), LINES)

    def test_a_cut_file_is_refused_before_a_run_starts(self):
        for file in (png(SCENE), tiff(SCENE)):
            (self.folder / "cut").write_bytes(file[:-100])
            done = self.yoke("check", "deck.toml", "--set", "hough.image=cut", status=2)
            self.assertIn("cut is truncated", done.stderr)

    @needs_cases
    def test_the_cases(self):
        for name in ("exif6.jpg", "twelve-bit.png"):
            self.assert_finds(self.lines(CASES / "hough" / name), [(79.5, 90)], 0.5)
        for name in ("transparent.png", "paper.png"):
            for words in ([], ["hough.edges=given"]):
                found = self.lines(CASES / "hough" / name, *words)
                self.assert_finds(found, [(100, 0), (50, 90)], 1e-4)
        self.assert_finds(self.circles(CASES / "hough/oval-5pc.png"), [(100, 100)], 0)


class Strokes(PictureTest):
    def test_a_thin_one_is_one_line_on_any_paper(self):
        light = np.linspace(0.6, 1, 300)
        for width in (1, 2, 3, 6):
            ink = strokes(LINES, width)
            for paper, shades in (("shaded", (240 - 220 * ink) * light), ("dark", 30 + 200 * ink)):
                for edges in ("auto", "given"):
                    with self.subTest(width=width, paper=paper, edges=edges):
                        found = self.lines(grainy(shades, 4), f"hough.edges={edges}")
                        self.assert_finds(found, LINES)

    def test_one_between_two_angles_is_one_line(self):
        picture = grainy(255 - 255 * strokes([(150, 80.5)], 2), 0)
        for edges in ("auto", "given"):
            self.assert_finds(self.lines(picture, f"hough.edges={edges}"), [(150, 80.5)], 3)

    def test_a_wide_one_has_two_sides_unless_the_deck_allows_its_width(self):
        picture = grainy(255 - 255 * strokes([(100, 0)], 21), 0)
        for edges in ("hough.edges=auto", "hough.edges=given"):
            self.assert_finds(self.lines(picture, edges), [(90, 0), (110, 0)])
            self.assert_finds(self.lines(picture, edges, "hough.stroke_width=21"), [(100, 0)])

    def test_lines_that_cross_leave_each_other_alone(self):
        grid = [(rho, 0) for rho in range(5, 300, 10)] + [(rho, 90) for rho in range(5, 240, 10)]
        self.assert_finds(self.lines(grainy(255 - 255 * strokes(grid, 1), 0)), grid, 1e-4)

    def test_an_edge_map_votes_as_it_is(self):
        labels = (strokes(LINES, 3) * 200).astype("u1")
        results = self.look(labels, "hough.edges=given")["results"]
        self.assertEqual(results["edge_pixels"], np.count_nonzero(labels))


class Circles(PictureTest):
    def test_each_disc_is_found_once(self):
        apart = [(50, 50, 11, 140), (130, 70, 45, 140), (240, 60, 23, 140), (200, 180, 34, 140)]
        target = [(150, 120, 95 - 20 * i, (200, 60)[i % 2]) for i in range(5)]
        packed = [
            (50 + 44 * i + j % 2 * 22, 50 + 38 * j, 22, 190) for i in range(5) for j in range(4)
        ]
        horizon = np.repeat([[0], [255]], 120, axis=0)
        for name, shapes, noise, options in (
            ("noisy", apart, 25, {}),
            ("oval", apart, 8, {"ovality": 0.05}),
            ("more oval", apart, 8, {"ovality": 0.15}),
            ("concentric", target, 8, {}),
            ("touching", packed, 8, {}),
            ("overlapping", [(110, 120, 50, 190), (175, 120, 50, 190)], 8, {}),
            ("cut by the border", [(20, 120, 50, 190)], 8, {}),
            ("across a horizon", [(150, 120, 50, 128)], 0, {"paper": horizon}),
        ):
            with self.subTest(name):
                self.assert_finds(self.circles(grainy(discs(shapes, **options), noise)), shapes)

    def test_a_drawn_ring_is_one_circle(self):
        rings = [(150, 120, 81, 0), (150, 120, 79, 240), (150, 120, 32, 0), (150, 120, 28, 240)]
        for edges in ("auto", "given"):
            found = self.circles(grainy(discs(rings, paper=240), 4), f"hough.edges={edges}")
            self.assert_finds(found, [(150, 120, 80), (150, 120, 30)])

    def test_dots_vote_all_round_by_the_ring_method(self):
        y, x = np.mgrid[:240, :300]
        dots = ((np.rint(np.hypot(x - 150, y - 120)) == 60) & (x % 2 + y % 2 == 0)).astype("u1")
        words = ["hough.edges=given", "hough.circle_method=ring", "hough.coverage=0.15"]
        self.assert_finds(self.circles(dots, *words), [(150, 120, 60)])

    def test_noise_has_none_and_lines_can_be_off(self):
        self.assertEqual(self.circles(grainy(discs([], paper=128), 60)), [])
        self.assertNotIn("lines", self.summary("run")["results"])
        self.assertNotIn("lines.csv", self.contents("run"))

    @needs_images
    def test_coins_are_counted_and_textures_have_none(self):
        # Rough centres, model-labelled: the x of each coin in the row at each y.
        rows = {
            52: (44, 100, 155, 215, 276, 335),
            123: (45, 102, 154, 205, 271, 336),
            193: (44, 102, 154, 212, 274, 347),
            263: (46, 114, 173, 244, 301, 358),
        }
        coins = [(x, y) for y, row in rows.items() for x in row]
        self.assert_finds(self.circles(IMAGES / "coins.png"), coins, 9)
        for name in ("brick.png", "text.png"):
            self.assertEqual(self.circles(IMAGES / name), [])

    @needs_images
    @needs_other_build
    def test_another_build_agrees(self):
        for name in ("coins.png", "camera.png"):
            words = [IMAGES / name, "hough.circles=true", "hough.coverage=0.25"]
            self.assertEqual(
                self.look(*words)["digest"], self.look(*words, program=OTHER)["digest"]
            )
