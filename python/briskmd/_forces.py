"""Neighbour lists and forces for arrays that the caller keeps."""

from threading import Lock
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from briskmd import _core
from briskmd._arguments import Integers, Options, Periodic, Reals, as_cell, as_column, as_vectors, core_options


class Neighbours(NamedTuple):
    """A row for each pair, sorted by `first`. What was not asked for is empty.

    `vectors` is `positions[second] + shifts @ cell - positions[first]`.
    """

    first: Integers
    second: Integers
    shifts: Integers
    distances: Reals
    vectors: Reals


def find_neighbours(
    positions: ArrayLike,
    cutoff: float,
    cell: ArrayLike | None = None,
    periodic: Periodic = None,
    *,
    half: bool = False,
    shifts: bool = True,
    distances: bool = True,
    vectors: bool = False,
    threads: int = 0,
) -> Neighbours:
    """All pairs of an atom and an image of an atom that are closer than `cutoff`; with `half`, in one direction."""
    points, wanted = as_vectors(positions, "positions"), (shifts, distances, vectors)
    return Neighbours(*_core.find_neighbours(points, *as_cell(cell, periodic), cutoff, half, wanted, threads))


class ForceResult(NamedTuple):
    """The stress is minus `virial` over the volume."""

    energy: float
    forces: Reals
    virial: Reals
    atom_energies: Reals | None


class ForceCalculator:
    """Non-bonded forces for one configuration after another. Lists are kept while atoms stay near.

    `commands` are lines of a LAMMPS script, such as pair_style, pair_coeff and kspace_style. `types` count from one.
    """

    def __init__(
        self,
        commands: str,
        types: ArrayLike,
        charges: ArrayLike | None = None,
        *,
        units: str = "metal",
        type_count: int = 0,
        options: Options | None = None,
    ) -> None:
        atoms = (
            as_column(types, "types", np.int32),
            as_column([] if charges is None else charges, "charges", np.float64),
        )
        self._core = _core.ForceCalculator(commands, units, *atoms, type_count, core_options(options))
        self._lock = Lock()

    def compute(
        self,
        positions: ArrayLike,
        cell: ArrayLike | None = None,
        periodic: Periodic = None,
        *,
        atom_energies: bool = False,
    ) -> ForceResult:
        points = as_vectors(positions, "positions")
        with self._lock:
            return ForceResult(*self._core.compute(points, *as_cell(cell, periodic), atom_energies))
