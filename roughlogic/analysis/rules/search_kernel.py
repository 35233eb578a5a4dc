"""The loop of `search_loop.py`, compiled."""

from inspect import getmembers, isfunction

from roughlogic.analysis.rules import search_loop
from roughlogic.runtime.compiled import kernel, step

for _, function in getmembers(search_loop, isfunction):
    step(function)
search = kernel(search_loop.search)
