"""A generation of PGPE with Adam in JAX, compiled as one function. It keeps its noise."""

import statistics
import time
from typing import Any

import jax
import jax.numpy as jnp

POPULATION, GENES = 4096, 10_000
PAIRS = POPULATION // 2


def generation(state: Any, fitness: Any) -> Any:
    key, count, mean, sigma, velocity, square, noise = state
    by_rank = jnp.linspace(-0.5, 0.5, POPULATION) / POPULATION
    plus, minus = jnp.zeros(POPULATION).at[jnp.argsort(fitness)].set(by_rank).reshape(2, PAIRS, 1)
    gradient = ((plus - minus) * noise).sum(axis=0)
    sigma *= jnp.exp(0.1 * ((plus + minus) * (noise * noise - 1)).sum(axis=0))
    count += 1
    velocity += 0.1 * (gradient - velocity)
    square += 0.001 * (gradient * gradient - square)
    mean += 0.03 * velocity / (1 - 0.9**count) / (jnp.sqrt(square / (1 - 0.999**count)) + 1e-12)
    key, fresh = jax.random.split(key)
    noise = jax.random.normal(fresh, (PAIRS, GENES))
    genomes = jnp.concatenate([mean + sigma * noise, mean - sigma * noise])
    return (key, count, mean, sigma, velocity, square, noise), genomes


def measure() -> dict[str, object]:
    step = jax.jit(generation, donate_argnums=0)
    mean, velocity, square = (jnp.zeros(GENES) for _ in range(3))
    sigma, noise = jnp.full(GENES, 0.1, jnp.float32), jnp.zeros((PAIRS, GENES))
    state = (jax.random.key(1), jnp.zeros(()), mean, sigma, velocity, square, noise)
    fitness = jnp.zeros(POPULATION)
    seconds = []
    for _ in range(50):
        start = time.perf_counter()
        state, genomes = jax.block_until_ready(step(state, fitness))
        seconds.append(time.perf_counter() - start)
        fitness = genomes[:, 0].block_until_ready()
    if state[2].argmax() != 0:
        raise RuntimeError("the first gene has not grown most")
    return {"version": jax.__version__, "seconds": statistics.median(seconds)}
