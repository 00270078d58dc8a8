"""Each workload's aim, beside what it reaches, its peer and its ceiling."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from page.cases import CASES, OPERATIONS_A_HOP, Case
from page.results import Results, duration, number, table
from page.tables import lead, measured, median, share, thread_gain


@dataclass
class Aim:
    work: str
    aim: str
    ours: str
    met: bool
    peer: str = ""
    ceiling: str = ""

    def cells(self) -> list[str]:
        verdict = "met" if self.met else "**missed**"
        return [self.work, self.aim, self.ours, verdict, self.peer, self.ceiling]


def find(workload: str, part: str) -> Case:
    return next(case for case in CASES[workload] if part in case.name)


def ceiling(case: Case, at: Results) -> str:
    return duration(case.least(at)) if case.least else ""


def evolve(_: Results, gpu: Results) -> Aim:
    case = find("evolve", "walking/hidden:256")
    part = share(case, gpu) or 0
    ours = f"{duration(median(case, gpu))}, {part:.0%}"
    work = "a generation of 512 walkers of 256 units"
    return Aim(work, "95% of the physics alone", ours, part >= 0.95, ceiling=ceiling(case, gpu))


def physics(cpu: Results, _: Results) -> Aim:
    gain, count = thread_gain(cpu), int(cpu.context["threads"])
    work, wanted = f"the physics on {count} threads", count * 14 / 16
    return Aim(work, f"{wanted:g} × one", f"{number(gain)} ×", gain >= wanted, "", f"{count} ×")


def tasep(cpu: Results, gpu: Results) -> Aim:
    run = gpu.all["long_run"]
    seconds = statistics.median(run["seconds"])
    serial = run["time"] / cpu.row("tasep_serial/plain")["time_per_second"]
    peer = f"{duration(serial)} at the rate of a serial loop"
    least = duration(gpu.to_issue(OPERATIONS_A_HOP * run["hops"]))
    return Aim("`tasep-long.toml`", "1.5 s", duration(seconds), seconds <= 1.5, peer, least)


def hough(cpu: Results, gpu: Results) -> Aim:
    case = find("hough", "lines/speckled")
    seconds, theirs = median(case, gpu), 1e-3 * cpu.peer("opencv_lines.measure")["milliseconds"]
    work, peer = "the lines of a 4K edge map", f"{duration(theirs)}, OpenCV on a core"
    return Aim(work, "250 µs", duration(seconds), seconds <= 250e-6, peer, ceiling(case, gpu))


def against_peer(case: Case, gpu: Results) -> tuple[float, str]:
    name, ratio = lead(case, gpu) or ("", 0)
    return ratio, f"{duration(ratio * median(case, gpu))}, {name}"


def sparse(_: Results, gpu: Results) -> Aim:
    case = find("network", "int16_1e5")
    ratio, peer = against_peer(case, gpu)
    work, ours = "a step of 1e5 neurons", f"{duration(median(case, gpu))}, {number(ratio)} ×"
    return Aim(work, "4 × cuSPARSE", ours, ratio >= 4, peer, ceiling(case, gpu))


def life(_: Results, gpu: Results) -> Aim:
    case = find("life", "/million")
    rate = 1 / median(case, gpu)
    ours = f"{duration(1 / rate)}, {number(rate)} a second"
    work = "a step of 1e6 particles"
    return Aim(work, "3,000 a second", ours, rate >= 3000, ceiling=ceiling(case, gpu))


def cg(product: str) -> Callable[[Results, Results], Aim]:
    def aim(_: Results, gpu: Results) -> Aim:
        case = find("solve", f"{product}/grid:1732")
        part, peer = share(case, gpu) or 0, against_peer(case, gpu)[1]
        ours = f"{duration(median(case, gpu))}, {part:.0%}"
        return Aim(case.title, "80% of the bandwidth", ours, part >= 0.8, peer, ceiling(case, gpu))

    return aim


def aims(cpu: Results, gpu: Results) -> str:
    rows = [evolve, physics, tasep, hough, sparse, life, *map(cg, ("stencil", "fused", "rows"))]
    found = (measured(partial(row, cpu, gpu)) for row in rows)
    head = ["work", "aim", "yoke", "", "peer", "ceiling"]
    return table(head, (aim.cells() for aim in found if aim))
