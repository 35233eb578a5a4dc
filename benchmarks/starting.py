"""What a command costs besides its job: starting warm, and compiling in a new installation."""

import os
import sys
from collections import defaultdict
from statistics import median
from unittest.mock import patch

from benchmarks.harness import Bench, metered

WARM = [("count", "dermatology"), ("reducts", "soybean-large"), ("minimum", "kr-vs-kp")]
FIRST = [("count", "mushroom"), ("minimum", "promoters"), ("reducts", "student-mat")]
_IMPORT = "python -c 'import numpy, numba'"
_ROUNDS = 5  # each runs everything once, so that a slow spell of the machine slows all alike


def run(bench: Bench) -> None:
    def command(verb: str, table: str) -> float:
        [path] = bench.files(f"tables/{table}.*")
        output = ["-o", str(bench.scratch / "reducts.txt")] * (verb == "reducts")
        process = metered([sys.executable, "-m", "roughlogic", verb, str(path), *output])
        if process.status:
            raise RuntimeError(f"{verb} failed on {path.name}")
        return process.seconds

    times = defaultdict(list)
    for turn in range(_ROUNDS):
        times[_IMPORT].append(metered([sys.executable, "-c", "import numpy, numba"]).seconds)
        for job in WARM if bench.data else []:
            times[f"warm {' on '.join(job)}"].append(command(*job))
        with patch.dict(os.environ, NUMBA_CACHE_DIR=str(bench.scratch / f"kernels{turn}")):
            for job in FIRST if bench.data else []:
                times[f"first {' on '.join(job)}"].append(command(*job))
    for name, seconds in times.items():
        ratio = median(seconds) / median(times[_IMPORT])
        print(f"{name:<34} {median(seconds):7.3f} s {ratio:6.2f} times the import")
