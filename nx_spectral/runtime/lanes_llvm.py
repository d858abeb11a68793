"""The compiled form of `lanes`: a cache line of a block as one LLVM vector.

LLVM maps the vector to whatever registers the processor has. Numba's own vectoriser keeps
such a row in memory, which makes the block product several times as slow.
"""

# An intrinsic's arguments are Numba types as it compiles and values as it runs: untypable.
# mypy: ignore-errors

import operator

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import intrinsic, models, overload, register_model

from . import lanes


class Lanes(types.Type):
    def __init__(self, dtype):
        self.dtype = dtype
        element = ir.FloatType() if dtype.bitwidth == 32 else ir.DoubleType()
        self.vector = ir.VectorType(element, lanes.LINE_BYTES * 8 // dtype.bitwidth)
        super().__init__(f"Lanes({dtype})")

    def __reduce__(self):
        return Lanes, (self.dtype,)


@register_model(Lanes)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager, lanes_type):
        super().__init__(manager, lanes_type, lanes_type.vector)


def _lanes_of(block):
    """`_address` knows no strides, so any other array would give wrong numbers."""
    is_block = isinstance(block, types.Array) and block.ndim == 2 and block.layout == "C"
    if not (is_block and block.dtype in (types.float32, types.float64)):
        raise TypingError(f"lanes need a C-contiguous block of floats, not {block}")
    return Lanes(block.dtype)


def _address(context, builder, block_type, block, row, column):
    array = context.make_array(block_type)(context, builder, block)
    width = builder.extract_value(array.shape, 1)
    first = builder.gep(array.data, [builder.add(builder.mul(row, width), column)])
    return builder.bitcast(first, _lanes_of(block_type).vector.as_pointer())


@intrinsic
def _zero(typing_context, block):
    def generate(context, builder, signature, args):
        return ir.Constant(signature.return_type.vector, None)

    return _lanes_of(block)(block), generate


@intrinsic
def _load(typing_context, block, row, column):
    def generate(context, builder, signature, args):
        return builder.load(_address(context, builder, block, *args), align=4)

    return _lanes_of(block)(block, types.intp, types.intp), generate


@intrinsic
def _store(typing_context, block, row, column, value):
    def generate(context, builder, signature, args):
        builder.store(args[3], _address(context, builder, block, *args[:3]), align=4)

    return types.void(block, types.intp, types.intp, _lanes_of(block)), generate


def _fetch(builder, address):
    address = builder.bitcast(address, cgutils.voidptr_t)
    read, keep_in_cache, data = map(cgutils.int32_t, (0, 3, 1))
    shape = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
    function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    builder.call(function, [address, read, keep_in_cache, data])


@intrinsic
def _prefetch(typing_context, block, row, column):
    _lanes_of(block)

    def generate(context, builder, signature, args):
        _fetch(builder, _address(context, builder, block, *args))

    return types.void(block, types.intp, types.intp), generate


@intrinsic
def _prefetch_item(typing_context, array, place):
    def generate(context, builder, signature, args):
        data = context.make_array(array)(context, builder, args[0]).data
        _fetch(builder, builder.gep(data, [args[1]]))

    return types.void(array, types.intp), generate


_INLINED = {"_nrt": False, "forceinline": True}
overload(lanes.zero, _INLINED, strict=False)(lambda block: lambda block: _zero(block))
overload(lanes.load, _INLINED, strict=False)(
    lambda block, row, column: lambda block, row, column: _load(block, row, column)
)
overload(lanes.store, _INLINED, strict=False)(
    lambda block, row, column, value: (
        lambda block, row, column, value: _store(block, row, column, value)
    )
)
overload(lanes.prefetch, _INLINED, strict=False)(
    lambda block, row, column: lambda block, row, column: _prefetch(block, row, column)
)
overload(lanes.prefetch_item, _INLINED, strict=False)(
    lambda array, place: lambda array, place: _prefetch_item(array, place)
)


def _define_arithmetic(operation, instruction):
    """Define `lanes op lanes` and `number op lanes`."""

    @intrinsic
    def apply(typing_context, left, right):
        def generate(context, builder, signature, args):
            first, second = args
            if left != right:
                number = context.cast(builder, first, left, right.dtype)
                first = ir.Constant(right.vector, None)
                for lane in range(right.vector.count):
                    first = builder.insert_element(first, number, cgutils.int32_t(lane))
            # "contract" lets a product and a sum fuse into one instruction.
            return getattr(builder, instruction)(first, second, flags=["contract"])

        return right(left, right), generate

    @overload(operation, _INLINED)
    def choose(left, right):
        if isinstance(right, Lanes):
            return lambda left, right: apply(left, right)


_define_arithmetic(operator.add, "fadd")
_define_arithmetic(operator.sub, "fsub")
_define_arithmetic(operator.mul, "fmul")
