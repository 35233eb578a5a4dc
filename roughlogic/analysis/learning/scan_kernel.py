"""The loop of `scan.py`, compiled."""

from roughlogic.analysis.learning import scan as plain
from roughlogic.runtime.compiled import kernel, step

step(plain.add_up)
scan = kernel(plain.scan)
