"""Integrate-and-fire networks in yoke and in Brian2: spike times, rates and speed."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
STIMULATED = 100


class Wiring(NamedTuple):
    neurons: int
    sources: Array
    targets: Array
    synapses: Array  # Signed counts, of 0.275 mV each.
    delays: Array | None = None  # ms


def heavy_tailed(neurons: int, rows: int) -> Wiring:
    """Log-normal degrees and counts of synapses. A third of the neurons inhibit, twice as hard."""
    random = np.random.default_rng(1)
    ends = []
    for _ in range(2):
        shares = random.lognormal(0, 1, neurons)
        ends.append(np.repeat(np.arange(neurons), random.multinomial(rows, shares / shares.sum())))
    signs = np.where(random.random(neurons) < 1 / 3, -2, 1)
    counts = np.ceil(random.lognormal(0.3, 1.2, rows)).astype(int)
    return Wiring(neurons, ends[0], random.permutation(ends[1]), counts * signs[ends[0]])


def write(wiring: Wiring, path: Path) -> None:
    columns = [wiring.sources, wiring.targets, wiring.synapses]
    columns += [] if wiring.delays is None else [wiring.delays]
    with path.open("w") as file:
        file.write("Presynaptic_Index,Postsynaptic_Index,Excitatory x Connectivity")
        file.write("\n" if wiring.delays is None else ",delay\n")
        line = ",".join(["{}"] * len(columns)) + "\n"
        file.writelines(map(line.format, *(column.tolist() for column in columns)))


def by_yoke(
    yoke: str, wiring: Wiring, folder: Path, seconds: int, **lif: Any
) -> tuple[Array, float]:
    """Returns rows of trial, step and neuron, and the seconds of stepping."""
    if not (folder / "edges.csv").exists():
        write(wiring, folder / "edges.csv")
    keys = {
        "model": "lif",
        "file": "edges.csv",
        "neurons": wiring.neurons,
        "steps": 10_000 * seconds,
    }
    lines = [f"network.{key} = {json.dumps(value)}" for key, value in keys.items()]
    lines += [f"lif.{key} = {json.dumps(value, indent=0)}" for key, value in lif.items()]
    (folder / "deck.toml").write_text("\n".join(['workload = "network"', *lines]))
    subprocess.run(
        [yoke, "run", folder / "deck.toml", "--out", folder / "run", "--force"], check=True
    )
    summary = json.loads((folder / "run/summary.json").read_text())
    print("digest", summary["digest"], "in", summary["seconds"], "s")
    spikes = np.loadtxt(folder / "run/spikes.csv", delimiter=",", skiprows=1) * [1, 10, 1]
    return spikes.round().astype(int), summary["results"]["stepping_seconds"]


def by_brian(
    wiring: Wiring, folder: Path, seconds: int, currents: Array | None = None
) -> tuple[Array, float]:
    """Returns rows of step and neuron, and the seconds of the compiled loop on one thread."""
    import brian2 as b

    b.set_device("cpp_standalone", directory=str(folder / "brian"))
    b.seed(1)
    equations = """
        dv/dt = (-52*mV + current - v + g) / (20*ms) : volt (unless refractory)
        dg/dt = -g / (5*ms) : volt (unless refractory)
        pause : second (constant)
    """
    equations += "current = 0*mV : volt" if currents is None else "current : volt (constant)"
    cells = b.NeuronGroup(
        wiring.neurons,
        equations,
        "exact",
        threshold="v > -45*mV",
        reset="v = -52*mV; g = 0*mV",
        refractory="pause",
    )
    cells.v, cells.pause = -52 * b.mV, 2.2 * b.ms
    shared = {"delay": 1.8 * b.ms} if wiring.delays is None else {}
    links = b.Synapses(cells, cells, "w : volt (constant)", on_pre="g += w", **shared)
    links.connect(i=wiring.sources, j=wiring.targets)
    links.w = wiring.synapses * 0.275 * b.mV
    if wiring.delays is not None:
        links.delay = wiring.delays * b.ms
    monitor = b.SpikeMonitor(cells)
    network = b.Network(cells, links, monitor)
    if currents is None:
        cells.pause[:STIMULATED] = 0 * b.ms
        network.add(b.PoissonInput(cells[:STIMULATED], "v", 1, 150 * b.Hz, 68.75 * b.mV))
    else:
        cells.current = currents * b.mV
    network.run(seconds * b.second)
    steps = np.round(monitor.t[:] / b.defaultclock.dt).astype(int)
    return np.stack([steps, monitor.i[:]], 1), b.device._last_run_time


def times(yoke: str, folder: Path) -> None:
    random = np.random.default_rng(2)
    wiring = heavy_tailed(1000, 100_000)._replace(delays=random.integers(5, 50, 100_000) / 10)
    currents = random.uniform(4, 12, 1000).round(3)
    ours, _ = by_yoke(yoke, wiring, folder, 1, driven="all", current=currents.tolist())
    theirs, _ = by_brian(wiring, folder, 1, currents)
    print(f"{len(ours)} and {len(theirs)} spikes; equal: {np.array_equal(ours[:, 1:], theirs)}")


def rates(yoke: str, folder: Path) -> None:
    """Each second after the first is a sample."""
    wiring, samples = heavy_tailed(1000, 100_000), 40
    ours, _ = by_yoke(yoke, wiring, folder, samples + 1, stimulated=list(range(STIMULATED)))
    theirs, _ = by_brian(wiring, folder, samples + 1)
    edges = [10_000 * np.arange(1, samples + 2), np.arange(1001)]
    a, b = (np.histogram2d(one[:, -2], one[:, -1], edges)[0] for one in (ours, theirs))
    active = (a + b).mean(0) > 2
    z = (a - b).mean(0)[active] / np.sqrt((a.var(0, ddof=1) + b.var(0, ddof=1))[active] / samples)
    for name, counts in ("yoke", a), ("Brian2", b):
        print(f"{name}: {counts.mean():.2f} ± {counts.mean(1).std(ddof=1) / samples**0.5:.2f} Hz")
    print(
        f"{active.sum()} neurons differ by {np.sqrt(np.mean(z**2)):.2f} errors (root mean square)"
    )


def fly(yoke: str, folder: Path, trials: list[int], with_brian: bool) -> None:
    wiring = heavy_tailed(138_639, 15_100_000)
    for count in trials:
        spikes, took = by_yoke(
            yoke, wiring, folder, 1, stimulated=list(range(STIMULATED)), trials=count
        )
        print(
            f"yoke, {count} trials: {took / count:.4f} s and {len(spikes) // count} spikes a trial"
        )
    if with_brian:
        spikes, took = by_brian(wiring, folder, 1)
        print(f"Brian2: {took:.3f} s and {len(spikes)} spikes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["times", "rates", "fly"])
    parser.add_argument("yoke")
    parser.add_argument("--trials", type=int, nargs="+", default=[1], help="of the fly")
    parser.add_argument("--alone", action="store_true", help="the fly without Brian2")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.what == "fly":
            fly(options.yoke, Path(folder), options.trials, not options.alone)
        else:
            (times if options.what == "times" else rates)(options.yoke, Path(folder))


if __name__ == "__main__":
    main()
