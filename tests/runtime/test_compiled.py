"""Machine code is loaded without numba, and an upgrade never runs the old code."""

import math
import os
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import roughlogic
from roughlogic.runtime.compiled import kernel

KERNEL = """
from roughlogic.runtime.compiled import kernel
from roughlogic.steps import bits

@kernel
def measure(word):
    return bits(word)
"""
STEPS = """
from roughlogic.constants import FACTOR
from roughlogic.runtime.compiled import step
from roughlogic.runtime.intrinsics import popcount

@step
def bits(word):
    return FACTOR * popcount(word)
"""
CALL = """
import sys
from roughlogic.sample_kernel import measure
print(measure(0b11000), "compiled" if "numba" in sys.modules else "loaded")
"""


@pytest.fixture
def copy(tmp_path):
    package = tmp_path / "roughlogic"
    left_out = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(roughlogic.__file__).parent, package, ignore=left_out)
    (package / "sample_kernel.py").write_text(KERNEL)
    (package / "steps.py").write_text(STEPS)
    (package / "constants.py").write_text("FACTOR = 1")
    return package


def test_the_cache_follows_all_that_a_kernel_is_built_from(copy):
    def run(bounds_checks="0"):
        settings = {"NUMBA_CACHE_DIR": "cache", "NUMBA_BOUNDSCHECK": bounds_checks}
        line = [sys.executable, "-B", "-c", CALL]
        return subprocess.check_output(line, cwd=copy.parent, env=os.environ | settings, text=True)

    def edit(name, old, new):
        (copy / name).write_text((copy / name).read_text("utf-8").replace(old, new), "utf-8")

    assert run() == "2 compiled\n"
    edit("plot.py", "import", "import ")
    assert run() == "2 loaded\n"
    edit("runtime/instructions.py", "builder.ctpop(word)", "builder.cttz(word, ir.IntType(1)(0))")
    assert run() == "3 compiled\n"
    edit("constants.py", "1", "2")
    assert run() == "6 compiled\n"
    edit("runtime/compiler.py", 'error_model = "numpy"', 'error_model = "python"')
    assert run() == "6 compiled\n"
    for file in (copy.parent / "cache").rglob("*.kernel"):
        file.write_bytes(file.read_bytes()[:-1])
    assert run() == "6 compiled\n"
    assert run(bounds_checks="1") == "6 compiled\n"


class Mixed(NamedTuple):
    flag: bool
    cells: np.ndarray
    small: np.int8
    large: np.uint64
    share: float


def test_arguments_and_answers_cross_whole():
    @kernel
    def probe(mixed, row):
        mixed.cells[row, 1] = mixed.small
        return not mixed.flag, mixed.large, mixed.share * 2, mixed.cells.size - row

    whole = np.zeros((4, 6), np.int32)
    for cells in (whole, whole[::2, ::3], whole.T):
        whole[:] = 0
        answer = probe(Mixed(False, cells, np.int8(-5), ~np.uint64(0), 0.25), -1)
        assert answer == (True, 2**64 - 1, 0.5, cells.size + 1)
        assert cells[-1, 1] == whole.sum() == -5


def test_a_kernel_that_needs_numba_to_run_is_refused():
    @kernel
    def mantissa(number):
        return math.frexp(number)[0]

    with pytest.raises(TypeError, match="numba's runtime"):
        mantissa(3.0)


@pytest.mark.parametrize("step", [1, 3, -1, -4])
def test_loops_and_indexing_do_what_python_does(step):
    def sweep(cells, start, stop, step):
        turns = 0
        for row in range(start, stop, step):
            for column in range(cells.shape[1]):
                cells[row, -1 - column] += 0.5 * turns * column + row
                turns += 1
        return turns

    compiled = kernel(sweep)
    for start, stop in product([-6, 0, 5], repeat=2):
        for view in (np.s_[:], np.s_[::2, ::-1]):
            ours, pythons = np.zeros((2, 14, 3), np.float32)
            turns = sweep(pythons[view], start, stop, step)
            assert compiled(ours[view], start, stop, step) == turns
            assert np.array_equal(ours, pythons)


def test_numba_still_does_all_its_work_after_a_compile(tmp_path):
    program = """
import gc, numba, numpy as np, roughlogic as rl
assert rl.families.ring(24).count(engine="search") == 853
assert gc.isenabled()
print(numba.njit(lambda cells: min(np.sort(cells).sum(), len({1: 2}) + 9))(np.arange(4)))
"""
    cold = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", program], env=cold, text=True) == "6\n"
