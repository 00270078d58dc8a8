"""Counts how many TASEP runs claim to be stationary, and how many of those cover the truth.

A run covers a value if that is within 1.96 of its errors. The truth is the exact solution, or with
a footprint or rates a far longer run. Exits with 1 if a case's claims cover too seldom, or if
its ample or default runs claim too seldom.
"""

import argparse
import csv
import json
import math
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from decks import command

SITES = 60
PROBE = SITES // 3  # The site at which the profile is checked.
FOOTPRINT = 4
LEAST_SHARE = 0.85
QUANTITIES = ("density", "current", "profile")
LENGTHS = {"short": 5.0, "marginal": 80.0, "ample": 600.0}  # In correlation times.

Values = dict[str, float]


@dataclass(frozen=True)
class Case:
    name: str
    alpha: float
    beta: float
    footprint: int
    slow_sites: dict[int, float]
    memory: float  # Roughly the density's correlation time.


def phase(name: str, alpha: float, beta: float, memories: list[float]) -> list[Case]:
    slow = {14: 0.7, 30: 0.45, 31: 0.6, 47: 0.8}
    return [
        Case(name, alpha, beta, 1, {}, memories[0]),
        Case(f"{name}+rates", alpha, beta, 1, slow, memories[1]),
        Case(f"{name}+footprint", alpha, beta, FOOTPRINT, {}, memories[2]),
        Case(f"{name}+both", alpha, beta, FOOTPRINT, slow, memories[3]),
    ]


CASES = [
    *phase("low", 0.12, 0.6, [45, 55, 55, 70]),
    *phase("high", 0.6, 0.12, [45, 55, 30, 35]),
    *phase("maximal", 1, 1, [110, 110, 60, 60]),
    *phase("coexistence", 0.1, 0.1, [3300, 3300, 300, 300]),
    # A wall also roams between two equal bottlenecks, and between one and an entry as tight.
    Case("twin+rates", 1, 1, 1, {10: 0.15, 50: 0.15}, 1200),
    Case("twin+both", 1, 1, FOOTPRINT, {10: 0.1, 50: 0.1}, 200),
    Case("entry+rates", 0.14, 1, 1, {50: 0.15}, 1800),
]


@dataclass(frozen=True)
class Run:
    stationary: bool
    means: Values
    errors: Values


def exact(alpha: float, beta: float) -> Values:
    """By Derrida, Evans, Hakim and Pasquier (1993)."""

    def ballot(n: int, p: int) -> float:
        return p * math.comb(2 * n - p, n) / (2 * n - p)

    def weight(p: int) -> float:
        return sum(alpha**-q * beta ** (q - p) for q in range(p + 1))

    z = [1.0] + [
        sum(ballot(n, p) * weight(p) for p in range(1, n + 1)) for n in range(1, SITES + 1)
    ]
    profile = []
    for site in range(1, SITES + 1):
        n = SITES - site
        bulk = sum(math.comb(2 * p, p) / (p + 1) * z[SITES - p - 1] for p in range(n))
        end = sum(ballot(n, p) * beta ** -(p + 1) for p in range(1, n + 1)) if n else 1 / beta
        profile.append((bulk + z[site - 1] * end) / z[SITES])
    return {
        "density": sum(profile) / SITES,
        "current": z[-2] / z[-1],
        "profile": profile[PROBE - 1],
    }


def simulate(yoke: Path, case: Case, seed: int, batch: int, keys: list[str]) -> list[Run]:
    """The points of a batch have equal rates and their own random numbers."""
    with tempfile.TemporaryDirectory() as name:
        out, rates = Path(name, "run"), Path(name, "rates.csv")
        deck = Path(name, "deck.toml")
        deck.write_text(f'workload = "tasep"\nseed = {seed}\n')
        model = [f"sites={SITES}", f"alpha={[case.alpha] * batch}", f"beta={case.beta}"]
        model.append(f"footprint={case.footprint}")
        if case.slow_sites:
            rates.write_text("".join(f"{case.slow_sites.get(i, 1)}\n" for i in range(1, SITES)))
            model.append(f"rates={rates}")
        words = command(yoke, out, [str(deck), *(f"tasep.{key}" for key in model + keys)])
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        points = [json.loads((out / "summary.json").read_text())["results"]]
        if batch > 1:
            points = list(csv.DictReader((out / "phases.csv").read_text().splitlines()))
        sites = list(csv.DictReader((out / "profile.csv").read_text().splitlines()))
    runs = []
    for point, site in zip(points, sites[PROBE - 1 :: SITES], strict=True):
        point |= {"profile": site["density"], "profile_error": site["error"]}
        means = {key: float(point[key]) for key in QUANTITIES}
        errors = {key: float(point[f"{key}_error"]) for key in QUANTITIES}
        runs.append(Run(float(point["stationary"]) == 1, means, errors))
    return runs


def truth(yoke: Path, case: Case, samples: float) -> Values:
    """A long run has a seventh of the error of `samples` correlation times."""
    if case.footprint == 1 and not case.slow_sites:
        return exact(case.alpha, case.beta)
    time = max(samples, 600) * case.memory
    keys = ["replicas=49", f"warmup={100 * case.memory}", f"time={time}"]
    return simulate(yoke, case, 0, 1, keys)[0].means


def count(runs: list[Run], right: Values) -> Counter[str]:
    counts = Counter(runs=len(runs))
    for run in runs:
        covered = [q for q in QUANTITIES if abs(run.means[q] - right[q]) <= 1.96 * run.errors[q]]
        counts.update(["claims", *covered] if run.stationary else [])
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("yoke", type=Path)
    add("--cases", nargs="+", choices=[case.name for case in CASES], metavar="NAME")
    add("--seeds", type=int, default=40)
    add("--batch", type=int, default=1, help="independent runs for each seed, in one process")
    add("--lengths", nargs="+", default=list(LENGTHS), help="names, correlation times or 'default'")
    add("--replicas", type=int, default=1)
    add("--warmup", type=float, default=0.1, help="as a share of the measured time")
    add("--start", default="bulk")
    add("--blocks", type=int, default=0)
    given = parser.parse_args()
    lengths = {n: 0.0 if n == "default" else LENGTHS.get(n) or float(n) for n in given.lengths}
    fixed = [f"replicas={given.replicas}", f"start={given.start}", f"blocks={given.blocks}"]

    def cell(counts: Counter[str]) -> str:
        covering = " / ".join(str(counts[key]) for key in QUANTITIES)
        return f"{counts['claims']}: {covering}" if counts["claims"] else "0"

    print(f"Of {given.seeds * given.batch} runs, those that claim: and cover the", end=" ")
    print(" / ".join(QUANTITIES), end="\n\n")
    print(f"| case | {' | '.join(lengths)} |\n" + "|---" * (len(lengths) + 1) + "|")
    totals = {name: Counter[str]() for name in lengths}
    failed = []
    for case in CASES:
        if given.cases and case.name not in given.cases:
            continue
        samples = max(length or LENGTHS["ample"] for length in lengths.values()) * given.replicas
        right = truth(given.yoke, case, samples)
        row = []
        for name, length in lengths.items():
            time = length * case.memory
            keys = fixed + ([f"time={time}", f"warmup={given.warmup * time}"] if time else [])
            seeds = range(1, given.seeds + 1)
            runs = [
                r for seed in seeds for r in simulate(given.yoke, case, seed, given.batch, keys)
            ]
            row.append(count(runs, right))
            totals[name] += row[-1]
        print(f"| {case.name} | {' | '.join(map(cell, row))} |", flush=True)
        whole = sum(row, Counter[str]())
        if any(whole[key] < LEAST_SHARE * whole["claims"] for key in QUANTITIES):
            failed.append(f"{case.name} covers")
        for name, counts in zip(lengths, row, strict=True):
            if name in ("ample", "default") and counts["claims"] < LEAST_SHARE * counts["runs"]:
                failed.append(f"{case.name} claims when {name}")
    print(f"| all | {' | '.join(map(cell, totals.values()))} |")
    if failed:
        raise SystemExit(f"Under {LEAST_SHARE:.0%} of the time: {'; '.join(failed)}")


if __name__ == "__main__":
    main()
