"""yoke drive on live inputs, and yoke export."""

import json
import os
import pty
import signal
import subprocess
import termios
import time

import numpy as np
from harness import YOKE, ProgramTest

GATES = {"rnn": 1, "sparse": 1, "gru": 3, "lstm": 4}
MAIN = """\
#include <stdio.h>
#include "pilot.h"
int main(void) {
  pilot_state state;
  float observation[PILOT_INPUTS], action[PILOT_OUTPUTS];
  pilot_reset(&state);
  while (fread(observation, sizeof observation, 1, stdin) == 1) {
    pilot_act(&state, observation, action);
    fwrite(action, sizeof action, 1, stdout);
  }
  return 0;
}
"""


def random_policy(seed, cell="gru", hidden=6, inputs=3):
    random = np.random.default_rng(seed)

    def weights(*shape):
        return (random.normal(size=shape) / (inputs + hidden) ** 0.5).round(6).tolist()

    columns = GATES[cell] * hidden
    policy = {"format": 1, "cell": cell, "inputs": inputs, "hidden": hidden, "outputs": 2}
    policy |= {"mean": weights(inputs), "scale": [1.3] * inputs, "bias": weights(columns)}
    policy |= {"readout": weights(2, inputs + hidden), "readout_bias": weights(2)}
    if cell == "sparse":
        sources = random.integers(-1, inputs + hidden, (4, hidden)).tolist()
        return policy | {"fan_in": 4, "weights": weights(4, hidden), "sources": sources}
    policy["input_weights"] = weights(inputs, columns)
    return policy | {"recurrent_weights": weights(hidden, columns)}


def as_text(table):
    return "".join(",".join(map(str, row)) + "\n" for row in table)


def as_table(text):
    return np.array([line.split(",") for line in text.splitlines()], np.float32)


class Live(ProgramTest):
    lines = ["0.1,0.2,0.3\n", "-1,0.5,0\n", "0.7,0.7,-0.2\n"]

    def setUp(self):
        super().setUp()
        self.save("a.json", random_policy(1))
        self.expected = self.yoke("drive", "a.json", stdin="".join(self.lines)).stdout

    def save(self, name, policy):
        (self.folder / name).write_text(json.dumps(policy))

    def start(self, *words):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        process = subprocess.Popen([YOKE, "drive", "a.json", *words], cwd=self.folder, **pipes)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def converse(self, process, file):
        """Each line goes in two parts, and only once the one before has its answer."""
        answers = ""
        for line in self.lines:
            file.write(line[:6].encode())
            time.sleep(0.01)
            file.write(line[6:].encode())
            answers += process.stdout.readline()
        self.assertEqual(answers, self.expected)

    def test_a_growing_file_is_followed_until_a_signal(self):
        with (self.folder / "log").open("wb", buffering=0) as file:
            process = self.start("--input", "log", "--follow", "--record", "seen")
            self.converse(process, file)
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(), 143)
        self.assertRegex(process.stderr.read(), r"3 steps.*median .* 99th percentile .* deadline")
        self.assertEqual(self.yoke("drive", "a.json", "--input", "seen").stdout, self.expected)

    def test_a_named_pipe_is_read_until_its_writer_leaves(self):
        os.mkfifo(self.folder / "pipe")
        process = self.start("--input", "pipe")
        with (self.folder / "pipe").open("wb", buffering=0) as file:
            self.converse(process, file)
        self.assertEqual(process.wait(), 0)

    def test_a_serial_device_is_set_up_joined_at_a_whole_line_and_its_loss_is_a_failure(self):
        far, near = pty.openpty()
        self.addCleanup(os.close, near)
        process = self.start("--input", os.ttyname(near), "--baud", "115200")
        while termios.tcgetattr(near)[4] != termios.B115200:
            self.assertIsNone(process.poll())
            time.sleep(0.005)
        self.assertFalse(termios.tcgetattr(near)[3] & termios.ECHO)
        with open(far, "wb", buffering=0) as file:
            file.write(b"5,0.2,0.3\r\n")  # The end of -0.125,0.2,0.3
            self.converse(process, file)
        self.assertEqual(process.wait(), 1)

    def test_several_policies_are_averaged(self):
        self.save("b.json", random_policy(2, "lstm"))
        text = "".join(self.lines)
        other = as_table(self.yoke("drive", "b.json", stdin=text).stdout)
        both = as_table(self.yoke("drive", "a.json", "b.json", stdin=text).stdout)
        np.testing.assert_array_equal(both, (as_table(self.expected) + other) / 2)
        self.save("c.json", random_policy(2, inputs=4))
        self.assertIn("policy 2", self.yoke("drive", "a.json", "c.json", status=2).stderr)

    def test_a_broken_line_is_reported_while_the_action_is_held(self):
        text = self.lines[0] + "0.1,ERR,3\n" + self.lines[1]
        done = self.yoke("drive", "a.json", "--on-error", "Hold", stdin=text)
        first, second, _ = self.expected.splitlines()
        self.assertEqual(done.stdout.splitlines(), [first, first, second])
        self.assertIn("line 2: value 2", done.stderr)

    def test_an_exported_header_gives_the_same_bits(self):
        names = {"input_names": [f"*/ #error $name ??/\n{i}" for i in range(19)]}
        units = {"format": 2, "output_centre": [3.1, -7], "output_range": [0.3, 90]}
        seen = np.random.default_rng(3).normal(size=(500, 19)).astype(np.float32)
        seen[100:110] *= 1e6
        seen[110:120] *= 1e-41
        (self.folder / "main.c").write_text(MAIN)
        compilers = [
            ["cc", "-std=c99"],
            ["c++", "-std=c++17", "-O3", "-march=native", "-ffp-contract=fast"],
        ]
        for cell, hidden in [("rnn", 0), *((cell, 21) for cell in GATES)]:
            self.save(
                "p.json",
                random_policy(4, cell, hidden, 19) | names | (units if cell == "gru" else {}),
            )
            driven = as_table(self.yoke("drive", "p.json", stdin=as_text(seen)).stdout)
            header = self.yoke("export", "p.json", "--name", "pilot").stdout
            (self.folder / "pilot.h").write_text(header)
            for compiler in compilers:
                with self.subTest(cell=cell, compiler=compiler[0]):
                    strict = ["-Wall", "-Wextra", "-pedantic", "-Werror"]
                    subprocess.run([*compiler, *strict, "main.c"], cwd=self.folder, check=True)
                    acted = subprocess.check_output(self.folder / "a.out", input=seen.tobytes())
                    self.assertEqual(acted, driven.tobytes())
        self.yoke("export", "p.json", "--name", "my pilot", status=2)
