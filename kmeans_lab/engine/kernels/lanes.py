"""`Lanes`: a row of numbers that the processor works on all at once, for use in Numba.

Numba can turn a plain loop into vector instructions, but then keeps its running sums in memory.
A variable of this type stays in the processor's registers, which doubles the speed. This file is
only plumbing between Numba and its compiler, LLVM: + - * >> work lane by lane, as in NumPy, and a
plain number stands for that number in every lane. The lanes hold float32, int32 or int16.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import extending, njit, types
from numba.core.cgutils import get_item_pointer, get_or_insert_function
from numba.core.codegen import get_host_cpu_features
from numba.extending import models, overload, register_model

LANES = 32 if "+avx512f" in get_host_cpu_features() else 16  # two of the widest registers
INT32 = ir.IntType(32)
FLOATS, INTS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(INT32, LANES)
intrinsic: Any = extending.intrinsic  # callers leave out its first argument, which confuses mypy


class Lanes(types.Type):
    def __init__(self, number: Any) -> None:
        super().__init__(f"Lanes({number})")
        self.number = number


@register_model(Lanes)
class LanesModel(models.PrimitiveModel):
    """Tells Numba to hold `Lanes` as one of LLVM's vectors."""

    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.VectorType(manager[kind.number].get_value_type(), LANES))


floats, ints = Lanes(types.float32), Lanes(types.int32)


@intrinsic
def load(typing: Any, array: Any, start: Any) -> Any:
    """array[start : start + LANES], from a flat array."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, LANES, *values), align=1)

    return Lanes(array.dtype)(array, types.intp), emit


@intrinsic
def take(typing: Any, array: Any, places: Any, start: Any) -> Any:
    """array[places[start : start + LANES]], from a flat array. Place -1 is just before it."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def item(kind: Any, array: Any, place: Any) -> Any:
            return builder.load(_item(context, builder, kind, array, place))

        x, first = context.get_value_type(signature.return_type)(None), values[2]
        for lane in range(LANES):
            place = item(places, values[1], builder.add(first, first.type(lane)))
            number = item(array, values[0], builder.sext(place, first.type))
            x = builder.insert_element(x, number, INT32(lane))
        return x

    return Lanes(array.dtype)(array, places, types.intp), emit


@intrinsic
def store(typing: Any, array: Any, start: Any, x: Any) -> Any:
    """array[start : start + LANES] = x"""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, LANES, *values[:2]), align=1)

    return types.void(array, types.intp, x), emit


@intrinsic
def fetch(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Start fetching matrix[row, column] from memory, without waiting for it."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer = ir.IntType(8).as_pointer()
        address = builder.bitcast(_item(context, builder, matrix, *values), pointer)
        kind = ir.FunctionType(ir.VoidType(), [pointer, INT32, INT32, INT32])
        function = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, keep_close, is_data = INT32(0), INT32(3), INT32(1)
        builder.call(function, [address, for_reading, keep_close, is_data])

    return types.void(matrix, types.intp, types.intp), emit


@njit(inline="always")
def prefetch(matrix: Any, row: int) -> None:
    """`fetch` a whole row. Memory comes 64 bytes at a time."""
    for column in range(0, matrix.shape[1], 64 // matrix.itemsize):
        fetch(matrix, row, column)


@intrinsic
def to_tile(typing: Any, tile: Any, matrix: Any, batch: Any, p: Any, j: Any) -> Any:
    """tile.reshape(-1, LANES)[j : j + 8, p : p + 8] = matrix[batch[p : p + 8], j : j + 8].T"""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        in_tile, in_matrix = _squares(context, builder, signature.args, values)
        _transpose(builder, in_matrix, in_tile)

    return types.void(tile, matrix, batch, types.intp, types.intp), emit


@intrinsic
def from_tile(typing: Any, tile: Any, matrix: Any, batch: Any, p: Any, j: Any) -> Any:
    """`to_tile` in the other direction. The matrix may hold smaller integers."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        _transpose(builder, *_squares(context, builder, signature.args, values))

    return types.void(tile, matrix, batch, types.intp, types.intp), emit


def _squares(context: Any, builder: Any, kinds: Any, values: Any) -> tuple[list, list]:
    """The addresses of an 8 x 8 square's rows in the tile, and of its twin's in the matrix."""
    (tile, matrix, batch, p, j), in_tile, in_matrix = values, [], []
    for i in map(p.type, range(8)):
        place = builder.add(builder.mul(builder.add(j, i), j.type(LANES)), p)
        in_tile.append(_address(context, builder, kinds[0], 8, tile, place))
        row = builder.load(_item(context, builder, kinds[2], batch, builder.add(p, i)))
        row = builder.zext(row, j.type)
        in_matrix.append(_address(context, builder, kinds[1], 8, matrix, row, j))
    return in_tile, in_matrix


def _transpose(builder: Any, sources: list, targets: list) -> None:
    """Identity: swap a square's top right and bottom left quarters, and so on in each quarter."""
    square, numbers = [builder.load(each, align=1) for each in sources], ir.VectorType(INT32, 8)
    for half in 4, 2, 1:
        # A shuffle numbers the upper row's lanes 0 to 7, and the lower row's 8 to 15.
        new_upper = [8 + lane - half if lane & half else lane for lane in range(8)]
        new_lower = [lane + half for lane in new_upper]
        for upper in (i for i in range(8) if not i & half):
            pair = square[upper], square[upper + half]
            square[upper] = builder.shuffle_vector(*pair, numbers(new_upper))
            square[upper + half] = builder.shuffle_vector(*pair, numbers(new_lower))
    for row, target in zip(square, targets):
        builder.store(builder.trunc(row, target.type.pointee), target, align=1)


def _item(context: Any, builder: Any, kind: Any, array: Any, *place: Any) -> Any:
    """The address of array[place]."""
    array = context.make_array(kind)(context, builder, array)
    return get_item_pointer(context, builder, kind, array, place)


def _address(context: Any, builder: Any, kind: Any, count: int, array: Any, *place: Any) -> Any:
    """The address of so many neighbouring numbers, from array[place] on."""
    vector = ir.VectorType(context.get_data_type(kind.dtype), count)
    return builder.bitcast(_item(context, builder, kind, array, *place), vector.as_pointer())


def _lane_by_lane(instructions: Callable[..., Any], *given: Any, result: Any = None) -> Any:
    """A signature, and code that spreads any plain numbers and then emits the instructions."""
    kind = next((each for each in given if isinstance(each, Lanes)), result)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vectors = []
        for each, value in zip(signature.args, values):
            if isinstance(each, types.Number):
                number = context.cast(builder, value, each, kind.number)
                value = builder.insert_element(context.get_value_type(kind)(None), number, INT32(0))
                value = builder.shuffle_vector(value, value, INTS(None))
            vectors.append(value)
        return instructions(builder, *vectors)

    return (result or kind)(*given), emit


@intrinsic
def spread(typing: Any, number: Any) -> Any:
    """np.full(LANES, number)"""
    whole = Lanes(types.int16 if number == types.int16 else types.int32)
    result = floats if isinstance(number, types.Float) else whole
    return _lane_by_lane(lambda builder, x: x, number, result=result)


@intrinsic
def as_floats(typing: Any, x: Any) -> Any:
    """x.astype(np.float32)"""
    return _lane_by_lane(lambda builder, x: builder.sitofp(x, FLOATS), x, result=floats)


@intrinsic
def as_ints(typing: Any, x: Any) -> Any:
    """x.astype(np.int32)"""
    return _lane_by_lane(lambda builder, x: builder.fptosi(x, INTS), x, result=ints)


@intrinsic
def sqrt(typing: Any, x: Any) -> Any:
    """np.sqrt(x)"""

    def root(builder: Any, x: Any) -> Any:
        kind, name = ir.FunctionType(FLOATS, [FLOATS]), f"llvm.sqrt.v{LANES}f32"
        return builder.call(get_or_insert_function(builder.module, kind, name), [x])

    return _lane_by_lane(root, x)


@intrinsic
def pair_dot(typing: Any, a: Any, b: Any) -> Any:
    """Each int32 is a pair of int16: a[0] * b[0] + a[1] * b[1]. On x86 that is one instruction."""

    def dot(builder: Any, *both: Any) -> Any:
        short, long = (ir.VectorType(ir.IntType(bits), 2 * LANES) for bits in (16, 32))
        x = builder.mul(*(builder.sext(builder.bitcast(each, short), long) for each in both))
        orders = [INTS(list(range(first, 2 * LANES, 2))) for first in (0, 1)]
        return builder.add(*(builder.shuffle_vector(x, x, order) for order in orders))

    return _lane_by_lane(dot, a, b)


@intrinsic
def if_less(typing: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """np.where(a < b, then, otherwise)"""
    return _lane_by_lane(_choose, a, b, then, otherwise)


@intrinsic
def minimum(typing: Any, a: Any, b: Any) -> Any:
    return _lane_by_lane(_smaller, a, b)


@intrinsic
def maximum(typing: Any, a: Any, b: Any) -> Any:
    return _lane_by_lane(lambda builder, a, b: _choose(builder, b, a, a, b), a, b)


def _choose(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    compare = builder.fcmp_ordered if a.type == FLOATS else builder.icmp_signed
    return builder.select(compare("<", a, b), then, otherwise)


def _smaller(builder: Any, a: Any, b: Any) -> Any:
    return _choose(builder, a, b, a, b)


@intrinsic
def total(typing: Any, x: Any) -> Any:
    """x.sum(), for integers."""
    return _lane_by_lane(partial(_fold, ir.IRBuilder.add), x, result=types.int32)


@intrinsic
def least(typing: Any, x: Any) -> Any:
    """x.min(), if there is no NaN."""
    return _lane_by_lane(partial(_fold, _smaller), x, result=x.number)


def _fold(combine: Callable[..., Any], builder: Any, x: Any) -> Any:
    """Combine the two halves of a vector, again and again, until one number is left."""
    while (half := x.type.count // 2) > 0:
        numbers = ir.VectorType(INT32, half)
        orders = [numbers(list(range(first, first + half))) for first in (0, half)]
        x = combine(builder, *(builder.shuffle_vector(x, x, order) for order in orders))
    return builder.extract_element(x, INT32(0))


@intrinsic
def not_above(typing: Any, a: Any, b: Any) -> Any:
    """~(a > b), as an integer with one bit for each lane."""

    def compare(builder: Any, a: Any, b: Any) -> Any:
        test = builder.fcmp_unordered if a.type == FLOATS else builder.icmp_signed
        bits = builder.bitcast(test("<=", a, b), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return _lane_by_lane(compare, a, b, result=types.int64)


@intrinsic
def count_bits(typing: Any, mask: Any) -> Any:
    """mask.bit_count()"""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.ctpop(values[0])

    return types.int64(types.int64), emit


def _define(symbol: Any, instruction: str) -> None:
    """Teach Numba that `symbol`, with `Lanes` on either side, is this instruction of LLVM's."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        if a.type != FLOATS:
            return getattr(builder, instruction)(a, b)
        # "contract" lets a multiplication and an addition become one instruction.
        return getattr(builder, f"f{instruction}")(a, b, flags=["contract"])

    @intrinsic
    def operation(typing: Any, a: Any, b: Any) -> Any:
        return _lane_by_lane(emit, a, b)

    def implementation(a: Any, b: Any) -> Any:
        return operation(a, b)

    @overload(symbol)
    def for_types(a: Any, b: Any) -> Any:
        return implementation if isinstance(a, Lanes) or isinstance(b, Lanes) else None


_define(operator.add, "add")
_define(operator.sub, "sub")
_define(operator.mul, "mul")
_define(operator.rshift, "ashr")
