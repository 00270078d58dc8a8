"""Runs a workload's benchmarks and then the named peers, and writes one JSON file.

Any other option goes to Google Benchmark.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
FAMILIES = {
    "evolve": "^(round_trip|physics_alone|generation|route)/",
    "hough": "^hough_",
    "life": "^life_",
    "network": "^network",
    "solve": "^solve_",
    "tasep": "^tasep_",
}
PEERS = ["cupy", "cusparse", "opencv", "scipy", "torch", "walkers", "warp"]
DEFAULTS = [
    "--benchmark_repetitions=5",
    "--benchmark_enable_random_interleaving",
    "--benchmark_report_aggregates_only",
]


def benchmark(program: Path, options: list[str], **variables: str) -> dict[str, Any]:
    with tempfile.NamedTemporaryFile("r") as out:
        command = [str(program.resolve()), *DEFAULTS, *options, f"--benchmark_out={out.name}"]
        subprocess.run(command, cwd=ROOT, env={**os.environ, **variables}, check=True)
        report: dict[str, Any] = json.load(out)
    for name in ("host_name", "executable"):
        del report["context"][name]
    kept = (None, "median", "cv")
    report["benchmarks"] = [
        row for row in report["benchmarks"] if row.get("aggregate_name") in kept
    ]
    return report


def probe(program: Path) -> dict[str, Any]:
    """The workload is its own benchmark."""
    with tempfile.TemporaryDirectory() as out:
        command = [program.resolve().with_name("yoke"), "run", "inputs/probe.toml", "--out", out]
        subprocess.run([*map(str, command)], cwd=ROOT, check=True)
        summary = json.loads(Path(out, "summary.json").read_text())
    context = {name: summary[name] for name in ("backend", "threads", "seconds")}
    return {"context": context | summary["provenance"], "results": summary["results"]}


def peers(workload: str, name: str, program: Path, threads: int) -> dict[str, object]:
    if (workload, name) == ("probe", "torch"):
        from peers import torch_copies

        return {"torch": torch_copies.measure()}
    if name == "cupy":
        from peers import poisson_cg

        return {"cupy": poisson_cg.with_cupy()}
    if (workload, name) == ("solve", "scipy"):
        from peers import poisson_cg

        cg = ["--benchmark_filter=solve_cg/(stencil|fused)", "--benchmark_repetitions=2"]
        return {
            "scipy": poisson_cg.with_scipy(),
            "yoke_on_one_thread": benchmark(program, cg, OMP_NUM_THREADS="1")["benchmarks"],
        }
    if name == "torch":
        from peers import torch_round_trip

        return {"torch": torch_round_trip.measure()}
    if name == "cusparse":
        from peers import cusparse

        return {"cusparse": cusparse.measure()}
    if name == "opencv":
        from peers import opencv_lines

        return {"opencv": opencv_lines.measure()}
    if name == "scipy":
        from peers import kdtree_pairs

        pairs = ["--benchmark_filter=life_pairs<double>/discs:1000000/"]
        return {
            "scipy": kdtree_pairs.measure(),
            "yoke_on_one_thread": benchmark(program, pairs, OMP_NUM_THREADS="1")["benchmarks"],
        }
    if name == "warp":
        from peers import warp_pairs

        return {"warp": warp_pairs.measure()}
    from peers import walkers

    policy = ROOT / "benchmarks/policies/gymnasium-solver.json"
    alone = benchmark(program, ["--benchmark_filter=gymnasium"], OMP_NUM_THREADS="1")
    return {
        "yoke_on_one_thread": {"steps_per_second": alone["benchmarks"][0]["steps_per_second"]},
        "gymnasium": walkers.gymnasium_rate(policy),
        "envpool": walkers.envpool_rate(policy, threads),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", choices=[*FAMILIES, "probe"])
    parser.add_argument("program", type=Path, help="a build's yoke_benchmarks")
    parser.add_argument("out", type=Path)
    parser.add_argument("--peer", action="append", default=[], choices=PEERS)
    options, others = parser.parse_known_args()

    workload, program = options.workload, options.program
    if workload == "probe":
        report = probe(program)
    else:
        report = benchmark(program, [f"--benchmark_filter={FAMILIES[workload]}", *others])
    report["peers"] = {}
    try:
        for name in options.peer:
            report["peers"] |= peers(workload, name, program, int(report["context"]["threads"]))
    finally:
        options.out.write_text(json.dumps(report, indent=1) + "\n")
    print(json.dumps(report["peers"], indent=1))


if __name__ == "__main__":
    main()
