"""PyTorch's copies of 256 MB between pinned memory and the GPU, timed as the probe times them."""

import statistics
import time

import torch

BYTES = 1 << 28


def gigabytes_per_second(to: torch.Tensor, source: torch.Tensor) -> float:
    seconds = []
    for _ in range(16):
        start = time.perf_counter()
        to.copy_(source, non_blocking=True)
        torch.cuda.synchronize()
        seconds.append(time.perf_counter() - start)
    if not torch.equal(to.cpu(), source.cpu()):
        raise RuntimeError("the copy differs")
    return BYTES / statistics.median(seconds[1:]) / 1e9


def measure() -> dict[str, object]:
    host = torch.rand(BYTES // 4).pin_memory()
    device = torch.empty_like(host, device="cuda")
    there = gigabytes_per_second(device, host)
    back = gigabytes_per_second(host.zero_(), device)
    return {"version": torch.__version__, "to the device": there, "to the host": back}
