"""Compares and prints whatever a student's function may return."""

from typing import Any

import numpy as np

from seminar_lib.language import tr
from seminar_lib.maths.arrays import Array


def numbers(value: Any) -> Array | None:
    """`value` as an array of real numbers, if it is one."""
    try:
        array = np.real_if_close(value)  # General eigensolvers return 2 + 0j for 2.
        # Fractions arrive as objects; None would turn into NaN, and "1" into 1.
        real = array.dtype.kind in "biuf" or (array.dtype == object and None not in array.flat)
        return array.astype(float) if real else None
    except (TypeError, ValueError, OverflowError):
        return None


def parts(value: Any) -> list[Any]:
    """The members of a pair or a triple, in whichever container it came."""
    sequence = isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim)
    return list(value) if sequence else []


def agree(got: Any, expected: Any, rtol: float, atol: float, *, loosely: bool = False) -> bool:
    """Equal up to rounding and container: lists pass for arrays, and [3.0] for 3.

    `loosely` is only for matching two wrong answers that fail in the same way. Then the
    infinities and NaN count as one value, and exceptions agree by type.
    """
    if isinstance(expected, Exception):
        return loosely and type(got) is type(expected)
    if isinstance(expected, str):
        return isinstance(got, str) and str.__eq__(expected, got)
    if isinstance(expected, tuple):
        pairs = zip(parts(got), expected, strict=True)
        return len(parts(got)) == len(expected) and all(
            agree(a, b, rtol, atol, loosely=loosely) for a, b in pairs
        )
    a, b = numbers(got), numbers(expected)
    if a is None or b is None or not (a.shape == b.shape or a.size == b.size == 1):
        return False
    if loosely:
        a, b = (np.where(np.isfinite(x), x, np.nan) for x in (a, b))
    return bool(np.allclose(a, b, rtol, atol, equal_nan=True))


def unchanged(after: Any, before: Any) -> bool:
    """Whether an argument still holds its data. A generator or a model is meant to change."""
    if isinstance(before, dict):
        return unchanged(list(after.items()), list(before.items()))
    if isinstance(before, list | tuple):
        return len(after) == len(before) and all(map(unchanged, after, before))
    if isinstance(before, str) or numbers(before) is not None:
        return agree(after, before, 1e-12, 1e-12)  # Adding δ and taking it away is no change.
    return True


def shape_of(value: Any) -> str:
    if isinstance(value, tuple):
        return tr("a tuple ({parts})", parts="; ".join(map(shape_of, value)))
    array = numbers(value)
    if array is None:
        return type(value).__name__
    return tr("shape {shape}", shape=array.shape) if array.ndim else tr("a number")


def describe(value: Any) -> str:
    """`value` in a few lines at most."""
    if isinstance(value, tuple):
        return f"({', '.join(map(describe, value[:8]))}{', ...' * (len(value) > 8)})"
    if isinstance(value, np.random.Generator):
        return tr("a seeded np.random.Generator")
    if numbers(value) is None:
        return repr(value)[:300]
    number: Any = {"float_kind": "{:.7g}".format}
    return np.array2string(np.asarray(value), separator=", ", threshold=30, formatter=number)
