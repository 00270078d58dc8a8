"""The headline cases as SVG."""

import math
from collections.abc import Iterator
from functools import partial
from html import escape

from page.cases import CASES, Case
from page.results import Results, duration, number
from page.tables import lead, measured, median, timings

WIDTH, LEFT, RIGHT, TOP, ROW = 960, 310, 130, 78, 46
DECADES = range(-6, 2)
COLOURS = ("#b3570a", "#1565b0")


def x_of(seconds: float) -> float:
    place = (math.log10(seconds) - DECADES[0]) / (len(DECADES) - 1)
    return round(LEFT + (WIDTH - LEFT - RIGHT) * min(max(place, 0), 1), 1)


def text(x: float, y: float, words: str, colour: str = "#222", anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" fill="{colour}" text-anchor="{anchor}">{escape(words)}</text>'


def line(x1: float, y1: float, x2: float, y2: float, colour: str, width: int) -> str:
    return f'<path d="M{x1} {y1}L{x2} {y2}" stroke="{colour}" stroke-width="{width}"/>'


def marks(case: Case, at: Results, y: int, colour: str) -> Iterator[str]:
    times = measured(partial(timings, case, at))
    if not times:
        return
    seconds = median(case, at)
    x, label = x_of(seconds), duration(seconds)
    end = x_of(max(times))
    if case.least and (least := measured(partial(case.least, at))):
        end = max(end, x_of(least))
        yield line(x_of(least), y, x, y, colour, 1)
        yield line(x_of(least), y - 5, x_of(least), y + 5, colour, 2)
    if ahead := measured(partial(lead, case, at)):
        peer = x_of(seconds * ahead[1])
        yield f'<circle cx="{peer}" cy="{y}" r="4" fill="none" stroke="{colour}"/>'
        end, label = max(end, peer), f"{label}, {number(ahead[1])} × {ahead[0]}"
    yield line(x_of(min(times)), y, x_of(max(times)), y, colour, 5)
    yield f'<circle cx="{x}" cy="{y}" r="4" fill="{colour}"/>'
    yield text(round(end + 9, 1), y + 4, label, colour)


def svg(cpu: Results, gpu: Results) -> str:
    cases = [case for group in CASES.values() for case in group if case.headline]
    bottom = TOP + ROW * len(cases)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 28}"'
        ' font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(10, 20, f"CPU: {cpu.machine()}", COLOURS[0]),
        text(10, 38, f"GPU: {gpu.machine()}", COLOURS[1]),
        text(10, 56, "A dot is yoke, over its spread. A ring is the peer, and a tick the ceiling."),
    ]
    for decade in DECADES:
        x = x_of(10.0**decade)
        parts.append(line(x, TOP, x, bottom, "#ddd", 1))
        parts.append(text(x, bottom + 16, f"1e{decade} s" if decade else "1 s", anchor="middle"))
    for i, case in enumerate(cases):
        top = TOP + ROW * i
        parts.append(text(LEFT - 10, top + 27, case.title.replace("`", ""), anchor="end"))
        for at, y, colour in zip((cpu, gpu), (top + 14, top + 31), COLOURS):
            parts.extend(marks(case, at, y, colour))
    return "\n".join([*parts, "</svg>", ""])
