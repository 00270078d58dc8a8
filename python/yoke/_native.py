"""Loads the compiled module."""

import os

# In a conda environment this loads the environment's own C++ runtime, which its PyTorch needs. A
# process has only one, and the module would otherwise bring the system's.
import numpy  # noqa: F401

# GNU OpenMP reads this as it loads. By default its idle threads spin for milliseconds, on cores
# that the caller's own code needs between two calls.
_is_ours = not {"GOMP_SPINCOUNT", "OMP_WAIT_POLICY"} & os.environ.keys()
if _is_ours:
    os.environ["GOMP_SPINCOUNT"] = "3000"
try:
    from . import _core as core
finally:
    if _is_ours:
        del os.environ["GOMP_SPINCOUNT"]

__all__ = ["core"]
