"""A walker of BipedalWalker's sizes in Jax2D, on flat ground, with no rays and no controller."""

import time
from importlib.metadata import version
from typing import Any

import jax
import jax.numpy as jnp
from jax2d.engine import PhysicsEngine, calculate_collision_matrix, create_empty_sim
from jax2d.scene import add_rectangle_to_scene, add_revolute_joint_to_scene
from jax2d.sim_state import SimParams, StaticSimParams

STEPS = 100
WORLDS = (256, 2048, 8192, 32768, 131072)
LEG = 34 / 30
# The floor and five bodies. It needs a circle and a thruster, which stay unused.
SIZES = StaticSimParams(
    num_polygons=6, num_circles=2, num_joints=4, num_thrusters=1, num_static_fixated_polys=1
)


def walker() -> Any:
    state = create_empty_sim(SIZES, add_walls_and_ceiling=False, floor_offset=0.0)

    def box(height: float, size: list[float], density: float) -> Any:
        nonlocal state
        place = jnp.array([2.5, height])
        state, (_, body) = add_rectangle_to_scene(
            state, SIZES, place, jnp.array(size), density=density
        )
        return body

    hull = box(2 * LEG + 0.3, [2.1, 0.55], 5.0)
    for _ in range(2):
        thigh, shank = (
            box(1.5 * LEG + 0.03, [0.27, LEG], 1.0),
            box(LEG / 2 + 0.03, [0.21, LEG], 1.0),
        )
        joints = [(hull, thigh, -0.27, -0.8, 1.1), (thigh, shank, -LEG / 2, -1.6, -0.1)]
        for parent, child, anchor, low, high in joints:
            anchors = jnp.array([0, anchor]), jnp.array([0, LEG / 2])
            state, _ = add_revolute_joint_to_scene(
                state, SIZES, parent, child, *anchors, True, 1.0, 0.1, True, low, high
            )
    return state.replace(collision_matrix=calculate_collision_matrix(SIZES, state.joint))


def rate(start: Any, worlds: int) -> float:
    engine, settings = PhysicsEngine(SIZES), SimParams(dt=1 / 50)
    step = jax.vmap(lambda state, action: engine.step(state, settings, action)[0])
    play = jax.jit(
        lambda states, all: jax.lax.scan(lambda s, a: (step(s, a), None), states, all)[0]
    )
    states = jax.tree.map(lambda x: jnp.broadcast_to(x, (worlds, *jnp.shape(x))), start)
    actions = jax.random.uniform(jax.random.key(1), (STEPS, worlds, 5), minval=-1)
    compiled = play.lower(states, actions).compile()
    seconds = []
    for _ in range(2):
        began = time.perf_counter()
        heights = compiled(states, actions).polygon.position[:, 1, 1].block_until_ready()
        seconds.append(time.perf_counter() - began)
    if not 0 < float(jnp.median(heights)) < 3:
        raise SystemExit("the walkers are not on the ground")
    return STEPS * worlds / min(seconds)


def measure() -> dict[str, object]:
    start = walker()
    rates = {str(worlds): rate(start, worlds) for worlds in WORLDS}
    return {"version": version("jax2d"), "steps_per_second": rates}
