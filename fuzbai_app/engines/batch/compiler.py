"""Compiles the project's own functions and classes with Numba, so that both engines run one copy of each.

docs/explanation/architecture.md has the rules that compiled code keeps to.
"""

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import cache, wraps
from types import ModuleType
from typing import Any, TypeVar

import numba
from numba import extending, types
from numba.core import cgutils, event

from fuzbai_app.core.value import Value
from fuzbai_app.engines.batch import numba_internals
from fuzbai_app.engines.batch.code_cache import CodeCache
from fuzbai_app.engines.batch.records import class_of

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Division by zero gives NaN, as in NumPy.
_OPTIONS = {"error_model": "numpy", **numba_internals.NO_REFERENCE_COUNTS}
_INLINED_LINES = 25  # a function this short is copied into its callers, which makes the engine a tenth faster
_FIELD_TYPES = {float: types.float64, int: types.int64, bool: types.boolean}


def kernel(function: _Function) -> _Function:
    """Marks a compiled loop that Python calls. It compiles when it is first called, unless it is cached."""
    dispatcher: _Function = numba.njit(nogil=True, **_OPTIONS)(function)
    numba_internals.use_cache(dispatcher, CodeCache(f"{function.__module__}.{function.__name__}"), _register_modules)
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
            extending.register_jitable(**_options(member))(member)
        elif inspect.isclass(member) and issubclass(member, Value) and member is not Value:
            _register_value_class(member)


def _options(function: Any) -> dict[str, Any]:
    lines = {line for _, _, line in function.__code__.co_lines()}
    return _OPTIONS | {"forceinline": len(lines) <= _INLINED_LINES}


def _register_methods(cls: type, numba_class: Any) -> None:
    def register(name: str, method: Any) -> None:
        @wraps(method)  # Numba binds arguments by this signature
        def implementation(*_: Any, **__: Any) -> Any:
            return method

        extending.overload_method(numba_class, name, strict=False, jit_options=_options(method))(implementation)

    for name, method in inspect.getmembers(cls, inspect.isfunction):
        if not name.startswith("__"):
            register(name, method)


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


class _FunctionCounter(event.Listener):  # type: ignore[misc]
    def __init__(self, tell: Callable[[int], None]) -> None:
        self._tell, self._count = tell, 0

    def on_start(self, _: Any) -> None:
        """Only finished functions count."""

    def on_end(self, _: Any) -> None:
        self._count += 1
        self._tell(self._count)


@contextmanager
def counting_compilations(tell: Callable[[int], None]) -> Iterator[None]:
    """In this block, `tell` hears how many functions have been compiled, after each one."""
    with event.install_listener("numba:compile", _FunctionCounter(tell)):
        yield
