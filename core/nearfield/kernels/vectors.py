"""Explicit vectors for kernels, where numba's own vectoriser gives up.

A vector holds `LANES32` float32 values or `LANES64` float64 values, and takes `+`, `-`, `*` and
`/` lane by lane. A vector of `LANES32` int32 values can be compared, and summed into by `fma`.
`absolute`, `minimum` and `maximum` take single numbers too, so that one formula serves both.
`load_wide` and `splat_wide` give 512 bits on every processor, held in several registers if need be.
LLVM lowers such types for any processor. Nothing here checks bounds.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba.core import cgutils, config, types
from numba.core.codegen import get_host_cpu_features
from numba.core.types.containers import UniTuple
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
_BITS = 512 if "+avx512f" in _FEATURES else 256
LANES32, LANES64 = _BITS // 32, _BITS // 64

# Pairs of int16 are multiplied by a named instruction: LLVM does not find it from plain arithmetic.
_PAIRS_FEATURE, _PAIRS_INSTRUCTION = {
    256: ("+avx2", "llvm.x86.avx2.pmadd.wd"),
    512: ("+avx512bw", "llvm.x86.avx512.pmaddw.d.512"),
}[_BITS]
HAS_PAIRS = _PAIRS_FEATURE in _FEATURES

# An unsigned index is never counted from the end, which spares a test at each use. A signed one
# lets kernels that hold narrower integers share one compiled copy of what they call.
unsigned, signed = cast(Callable[[Any], int], np.uint64), cast(Callable[[Any], int], np.int64)

_WHOLE = ir.VectorType(ir.IntType(32), LANES32)
_LONGS, _DOUBLES = ir.VectorType(ir.IntType(64), LANES64), ir.VectorType(ir.DoubleType(), LANES64)
# Added to a whole number, this leaves that number's biased exponent in the lowest bits.
_BIASED = _DOUBLES([2.0**52 + 1023] * LANES64)


class Vector(types.Type):
    def __init__(self, dtype: Any, bits: int = _BITS) -> None:
        self.dtype, self.lanes = dtype, bits // dtype.bitwidth
        super().__init__(f"Vector({dtype}, {self.lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


def _helper(result: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """Make an intrinsic of `emit(builder, *operands)`, whose type is `result(*their types)`.

    An array reaches `emit` as a pointer to its first element.
    """

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            operands = (
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(signature.args, values, strict=True)
            )
            return emit(builder, *operands) or context.get_dummy_value()

        def typed(*kinds: Any) -> Any:
            return result(*kinds)(*kinds), generate

        by_operand_count = {
            1: lambda _, a: typed(a),
            2: lambda _, a, b: typed(a, b),
            3: lambda _, a, b, c: typed(a, b, c),
            4: lambda _, a, b, c, d: typed(a, b, c, d),
        }
        return intrinsic(by_operand_count[emit.__code__.co_argcount - 1])

    return define


def _width(element: Any) -> int:
    return 64 if isinstance(element, ir.DoubleType) else 32


def _vector_of(element: Any, bits: int = _BITS) -> Any:
    return ir.VectorType(element, bits // _width(element))


def _element(kind: Any) -> Any:
    return kind.element if isinstance(kind, ir.VectorType) else kind


def _call(builder: Any, name: str, *vectors: Any) -> Any:
    kind = vectors[0].type
    signature = ir.FunctionType(kind, [kind] * len(vectors))
    lanes = f"v{kind.count}" if isinstance(kind, ir.VectorType) else ""
    name = f"llvm.{name}.{lanes}f{_width(_element(kind))}"
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), vectors)


def _is_whole(vector: Any) -> bool:
    return isinstance(_element(vector.type), ir.IntType)


def _less(builder: Any, a: Any, b: Any) -> Any:
    return (builder.icmp_signed if _is_whole(a) else builder.fcmp_ordered)("<", a, b)


def _shuffle(builder: Any, a: Any, b: Any, order: Sequence[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(ir.IntType(32), len(order))(list(order)))


def _makers(bits: int) -> tuple[Any, Any]:
    @_helper(lambda array, at: Vector(array.dtype, bits))
    def load(builder: Any, array: Any, at: Any) -> Any:
        """Return the vector that starts at `array.flat[at]`, in a C-ordered array."""
        pointer = _vector_of(array.type.pointee, bits).as_pointer()
        return builder.load(builder.bitcast(builder.gep(array, [at]), pointer), align=1)

    @_helper(lambda value: Vector(value, bits))
    def splat(builder: Any, value: Any) -> Any:
        """Return `value` in every lane."""
        kind, index = _vector_of(value.type, bits), ir.IntType(32)
        first = builder.insert_element(kind(ir.Undefined), value, index(0))
        return builder.shuffle_vector(first, first, ir.VectorType(index, kind.count)(None))

    return load, splat


(load, splat), (load_wide, splat_wide) = _makers(_BITS), _makers(512)


@_helper(lambda array, at, vector: types.none)
def store(builder: Any, array: Any, at: Any, vector: Any) -> None:
    """Write `vector` from `array.flat[at]` on."""
    pointer = builder.bitcast(builder.gep(array, [at]), vector.type.as_pointer())
    builder.store(vector, pointer, align=1)


@_helper(lambda array, at: types.none)
def prefetch(builder: Any, array: Any, at: Any) -> None:
    """Start to bring `array.flat[at]` into the cache, without waiting for it."""
    address, number = builder.bitcast(builder.gep(array, [at]), cgutils.voidptr_t), ir.IntType(32)
    signature = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
    function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    builder.call(function, [address, number(0), number(3), number(1)])  # read, keep, data


@_helper(lambda a, b, c: a)
def fma(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """Return `a * b + c`, rounded once where the processor can and twice where it cannot.

    An int32 lane of `a` or `b` is a pair of int16, and both products are added: see `HAS_PAIRS`.
    """
    if not _is_whole(a):
        return _call(builder, "fmuladd", a, b, c)
    shorts = ir.VectorType(ir.IntType(16), 2 * LANES32)
    if not HAS_PAIRS:  # too slow to be chosen, but every kernel must compile for every processor
        wide = ir.VectorType(ir.IntType(32), shorts.count)
        products = builder.mul(*(builder.sext(builder.bitcast(v, shorts), wide) for v in (a, b)))
        halves = (_shuffle(builder, products, products, range(i, wide.count, 2)) for i in (0, 1))
        return builder.add(builder.add(*halves), c)
    signature = ir.FunctionType(c.type, [shorts, shorts])
    multiply = cgutils.get_or_insert_function(builder.module, signature, _PAIRS_INSTRUCTION)
    return builder.add(builder.call(multiply, [builder.bitcast(v, shorts) for v in (a, b)]), c)


@_helper(lambda whole: Vector(types.float32))
def to_float(builder: Any, whole: Any) -> Any:
    return builder.sitofp(whole, _vector_of(ir.FloatType()))


@_helper(lambda a: a)
def absolute(builder: Any, a: Any) -> Any:
    return _call(builder, "fabs", a)


@_helper(lambda a: a)
def sqrt(builder: Any, a: Any) -> Any:
    return _call(builder, "sqrt", a)


@_helper(lambda a, b: a)
def minimum(builder: Any, a: Any, b: Any) -> Any:
    """Return the lesser of each pair of lanes, and `b` where either is NaN."""
    return builder.select(_less(builder, a, b), a, b)


@_helper(lambda a, b: a)
def maximum(builder: Any, a: Any, b: Any) -> Any:
    """Return the greater of each pair of lanes, and `b` where either is NaN."""
    return builder.select(_less(builder, b, a), a, b)


@_helper(lambda a, b, then, otherwise: then)
def where_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """Return `then` in the lanes where `a < b`, and `otherwise` in the rest."""
    return builder.select(_less(builder, a, b), then, otherwise)


@_helper(lambda a, b: types.int64)
def less_bits(builder: Any, a: Any, b: Any) -> Any:
    """Return an integer whose bit i is set where `a < b` in lane i."""
    bits = builder.bitcast(_less(builder, a, b), ir.IntType(a.type.count))
    return builder.zext(bits, ir.IntType(64))


@_helper(lambda bits: bits)
def lowest_bit(builder: Any, bits: Any) -> Any:
    """Return the position of the lowest bit that is set. There must be one."""
    return builder.cttz(bits, cgutils.true_bit)


@_helper(lambda vector, i: vector.dtype)
def lane(builder: Any, vector: Any, i: Any) -> Any:
    return builder.extract_element(vector, i)


def _zip(builder: Any, a: Any, b: Any, pattern: Sequence[int]) -> Any:
    """Shuffle each four lanes alike. In `pattern`, 0 to 3 are those of `a` and 4 to 7 of `b`."""
    order = [at + i % 4 + i // 4 * LANES32 for at in range(0, LANES32, 4) for i in pattern]
    return _shuffle(builder, a, b, order)


@_helper(lambda array, rows, length, at: UniTuple(Vector(types.int32), 4))
def load_across(builder: Any, array: Any, rows: Any, length: Any, at: Any) -> Any:
    """Return four vectors, whose lanes i are the int32 values from `array[rows[i], at]` on."""

    def row(i: int) -> Any:
        number = builder.zext(builder.extract_element(rows, ir.IntType(32)(i)), length.type)
        start = builder.add(builder.mul(number, length), at)
        pointer = ir.VectorType(ir.IntType(32), 4).as_pointer()
        return builder.load(builder.bitcast(builder.gep(array, [start]), pointer), align=1)

    parts = [row(i) for first in range(4) for i in range(first, LANES32, 4)]
    while len(parts) > 4:
        order = range(2 * parts[0].type.count)
        parts = [_shuffle(builder, parts[i], parts[i + 1], order) for i in range(0, len(parts), 2)]
    columns = []
    for pairs in (0, 4, 1, 5), (2, 6, 3, 7):
        a, b = _zip(builder, parts[0], parts[1], pairs), _zip(builder, parts[2], parts[3], pairs)
        columns += [_zip(builder, a, b, (0, 1, 4, 5)), _zip(builder, a, b, (2, 3, 6, 7))]
    return cgutils.pack_array(builder, columns)


def _define_operator(symbol: Callable[[Any, Any], Any], instruction: str) -> None:
    type_callable(symbol)(lambda _: lambda a, b: a if isinstance(a, Vector) and a == b else None)
    lower_builtin(symbol, Vector, Vector)(
        lambda context, builder, signature, values: getattr(builder, instruction)(*values)
    )


for _symbols, _instruction in {
    (operator.add, operator.iadd): "fadd",
    (operator.sub, operator.isub): "fsub",
    (operator.mul, operator.imul): "fmul",
    (operator.truediv, operator.itruediv): "fdiv",
}.items():
    for _symbol in _symbols:
        _define_operator(_symbol, _instruction)


# Horizontal reductions, and access to exponents.


def _combined(builder: Any, vector: Any, combine: Callable[[Any, Any], Any]) -> Any:
    while half := vector.type.count // 2:
        vector = combine(
            *(_shuffle(builder, vector, vector, range(i, i + half)) for i in (0, half))
        )
    return builder.extract_element(vector, ir.IntType(32)(0))


@_helper(lambda vector: vector.dtype)
def total(builder: Any, vector: Any) -> Any:
    return _combined(builder, vector, builder.add if vector.type == _WHOLE else builder.fadd)


@_helper(lambda vector: vector.dtype)
def least(builder: Any, vector: Any) -> Any:
    return _combined(builder, vector, lambda a, b: builder.select(_less(builder, a, b), a, b))


@_helper(lambda x: x)
def exponent(builder: Any, x: Any) -> Any:
    """Return ⌊log₂ x⌋ for positive, normal float64 values."""
    biased = builder.lshr(builder.bitcast(x, _LONGS), _LONGS([52] * LANES64))
    marked = builder.or_(biased, _LONGS([(1023 + 52) << 52] * LANES64))
    return builder.fsub(builder.bitcast(marked, _DOUBLES), _BIASED)


@_helper(lambda n: n)
def two_to(builder: Any, n: Any) -> Any:
    """Return 2ⁿ for float64 whole numbers from −1,022 to 1,023."""
    biased = builder.bitcast(builder.fadd(n, _BIASED), _LONGS)
    return builder.bitcast(builder.shl(biased, _LONGS([52] * LANES64)), _DOUBLES)


@_helper(lambda bits: bits)
def count_bits(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)
