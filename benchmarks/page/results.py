"""One file of results, and how its numbers are written."""

import json
import statistics
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

FORMAT = 1


class Results:
    """A look-up raises KeyError for what was not measured."""

    def __init__(self, path: Path) -> None:
        try:
            self.all: Any = json.loads(path.read_text())
        except (OSError, ValueError) as error:
            sys.exit(f"cannot read {path}: {error}")
        if not isinstance(self.all, dict) or self.all.get("format") != FORMAT:
            sys.exit(f"{path} is not in format {FORMAT} of run.py: run that again")
        self.context: dict[str, str] = self.all["context"]
        self.on_gpu = self.context["backend"] == "cuda"

    def row(self, name: str) -> Any:
        return self.all["benchmarks"][name]

    def seconds(self, name: str, part: str = "benchmarks") -> float:
        return float(statistics.median(self.all[part][name]["seconds"]))

    def peer(self, key: str) -> Any:
        return self.all["peers"][key]

    def to_stream(self, size: float) -> float:
        return size / float(self.all["probe"]["memory_bytes_per_second"])

    def to_issue(self, instructions: float) -> float:
        return instructions / (float(self.all["probe"]["operations_per_second"]) / 2)

    def machine(self) -> str:
        host = f"{self.context['threads']} threads of {self.context['host']}"
        return f"{self.context['device']}, with {host}" if self.on_gpu else host


def number(value: float) -> str:
    rounded = float(f"{value:.3g}")
    if rounded >= 1e7:
        return f"{rounded:.2e}".replace("e+0", "e").replace("e+", "e")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:#.3g}"


def duration(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{number(seconds * scale)} {unit}"


def spread(values: Sequence[float]) -> str:
    """Half of the range."""
    if len(values) < 2:
        return ""
    return f" ± {(max(values) - min(values)) / 2 / statistics.median(values):.0%}"


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [
        "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in (head, *rows)
    ]
    lines.insert(1, "|---" * len(head) + "|")
    return "\n".join(lines) if len(lines) > 2 else "Not measured."
