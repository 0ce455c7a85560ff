"""All of our use of Numba's private parts. pyproject.toml allows only the versions of Numba that this was tested on.

Nothing here changes how Numba treats any other code in the process.
"""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numba import extending, types
from numba.core import compiler, serialize
from numba.core.datamodel import models

from fuzbai_app.engines.batch.code_cache import CodeCache

# Compiled code allocates nothing. Counting references to its arrays all the same would slow it down, and no public
# option turns that off.
NO_REFERENCE_COUNTS = {"_nrt": False}


def new_record_type(name: str) -> Any:
    """Numba attaches methods to a class of types, so each of our classes needs its own class of record."""
    record_type = type(name, (types.Record,), {})
    extending.register_model(record_type)(models.RecordModel)
    return record_type


class ValueModel(models.StructModel):  # type: ignore[misc]
    """Numba's own would copy each record that a returned value refers to. This returns the record's address."""

    def __init__(self, manager: Any, value_type: Any) -> None:
        super().__init__(manager, value_type, value_type.members)

    def get_return_type(self) -> Any:
        return self.get_value_type()

    def as_return(self, builder: Any, value: Any) -> Any:
        return value

    def from_return(self, builder: Any, value: Any) -> Any:
        return value


@dataclass
class _DispatcherCache:
    """Numba's own cache notices a change only in a kernel's own file, and raises on a damaged one."""

    files: CodeCache
    before_compiling: Callable[[], None]
    after_compiling: Callable[[], None]

    def load_overload(self, signature: Any, context: Any) -> Any:
        code = self.files.read(f"{signature} {context.codegen().magic_tuple()}")
        if code is None:
            self.before_compiling()
            return None
        context.refresh()
        return compiler.CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        self.files.write(f"{signature} {result.codegen.magic_tuple()}", serialize.dumps(result._reduce()))
        self.after_compiling()


def use_cache(dispatcher: Any, files: CodeCache, before: Callable[[], None], after: Callable[[], None]) -> None:
    """`before` and `after` are called around each compilation."""
    dispatcher._cache = _DispatcherCache(files, before, after)
