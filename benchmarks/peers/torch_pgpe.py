"""A generation of PGPE with Adam in PyTorch. It keeps its noise, and runs as one CUDA graph."""

import statistics
import time

import torch

POPULATION, GENES = 4096, 10_000
PAIRS = POPULATION // 2


def measure() -> dict[str, object]:
    torch.set_default_device("cuda")
    mean, sigma = torch.zeros(GENES), torch.full((GENES,), 0.1)
    gradient = mean.grad = torch.zeros(GENES)
    adam = torch.optim.Adam([mean], 0.03, maximize=True, fused=True, capturable=True)
    noise, genomes = torch.zeros(PAIRS, GENES), torch.zeros(2, PAIRS, GENES)
    fitness, utility = torch.zeros(POPULATION), torch.zeros(POPULATION)
    by_rank = torch.linspace(-0.5, 0.5, POPULATION) / POPULATION

    def generation() -> None:
        plus, minus = utility.scatter_(0, fitness.argsort(), by_rank).view(2, PAIRS)
        torch.mv(noise.T, plus - minus, out=gradient)
        adam.step()
        sigma.mul_(torch.exp(0.1 * ((plus + minus) @ noise.square_())))  # The utilities sum to 0.
        noise.normal_()
        torch.addcmul(mean, noise, sigma, out=genomes[0])
        torch.addcmul(mean, noise, sigma, value=-1, out=genomes[1])

    generation()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        generation()
    seconds = []
    for _ in range(50):
        fitness.copy_(genomes[:, :, 0].flatten())
        torch.cuda.synchronize()
        start = time.perf_counter()
        graph.replay()
        torch.cuda.synchronize()
        seconds.append(time.perf_counter() - start)
    if mean.argmax() != 0:
        raise RuntimeError("the first gene has not grown most")
    return {"version": torch.__version__, "seconds": statistics.median(seconds)}
