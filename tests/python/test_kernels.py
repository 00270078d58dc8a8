import warnings
from pathlib import Path

import numpy as np
import scipy.sparse
import scipy.sparse.linalg
import yoke
from numpy.testing import assert_allclose, assert_array_equal
from support import InFolder

Y, X = np.mgrid[:160, :200]
LINE = abs(X * np.cos(0.5) + Y * np.sin(0.5) - 90) < 0.5
DISCS = (np.hypot(X - 60, Y - 70) < 30) | (np.hypot(X - 150, Y - 100) < 20)


class Hough(InFolder):
    def test_a_line_and_two_circles_are_found_in_any_kind_of_array(self):
        def kinds(mask):
            grey = np.where(mask, 20, 230).astype(np.uint8)
            grey.flags.writeable = False
            colour = np.broadcast_to(grey[..., None], (*grey.shape, 3))
            return (
                grey,
                np.asfortranarray(grey),
                grey / 255,
                (grey * np.uint16(257)).astype(">u2"),
                colour,
            )

        for image in LINE, *kinds(LINE):
            rho, theta, _ = yoke.hough_lines(image)[0]
            assert_allclose((rho / 100, theta), (0.9, 0.5), atol=0.015)
        for image in kinds(DISCS):
            found = sorted((c.x, c.y, c.radius) for c in yoke.hough_circles(image, max_radius=40))
            assert_allclose(found, [(60, 70, 30), (150, 100, 20)], atol=1)
        self.assertEqual(len(yoke.hough_lines(np.zeros((1, 1)))), 0)

    def test_the_lines_are_the_commands(self):
        image = np.where(LINE | DISCS, 255, 0).astype(np.uint8)
        Path("a.pgm").write_bytes(b"P5 200 160 255\n" + image.tobytes())
        Path("a.toml").write_text('workload = "hough"\nhough.image = "a.pgm"')
        self.summary_of("a.toml", "hough.threshold=20")
        expected = np.genfromtxt("by-command/lines.csv", delimiter=",", names=True)
        found = yoke.hough_lines(image, threshold=20)
        self.assertGreater(len(found), 3)
        for name in "rho", "theta", "votes":
            assert_allclose(found[name], expected[name], rtol=1e-6)

    def test_bad_arguments_are_named(self):
        self.assert_refused(
            [
                (ValueError, "shape", lambda: yoke.hough_lines(np.zeros(9))),
                (ValueError, "shape", lambda: yoke.hough_lines(np.zeros((3, 9, 9)))),
                (ValueError, "rows", lambda: yoke.hough_lines(np.zeros((0, 9)))),
                (ValueError, "finite", lambda: yoke.hough_lines(np.full((9, 9), np.nan))),
                (ValueError, "32", lambda: yoke.hough_lines(np.zeros((1, 40_000), np.uint8))),
                (
                    ValueError,
                    "memory",
                    lambda: yoke.hough_lines(np.broadcast_to(np.uint8(0), (10**6, 10**6))),
                ),
                (ValueError, "cells", lambda: yoke.hough_lines(LINE, rho=0.02, angles=100_000)),
                (ValueError, "hough.threshold", lambda: yoke.hough_lines(LINE, treshold=3)),
                (ValueError, "min_radius", lambda: yoke.hough_circles(LINE, min_radius=200)),
                (TypeError, "real numbers", lambda: yoke.hough_lines("a.png")),
            ]
        )


class Solve(InFolder):
    def test_it_agrees_with_scipy_in_every_format(self):
        b = np.random.default_rng(1).standard_normal(400)[::2]
        for below, method in (-1, "cg"), (-1.7, "bicgstab"):
            matrix = scipy.sparse.diags([below, 3.0, -1.0], [-1, 0, 1], (200, 200))
            expected = scipy.sparse.linalg.spsolve(matrix.tocsc(), b)
            halves = matrix.tocoo() / 2
            doubled = [np.tile(part, 2) for part in (halves.data, halves.row, halves.col)]
            repeated = scipy.sparse.coo_matrix((doubled[0], tuple(doubled[1:])))
            for given in (
                *map(matrix.asformat, ("dia", "csr", "csc", "lil")),
                repeated,
                matrix.toarray(),
            ):
                solution = yoke.solve(given, b, tolerance=1e-12)
                assert_allclose(solution.x, expected, atol=1e-9)
                self.assertEqual(solution.method, method)
                self.assertLess(solution.residual, 1e-12)

    def test_columns_of_b_share_a_multigrid_and_a_start_is_used(self):
        line = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (150, 150))
        matrix = scipy.sparse.kronsum(line, line, format="csc")
        b = np.random.default_rng(1).standard_normal((150**2, 3))
        solution = yoke.solve(matrix, b, tolerance=1e-11)
        assert_allclose(solution.x, scipy.sparse.linalg.spsolve(matrix, b), atol=1e-7)
        self.assertLess(solution.iterations, 3 * 30)
        self.assertEqual(yoke.solve(matrix, b, start=solution.x).iterations, 0)

    def test_a_failure_is_raised_with_what_was_reached(self):
        matrix = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (99, 99))
        with self.assertRaisesRegex(yoke.NotConverged, "after 5 iterations") as caught:
            yoke.solve(matrix, np.ones(99), max_iterations=5)
        x = caught.exception.solution.x
        self.assertAlmostEqual(
            caught.exception.solution.residual, np.linalg.norm(1 - matrix @ x) / 99**0.5
        )
        self.assertRaisesRegex(yoke.NotConverged, "singular", yoke.solve, np.zeros((2, 2)), [1, 1])

    def test_bad_arguments_are_named(self):
        spoilt = scipy.sparse.identity(3, format="csr")
        spoilt.indices[1] = 10**6
        loose = scipy.sparse.identity(3, format="coo")
        loose.col[1] = -5
        self.assert_refused(
            [
                (ValueError, "square", lambda: yoke.solve(np.ones((2, 3)), [1, 1])),
                (ValueError, "b has the shape", lambda: yoke.solve(np.eye(2), [1])),
                (ValueError, "finite", lambda: yoke.solve(np.eye(2), [1, np.inf])),
                (ValueError, "within", lambda: yoke.solve(np.eye(2) * 1e200, [1, 1])),
                (
                    TypeError,
                    "complex",
                    lambda: yoke.solve(scipy.sparse.identity(2, complex), [1, 1]),
                ),
                (ValueError, "ind", lambda: yoke.solve(spoilt, np.ones(3))),
                (ValueError, "index", lambda: yoke.solve(loose, np.ones(3))),
                (
                    ValueError,
                    "not symmetric",
                    lambda: yoke.solve([[2, 1], [0, 2]], [1, 1], method="cg"),
                ),
                (ValueError, "gmres", lambda: yoke.solve(np.eye(2), [1, 1], method="lu")),
            ]
        )


class Networks(InFolder):
    def test_steps_follow_the_equation(self):
        random = np.random.default_rng(1)
        matrix = scipy.sparse.random(70, 70, 0.1, "csc", random_state=1) * 0.2
        bias, feed = random.normal(0, 0.3, 70), random.normal(size=(3, 20, 2))
        start = random.uniform(-1, 1, (3, 70))
        state, expected = start, []
        for step in range(20):
            total = bias + state @ matrix.T.toarray()
            total[:, [9, 4]] += feed[:, step]
            state = np.tanh(total)
            expected.append(state[:, [60, 4, 0]])
        ports = {"bias": bias, "inputs": [9, 4], "outputs": [60, 4, 0]}
        batch = yoke.Network(matrix, batch=3, **ports)
        batch.state = start
        trace = np.concatenate([batch.step(7, feed[:, :7]), batch.step(13, feed[:, 7:])], 1)
        assert_allclose(trace, np.swapaxes(expected, 0, 1), atol=1e-5)
        assert_allclose(batch.state, state, atol=1e-5)
        one = yoke.Network(matrix, **ports)
        one.state = start[1]
        assert_array_equal(one.step(20, feed[1]), trace[1])
        integers = yoke.Network(matrix, values="int16", **ports)
        integers.state = start[1]
        assert_allclose(integers.step(20, feed[1]), trace[1], atol=0.01)

    def test_bad_arguments_are_named(self):
        network = yoke.Network(np.eye(3), inputs=[0])
        self.assert_refused(
            [
                (ValueError, "its neurons", lambda: yoke.Network(np.eye(3), outputs=[3])),
                (ValueError, "bias", lambda: yoke.Network(np.eye(3), bias=[1, 2])),
                (ValueError, "activation", lambda: yoke.Network(np.eye(3), activation="swish")),
                (ValueError, "inputs has the shape", lambda: network.step(2, [[1]])),
                (ValueError, "steps is -1", lambda: network.step(-1)),
                (ValueError, "state", lambda: setattr(network, "state", [1])),
            ]
        )


class Tasep(InFolder):
    def test_it_gives_the_exact_current_and_the_commands_numbers(self):
        # With alpha = beta = 1 it is a ratio of Catalan numbers.
        result = yoke.tasep(10, 1, 1, replicas=64, time=4000)
        self.assertTrue(result.stationary)
        self.assertAlmostEqual(result.current, 12 / 42, delta=4 * result.current_error)
        self.assertEqual(result.profile.shape, (10,))
        rates = np.linspace(0.5, 1, 19)
        np.savetxt("rates.csv", rates)
        keys = {
            "sites": 20,
            "alpha": [0.2, 0.7],
            "beta": [0.3, 0.6, 0.9],
            "replicas": 8,
            "time": 3000,
        }
        deck = {"workload": "tasep", "seed": 4, "tasep": {**keys, "rates": "rates.csv"}}
        with warnings.catch_warnings(action="ignore"):
            run, grid = yoke.run(deck, progress=False), yoke.tasep(**keys, rates=rates, seed=4)
        assert_array_equal(grid.profile, run.arrays["profile"])
        self.assertEqual(grid.current.shape, (2, 3))

    def test_rings_starts_watched_bonds_and_currents_come_as_arrays(self):
        with warnings.catch_warnings(action="ignore"):
            ring = yoke.tasep(4, boundary="ring", start=[1, 1, 0, 0], watch=[1, 4], replicas=5)
            grid = yoke.tasep(6, [0.2, 0.5, 1], detachment=0.1, watch=0, replicas=2, time=100)
        self.assertAlmostEqual(ring.current, 1 / 3, delta=4 * ring.current_error)
        self.assertEqual((ring.watch_bonds, ring.current_profile), ([1, 4], None))
        self.assertEqual(ring.watch_hops.shape, (len(ring.watch_times), 5, 2))
        self.assertEqual(set(np.diff(ring.watch_hops).flat), {-1, 0})  # Site 1 is between them.
        self.assertEqual(grid.current_profile.shape, (3, 6))
        self.assertEqual(grid.watch_hops.shape, (3, len(grid.watch_times), 2, 1))
        self.assertLess(grid.watch_hops[0, -1].sum(), grid.watch_hops[2, -1].sum())

    def test_a_short_run_warns_and_bad_arguments_are_named(self):
        with self.assertWarns(UserWarning):
            self.assertFalse(yoke.tasep(500, start="empty", time=20).stationary)
        self.assert_refused(
            [
                (ValueError, "tasep.sites", lambda: yoke.tasep(0)),
                (ValueError, "tasep.alpha", lambda: yoke.tasep(9, -1)),
                (ValueError, "tasep.rates", lambda: yoke.tasep(9, rates=[1, 1])),
                (ValueError, "tasep.rates", lambda: yoke.tasep(3, rates=[1, -1])),
                (ValueError, "memory", lambda: yoke.tasep(10**8, replicas=10**6)),
            ]
        )
