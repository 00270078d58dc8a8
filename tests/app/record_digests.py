"""Prints digests.json. YOKE must name a CUDA build: the OpenMP build is checked against it."""

import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from harness import INPUTS, YOKE, build_info, settings

# These take a host hours or minutes, so their beginnings are kept too.
SHORTENED = {"life-large.toml": "life.steps=100", "tasep-long.toml": "tasep.time=20000"}


def cases():
    """`evolve` depends on the host's maths library, and solve-stream.toml writes a gigabyte."""
    for deck in sorted(INPUTS.glob("*.toml")):
        if tomllib.loads(deck.read_text())["workload"] != "evolve" and deck.stem != "solve-stream":
            yield deck.name
            if deck.name in SHORTENED:
                yield f"{deck.name} {SHORTENED[deck.name]}"


def summary_of(case):
    deck, *assignments = case.split()
    with tempfile.TemporaryDirectory() as out:
        command = [YOKE, "run", INPUTS / deck, "--out", out, *settings(*assignments)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        return json.loads(Path(out, "summary.json").read_text())


if __name__ == "__main__":
    if build_info()["backend"] != "cuda":
        sys.exit(__doc__)
    digests = {}
    for case in cases():
        summary = summary_of(case)
        digests[case] = summary["digest"]
    origin = {"format": 1, "backend": summary["backend"], **summary["provenance"]}
    print(json.dumps({**origin, "digests": digests}, indent=1))
