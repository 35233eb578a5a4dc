"""Kernels: functions that numba compiles once, and that later runs load without it.

A kernel takes arrays, numbers and tuples of them, and returns nothing, or one or more booleans or
64-bit numbers. It allocates and raises nothing, so its machine code stands alone. It may use the
steps, instructions and constants of any file of this package that its own file imports at the top.
"""

import ctypes
import threading
from array import array
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

import numpy as np

from roughlogic.runtime import machine_code, progress

Function = TypeVar("Function", bound=Callable[..., Any])

_IF_KEPT = "once for this installation"
_IF_NOT_KEPT = "on every run, since no cache folder is writable; set NUMBA_CACHE_DIR to one"

_INTEGER = np.dtype(np.int64).str

_steps: list[Callable[..., Any]] = []
_loading = threading.Lock()


def kernel(function: Function) -> Function:
    """Compile `function`, which Python or another kernel calls, on first use. It frees the GIL."""
    return cast(Function, step(Kernel(function)))


def step(function: Function) -> Function:
    """Compile `function` inline in the kernels that call it."""
    _steps.append(function)
    return function


class Kernel:
    """A function, and its machine code for each mix of argument types that it has met."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.__wrapped__, self.__name__ = function, function.__name__
        self.loaded: dict[Hashable, machine_code.Entry] = {}

    def __call__(self, *arguments: Any) -> Any:
        block = array("q")
        kind = _flatten(arguments, block)
        entry = self.loaded.get(kind) or self._load(kind)
        block.frombytes(bytes(entry.answer.size))  # the answer is written over the arguments
        if entry.call(block.buffer_info()[0]):
            raise IndexError(f"{self.__name__} went out of bounds")
        answer = entry.answer.unpack_from(block)
        return answer if len(answer) > 1 else next(iter(answer), None)

    def _load(self, kind: Hashable) -> machine_code.Entry:
        with _loading:
            if kind not in self.loaded:
                name = machine_code.name_for(self.__wrapped__, repr(kind))
                code = machine_code.stored(name) or self._compile(name, kind)
                self.loaded[kind] = machine_code.load(code)
        return self.loaded[kind]

    def _compile(self, name: str, kind: Hashable) -> machine_code.Code:
        progress.compiles.append(self)
        try:
            kept = machine_code.writable_folder()
            progress.report(progress.COMPILING, _IF_KEPT if kept else _IF_NOT_KEPT)
            from roughlogic.runtime.compiler import compile_kernel

            code: machine_code.Code = compile_kernel(self, kind, _steps)
            machine_code.store(name, code)
            return code
        finally:
            progress.compiles.pop()


def address_of(cells: "np.ndarray[Any, Any]") -> int:
    """Where an array's data lies. `ctypes.data` takes longer than many a kernel does."""
    # numpy's C interface has it right after the head of the object.
    return ctypes.c_int64.from_address(id(cells) + object.__basicsize__).value


def _flatten(value: Any, block: "array[int]") -> Hashable:
    """Append the words in which numba passes `value`, and return all that decides its type."""
    if type(value) is int:
        block.append(value)
        return _INTEGER
    if isinstance(value, np.ndarray):
        # The first two words are for counting references, which kernels do not do.
        place = (0, 0, value.size, value.itemsize, address_of(value))
        block.extend(place + value.shape + value.strides)
        return np.ndarray, value.dtype, value.ndim, "C" if value.flags.c_contiguous else "A"
    if isinstance(value, tuple):
        return type(value), *[_flatten(member, block) for member in value]
    number = np.asarray(value)
    block.frombytes(number.tobytes().ljust(8, b"\0"))
    return number.dtype.str
