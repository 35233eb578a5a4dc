"""From a kernel's Python to one object file, through numba.

Left to itself, numba optimizes each step and turns it into machine code, and does so again in each
step that calls it. Here all the steps of a kernel go into one library, which is optimized once.
"""

from collections.abc import Callable, Iterable
from functools import wraps
from inspect import isfunction, unwrap
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, type_callable, typeof_impl

from roughlogic.runtime import instructions
from roughlogic.runtime.intrinsics import Instruction
from roughlogic.runtime.lowering import Bundle
from roughlogic.runtime.machine_code import ENTRY, Code
from roughlogic.runtime.passes import Passes, optimize, shortcuts, simplify

_WORD = ir.IntType(64)
_FORMATS = {types.boolean: "?7x", types.int64: "q", types.uint64: "Q", types.float64: "d"}

_registered: set[Callable[..., Any]] = set()
_building: list["_Library"] = []  # where numba's calls back to a step find the present build


@global_compiler_lock  # type: ignore[untyped-decorator]
def compile_kernel(
    function: Callable[..., Any], kind: Any, steps: Iterable[Callable[..., Any]]
) -> Code:
    """Compile `function` for the arguments that `compiled._flatten` described as `kind`."""
    for step in set(steps) - _registered:
        _register(step)
    _building.append(library := _Library())
    try:
        with shortcuts():
            answer = library.add_entry(library.add(function, tuple(_type_of(kind))))
            return Code(answer, library.object_file())
    finally:
        _building.pop()


class _Library:
    """The code of one kernel, while it is put together."""

    def __init__(self) -> None:
        self._code = cpu_target.target_context.codegen().create_library("kernel")
        self._code.enable_object_caching()
        self._code._optimize_functions = simplify
        self._code._optimize_final_module = lambda: optimize(self._code._final_module)
        self._added: dict[object, Any] = {}

    def add(self, function: Callable[..., Any], given: tuple[Any, ...]) -> Any:
        """Add `function` for arguments of the `given` types; return numba's account of it."""
        if (function, given) not in self._added:
            flags: Any = compiler.Flags()
            flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
            flags.nrt = False  # counting references would cost two atomic operations an array
            flags.error_model = "numpy"
            flags.forceinline = isfunction(function)  # a step; a kernel is wrapped
            contexts = cpu_target.typing_context, cpu_target.target_context
            self._added[function, given] = compiler.compile_extra(
                *contexts,
                unwrap(function),
                given,
                None,
                flags,
                {},
                library=self._code,
                pipeline_class=Passes,
            )
        return self._added[function, given]

    def add_entry(self, kernel: Any) -> str:
        """Let `ENTRY` call `kernel` on a block of words; return the format of its answer."""
        context, signature = kernel.target_context, kernel.signature
        module = context.create_module("entry")
        entry = ir.Function(module, ir.FunctionType(ir.IntType(32), [_WORD.as_pointer()]), ENTRY)
        builder = ir.IRBuilder(entry.append_basic_block())

        def word(place: int, held: Any) -> Any:
            return builder.bitcast(builder.gep(entry.args[0], [_WORD(place)]), held.as_pointer())

        packer = context.get_arg_packer([_unbundled(kind) for kind in signature.args])
        words = [builder.load(word(*each)) for each in enumerate(packer.argument_types)]
        callee = context.declare_function(module, kernel.fndesc)
        arguments = packer.from_arguments(builder, words)
        status, answer = context.call_conv.call_function(
            builder, callee, signature.return_type, signature.args, arguments
        )
        returned: Any = signature.return_type
        parts = [] if returned == types.none else [(answer, returned)]
        if isinstance(signature.return_type, types.BaseTuple):
            parts = [(builder.extract_value(answer, k), kind) for k, kind in enumerate(returned)]
        for place, (value, kind) in enumerate(parts):
            stored = context.get_value_as_data(builder, kind, value)
            builder.store(stored, word(place, stored.type))
        builder.ret(builder.zext(status.is_error, ir.IntType(32)))
        self._code.add_ir_module(module)
        return "=" + "".join(_FORMATS[types.unliteral(kind)] for _, kind in parts)

    def object_file(self) -> bytes:
        for function in self._code.get_defined_functions():
            if function.name != ENTRY:  # so that a step is dropped once it is inlined
                function.linkage = "internal"
        self._code.finalize()
        _, _, (object_file, _) = self._code.serialize_using_object_code()
        # Loading such a file without numba would end the process.
        if b"NRT_" in object_file or b"\0numba_" in object_file or b"\0Py" in object_file:
            raise TypeError("a kernel may use nothing that needs numba's runtime")
        return bytes(object_file)


def _register(step: Callable[..., Any]) -> None:
    """Tell numba to add `step` to the library being built, wherever it meets a call of it."""

    @wraps(step)  # numba reads the parameters off this function
    def typed(*given: Any) -> Any:
        return _building[-1].add(step, tuple(map(types.unliteral, given))).signature

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        added = _building[-1].add(step, tuple(signature.args))
        return context.call_internal(builder, added.fndesc, added.signature, arguments)

    type_callable(step)(lambda _: typed)
    lower_builtin(step, types.VarArg(types.Any))(call)
    _registered.add(step)


@typeof_impl.register(Instruction)
def _type_of_instruction(instruction: Instruction, _: object) -> Any:
    return cpu_target.typing_context.resolve_value_type(getattr(instructions, instruction.name))


def _type_of(kind: Any) -> Any:
    if isinstance(kind, str):
        return numba.from_dtype(np.dtype(kind))
    form, *details = kind
    if form is np.ndarray:
        dtype, dimensions, layout = details
        return types.Array(numba.from_dtype(dtype), dimensions, layout)
    members = [_type_of(member) for member in details]
    if form is tuple:
        return types.BaseTuple.from_types(members)
    return Bundle(members, form)  # type: ignore[no-untyped-call]


def _unbundled(kind: Any) -> Any:
    """The type with the same values whose words are passed one by one, as the block has them."""
    if not isinstance(kind, Bundle):
        return kind
    return types.NamedTuple([_unbundled(member) for member in kind], kind.instance_class)
