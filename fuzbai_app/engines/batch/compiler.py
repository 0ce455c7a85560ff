"""Compiles the project's own functions and classes with Numba, so that both engines run one copy of each.

docs/explanation/architecture.md has the rules that compiled code keeps to.
"""

import inspect
import sys
from collections.abc import Callable
from dataclasses import fields
from functools import cache, wraps
from types import ModuleType
from typing import Any, TypeVar

import numba
from numba import extending, types
from numba.core import cgutils

from fuzbai_app.core.value import Value
from fuzbai_app.engines.batch import numba_internals
from fuzbai_app.engines.batch.code_cache import CodeCache
from fuzbai_app.engines.batch.records import class_of
from fuzbai_app.runtime.jobs import report_detour

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Division by zero gives NaN, as in NumPy.
_OPTIONS = {"error_model": "numpy", **numba_internals.NO_REFERENCE_COUNTS}
_INLINED_LINES = 30  # a function this short is copied into its callers, which makes the engine a tenth faster
_ENGINE_FUNCTIONS = 80  # about as many as the engine has, by which progress is told
_FIELD_TYPES = {float: types.float64, int: types.int64, bool: types.boolean}

_reached: set[Any] = set()  # the functions that have been compiled in this process


def kernel(function: _Function) -> _Function:
    """Marks a compiled loop that Python calls. It compiles when it is first called, unless it is cached."""
    dispatcher: _Function = numba.njit(nogil=True, **_OPTIONS)(function)
    files = CodeCache(f"{function.__module__}.{function.__name__}")
    numba_internals.use_cache(dispatcher, files, _register_modules, lambda: report_detour(""))
    return dispatcher


def may_be_compiled(module_name: str) -> bool:
    in_folder = module_name.startswith(("fuzbai_app.core.", "fuzbai_app.engines.batch."))
    return in_folder or (module_name.startswith("fuzbai_app.") and module_name.endswith("kernels"))


def _register_modules() -> None:
    for name, module in list(sys.modules.items()):
        if may_be_compiled(name):
            _register_module(module)


@cache
def _register_module(module: ModuleType) -> None:
    """Tells Numba of each function and class. It compiles only those that a kernel reaches."""
    for member in vars(module).values():
        if getattr(member, "__module__", None) != module.__name__:
            continue
        if inspect.isfunction(member):
            extending.overload(member, strict=False, jit_options=_options(member))(_implementation(member))
        elif inspect.isclass(member) and issubclass(member, Value) and member is not Value:
            _register_value_class(member)


def _options(function: Any) -> dict[str, Any]:
    lines = {line for _, _, line in function.__code__.co_lines()}
    return _OPTIONS | {"forceinline": len(lines) <= _INLINED_LINES}


def _implementation(function: Any) -> Any:
    """What Numba calls when compiled code first needs this function."""

    @wraps(function)  # Numba binds arguments by this signature
    def implementation(*_: Any, **__: Any) -> Any:
        _reached.add(function)
        share = min(0.99, len(_reached) / _ENGINE_FUNCTIONS)
        report_detour(f"Getting ready, which is needed only once: {share:.0%}")
        return function

    return implementation


def _register_methods(cls: type, numba_class: Any) -> None:
    for name, method in inspect.getmembers(cls, inspect.isfunction):
        if not name.startswith("__"):
            register = extending.overload_method(numba_class, name, strict=False, jit_options=_options(method))
            register(_implementation(method))


class _ValueType(types.Type):  # type: ignore[misc]
    def __init__(self, members: list[tuple[str, Any]]) -> None:
        self.members = members
        super().__init__(f"{type(self).__name__}{members}")


def _register_value_class(cls: Any) -> None:
    """As in "Example: an interval type" in Numba's manual."""
    numba_class = type(cls.__name__, (_ValueType,), {})
    extending.register_model(numba_class)(numba_internals.ValueModel)
    for field in fields(cls):
        extending.make_attribute_wrapper(numba_class, field.name, field.name)
    _register_methods(cls, numba_class)

    def typed_constructor(_: Any, given: Any) -> Any:
        members = [(f.name, _FIELD_TYPES.get(f.type, one)) for f, one in zip(fields(cls), given, strict=True)]  # type: ignore[arg-type]
        value_type = numba_class(members)

        def construct(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            value = cgutils.get_null_value(context.get_value_type(value_type))
            for index, (_, member_type) in enumerate(members):
                member = context.cast(builder, builder.extract_value(arguments[0], index), given[index], member_type)
                value = builder.insert_value(value, member, index)
            return value

        return value_type(given), construct

    constructor = extending.intrinsic(typed_constructor)

    def make(*values: Any) -> Any:
        return constructor(values)

    extending.overload(cls, strict=False, jit_options=_options(make))(lambda *values: make)


@cache
def _record_class(cls: type) -> Any:
    numba_class = numba_internals.new_record_type(cls.__name__)
    _register_methods(cls, numba_class)
    return numba_class


@cache
def _with_methods(part: Any) -> Any:
    if isinstance(part, types.NestedArray):
        return types.NestedArray(_with_methods(part.dtype), part.shape)
    if not isinstance(part, types.Record):
        return part
    inside = [(name, {"type": _with_methods(f.type), "offset": f.offset}) for name, f in part.fields.items()]
    return _record_class(class_of(part.fields))(inside, part.size, part.aligned)


def _typed_as_object(typing_context: Any, record: Any) -> Any:
    object_type = _with_methods(record)
    typing_context.refresh()  # so that it knows the methods that were just registered
    return object_type(record), lambda context, builder, signature, values: values[0]


# In compiled code: one of `packed`'s records, with its class's methods.
as_object: Callable[[Any], Any] = extending.intrinsic(_typed_as_object)
