"""Recorded tasks on logs as loggers and people save them."""

import datetime
import random
import re

import numpy as np
from harness import CASES, ProgramTest, needs_cases, settings
from test_recorded import DECK, readings

START = datetime.datetime(2025, 1, 31, 22, 0)


def stamps(form, seconds=60):
    times = (START + datetime.timedelta(seconds=seconds * row) for row in range(1000))
    return [time.strftime(form) for time in times]


class Logs(ProgramTest):
    deck = DECK

    def setUp(self):
        super().setUp()
        _, *columns = ([f"{value:g}" for value in column] for column in readings().T)
        self.columns = dict(zip(["inflow", "wind", "level"], columns))
        self.columns["time"] = stamps("%Y-%m-%d %H:%M:%S")

    def write(self, columns, order=range(1000)):
        rows = [",".join(row) for row in zip(*columns.values())]
        text = "\n".join([",".join(columns), *(rows[i] for i in order)])
        (self.folder / "log.csv").write_text(text + "\n")

    def result(self, changes=None, order=range(1000), *words):
        columns = {name: cells for name, cells in (self.columns | (changes or {})).items() if cells}
        self.write(columns, order)
        self.done = self.yoke("run", "deck.toml", "--out", "run", "--force", *settings(*words))
        return self.summary("run")["digest"]

    def with_cell(self, name, row, text):
        return {name: [*self.columns[name][:row], text, *self.columns[name][row + 1 :]]}

    def test_a_cell_with_no_reading_is_a_gap_and_is_named(self):
        gap = self.result(order=[*range(300), *range(301, 1000)])
        self.assertIn("log.csv:302: the time jumps", self.done.stderr)
        self.assertNotEqual(gap, self.result({"time": None}, [*range(300), *range(301, 1000)]))
        for name, text in [
            *(("level", code) for code in ["-9999", "", "NaN", "#N/A", "6999", "1e38", "-99.9"]),
            *(("wind", code) for code in ["-999.0", "NAN", "-127", "4321", "-INF"]),
        ]:
            self.assertEqual(self.result(self.with_cell(name, 300, text)), gap, text)
            self.assertIn(f'log.csv:302: "{name}"', self.done.stderr)
            self.assertIn("log.csv:302", self.summary("run")["results"]["warnings"][-1])
        self.assertEqual(
            self.result(self.with_cell("wind", 300, "7"), range(1000), "task.missing=7"), gap
        )

    def test_a_reading_that_is_only_large_stays(self):
        for changes, words in [
            (self.with_cell("wind", 300, "40"), []),
            (self.with_cell("wind", 300, "-9999"), ["task.missing=[]"]),
            ({"wind": [str(row * 7 % 1000) for row in range(1000)]}, []),
            ({"wind": [str(65535 * (row % 200 == 0)) for row in range(1000)]}, []),
        ]:
            self.result(changes, range(1000), *words)
            self.assertNotIn("log.csv:", self.done.stderr)

    def test_no_window_or_prediction_crosses_a_gap(self):
        """So the targets of the rows that follow one are never scored, and their order is free."""

        def scores(gap, order):
            level = [
                self.columns["level"][start + i] for start in range(0, 1000, 50) for i in order
            ]
            time = [str(row + gap * (row // 50)) for row in range(1000)]
            self.result({"level": level, "time": time}, range(1000), "evolve.generations=1")
            row, results = self.rows("run/history.csv")[0], self.summary("run")["results"]
            return [
                float(row["mean_training_fitness"]),
                results["best_fitness"],
                *results["test_rmse"],
            ]

        turned = [*range(9, -1, -1), *range(10, 50)]
        self.assertFalse(np.allclose(scores(0, range(50)), scores(0, turned), 1e-6))
        np.testing.assert_allclose(scores(100, range(50)), scores(100, turned), 1e-6)
        rows = [int(row["row"]) - 1 for row in self.rows("run/predictions.csv")]
        self.assertEqual(rows, [row for row in range(800, 1000) if row % 50 >= 10])

    def test_any_spelling_of_time_gives_the_order_and_the_gaps(self):
        kept = [*range(400), *range(410, 1000)]
        expected = self.result(order=kept)
        clocks = [{"time": stamps(form)} for form in ["%Y-%m-%dT%H:%M:%S.250+01:00", "%H:%M:%S"]]
        clocks += [{"time": stamps(form)} for form in ["%m/%d/%y %I:%M:%S %p", "%d/%m/%Y %H:%M"]]
        clocks += [{"time": stamps(form)} for form in ["%d-%b-%Y %H:%M", "%Y%m%d%H%M%S"]]
        clocks += [{"time": stamps(form, 86400)} for form in ["%d.%m.%Y", '"%b %d, %Y"']]
        clocks += [
            {"time": stamps("%H:%M"), "day": stamps("%d/%m/%y")},
            {"time": [f"{1.7e9 + 0.1 * row:.1f}" for row in range(1000)]},
            {"time": None, "Record": [str(row) for row in range(1000)]},
        ]
        for clock in clocks:
            for order in (kept, kept[::-1]):
                self.assertEqual(
                    self.result(clock, order), expected, (clock.keys(), self.done.stderr)
                )
        self.assertIn("newest first", self.done.stderr)
        self.assertEqual(self.result(order=kept[500:] + kept[:500]), expected)
        self.assertEqual(self.result(order=random.Random(1).sample(kept, len(kept))), expected)

    def test_a_clock_that_is_put_back_breaks_windows_and_mixes_no_rows(self):
        seconds = [row if row < 400 else row - 60 for row in range(1000)]
        put_back = self.result({"time": list(map(str, seconds))})
        later = [row if row < 400 else row + 60 for row in range(1000)]
        self.assertEqual(put_back, self.result({"time": list(map(str, later))}))

    def test_each_column_is_taken_or_has_its_reason(self):
        switch = [row % 7 < 3 for row in range(1000)]
        others = {
            "time": [str(row - (row > 5)) for row in range(1000)],
            "uptime": [str(row // 10) for row in range(1000)],
            "site": ["north"] * 1000,
            "volts": ["5"] * 999 + ["-9999"],
            "probe": [str(row % 9) * (row % 3 == 0) for row in range(1000)],
            "setting": [str(row // 300) for row in range(1000)],
        }
        plain = {"on": [str(int(on)) for on in switch], "duty": [str(50 * on) for on in switch]}
        expected = self.result(others | plain)
        driven = self.yoke("drive", "run/policy.json", "--input", "log.csv").stdout
        worded = {"on": list(map(str, switch)), "duty": [f"{50 * on}%" for on in switch]}
        self.assertEqual(self.result(others | worded), expected)
        self.assertEqual(self.yoke("drive", "run/policy.json", "--input", "log.csv").stdout, driven)
        self.assertIn('Inputs: "inflow", "wind", "setting", "on", "duty".', self.done.stderr)
        reasons = dict(re.findall(r'"(\w+)" \(it (.*?)\)', self.done.stderr))
        self.assertEqual(
            reasons,
            {
                "time": "is the clock",
                "uptime": "only rises, as a clock or a counter does",
                "site": "is text",
                "volts": "is constant",
                "probe": "has no reading in 67% of the rows",
            },
        )

    def test_an_index_is_part_of_a_name(self):
        expected = self.result()
        inflow, wind, level, _ = self.columns.values()
        self.columns = {"q[0]": inflow, "q[1]": wind, "q[2]": level}
        self.assertEqual(self.result({}, range(1000), "task.targets=q[2]"), expected)
        driven = self.yoke("drive", "run/policy.json", "--input", "log.csv").stdout
        self.write({"q[1]": wind, "q[0] (l/s)": inflow})
        self.assertEqual(self.yoke("drive", "run/policy.json", "--input", "log.csv").stdout, driven)

    def test_what_cannot_be_read_is_refused_with_its_line(self):
        notes = ["fine"] * 1000
        for changes, complaint in [
            ({"note": [*notes[:700], '"open', *notes[701:]]}, "702: a quote opens"),
            ({"note": [*notes[:700], '"', "a", '"', *notes[703:]]}, "702: a quote opens"),
            ({"note": [*notes[:700], '"one', '"two', *notes[702:]]}, "702: a quote opens"),
            (self.with_cell("wind", 500, "1.2.3"), '502: "1.2.3" in column 2 is not a number'),
            (self.with_cell("time", 500, "noon"), '502: "noon" in column 4 is not a time'),
        ]:
            self.write(self.columns | changes)
            self.assertIn(f"log.csv:{complaint}", self.yoke("run", "deck.toml", status=2).stderr)
        self.assertFalse((self.folder / "runs").exists())
        two_lines = {"note": [*notes[:700], '"wet,\nthen dry"', *notes[701:]]}
        self.assertEqual(self.result(two_lines), self.result())


@needs_cases
class Cases(ProgramTest):
    def result(self, file, *words):
        words = settings(f"task.file={file}", "evolve.generations=10", *words)
        self.done = self.yoke(
            "run", CASES / "recorded/oven.toml", "--out", "run", "--force", *words
        )
        return self.summary("run")

    def test_the_sentinel_is_a_gap(self):
        digest = self.result(CASES / "recorded/sentinel.csv")["digest"]
        self.assertIn("sentinel.csv:702", self.done.stderr)
        lines = (CASES / "recorded/sentinel.csv").read_text().splitlines(keepends=True)
        (self.folder / "gap.csv").write_text("".join(lines[:701] + lines[702:]))
        self.assertEqual(self.result("gap.csv")["digest"], digest)

    def test_newest_first_is_put_in_time_order(self):
        digest = self.result(CASES / "recorded/newest-first.csv")["digest"]
        self.assertEqual(self.result(CASES / "recorded/oven.csv")["digest"], digest)

    def test_loggers_files_read_as_they_are(self):
        for name in ("hobo.csv", "toa5.dat"):
            results = self.result(CASES / "recorded" / name, "task.window=40")["results"]
            self.assertEqual([name[:6] for name in results["inputs"]], ["Heater", "Ambien"])
            self.assertNotIn(name, self.done.stderr)
            driven = self.yoke("drive", "run/policy.json", "--input", CASES / "recorded" / name)
            predicted = [list(row.values())[2] for row in self.rows("run/predictions.csv")]
            self.assertEqual(driven.stdout.split()[-len(predicted) :], predicted)
