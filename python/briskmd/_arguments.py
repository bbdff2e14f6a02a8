"""Checks the shapes and types of what users pass. The library checks the values."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from briskmd import _core

Reals = NDArray[np.float64]
Integers = NDArray[np.int32]
Periodic = bool | Sequence[bool] | None

_OPEN_SPACE = np.zeros((3, 3))
_DLPACK_HOST = 1


@dataclass(frozen=True)
class Options:
    """Where and how to compute, in the words of the command line. Zero threads means all cores."""

    backend: Literal["auto", "cuda", "opencl", "cpu", "reference"] = "auto"
    precision: Literal["auto", "mixed", "double"] = "auto"
    device: int = 0
    threads: int = 0
    reproducible: bool = False


def core_options(options: Options | None) -> _core.Options:
    return _core.Options(*astuple(options or Options()))


def _numbers(values: Any, name: str, kinds: str) -> NDArray[Any]:
    if not isinstance(values, np.ndarray) and hasattr(values, "__dlpack_device__"):
        if values.__dlpack_device__()[0] != _DLPACK_HOST:
            raise TypeError(f"{name} must be in host memory; copy the tensor there first")
        values = np.from_dlpack(values)
    array = np.asarray(values)
    if array.dtype.kind not in kinds and array.size > 0:
        raise TypeError(f"{name} must be {'real' if 'f' in kinds else 'whole'} numbers, not {array.dtype}")
    return array


def as_vectors(values: ArrayLike, name: str) -> Reals:
    array = _numbers(values, name, "fiu")
    if array.ndim != 2 or array.shape[1] != 3:
        raise ValueError(f"{name} must have the shape (atoms, 3), not {array.shape}")
    return np.ascontiguousarray(array, np.float64)


def as_column(values: ArrayLike, name: str, dtype: type[np.int32] | type[np.float64]) -> NDArray[Any]:
    array = _numbers(values, name, "iu" if dtype is np.int32 else "fiu")
    if array.ndim != 1:
        raise ValueError(f"{name} must have the shape (atoms,), not {array.shape}")
    converted = array.astype(dtype)
    if dtype is np.int32 and not np.array_equal(converted, array):
        raise ValueError(f"{name} must fit 32 bits")
    return converted


def as_cell(cell: ArrayLike | None, periodic: Periodic) -> tuple[Reals, list[bool]]:
    """A cell is periodic unless `periodic` says otherwise."""
    edges = _OPEN_SPACE if cell is None else _numbers(cell, "cell", "fiu")
    if edges.shape not in ((3,), (3, 3)):
        raise ValueError(f"cell must be three lengths or three vectors, not of the shape {edges.shape}")
    axes = np.asarray(cell is not None if periodic is None else periodic)
    if axes.shape not in ((), (3,)) or axes.dtype.kind not in "biu":
        raise ValueError("periodic must be one or three booleans")
    flags = [bool(axes)] * 3 if axes.ndim == 0 else [bool(flag) for flag in axes.tolist()]
    return np.ascontiguousarray(np.diag(edges) if edges.ndim == 1 else edges, np.float64), flags
