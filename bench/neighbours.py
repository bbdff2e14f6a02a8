"""Times the Python package's neighbour lists beside vesin's and matscipy's.

usage: neighbours.py [ATOMS...]
"""

import sys
import timeit
from collections.abc import Callable
from functools import partial

import matscipy.neighbours
import numpy as np
import vesin

from briskmd import find_neighbours

DENSITY = 0.8442
CUTOFF = 2.5


def milliseconds(call: Callable[[], object], atoms: int) -> float:
    return 1e3 * min(timeit.repeat(call, number=1, repeat=max(2, min(30, 300_000 // atoms))))


def compare(atoms: int) -> None:
    cell = np.eye(3) * (atoms / DENSITY) ** (1 / 3)
    positions = np.random.default_rng(1).random((atoms, 3)) @ cell
    calls: dict[str, Callable[[], object]] = {
        "Brisk": partial(find_neighbours, positions, CUTOFF, cell),
        "on one thread": partial(find_neighbours, positions, CUTOFF, cell, threads=1),
        "vesin": partial(vesin.NeighborList(cutoff=CUTOFF, full_list=True).compute, positions, cell, True, "ijSd"),
        "with arrays that its next call reuses": partial(
            vesin.NeighborList(cutoff=CUTOFF, full_list=True).compute, positions, cell, True, "ijSd", copy=False
        ),
        "matscipy": partial(
            matscipy.neighbours.neighbour_list, "ijSd", positions=positions, cutoff=CUTOFF, cell=cell, pbc=[True] * 3
        ),
    }
    ours = find_neighbours(positions, CUTOFF, cell)
    first, second = vesin.NeighborList(cutoff=CUTOFF, full_list=True).compute(positions, cell, True, "ij")
    if not np.array_equal(np.sort(ours.first * np.int64(atoms) + ours.second), np.sort(first * atoms + second)):
        sys.exit("the pairs differ from vesin's")
    print(f"{atoms} atoms, ms:", ", ".join(f"{name} {milliseconds(call, atoms):.3g}" for name, call in calls.items()))


if __name__ == "__main__":
    for count in sys.argv[1:] or ["1000", "10000", "100000", "1000000"]:
        compare(int(count))
