"""Checks rings, steps and genes against theory, and times them: tasep_models.py YOKE [--scale N]"""

import argparse
import csv
import json
import math
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import h5py
from genome import write_genome

INPUTS = Path(__file__).resolve().parents[1] / "inputs"
GUE_MEAN, GUE_VARIANCE = -1.77109, 0.81319


def run(yoke: str, deck: str, out: Path, **keys: object) -> dict[str, Any]:
    """Returns the results, with the whole command's seconds and the digest."""
    words = [word for key, value in keys.items() for word in ("--set", f"tasep.{key}={value}")]
    began = time.perf_counter()
    command = [yoke, "run", str(INPUTS / deck), "--out", str(out), "--force", *words]
    subprocess.run(command, check=True, capture_output=True)
    seconds = time.perf_counter() - began
    summary = json.loads((out / "summary.json").read_text())
    return {**summary["results"], "seconds": seconds, "digest": summary["digest"]}


def rings(yoke: str, out: Path, scale: int) -> None:
    for sites, particles in ((10, 3), (1000, 300), (100_000, 50_000)):
        length = 1e7 * scale / sites
        found = run(yoke, "tasep-ring.toml", out, sites=sites, particles=particles, time=length)
        exact = particles * (sites - particles) / (sites * (sites - 1))
        print(
            f"ring of {sites} with {particles}:"
            f" {found['current']:.7f} ± {found['current_error']:.1e}"
            f" against {exact:.7f}, at {found['hops_per_second']:.3g} hops a second"
        )


def steps(yoke: str, out: Path, scale: int) -> None:
    for length, replicas in ((250, 4000 * scale), (1000, 1000 * scale), (4000, 250 * scale)):
        half = round(1.2 * length)
        keys = {"sites": 2 * half, "watch": half, "time": length, "replicas": replicas}
        run(yoke, "tasep-step.toml", out, **keys)
        with h5py.File(out / "results.h5") as arrays:
            hops = arrays["watch_hops"][-1, :, 0].tolist()
        scaled = [(length / 4 - count - 0.5) / (length / 16) ** (1 / 3) for count in hops]
        mean, variance = statistics.fmean(scaled), statistics.variance(scaled)
        print(
            f"step, time {length}, {replicas} replicas:"
            f" mean {mean:.4f} ± {math.sqrt(variance / replicas):.4f} against {GUE_MEAN},"
            f" variance {variance:.4f} ± {variance * math.sqrt(2 / replicas):.4f}"
            f" against {GUE_VARIANCE}"
        )


def genome(yoke: str, out: Path, _scale: int) -> None:
    fasta = out.with_name("genome.fasta")
    write_genome(fasta, 5000)
    found = run(yoke, "tasep-genes.toml", out, sequence=fasta, warmup="auto", time=0)
    with (out / "genes.csv").open() as file:
        errors = [
            float(row["current_error"]) / float(row["current"]) for row in csv.DictReader(file)
        ]
    print(
        f"{found['genes']} genes, {found['codons']} codons, {found['hops']:.3g} hops:"
        f" {found['seconds']:.2f} s in all and {found['sweep_seconds']:.3f} s of simulation;"
        f" {found['stationary_genes']} stationary, median error {statistics.median(errors):.1%};"
        f" digest {found['digest']}"
    )


def main() -> None:
    checks = {"rings": rings, "steps": steps, "genome": genome}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("yoke")
    parser.add_argument("--scale", type=int, default=1, help="multiplies the samples")
    parser.add_argument("--only", choices=checks, nargs="+", default=checks)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.only:
            checks[name](options.yoke, Path(folder) / "run", options.scale)


if __name__ == "__main__":
    main()
