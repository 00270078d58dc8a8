"""Random genes, as a FASTA file."""

import itertools
import math
import random
from pathlib import Path

STOPS = ("TAA", "TAG", "TGA")
SENSE = [c for c in map("".join, itertools.product("ACGT", repeat=3)) if c not in STOPS]


def write_genome(path: Path, genes: int, seed: int = 1) -> None:
    """Lengths are log-normal about a median of 400 codons, as in yeast."""
    draw = random.Random(seed)
    with path.open("w") as file:
        for number in range(1, genes + 1):
            codons = min(max(round(draw.lognormvariate(math.log(400), 0.7)), 30), 5000)
            bases = "".join(["ATG", *draw.choices(SENSE, k=codons - 2), draw.choice(STOPS)])
            lines = (bases[start : start + 60] for start in range(0, len(bases), 60))
            print(f">gene{number}", *lines, sep="\n", file=file)
