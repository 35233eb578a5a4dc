"""The loops of `scan.py`, compiled."""

from roughlogic.logic.clause_files import scan
from roughlogic.runtime.compiled import kernel, step

step(scan.look_up)
number_tokens = kernel(scan.number_tokens)
set_bits = kernel(scan.set_bits)
