"""cuSPARSE and then tanh, in a CUDA graph, on networks like those of the network benchmarks.

It calls the library itself, with 32-bit indices and preprocessing, and keeps the best algorithm.
"""

import ctypes
import statistics
from collections.abc import Callable
from pathlib import Path

import torch

FAN_IN, STEPS = 10, 20
SIZES = [(100_000, 1), (10_000_000, 1), (100_000, 256)]  # Neurons and states.
INDEX_32, FLOAT_32, ROW_MAJOR = 2, 0, 2
ALGORITHMS = {"SpMV": (2, 3), "SpMM": (4, 6, 12)}  # CSR_ALG1, CSR_ALG2 and CSR_ALG3.


class Library:
    def __init__(self) -> None:
        maps = Path("/proc/self/maps").read_text().split()  # The copy that PyTorch has loaded.
        self.library = ctypes.CDLL(next(word for word in maps if "libcusparse.so" in word))
        self.handle = self.create("Create")

    def call(self, name: str, *arguments: object) -> None:
        wide = [
            ctypes.c_void_p(item.data_ptr())
            if isinstance(item, torch.Tensor)
            else ctypes.c_int64(item)
            if isinstance(item, int)
            else item
            for item in arguments
        ]
        if status := getattr(self.library, f"cusparse{name}")(*wide):
            raise RuntimeError(f"cusparse{name} failed with status {status}")

    def create(self, name: str, *arguments: object) -> ctypes.c_void_p:
        made = ctypes.c_void_p()
        self.call(name, ctypes.byref(made), *arguments)
        return made


def microseconds(step: Callable[[int], None]) -> float:
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for i in range(STEPS):
            step(i % 2)
    times = []
    for _ in range(9):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        graph.replay()  # The timed one then waits for no launch.
        start.record()
        graph.replay()
        end.record()
        end.synchronize()
        times.append(1e3 * start.elapsed_time(end) / STEPS)
    return float(statistics.median(times))


def time_steps(library: Library, neurons: int, batch: int, product: str, algorithm: int) -> float:
    count = neurons * FAN_IN
    starts = torch.arange(0, count + 1, FAN_IN, dtype=torch.int32, device="cuda")
    sources = torch.randint(neurons, (neurons, FAN_IN), dtype=torch.int32, device="cuda").sort()[0]
    weights = torch.randn(neurons, FAN_IN, device="cuda") / 2
    states = [torch.randn(neurons, batch, device="cuda") for _ in range(2)]
    kinds = (INDEX_32, INDEX_32, 0, FLOAT_32)
    matrix = library.create("CreateCsr", neurons, neurons, count, starts, sources, weights, *kinds)
    dense = [
        library.create("CreateDnVec", neurons, state, FLOAT_32)
        if batch == 1
        else library.create("CreateDnMat", neurons, batch, batch, state, FLOAT_32, ROW_MAJOR)
        for state in states
    ]
    one, zero = (ctypes.byref(ctypes.c_float(value)) for value in (1, 0))

    def multiply(name: str, old: int, last: object) -> None:
        library.call("SetStream", library.handle, torch.cuda.current_stream().cuda_stream)
        plain = (0,) if batch == 1 else (0, 0)
        operands = (one, matrix, dense[old], zero, dense[1 - old], FLOAT_32, algorithm)
        library.call(name, library.handle, *plain, *operands, last)

    size = ctypes.c_size_t()
    multiply(f"{product}_bufferSize", 0, ctypes.byref(size))
    buffer = torch.empty(size.value + 1, dtype=torch.uint8, device="cuda")
    multiply(f"{product}_preprocess", 0, buffer)

    def step(old: int) -> None:
        multiply(product, old, buffer)
        states[1 - old].tanh_()

    expected = (weights[:, :, None] * states[0][sources.long()]).sum(1).tanh()
    step(0)
    torch.testing.assert_close(states[1], expected, atol=1e-5, rtol=0)
    return microseconds(step)


def measure() -> dict[str, object]:
    library = Library()
    found: dict[str, object] = {"version": f"of CUDA {torch.version.cuda}"}
    for neurons, batch in SIZES:
        product = "SpMV" if batch == 1 else "SpMM"
        times = [time_steps(library, neurons, batch, product, i) for i in ALGORITHMS[product]]
        found[f"{neurons}x{batch}"] = {"microseconds": min(times), "by_algorithm": times}
    return found
