"""For every workload, a deck and the assignments that make it take a moment."""

from harness import INPUTS

FEW_EPISODES = [
    *("evolve.population=4", "evolve.generations=3", "evolve.validation_episodes=2"),
    "evolve.test_episodes=2",
]
SMALL = {
    "evolve": (INPUTS / "walker.toml", [*FEW_EPISODES, "task.steps=20"]),
    "hough": (INPUTS / "hough.toml", ["hough.max_radius=20"]),
    "life": (
        INPUTS / "life.toml",
        ["life.particles=300", "life.creatures=6", "life.steps=40", "life.arena_steps=5"],
    ),
    "network": (INPUTS / "network.toml", ["network.neurons=200", "network.steps=30"]),
    "probe": (
        INPUTS / "probe.toml",
        ["probe.sections=sums", "probe.sums=2", "probe.samples=1", "probe.megabytes=1"],
    ),
    "solve": (INPUTS / "solve.toml", ["solve.grid=12", "solve.save_every=5"]),
    "tasep": (INPUTS / "tasep.toml", ["tasep.replicas=2", "tasep.warmup=10", "tasep.time=50"]),
}
# With these, each takes some tenths of a second and many steps.
LONGER = {
    "evolve": ["evolve.generations=100"],
    "hough": ["hough.image=images"],
    "life": ["life.steps=1000", "life.history_every=20", "life.islands=2"],
    "network": ["network.steps=2e5"],
    "probe": ['probe.sections=["ceilings","sums"]'],
    "solve": ["solve.grid=200", "solve.save_every=20"],
    "tasep": ["tasep.time=1e6"],
}

# Other kinds of run, whose state differs: a deck, and the assignments for a small and a longer run.
WALKER = [*FEW_EPISODES, "task.steps=20", "evolve.population=8"]
KINDS = {
    **{
        search: (INPUTS / deck, [*WALKER, f"evolve.algorithm={search}"], ["evolve.generations=40"])
        for search, deck in [
            ("pgpe", "hardcore.toml"),
            ("cma_mae", "walker-elites.toml"),
        ]
    },
    "full_cma": (
        INPUTS / "reacher.toml",
        [*WALKER, "evolve.algorithm=full_cma", "controller.layers=[3]"],
        ["evolve.generations=40"],
    ),
    "spiking": (
        INPUTS / "network-spiking.toml",
        ["network.neurons=300", "network.steps=200"],
        ["network.steps=3e4"],
    ),
    "ring": (
        INPUTS / "tasep-ring.toml",
        ["tasep.replicas=2", "tasep.warmup=10", "tasep.time=50", "tasep.watch=3"],
        ["tasep.time=2e4"],
    ),
    "langmuir": (
        INPUTS / "tasep-langmuir.toml",
        ["tasep.replicas=2", "tasep.warmup=10", "tasep.time=50"],
        ["tasep.time=4000"],
    ),
    "genes": (
        INPUTS / "tasep-genes.toml",
        ["tasep.warmup=10", "tasep.time=50"],
        ["tasep.time=1e4"],
    ),
    "step": (
        INPUTS / "tasep-step.toml",
        ["tasep.replicas=2", "tasep.time=20"],
        ["tasep.replicas=100", "tasep.time=500"],
    ),
    # It starts from the folder of the run that is named "life".
    "founders": (INPUTS / "life.toml", [*SMALL["life"][1], "life.start=life"], LONGER["life"]),
    "multigrid": (INPUTS / "solve-plate.toml", [], ["solve.tolerance=1e-12"]),
}
