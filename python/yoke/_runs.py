"""Runs a deck, and reads a run's folder."""

import contextlib
import csv
import html
import itertools
import json
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import h5py
import numpy as np
from numpy.typing import NDArray

from . import _worker
from ._arrays import Doubles
from ._decks import DeckLike, Keys, PathLike, deck_of, path_of
from ._native import core
from ._policy import Policy

SUMMARY_FORMAT = 1


class Progress(NamedTuple):
    """How far a run has come: its `fraction` from 0 to 1, its `work` in `unit`s, and a `remark`."""

    fraction: float
    work: float
    unit: str
    remark: str


class Arrays(Mapping[str, NDArray[Any]]):
    """The arrays of results.h5. Small ones are read at once, and large ones when asked for."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._written = path.stat().st_mtime_ns
        with h5py.File(path, "r", locking=False) as file:
            self._small = {
                name: data[()] if data.nbytes <= 1 << 24 else None for name, data in file.items()
            }

    def __getitem__(self, name: str) -> NDArray[Any]:
        if (array := self._small[name]) is not None:
            return np.asarray(array)
        if self._path.stat().st_mtime_ns != self._written:
            raise ValueError(f"{self._path} is now another run's: load its folder again")
        with h5py.File(self._path, "r", locking=False) as file:
            return np.asarray(file[name][()])

    def __iter__(self) -> Iterator[str]:
        return iter(self._small)

    def __len__(self) -> int:
        return len(self._small)

    def __repr__(self) -> str:
        return f"<arrays {', '.join(self)}>"


def read_history(path: Path) -> dict[str, Doubles]:
    """A last line that has no end is still being written."""
    names, *rows = csv.reader(path.read_text().split("\n")[:-1])
    return dict(zip(names, np.array(rows, dtype=float).reshape(len(rows), len(names)).T))


class Run:
    """What a run's folder held when it was read. A notebook shows its report.

    Attributes:
        folder: its path.
        finished: False for a run that has stopped early, or is under way.
        history: each column of history.csv, by name.
        policy: the champion of an evolution, and otherwise None.
    """

    def __init__(self, folder: PathLike) -> None:
        self.folder = path_of(folder, "the folder").absolute()
        self.finished = (self.folder / "summary.json").is_file()
        if not self.finished and not (self.folder / "deck.toml").is_file():
            raise ValueError(f"{self.folder} holds no run")
        if self.finished:
            self._summary: dict[str, Any] = json.loads((self.folder / "summary.json").read_bytes())
            if self._summary.get("format") != SUMMARY_FORMAT:
                raise ValueError(f"{self.folder} is no run of this yoke or an earlier one")
            self._arrays = Arrays(self.folder / "results.h5")
        history, policy, report = (
            self.folder / name for name in ("history.csv", "policy.json", "report.html")
        )
        self.history = read_history(history) if history.is_file() else {}
        self.policy = Policy.load(policy) if policy.is_file() else None
        self._report = report.read_text("utf-8", "replace") if report.is_file() else None

    @property
    def summary(self) -> dict[str, Any]:
        """summary.json, with the `results` and the `digest`. Raises ValueError if unfinished."""
        self._require_finished()
        return self._summary

    @property
    def arrays(self) -> Mapping[str, NDArray[Any]]:
        """The arrays of results.h5, by name. Raises ValueError if unfinished."""
        self._require_finished()
        return self._arrays

    def _require_finished(self) -> None:
        if not self.finished:
            raise ValueError(f"the run in {self.folder} has not finished: go on with resume=True")

    def __repr__(self) -> str:
        state = f"digest {self._summary['digest']}" if self.finished else "unfinished"
        return f"<yoke.Run in {self.folder}, {state}>"

    def _repr_html_(self) -> str | None:
        if self._report is None:
            return None
        return (
            '<iframe sandbox="allow-scripts" style="width: 100%; height: 900px; border: 0" '
            f'srcdoc="{html.escape(self._report)}"></iframe>'
        )


def load(folder: PathLike) -> Run:
    """Reads a run's folder, as `run` returns it. The command may have written it."""
    return Run(folder)


class Terminal:
    """Shows a run on standard error, where a terminal or a notebook redraws the progress line."""

    def __init__(self, is_quiet: bool) -> None:
        self.is_quiet = is_quiet
        self.redraws = sys.stderr is not None and sys.stderr.isatty() or "ipykernel" in sys.modules
        self.drawn = 0

    def progress(self, now: Progress) -> None:
        line = f"{100 * min(max(now.fraction, 0), 1):3.0f}% {now.remark}"
        if self.redraws:
            print("\r" + line.ljust(self.drawn), end="", file=sys.stderr, flush=True)
            self.drawn = len(line)
        else:
            print(line, file=sys.stderr)

    def message(self, lines: str) -> None:
        if self.is_quiet:
            if lines.startswith("Warning: "):
                warnings.warn(lines.removeprefix("Warning: ").strip(), stacklevel=5)
            return
        print("\n" * bool(self.drawn) + lines, end="", file=sys.stderr)
        self.drawn = 0


def new_folder(name: str) -> Path:
    for number in itertools.count(1):
        folder = Path("runs", name if number == 1 else f"{name}-{number}").absolute()
        folder.parent.mkdir(exist_ok=True)
        with contextlib.suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


def run(
    deck: DeckLike,
    out: PathLike | None = None,
    set: Keys | None = None,
    progress: bool | Callable[[Progress], object] | None = True,
    *,
    resume: bool = False,
    force: bool = False,
) -> Run:
    """Runs a deck to its end, with the results of `yoke run`.

    Ctrl-C writes a checkpoint and raises KeyboardInterrupt. So does any exception in `progress`.
    A run that fails, such as a solver's that does not converge, raises RuntimeError.

    Args:
        deck: the path of a TOML file, or the same as a dict.
        out: the run's folder; by default a new one under runs/.
        set: keys over the deck's, such as {"evolve.generations": 50}.
        progress: True shows it. A function gets it after each step. Otherwise only warnings show.
        resume: goes on from the checkpoint in `out`.
        force: replaces the run in `out`.
    """
    keys = deck_of(deck, set)
    if not (progress is None or isinstance(progress, bool) or callable(progress)):
        raise TypeError(f"progress must be a bool or a function, and not {type(progress).__name__}")
    if resume and (force or out is None):
        raise ValueError("resume needs the run's folder as `out`, and excludes force")
    name = "run" if isinstance(deck, Mapping) else Path(deck).stem
    folder = new_folder(name) if out is None else path_of(out, "out").absolute()
    terminal = Terminal(is_quiet=progress is not True)
    listener = progress if callable(progress) else terminal.progress
    pause = 0.2 if terminal.redraws else 5
    interval = 0 if callable(progress) else pause if progress else float("inf")

    def work(job: _worker.Job) -> None:
        def on_progress(fraction: float, work: float, unit: str, remark: str) -> None:
            job.on_caller(lambda: listener(Progress(fraction, work, unit, remark)))

        def on_message(lines: str) -> None:
            job.on_caller(lambda: terminal.message(lines))

        modes = bool(resume), bool(force)
        core.run(job.stop, keys, folder, *modes, on_progress, interval, on_message)

    try:
        _worker.call(work)
    except BaseException as error:
        if (folder / "checkpoint.h5").exists() and not (folder / "summary.json").exists():
            error.add_note(f"To go on from the checkpoint, pass out={str(folder)!r}, resume=True.")
        elif out is None:
            with contextlib.suppress(OSError):
                folder.rmdir()
        raise
    return Run(folder)


def info() -> dict[str, str]:
    """Returns the build's backend and versions, and the device and host that it has found."""
    return {"backend": core.backend} | dict(_worker.call(lambda job: core.provenance(job.stop)))
