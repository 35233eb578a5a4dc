"""Shorter LLVM code for what kernels mostly do: count, index and call.

numba passes each range, array and tuple through memory, and leaves it to LLVM to undo that. Writing
and undoing it takes a third of a compile. Whatever is not named here is lowered as numba does it.
"""

# mypy: allow-untyped-calls

from collections import Counter
from functools import cache
from typing import Any

from numba import types
from numba.core import cgutils, ir, lowering
from numba.core.registry import cpu_target
from numba.extending import models, register_model


class Bundle(types.NamedTuple):
    """A named tuple that a step is given whole, and not word by word."""


@register_model(Bundle)
class _BundleModel(models.TupleModel):
    def get_argument_type(self) -> Any:
        return self.get_value_type()

    def as_argument(self, builder: Any, value: Any) -> Any:
        return value

    from_argument = as_argument


class LeanLowering(lowering.Lower):
    def init(self) -> None:
        super().init()
        # What the first block alone assigns, such as an argument, needs no place in memory.
        assigned = {
            label: [each.target.name for each in block.find_insts(ir.Assign)]
            for label, block in self.blocks.items()
        }
        times = Counter(name for names in assigned.values() for name in names)
        self._singly_assigned_vars.update(n for n in assigned[self.firstblk] if times[n] == 1)

    def pre_lower(self) -> None:
        super().pre_lower()
        if not self.fndesc.inline:  # a kernel, which would be optimized again in its caller
            self.function.attributes.add("noinline")

    def storevar(self, value: Any, name: str, argidx: int | None = None) -> None:
        if name in self._singly_assigned_vars:
            super().storevar(value, name, argidx)
        else:  # with no look at the old value, since no references are counted
            self.builder.store(value, self.getvar(name))

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        """Spare the three searches for a version of the operator that takes constants."""
        signature = self.fndesc.calltypes[expression]
        operands = map(self._cast_var, (expression.lhs, expression.rhs), signature.args)
        write = self.context.get_function(_operator(operation, signature.args), signature)
        value = write(self.builder, list(operands))
        return self.context.cast(self.builder, value, signature.return_type, result)

    def lower_getitem(self, result: Any, getting: Any, array: Any, index: Any, kinds: Any) -> Any:
        if (address := self._element(array, index, kinds)) is None:
            return super().lower_getitem(result, getting, array, index, kinds)
        value = self.builder.load(address, align=1)
        return self.context.cast(self.builder, value, kinds.return_type, result)

    def lower_setitem(self, array: Any, index: Any, value: Any, kinds: Any) -> Any:
        if (address := self._element(array, index, kinds)) is None:
            return super().lower_setitem(array, index, value, kinds)
        return self.builder.store(self._cast_var(value, kinds.args[0].dtype), address, align=1)

    def _element(self, array: Any, index: Any, kinds: Any) -> Any:
        """The address of one number in an array; None if the index picks anything else."""
        kind, index_kind = kinds.args[:2]
        several = isinstance(index_kind, types.BaseTuple)
        parts = list(index_kind) if several else [index_kind]
        if not isinstance(kind, types.Array) or not isinstance(kind.dtype, types.Number):
            return None
        if len(parts) != kind.ndim or any(types.unliteral(part) != types.int64 for part in parts):
            return None
        builder, model = self.builder, self.context.data_model_manager[kind]
        whole, place = self.loadvar(array.name), self._cast_var(index, index_kind)
        data, shape, strides = (model.get(builder, whole, n) for n in ("data", "shape", "strides"))
        return cgutils.get_item_pointer2(
            self.context,
            builder,
            data,
            cgutils.unpack_tuple(builder, shape),
            cgutils.unpack_tuple(builder, strides),
            kind.layout,
            cgutils.unpack_tuple(builder, place) if several else [place],
            wraparound=True,
            boundscheck=self.context.enable_boundscheck,
        )

    def lower_expr(self, result: Any, expression: Any) -> Any:
        """The parts of a `for` loop. Over a range, its iterator is a counter, a stop and a step."""
        builder, part = self.builder, expression.op
        if part not in ("getiter", "iternext", "pair_first", "pair_second"):
            return super().lower_expr(result, expression)
        kind, given = self.typeof(expression.value.name), self.loadvar(expression.value.name)
        if part == "pair_second":
            return builder.extract_value(given, 1)
        if part == "pair_first":
            value = builder.extract_value(given, 0)
            return self.context.cast(builder, value, kind.first_type, result)
        if kind not in (types.range_state64_type, types.range_iter64_type):
            return super().lower_expr(result, expression)
        first, stop, step = cgutils.unpack_tuple(builder, given, 3)
        if part == "getiter":
            fields = [cgutils.alloca_once_value(builder, first), stop, step]
        else:
            value = builder.load(first)
            builder.store(builder.add(value, step, flags=["nsw"]), first)
            below, above = (builder.icmp_signed(sign, value, stop) for sign in "<>")
            rising = builder.icmp_signed(">", step, step.type(0))
            fields = [value, builder.select(rising, below, above)]
        return cgutils.make_anonymous_struct(builder, fields, self.context.get_value_type(result))


@cache
def _operator(operation: Any, operands: tuple[Any, ...]) -> Any:
    operator = cpu_target.typing_context.resolve_value_type(operation)
    operator.get_call_type(cpu_target.typing_context, operands, {})  # so that it notes its version
    return operator
