"""Plain Python objects as NumPy records, on which compiled code calls their classes' own methods.

An object's numbers, its lists of a fixed length and the objects inside it become fields. Text is left out.
"""

import random
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzbai_app.engines.batch.rng import Rng

Records = NDArray[np.void]
_MARK = "is_"  # a field named so, and after a class, tells which class a record is of
_CLASSES: dict[str, type] = {}
# One object for each layout. At every call of a kernel, Numba would compare an equal one field by field.
_LAYOUTS: dict[np.dtype[Any], np.dtype[Any]] = {}


def class_of(field_names: Iterable[str]) -> type:
    """The class whose objects make records with these fields."""
    return _CLASSES[[name for name in field_names if name.startswith(_MARK)][-1].removeprefix(_MARK)]


def _attributes(thing: Any) -> dict[str, Any]:
    if is_dataclass(thing):
        names = [field.name for field in fields(thing)]
    else:
        names = list(getattr(thing, "__slots__", None) or vars(thing))
    left_out = getattr(thing, "UNCOMPILED", ())
    values = {name: getattr(thing, name) for name in names if name not in left_out}
    return {name: value for name, value in values.items() if not isinstance(value, str)}


def _stand_in(thing: Any) -> Any:
    return Rng(thing.getrandbits(63)) if isinstance(thing, random.Random) else thing


def _layout(thing: Any) -> np.dtype[Any]:
    for kind, code in ((bool, "?"), (int, "i8"), (float, "f8")):
        if isinstance(thing, kind):
            return np.dtype(code)
    if isinstance(thing, np.ndarray):
        return np.dtype((thing.dtype, thing.shape))
    if isinstance(thing, list | tuple):
        item = _layout(thing[0])
        return np.dtype((item.base, (len(thing), *item.shape)))
    thing = Rng(0) if isinstance(thing, random.Random) else thing
    name = type(thing).__name__
    if _CLASSES.setdefault(name, type(thing)) is not type(thing):
        raise TypeError(f"Two compiled classes are named {name}.")
    parts = [(field, _layout(value)) for field, value in _attributes(thing).items()]
    layout = np.dtype([*parts, (_MARK + name, "?")], align=True)
    return _LAYOUTS.setdefault(layout, layout)


def _values(thing: Any) -> Any:
    if isinstance(thing, bool | int | float | np.ndarray):
        return thing
    if isinstance(thing, list | tuple):
        return [_values(item) for item in thing]
    return (*(_values(value) for value in _attributes(_stand_in(thing)).values()), True)


def packed(thing: Any, count: int = 1) -> Records:
    """That many copies of an object."""
    return np.repeat(np.array([_values(thing)], _layout(thing)), count)


def packed_each(make: Callable[[int], Any], count: int) -> Records:
    """Objects of one class, made one at a time."""
    records = packed(make(0), count)
    for index in range(1, count):
        records[index] = _values(make(index))
    return records
