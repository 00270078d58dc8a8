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
