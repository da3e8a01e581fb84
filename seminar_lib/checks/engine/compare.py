"""Compares and prints whatever a student's function may return."""

from typing import Any

import numpy as np

from seminar_lib.maths.arrays import Array


def _numbers(value: Any) -> Array | None:
    """`value` as an array of real numbers, if it is one."""
    try:
        array = np.real_if_close(value)  # General eigensolvers return 2 + 0j for 2.
        # Fractions arrive as objects; None would turn into NaN, and "1" into 1.
        real = array.dtype.kind in "biuf" or (array.dtype == object and None not in array.flat)
        return array.astype(float) if real else None
    except (TypeError, ValueError, OverflowError):
        return None


def agree(got: Any, expected: Any, rtol: float, atol: float) -> bool:
    """Equal up to rounding and container: lists pass for arrays, and [3.0] for 3.

    Infinities and NaN all count as one value, and exceptions agree by type, so that a wrong
    answer can be matched with a known mistake that fails in the same way.
    """
    if isinstance(expected, Exception):
        return type(got) is type(expected)
    if isinstance(expected, str):
        return isinstance(got, str) and got == expected
    if isinstance(expected, tuple):
        parts = got.tolist() if isinstance(got, np.ndarray) else got
        return (
            isinstance(parts, tuple | list)
            and len(parts) == len(expected)
            and all(agree(a, b, rtol, atol) for a, b in zip(parts, expected, strict=True))
        )
    a, b = _numbers(got), _numbers(expected)
    if a is None or b is None or not (a.shape == b.shape or a.size == b.size == 1):
        return False
    a, b = (np.where(np.isfinite(x), x, np.nan) for x in (a, b))
    return bool(np.allclose(a, b, rtol, atol, equal_nan=True))


def shape_of(value: Any) -> str:
    if isinstance(value, tuple):
        return f"a tuple ({'; '.join(map(shape_of, value))})"
    numbers = _numbers(value)
    if numbers is None:
        return type(value).__name__
    return f"shape {numbers.shape}" if numbers.ndim else "a number"


def describe(value: Any) -> str:
    """`value` in a few lines at most."""
    if isinstance(value, tuple):
        return f"({', '.join(map(describe, value[:8]))}{', ...' * (len(value) > 8)})"
    if isinstance(value, np.random.Generator):
        return "a seeded np.random.Generator"
    if _numbers(value) is None:
        return repr(value)[:300]
    number: Any = {"float_kind": "{:.7g}".format}
    return np.array2string(np.asarray(value), separator=", ", threshold=30, formatter=number)
