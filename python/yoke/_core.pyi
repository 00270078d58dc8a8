from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Doubles = NDArray[np.float64]
_Ints = NDArray[np.int32]
_Longs = NDArray[np.int64]

backend: str
picture_shape: tuple[int, int, int]

class StopToken:
    def request(self) -> None: ...

class Deck:
    def __init__(self, text: str, origin: str, /) -> None: ...
    @staticmethod
    def from_file(path: PathLike[str], /) -> Deck: ...
    def set(self, assignment: str, origin: str, /) -> None: ...
    def has(self, key: str, /) -> bool: ...

class Policy:
    @staticmethod
    def read(path: PathLike[str], /) -> Policy: ...
    def text(self) -> str: ...
    @property
    def states(self) -> int: ...
    def act(self, observations: _Floats, states: _Floats, /) -> _Floats: ...

class Search:
    @staticmethod
    def make(
        stop: StopToken,
        deck: Deck,
        seed: int,
        genes: int,
        cells: int,
        start: _Floats,
        spread: _Floats,
        /,
    ) -> Search: ...
    def ask(self, stop: StopToken, /) -> _Floats: ...
    def tell(self, stop: StopToken, fitness: _Doubles, cells: _Ints, /) -> None: ...
    def candidate(self, stop: StopToken, /) -> _Floats: ...
    def state(self, stop: StopToken, /) -> tuple[_Floats, _Doubles, int]: ...
    def restore(
        self, stop: StopToken, rows: _Floats, scalars: _Doubles, generation: int, /
    ) -> None: ...

class Scorer:
    @staticmethod
    def make(stop: StopToken, deck: Deck, /) -> Scorer: ...
    def spreads(self) -> tuple[_Floats, _Floats]: ...
    def score(
        self, stop: StopToken, genomes: _Floats, generation: int, learns: bool, /
    ) -> _Doubles: ...
    def policy(self, stop: StopToken, genome: _Floats, /) -> Policy: ...
    def test(self, stop: StopToken, genome: _Floats, /) -> _Doubles: ...

class Environments:
    observation_names: list[str]
    action_names: list[str]
    endings: list[str]
    goals: list[str]
    gpu: int
    step_seconds: float
    def __init__(
        self,
        deck: Deck,
        envs: int,
        is_batched: bool,
        on_gpu: bool,
        threads: int,
        body: Sequence[float],
        /,
    ) -> None: ...
    def seed(self, seeds: Sequence[int | None], /) -> None: ...
    def reset(self, mask: Any, observations: Any) -> None: ...
    def step(
        self,
        actions: Any,
        restarts: bool,
        observations: Any,
        rewards: Any,
        terminated: Any,
        truncated: Any,
        endings: Any,
        /,
    ) -> None: ...
    def picture(self, env: int, /) -> NDArray[np.uint8] | None: ...

class Entries:
    def __init__(self, size: int, rows: _Longs, columns: _Longs, values: _Doubles, /) -> None: ...

class Network:
    @staticmethod
    def make(
        stop: StopToken,
        deck: Deck,
        entries: Entries,
        bias: _Floats,
        inputs: _Ints,
        outputs: _Ints,
        /,
    ) -> Network: ...
    @property
    def connections(self) -> int: ...
    def values(self, stop: StopToken, /) -> _Floats: ...
    def set_values(self, stop: StopToken, values: _Floats, /) -> None: ...
    def advance(self, stop: StopToken, steps: int, feed: _Floats, /) -> _Floats: ...

def run(
    stop: StopToken,
    deck: Deck,
    folder: PathLike[str],
    resume: bool,
    force: bool,
    on_progress: Callable[[float, float, str, str], None],
    interval: float,
    on_message: Callable[[str], None],
    /,
) -> None: ...
def provenance(stop: StopToken, /) -> list[tuple[str, str]]: ...
def require_memory(size: float, what: str, /) -> None: ...
def hough(
    stop: StopToken, deck: Deck, image: NDArray[np.uint8], sample_bytes: int, /
) -> tuple[_Doubles, _Doubles, list[str]]: ...
def solve(
    stop: StopToken, deck: Deck, entries: Entries, rhs: _Doubles, start: _Doubles, /
) -> tuple[_Doubles, int, float, str, str]: ...
def tasep(
    stop: StopToken, deck: Deck, rates: _Floats, start: NDArray[np.uint8], /
) -> tuple[
    _Doubles,
    _Floats,
    _Floats,
    _Floats,
    _Floats,
    _Doubles,
    list[int],
    NDArray[np.int64],
    float,
    float,
    list[str],
]: ...
