"""Keep the test processes, one on each core, out of one another's way."""

import os

# Idle threads of BLAS and OpenMP would spin on the core that another process needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_WAIT_POLICY", "passive")


def pytest_collection_modifyitems(items):
    """One process fills Numba's cache first, while the others run tests that need no compiler."""

    def turn(item):
        if item.nodeid.startswith("tests/engine/test_engine.py"):
            return 0
        return 1 if item.nodeid.startswith(("tests/exercises", "tests/learner_code")) else 2

    items.sort(key=turn)
