"""Bit and vector instructions for kernels.

`Lanes` is eight unsigned 64-bit words. LLVM maps it to one AVX-512 register, or to several
narrower ones, so a kernel is written once for every CPU. `& | ^ ~ + - << >>` work lane by lane,
and a comparison gives `Flags`, one truth value a lane, which take `& | ^ ~`. A plain integer on
the right of an operator stands for itself in every lane.

Arrays are C-contiguous `uint64`, indexed as if flat. A load or store touches all eight words, so
arrays need padding.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from roughlogic.runtime.intrinsics import LANES

_WORD = ir.IntType(64)
_INDEX = ir.IntType(32)
_LANES = ir.VectorType(_WORD, LANES)
_HALVES = ir.VectorType(_INDEX, 8)  # of four words


def _vector(bits: int, count: int) -> Any:
    return ir.VectorType(ir.IntType(bits), count)


def _packing(kept: int) -> Any:
    """The order of halves that puts first those of four words that are in the set `kept`."""
    return _HALVES(sorted(range(8), key=lambda half: ~kept >> half // 2 & 1))


_PACKINGS = ir.ArrayType(_HALVES, 16)([_packing(kept) for kept in range(16)])


class _Vector(types.Type):
    def __init__(self, name: str, bits: int) -> None:
        self.bits = bits
        super().__init__(name)


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(ir.IntType(vector.bits), LANES))  # type: ignore[no-untyped-call]


_lanes, _flags = _Vector("Lanes", 64), _Vector("Flags", 1)
_word, _int, _array, _any = types.uint64, types.int64, None, None


class _Emitter:
    """What an instruction needs to write itself: the IR builder and facts about the target."""

    def __init__(self, context: Any, builder: Any, signature: Any) -> None:
        self.context, self.builder, self.signature = context, builder, signature
        # Code that uses these instructions has short loops and is vectorized by hand. Unrolling
        # it only adds mispredicted branches, and nearly doubles the time to compile.
        builder.function.attributes.add("optsize")

    def cpu_has(self, feature: str) -> bool:
        return f"+{feature}" in self.context.codegen().magic_tuple()[2].split(",")

    def call(self, name: str, result: Any, *arguments: Any) -> Any:
        shape = ir.FunctionType(result, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, shape, name)
        return self.builder.call(function, arguments)

    def address(self, array: Any, index: Any, span: int = LANES) -> Any:
        """Point at `span` words from `index`, in an array of the type of the first argument."""
        model = self.context.data_model_manager[self.signature.args[0]]
        if self.context.enable_boundscheck:
            size = model.get(self.builder, array, "nitems")
            for reached in (index, self.builder.add(index, _WORD(span - 1))):
                cgutils.do_boundscheck(self.context, self.builder, reached, size)
        word = self.builder.gep(model.get(self.builder, array, "data"), [index])
        pointee = _LANES if span == LANES else _WORD
        return self.builder.bitcast(word, pointee.as_pointer())

    def splat(self, word: Any) -> Any:
        first = self.builder.insert_element(_LANES(None), word, _INDEX(0))
        return self.builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))

    def shuffle(self, first: Any, order: Iterable[int], second: Any = None) -> Any:
        places = list(order)
        indices = ir.VectorType(_INDEX, len(places))(places)
        return self.builder.shuffle_vector(first, second or first, indices)

    def bits(self, flags: Any) -> Any:
        return self.builder.zext(self.builder.bitcast(flags, ir.IntType(flags.type.count)), _WORD)


def _instruction(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that writes IR callable from kernels; `_array` takes any array."""

    def define(write: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            value = write(_Emitter(context, builder, signature), *arguments)
            return context.get_dummy_value() if result is types.void else value

        def typed(*given: Any) -> Any:
            wanted = (want or have for want, have in zip(parameters, given, strict=True))
            return result(*wanted), generate

        # numba reads the number of arguments off the typing function.
        typers: list[Callable[..., Any]] = [
            lambda _: typed(),
            lambda _, a: typed(a),
            lambda _, a, b: typed(a, b),
            lambda _, a, b, c: typed(a, b, c),
            lambda _, a, b, c, d: typed(a, b, c, d),
        ]
        typer = typers[len(parameters)]
        typer.__name__, typer.__doc__ = write.__name__, write.__doc__
        return intrinsic(typer)

    return define


@_instruction(types.void)
def keep_loops_rolled(emit: _Emitter) -> None:
    """Do nothing but stop loop unrolling, as every instruction does in the function that has it."""


@_instruction(_int, _int)
def signed(emit: _Emitter, word: Any) -> Any:
    """A word as an `int`."""
    return word


@_instruction(_int, _word)
def popcount(emit: _Emitter, word: Any) -> Any:
    """The number of set bits."""
    return emit.builder.ctpop(word)


@_instruction(_int, _word)
def lowest_bit(emit: _Emitter, word: Any) -> Any:
    """The position of the lowest set bit; 64 for 0."""
    return emit.builder.cttz(word, ir.IntType(1)(0))


@_instruction(_lanes, _word)
def splat(emit: _Emitter, word: Any) -> Any:
    """`word` in every lane."""
    return emit.splat(word)


@_instruction(_word, _array, _int)
def peek(emit: _Emitter, array: Any, index: Any) -> Any:
    """`array[index]`, without the test for a negative index."""
    return emit.builder.load(emit.address(array, index, span=1))


@_instruction(types.void, _array, _int, _word)
def poke(emit: _Emitter, array: Any, index: Any, word: Any) -> None:
    """`array[index] = word`, without the test for a negative index."""
    emit.builder.store(word, emit.address(array, index, span=1))


@_instruction(_lanes, _array, _int)
def load(emit: _Emitter, array: Any, index: Any) -> Any:
    return emit.builder.load(emit.address(array, index), align=8)


@_instruction(types.void, _array, _int, _lanes)
def store(emit: _Emitter, array: Any, index: Any, lanes: Any) -> None:
    emit.builder.store(lanes, emit.address(array, index), align=8)


@_instruction(_int, _array, _int, _lanes, _any)
def store_where(emit: _Emitter, array: Any, index: Any, lanes: Any, flags: Any) -> Any:
    """Write the flagged lanes side by side from `index`, and return the index after them.

    In place of flags it takes lanes, whose top bits then count. That is faster on AVX2.
    """
    builder = emit.builder

    def flagged(first: int, count: int) -> Any:
        some = emit.shuffle(flags, range(first, first + count))
        return builder.icmp_signed("<", some, some.type(None))

    address = emit.address(array, index)
    if emit.cpu_has("avx512f"):
        name = "llvm.x86.avx512.mask.compress.v8i64"
        builder.store(emit.call(name, _LANES, lanes, lanes, flagged(0, LANES)), address, align=8)
        return builder.add(index, builder.ctpop(emit.bits(flagged(0, LANES))))
    if emit.cpu_has("avx2"):  # each half is permuted as a table says
        table = cgutils.global_constant(builder, f"packings{id(lanes)}", _PACKINGS)
        for first in (0, 4):
            kept = emit.bits(flagged(first, 4))
            order = builder.load(builder.gep(table, [_WORD(0), kept]))
            half = builder.bitcast(emit.shuffle(lanes, range(first, first + 4)), _HALVES)
            packed = emit.call("llvm.x86.avx2.permd", _HALVES, half, order)
            slot = builder.bitcast(emit.address(array, index, span=4), _HALVES.as_pointer())
            builder.store(packed, slot, align=8)
            index = builder.add(index, builder.ctpop(kept))
        return index
    for lane in range(LANES):  # LLVM's own expansion is slower than branch-free stores
        word = builder.extract_element(lanes, _INDEX(lane))
        builder.store(word, emit.address(array, index, span=1))
        index = builder.add(index, emit.bits(flagged(lane, 1)))
    return index


@_instruction(_flags, _int)
def first_lanes(emit: _Emitter, count: Any) -> Any:
    """Flags on the first `count` lanes: all of them from 8 up, none from 0 down."""
    return emit.builder.icmp_signed("<", _LANES(list(range(LANES))), emit.splat(count))


@_instruction(_int, _flags)
def flag_bits(emit: _Emitter, flags: Any) -> Any:
    """The flags as a number, lane k in bit k."""
    return emit.bits(flags)


@_instruction(_lanes, _flags, _lanes, _lanes)
def where(emit: _Emitter, flags: Any, chosen: Any, otherwise: Any) -> Any:
    return emit.builder.select(flags, chosen, otherwise)


@_instruction(_int, _lanes, _lanes)
def zero_halves(emit: _Emitter, low: Any, high: Any) -> Any:
    """A bit for each 32-bit half of a lane that is 0: 16 for `low`, then 16 for `high`."""
    builder = emit.builder
    halves = builder.bitcast(emit.shuffle(low, range(2 * LANES), high), _vector(32, 32))
    if emit.cpu_has("avx2") and not emit.cpu_has("avx512f"):
        # Packing saturates, so it keeps what is not 0. It also interleaves, which is undone last.
        a, b, c, d = (emit.shuffle(halves, range(first, first + 8)) for first in (0, 8, 16, 24))
        ab = emit.call("llvm.x86.avx2.packssdw", _vector(16, 16), a, b)
        cd = emit.call("llvm.x86.avx2.packssdw", _vector(16, 16), c, d)
        packed = emit.call("llvm.x86.avx2.packsswb", _vector(8, 32), ab, cd)
        packed = builder.bitcast(packed, _HALVES)
        halves = builder.bitcast(emit.shuffle(packed, (0, 4, 1, 5, 2, 6, 3, 7)), _vector(8, 32))
    return emit.bits(builder.icmp_unsigned("==", halves, halves.type(None)))


@_instruction(types.void, _array, _int, _array, _int)
def transpose_bits(emit: _Emitter, source: Any, start: Any, target: Any, to: Any) -> None:
    """Write 64 words from `to`, whose word i has as bit j the bit i of `source[start + j]`."""
    builder = emit.builder
    offsets = [_WORD(LANES * k) for k in range(LANES)]
    vectors = [builder.load(emit.address(source, builder.add(start, k)), align=8) for k in offsets]
    # A turn trades the number of a vector for 3 bits of a bit's position, then for that of a lane.
    for unit in (8, 1):
        for distance in (4, 2, 1):
            shift = _LANES([unit * distance] * LANES)
            low = _LANES([sum(1 << bit for bit in range(64) if not bit & unit * distance)] * LANES)
            for k in (k for k in range(LANES) if not k & distance):
                first, second = vectors[k], vectors[k + distance]
                changes = builder.and_(builder.xor(builder.lshr(first, shift), second), low)
                vectors[k] = builder.xor(first, builder.shl(changes, shift))
                vectors[k + distance] = builder.xor(second, changes)
        for distance in (4, 2, 1):
            order = [lane + (LANES - distance if lane & distance else 0) for lane in range(LANES)]
            for k in (k for k in range(LANES) if not k & distance):
                first, second = vectors[k], vectors[k + distance]
                vectors[k] = emit.shuffle(first, order, second)
                vectors[k + distance] = emit.shuffle(first, (at + distance for at in order), second)
    for offset, vector in zip(offsets, vectors, strict=True):
        builder.store(vector, emit.address(target, builder.add(to, offset)), align=8)


@_instruction(_lanes, _lanes)
def popcounts(emit: _Emitter, lanes: Any) -> Any:
    return emit.call("llvm.ctpop.v8i64", _LANES, lanes)


@_instruction(_lanes, _lanes, _lanes)
def lesser(emit: _Emitter, left: Any, right: Any) -> Any:
    return emit.call("llvm.umin.v8i64", _LANES, left, right)


def _reduction(name: str) -> Any:
    def across(emit: _Emitter, lanes: Any) -> Any:
        return emit.call(f"llvm.vector.reduce.{name}.v8i64", _WORD, lanes)

    return _instruction(_word, _lanes)(across)


and_across, or_across, min_across = map(_reduction, ("and", "or", "umin"))


def _define_operator(operation: Any, write: Callable[..., Any], result: Any = None) -> None:
    # Lowered directly, since numba's `overload` would compile a function for each use.
    def typer(left: Any, right: Any) -> Any:
        fits = right == left or (left == _lanes and isinstance(right, types.Integer))
        return (result or left) if isinstance(left, _Vector) and fits else None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left, right = arguments
        if not isinstance(signature.args[1], _Vector):
            word = context.cast(builder, right, signature.args[1], _word)
            right = _Emitter(context, builder, signature).splat(word)
        return write(builder, left, right)

    type_callable(operation)(lambda _: typer)
    lower_builtin(operation, _Vector, _Vector)(generate)
    lower_builtin(operation, _Vector, types.Integer)(generate)


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, left, right: builder.icmp_unsigned(sign, left, right)


for _plain, _in_place, _write in [
    (operator.and_, operator.iand, ir.IRBuilder.and_),
    (operator.or_, operator.ior, ir.IRBuilder.or_),
    (operator.xor, operator.ixor, ir.IRBuilder.xor),
    (operator.add, operator.iadd, ir.IRBuilder.add),
    (operator.sub, operator.isub, ir.IRBuilder.sub),
    (operator.lshift, operator.ilshift, ir.IRBuilder.shl),
    (operator.rshift, operator.irshift, ir.IRBuilder.lshr),
]:
    _define_operator(_plain, _write)
    _define_operator(_in_place, _write)
for _plain, _sign in [(operator.eq, "=="), (operator.ne, "!="), (operator.lt, "<")]:
    _define_operator(_plain, _comparison(_sign), _flags)


@type_callable(operator.invert)
def _type_invert(_: Any) -> Any:
    return lambda vector: vector if isinstance(vector, _Vector) else None


@lower_builtin(operator.invert, _Vector)  # type: ignore[untyped-decorator]
def _invert(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.not_(arguments[0])
