"""Two things that compiled code can do with memory, and Python cannot."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from fuzbai_app.engines.batch.records import Records

_LINE = 64  # bytes that the processor fetches at once
_MOST_BYTES = 4400  # of a record. Of a `TableState`, every tick needs this much at the usual camera delay.
_HINTS = (0, 3, 1)  # of llvm.prefetch: for reading, into the nearest cache, as data


def _typed_prefetch(_: Any, record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        start, hints = builder.bitcast(values[0], cgutils.voidptr_t), [cgutils.int32_t(hint) for hint in _HINTS]
        kind = ir.FunctionType(ir.VoidType(), [start.type, *(hint.type for hint in hints)])
        fetch = builder.module.declare_intrinsic("llvm.prefetch", [start.type], kind)
        for offset in range(0, min(record.size, _MOST_BYTES), _LINE):
            builder.call(fetch, [builder.gep(start, [cgutils.intp_t(offset)]), *hints])

    return types.void(record), generate


def _typed_stack_floats(_: Any, count: Any) -> Any:
    if not isinstance(count, types.IntegerLiteral):
        return None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return cgutils.alloca_once(builder, ir.DoubleType(), size=count.literal_value)

    return types.CPointer(types.float64)(count), generate


_prefetch: Callable[[Any], None] = extending.intrinsic(_typed_prefetch)
# Room for a constant number of floats, which lasts until the calling function returns.
stack_floats: Callable[[int], Any] = extending.intrinsic(prefer_literal=True)(_typed_stack_floats)


def prefetch_next(records: Records, index: int) -> None:
    """A large batch doesn't fit the processor's cache, so a kernel asks for the next record while it works on this."""
    if index + 1 < len(records):
        _prefetch(records[index + 1])
