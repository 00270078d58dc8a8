"""Evolves controllers for Box2D creatures, and runs other loops that belong on a GPU.

>>> run = yoke.run(yoke.example("walker"))
>>> action = run.policy(observation)

Bad arguments raise ValueError or TypeError. Long calls release the GIL, and Ctrl-C stops them.
"""

from importlib.metadata import version

from . import _native
from ._decks import example
from ._environments import Env, VectorEnv, register_environments
from ._hough import hough_circles, hough_lines
from ._network import Network
from ._policy import Policy
from ._runs import Progress, Run, info, load, run
from ._search import Evaluator, Search
from ._solve import NotConverged, Solution, solve
from ._tasep import TasepResult, tasep

__version__ = version("yoke-sim")
backend: str = _native.core.backend
__all__ = [
    "Env",
    "Evaluator",
    "Network",
    "NotConverged",
    "Policy",
    "Progress",
    "Run",
    "Search",
    "Solution",
    "TasepResult",
    "VectorEnv",
    "backend",
    "example",
    "hough_circles",
    "hough_lines",
    "info",
    "load",
    "run",
    "solve",
    "tasep",
]

register_environments()
