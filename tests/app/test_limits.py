"""What is too large is refused by name, before it takes the memory."""

import re
import struct
import subprocess
import zlib

from harness import INPUTS, YOKE, ProgramTest, needs_memory_cap, settings
from small_runs import KINDS, SMALL

# Each is within its keys' limits.
PAST_THE_MEMORY = {
    "evolve": [
        ["evolve.population=1e6", "controller.hidden=1024"],
        ["evolve.population=65536", "evolve.slots=65536"],
        ["evolve.algorithm=cma", "evolve.population=2000", "controller.hidden=1024"],
        ["evolve.algorithm=pgpe", "evolve.population=1e6", "controller.hidden=1024"],
    ],
    "hough": [["hough.angles=1e5", "hough.rho=0.2"]],
    "life": [
        ["life.particles=4e8"],
        ["life.creatures=2e7", "life.neurons=4096"],
        ["life.islands=1e5", "life.particles=1e5"],
    ],
    "network": [
        ["network.neurons=5e8"],
        ["network.networks=1e6"],
        ["network.neurons=1e5", "network.batch=65536"],
    ],
    "solve": [["solve.grid=31000"], ["solve.grid=2000", "solve.save_every=1", "solve.ring=256"]],
    "spiking": [["network.neurons=1e5", "lif.trials=1000"], ["lif.max_spikes=1e9"]],
    "tasep": [
        ["tasep.sites=1e8"],
        ["tasep.replicas=1e7"],
        ["tasep.sites=1e8", "tasep.detachment=0.1"],
    ],
}


def png_header(width, height):
    def chunk(kind, data):
        checksum = zlib.crc32(kind + data)
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum)

    shape = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", shape) + chunk(b"IDAT", b"") + chunk(b"IEND", b"")


@needs_memory_cap
class Limits(ProgramTest):
    def refusal(self, deck, *assignments):
        command = [YOKE, "run", deck, "--out", "refused", *settings(*assignments)]
        done = subprocess.run(
            ["prlimit", "--as=1000000000", *command],
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, 2, (assignments, done.stderr))
        return done.stderr

    def sparse_file(self, name, start, size):
        with (self.folder / name).open("wb") as file:
            file.write(start)
            file.truncate(size)
        return name

    def test_one_more_than_a_key_allows(self):
        tried = 0
        for name, (deck, small) in SMALL.items():
            table = ""
            for new_table, most, key in re.findall(
                r"^\[(.*)\]$|^# Takes a whole number from \S+ to (\d+)\..*\n(\w+) =",
                self.yoke("init", name).stdout,
                re.M,
            ):
                table = new_table or table
                if key:
                    message = self.refusal(deck, *small, f"{table}.{key}={int(most) + 1}")
                    self.assertRegex(message, f"{table}.{key} is .* to {most}")
                    tried += 1
        self.assertGreater(tried, 60)

    def test_more_than_the_memory_holds(self):
        for name, cases in PAST_THE_MEMORY.items():
            deck, small, *_ = (SMALL | KINDS)[name]
            for case in cases:
                with self.subTest(case):
                    self.assertRegex(self.refusal(deck, *small, *case), "needs .* memory")

    def test_files_that_are_too_large_or_claim_to_be(self):
        matrix = b"%%MatrixMarket matrix coordinate real general\n900000000 900000000 900000000\n"
        self.sparse_file("huge.mtx", matrix, 1 << 34)
        self.sparse_file("wide.png", png_header(1 << 20, 1 << 20), 1 << 20)
        self.sparse_file("large.png", png_header(30_000, 30_000), 1 << 20)
        self.sparse_file("huge.csv", b"rate\n", 1 << 34)
        self.sparse_file("huge.toml", b'workload = "tasep"\n', 1 << 34)
        for deck, assignments, cause in [
            ("huge.toml", [], "huge.toml"),
            (INPUTS / "network.toml", ["network.file=huge.mtx"], "huge.mtx"),
            (INPUTS / "network.toml", ["network.file=huge.csv"], "huge.csv"),
            (INPUTS / "network.toml", ["network.inputs=huge.csv"], "huge.csv"),
            (INPUTS / "network.toml", ["network.start=huge.csv"], "huge.csv"),
            (INPUTS / "solve.toml", ["solve.matrix=huge.mtx"], "huge.mtx"),
            (INPUTS / "solve.toml", ["solve.rhs=huge.csv"], "huge.csv"),
            (INPUTS / "hough.toml", ["hough.image=wide.png"], "wide.png"),
            (INPUTS / "hough.toml", ["hough.image=large.png"], "the image's size"),
            (INPUTS / "tasep.toml", ["tasep.rates=huge.csv"], "huge.csv"),
            (INPUTS / "tasep.toml", ["tasep.start=huge.csv"], "huge.csv"),
            (INPUTS / "tasep-genes.toml", ["tasep.sequence=huge.csv"], "huge.csv"),
            (INPUTS / "tasep-genes.toml", ["tasep.rates=huge.csv"], "huge.csv"),
            (INPUTS / "solve.toml", ["solve.start=huge.csv"], "huge.csv"),
            (INPUTS / "recorded.toml", ["task.file=huge.csv"], "huge.csv"),
            (INPUTS / "walker.toml", ["evolve.start=huge.csv"], "huge.csv"),
        ]:
            with self.subTest(assignments):
                message = self.refusal(deck, *assignments)
                self.assertIn(cause, message)
                self.assertRegex(message, "memory|limit")
