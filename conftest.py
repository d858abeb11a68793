"""Shared by the tests and the examples in docstrings."""

import networkx as nx
import pytest
from hypothesis import HealthCheck, settings

import nx_spectral as nxs
from nx_spectral.runtime.jit import kernel

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

# Tests run the compiled kernels; test_compute.py checks that their Python bodies agree.
kernel.interpreter_seconds_left = 0


@pytest.fixture(autouse=True)
def _usual_imports(doctest_namespace):
    doctest_namespace.update(nx=nx, nxs=nxs)
