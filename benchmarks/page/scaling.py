"""The tables of runs on several ranks, and a model of many more."""

import math
import statistics
from typing import Any

from page.results import Results, duration, number, spread, table

GPUS = 1000
LATENCY = 5e-6  # s, for each of a collective's log2(ranks) rounds
BANDWIDTH = 12.5e9  # bytes/s into a rank


def rate(run: Any) -> float:
    return float(statistics.median(run["rates"]))


def measured(at: Results) -> str:
    def cells(row: Any) -> list[str]:
        alone, shared = row["alone"], row["shared"]
        rates = [number(rate(run)) + spread(run["rates"]) for run in (alone, shared)]
        part = f"{rate(shared) / rate(alone):.0%}" if row["ranks"] > 1 else ""
        return [row["case"], str(row["ranks"]), rates[0], rates[1] if part else "", part]

    rows = sorted(at.all.get("ranks", []), key=lambda row: (row["case"], row["ranks"]))
    return table(
        ["steps or hops a second", "ranks", "one process", "the ranks", "share"], map(cells, rows)
    )


def latency(exchanges: float) -> float:
    """Each is a roll call, and then the exchange itself."""
    return exchanges * 2 * math.ceil(math.log2(GPUS)) * LATENCY


def sharded_model(gpu: Results) -> str:
    """Every generation is taken to wait for a rank as slow as the slowest that was timed."""
    alone, shard = gpu.seconds("search_shard/gpus:1"), gpu.row(f"search_shard/gpus:{GPUS}")
    parts = [shard["slowest_seconds"], latency(shard["exchanges"]), shard["bytes"] / BANDWIDTH]
    head = ["a generation alone", "as one of 1,000", "its slowest", "model: latency", "transfer"]
    times = map(duration, [alone, shard["seconds"][0], *parts])
    return table([*head, "efficiency"], [[*times, f"{alone / sum(parts):.0%}"]])


def model(gpu: Results) -> str:
    """Every GPU gets the work that one had alone, and the exchanges that two had."""
    rows = []
    for row in gpu.all.get("ranks", []):
        alone, shared = row["alone"], row["shared"]
        if row["case"] == "evolve":
            work = sum(alone[f"{phase}_seconds"] for phase in ("physics", "networks", "waiting"))
            repeated = alone["search_seconds"]
            received = shared["bytes"] * 2 * (GPUS - 1)  # Each of the two ranks sent half.
        elif row["case"].startswith("tasep"):
            work, repeated = alone["sweep_seconds"], 0
            received = shared["bytes"] * 2  # From a neighbour on either side.
        else:
            continue
        waiting = latency(shared["exchanges"])
        added = [repeated * GPUS, waiting, received / BANDWIDTH + shared["moving_seconds"]]
        efficiency = (work + repeated) / (work + sum(added))
        inputs = [duration(work), f"{shared['exchanges']:,}", number(shared["bytes"])]
        costs = [duration(seconds) if seconds else "" for seconds in added]
        rows.append([row["case"], *inputs, *costs, f"{efficiency:.0%}"])
    head = ["", "a GPU's work", "exchanges", "bytes", "model: search", "latency", "transfer"]
    return table([*head, "efficiency"], rows)
