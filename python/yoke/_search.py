"""yoke's searches for any function, and yoke's tasks for any search."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _worker
from ._arrays import Doubles, Floats, numbers, whole
from ._decks import DeckLike, Keys, changed, evolve_deck, table_of
from ._native import core
from ._policy import Policy

ARCHIVES = ("map_elites", "cma_mae")


class Search:
    """An ask/tell search that maximises. It pickles, and then goes on with the same bits.

    Args:
        algorithm: "es", "pgpe", "ga", "cma", "full_cma", "map_elites" or "cma_mae".
        genes: the length of a genome.
        population: the genomes in a generation; an even number for "es" and "pgpe".
        seed: decides every random number.
        start: a genome to start from in place of zeros, or several with the best first.
        spread: for each gene, the unit of `sigma`; by default 1.
        cells: the size of the archive of "map_elites" or "cma_mae".
        **settings: the keys of the algorithm's table in a deck, such as `sigma=0.5`.

    Attributes:
        generation: the calls of `tell` so far.
    """

    def __init__(
        self,
        algorithm: str,
        genes: int,
        population: int = 64,
        seed: int = 1,
        *,
        start: ArrayLike | None = None,
        spread: ArrayLike | None = None,
        cells: int = 0,
        **settings: Any,
    ) -> None:
        if not isinstance(algorithm, str):
            raise TypeError(f"algorithm must be a name, and not {type(algorithm).__name__}")
        self.algorithm = algorithm = algorithm.strip().lower()
        self.genes = genes = whole(genes, "genes", 1, 10**8)
        self.population = whole(population, "population", 2, 10**6)
        self.generation = 0
        seed, cells = whole(seed, "seed", 0, 2**63 - 1), whole(cells, "cells", 0, 10**6)
        firsts = units = np.empty(0, np.float32)
        if start is not None:
            firsts = numbers(start, "start", np.float32, (genes,), (None, genes)).copy()
        if spread is not None:
            units = numbers(spread, "spread", np.float32, (genes,)).copy()
        if (units < 0).any():
            raise ValueError("spread must not be negative")
        self._keywords = {"seed": seed, "cells": cells, **settings}
        self._keywords |= {"start": firsts if firsts.size else None}
        self._keywords |= {"spread": units if units.size else None}
        self._cells = cells
        deck = table_of(algorithm.removeprefix("full_"), settings, "Search")
        changed(deck, {"evolve": {"algorithm": algorithm, "population": population}}, "Search")
        self._native = _worker.call(
            lambda job: core.Search.make(job.stop, deck, seed, genes, cells, firsts, units)
        )

    def ask(self) -> Floats:
        """Returns this generation's genomes, a row each. They stay the same until `tell`."""
        return _worker.call(lambda job: self._native.ask(job.stop)).reshape(-1, self.genes)

    def tell(self, fitness: ArrayLike, cells: ArrayLike | None = None) -> None:
        """Takes each genome's fitness, and makes the next generation. NaN and -inf rank last.

        An archive also takes each genome's cell, or -1 for none.
        """
        scores = numbers(fitness, "fitness", np.float64, (self.population,), finite=False)
        if (scores == np.inf).any():
            raise ValueError("fitness must not be +inf")
        scores = np.where(scores == -np.inf, np.nan, scores)
        places = np.empty(0, np.int32)
        if cells is not None:
            places = numbers(cells, "cells", np.int32, (self.population,))

        def work(job: _worker.Job) -> None:
            self._native.tell(job.stop, scores, places)
            self.generation += 1

        _worker.call(work)

    @property
    def best(self) -> Floats:
        """Its best guess: the mean, the last generation's best for "ga", or the best elite."""
        return _worker.call(lambda job: self._native.candidate(job.stop))

    def elites(self) -> tuple[Floats, Doubles]:
        """Returns an archive's genome and fitness in each cell. An empty cell has -inf."""
        if self.algorithm not in ARCHIVES:
            raise ValueError(f"only {' and '.join(ARCHIVES)} have elites")
        rows, scalars, _ = _worker.call(lambda job: self._native.state(job.stop))
        return rows.reshape(-1, self.genes)[: self._cells], scalars[: self._cells]

    def __getstate__(self) -> dict[str, Any]:
        state = _worker.call(lambda job: self._native.state(job.stop))
        sizes = self.algorithm, self.genes, self.population
        return {"format": 1, "sizes": sizes, "keywords": self._keywords, "state": state}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        if stored["format"] != 1:
            raise ValueError("this search was pickled by a later yoke")
        Search.__init__(self, *stored["sizes"], **stored["keywords"])
        _worker.call(lambda job: self._native.restore(job.stop, *stored["state"]))
        self.generation = stored["state"][2]


class Evaluator:
    """Scores any search's genomes on a deck's task, with its controller, engine and episodes.

    Args:
        deck: the path of an `evolve` deck, or the same as a dict.
        set: keys over the deck's.

    Attributes:
        genes: the length of a genome: the controller's weights, and then any body genes.
        spread: how far each gene should move, relative to the others.
        generation: the training episodes that the next call plays.
    """

    def __init__(self, deck: DeckLike, set: Keys | None = None) -> None:
        keys = evolve_deck(deck, set)
        self._native = _worker.call(lambda job: core.Scorer.make(job.stop, keys))
        self._initial_spread, self.spread = self._native.spreads()
        self.genes = len(self.spread)
        self.generation = 0

    def initial_genome(self, seed: int = 1) -> Floats:
        """Returns a start like that of a run: random hidden weights, and a readout of zeros."""
        normal = np.random.default_rng(seed).standard_normal(self.genes, np.float32)
        return normal * self._initial_spread

    def evaluate(self, genomes: ArrayLike, generation: int | None = None) -> Any:
        """Returns the fitness of a genome, or of each row of them. Higher is better.

        All play the same episodes. Each call has new ones, and adds to the statistics by which
        observations are normalised. With a `generation`, it plays that one's and changes nothing.
        """
        rows = numbers(genomes, "genomes", np.float32, (self.genes,), (None, self.genes))
        learns = generation is None
        number = whole(self.generation if learns else generation, "generation", 0, 2**32 - 1)
        fitness = _worker.call(lambda job: self._native.score(job.stop, rows, number, learns))
        self.generation += learns
        return fitness if rows.ndim == 2 else float(fitness[0])

    __call__ = evaluate

    def policy(self, genome: ArrayLike) -> Policy:
        """Returns the genome's policy, with the observations' statistics so far."""
        genes = numbers(genome, "genome", np.float32, (self.genes,))
        return Policy(_worker.call(lambda job: self._native.policy(job.stop, genes)))

    def test(self, genome: ArrayLike) -> Doubles:
        """Returns its reward in each of the deck's test episodes: the real task, in Box2D."""
        genes = numbers(genome, "genome", np.float32, (self.genes,))
        return _worker.call(lambda job: self._native.test(job.stop, genes))
