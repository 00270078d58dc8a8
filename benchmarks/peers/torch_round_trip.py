"""One step of 512 different RNNs in a CUDA graph, from pinned memory to pinned memory."""

import statistics
import time

import torch

NETWORKS, INPUTS, OUTPUTS = 512, 24, 4


class Networks:
    """Inputs and units share one tensor, so that a layer is one batched product."""

    def __init__(self, hidden: int, by_columns: bool, device: str) -> None:
        def weights(rows: int, columns: int) -> torch.Tensor:
            shape = (NETWORKS, columns, rows) if by_columns else (NETWORKS, rows, columns)
            values = torch.randn(shape, device=device) / (INPUTS + hidden) ** 0.5
            return values.transpose(1, 2) if by_columns else values

        self.layer, self.bias = weights(INPUTS + hidden, hidden), weights(1, hidden).contiguous()
        self.readout = weights(INPUTS + hidden, OUTPUTS)
        self.readout_bias = weights(1, OUTPUTS).contiguous()
        self.scale = torch.rand(INPUTS, device=device)
        self.shift = torch.rand(INPUTS, device=device)
        self.features = torch.zeros(NETWORKS, 1, INPUTS + hidden, device=device)
        self.raw = torch.zeros(NETWORKS, 1, INPUTS, device=device)
        self.observations = torch.rand(NETWORKS, 1, INPUTS, pin_memory=device == "cuda")
        self.actions = torch.zeros(NETWORKS, 1, OUTPUTS, pin_memory=device == "cuda")

    def step(self) -> None:
        self.raw.copy_(self.observations, non_blocking=True)
        torch.addcmul(self.shift, self.raw, self.scale, out=self.features[..., :INPUTS])
        drive = torch.baddbmm(self.bias, self.features, self.layer)
        torch.tanh(drive, out=self.features[..., INPUTS:])
        actions = torch.baddbmm(self.readout_bias, self.features, self.readout)
        self.actions.copy_(actions.clamp_(-1, 1), non_blocking=True)

    def next_actions(self) -> torch.Tensor:
        """Of the first network, in double precision."""
        inputs = (self.observations[0].to(self.scale.device) * self.scale + self.shift).double()
        features = torch.cat([inputs, self.features[0, :, INPUTS:].double()], 1)
        units = torch.tanh(features @ self.layer[0].double() + self.bias[0])
        actions = torch.cat([inputs, units], 1) @ self.readout[0].double() + self.readout_bias[0]
        return actions.clamp(-1, 1).float().cpu()


def microseconds(networks: Networks) -> float:
    stream = torch.cuda.Stream()
    graph = torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        for _ in range(3):
            networks.step()
        stream.synchronize()
    with torch.cuda.graph(graph, stream=stream):
        networks.step()

    with torch.cuda.stream(stream):
        expected = networks.next_actions()
        trips = []
        for trip in range(1000):
            start = time.perf_counter()
            graph.replay()
            stream.synchronize()
            trips.append(time.perf_counter() - start)
            if trip == 0:
                torch.testing.assert_close(networks.actions[0], expected, rtol=0, atol=1e-4)
    return 1e6 * statistics.median(trips)


def measure() -> dict[str, object]:
    """The faster of the two layouts of the weights."""
    return {
        "version": str(torch.__version__),
        "device": torch.cuda.get_device_name(),
        "round_trip_us": {
            hidden: min(microseconds(Networks(hidden, layout, "cuda")) for layout in (False, True))
            for hidden in (32, 256)
        },
    }
