"""The passes that compile a kernel: numba's and LLVM's, less what kernels have no use for.

None of this changes what a kernel does. It shortens the wait for an installation's first answer.
"""

# mypy: allow-untyped-calls

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import binding
from numba import types
from numba.core import compiler, ir_utils, ssa, typed_passes, untyped_passes
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.registry import cpu_target
from numba.core.runtime.nrt import rtsys

from roughlogic.runtime.lowering import LeanLowering


class Passes(compiler.CompilerBase):
    """numba's passes, less those for closures, objects and array expressions."""

    def define_pipelines(self) -> list[Any]:
        passes: Any = PassManager("kernel")
        for each in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            _SingleAssignment,
            typed_passes.NopythonTypeInference,
            _LoweringPass,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(each)
        passes._ENFORCING = False  # which would analyse the whole function again after each pass
        passes.finalize()
        return [passes]


# numba's versions of these two also work out how long each variable lives, which only generators
# and reference counts need.
@register_pass(mutates_CFG=False, analysis_only=False)
class _SingleAssignment(untyped_passes.ReconstructSSA):
    _name = "kernel_ssa"

    def run_pass(self, state: Any) -> bool:
        state.func_ir = ssa.reconstruct_ssa(state.func_ir)
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        return True


@register_pass(mutates_CFG=False, analysis_only=False)
class _LoweringPass(typed_passes.NativeLowering):
    _name = "kernel_lowering"
    lowering_class = LeanLowering

    def run_pass(self, state: Any) -> Any:
        state.func_ir = typed_passes.PreLowerStripPhis()._strip_phi_nodes(state.func_ir)
        return super().run_pass(state)


@contextmanager
def shortcuts() -> Iterator[None]:
    """Type each call once, load only the parts of numba in use, and put off collecting garbage."""
    context, target = cpu_target.typing_context, cpu_target.target_context
    resolve, known = context.resolve_function_type, {}

    def remembering(function: Any, given: Any, named: Any) -> Any:
        if named or not all(isinstance(each, types.Type) for each in given):
            return resolve(function, given, named)
        if (key := (function, *given)) not in known:
            known[key] = resolve(function, given, named)
        return known[key]

    collecting = gc.isenabled()
    gc.disable()
    context.resolve_function_type = remembering
    target.load_additional_registries = _load_implementations
    try:
        yield
    finally:
        del context.resolve_function_type, target.load_additional_registries
        if not gc.get_freeze_count():  # this makes the garbage old, so a later collection has it
            gc.freeze()
            gc.unfreeze()
        if collecting:
            gc.enable()


def _load_implementations() -> None:
    """Of numbers, tuples, loops and arrays. numba's whole set would import scipy's algebra too."""
    from numba.cpython import builtins, iterators, mathimpl, numbers, rangeobj, slicing, tupleobj  # noqa: F401
    from numba.np import arrayobj, npyimpl  # noqa: F401

    context = cpu_target.target_context
    rtsys.initialize(context)
    for registry in (*context._registries, mathimpl.registry, npyimpl.registry):
        context.install_registry(registry)


def simplify(module: Any) -> None:
    """Shrink a step before it is copied into its callers."""
    module.data_layout = str(cpu_target.target_context.target_data)
    passes = binding.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, _pass_builder())


def optimize(module: Any) -> None:
    """Optimize a whole kernel once. numba does so twice, to remove reference counts between."""
    builder = _pass_builder()
    builder.getModulePassManager().run(module, builder)


def _pass_builder() -> Any:
    return cpu_target.target_context.codegen()._pass_builder()
