"""Compiles the project's own functions and classes with Numba, so that both engines run one copy of each."""

import bisect
import hashlib
import inspect
from collections.abc import Callable
from functools import cache, wraps
from types import ModuleType
from typing import Any, TypeVar

import numba
from numba import extending, types
from numba.core.datamodel import models

from fuzbai_app.engines.batch.records import CLASSES, MARK
from fuzbai_app.runtime.folders import cache_folder

_Function = TypeVar("_Function", bound=Callable[..., Any])
# Compiled code allocates nothing, so it needs no reference counts. Division by zero gives NaN, as in NumPy.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_SHORT = 25  # lines; such a function is copied into its callers, which makes the engine a tenth faster
_record_types: dict[type, Any] = {}
_allowed: set[ModuleType] = set()


def _options(function: Any) -> dict[str, Any]:
    lines = {line for _, _, line in function.__code__.co_lines()}
    return _OPTIONS | {"forceinline": len(lines) <= _SHORT}


def _allow_method(kind: Any, name: str, method: Any) -> None:
    @wraps(method)  # Numba binds arguments by this signature
    def typed_for(*_: Any, **__: Any) -> Any:
        return method

    extending.overload_method(kind, name, strict=False, jit_options=_options(method))(typed_for)


def _allow_class(cls: type) -> None:
    kind: Any = types.BaseNamedTuple
    if not issubclass(cls, tuple):
        kind = _record_types[cls] = type(cls.__name__, (types.Record,), {})
        extending.register_model(kind)(models.RecordModel)
    for name, method in vars(cls).items():
        if inspect.isfunction(method) and method.__module__ == cls.__module__ and not name.startswith("__"):
            _allow_method(kind, name, method)


def _allow(module: ModuleType) -> None:
    if module in _allowed:
        return
    _allowed.add(module)
    for value in vars(module).values():
        if getattr(value, "__module__", None) == module.__name__:
            if inspect.isfunction(value):
                extending.register_jitable(**_options(value))(value)
            elif inspect.isclass(value):
                _allow_class(value)


def compiler(*modules: ModuleType) -> Callable[[_Function], _Function]:
    """A decorator for functions that use these modules' code. They compile when first called, and are cached.

    Numba notices a change only in a function's own file, so the cache's folder is named after all the sources.
    """
    for module in modules:
        _allow(module)
    sources = "".join(inspect.getsource(module) for module in modules) + numba.__version__
    folder = cache_folder() / "compiled" / hashlib.sha256(sources.encode()).hexdigest()[:16]

    def compiled(function: _Function) -> _Function:
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher: _Function = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
        finally:
            numba.config.CACHE_DIR = usual
        return dispatcher

    return compiled


@cache
def _with_methods(kind: Any) -> Any:
    if isinstance(kind, types.NestedArray):
        return types.NestedArray(_with_methods(kind.dtype), kind.shape)
    if not isinstance(kind, types.Record):
        return kind
    cls = CLASSES[next(name for name in reversed(kind.fields) if name.startswith(MARK)).removeprefix(MARK)]
    parts = [(name, {"type": _with_methods(part.type), "offset": part.offset}) for name, part in kind.fields.items()]
    return _record_types.get(cls, types.Record)(parts, kind.size, kind.aligned)


def _as_object(_: Any, record: Any) -> Any:
    return _with_methods(record)(record), lambda context, builder, signature, values: values[0]


# In compiled code: one of `packed`'s records, with its class's methods.
as_object: Callable[[Any], Any] = extending.intrinsic(_as_object)


def _holds_record(kind: Any) -> bool:
    return isinstance(kind, types.Record) or (isinstance(kind, types.BaseTuple) and any(map(_holds_record, kind)))


class _NamedTupleModel(models.TupleModel):  # type: ignore[misc]
    """Numba can't return a named tuple with a record in it. This returns the record's address, as a reference."""

    def get_return_type(self) -> Any:
        return self.get_value_type() if _holds_record(self.fe_type) else super().get_return_type()

    def as_return(self, builder: Any, value: Any) -> Any:
        return value if _holds_record(self.fe_type) else super().as_return(builder, value)

    def from_return(self, builder: Any, value: Any) -> Any:
        return value if _holds_record(self.fe_type) else super().from_return(builder, value)


extending.register_model(types.NamedTuple)(_NamedTupleModel)


def _bisect(values: Any, x: Any) -> Any:
    def count_below(values: Any, x: Any) -> int:
        below = 0
        for index in range(len(values)):
            below += not x < values[index]
        return below

    return count_below


extending.overload(bisect.bisect, jit_options=_OPTIONS, strict=False)(_bisect)
