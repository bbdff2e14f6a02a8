import itertools

import numpy as np
import pytest

from briskmd import Error, find_neighbours


def brute_force(positions, cutoff, cell, periodic):
    pairs = set()
    for shift in itertools.product(*(range(-9, 10) if axis else [0] for axis in periodic)):
        vectors = positions[None] + np.array(shift) @ cell - positions[:, None]
        pairs |= {(i, j, *shift) for i, j in np.argwhere((vectors**2).sum(-1) < cutoff**2) if i != j or any(shift)}
    return pairs


def rows(pairs):
    return [tuple(row) for row in np.column_stack([pairs.first, pairs.second, pairs.shifts])]


@pytest.mark.parametrize("periodic", list(itertools.product([False, True], repeat=3)))
@pytest.mark.parametrize("cutoff", [0.9, 4.5])
def test_any_cell_gives_the_pairs_of_brute_force(periodic, cutoff):
    random = np.random.default_rng(1)
    cell = np.diag([3.0, -4, 5]) + random.uniform(-1, 1, (3, 3))
    positions = random.uniform(-1, 2, (25, 3)) @ cell
    cell *= np.array(periodic)[:, None]
    pairs = find_neighbours(positions, cutoff, cell, periodic, vectors=True)
    assert sorted(rows(pairs)) == sorted(brute_force(positions, cutoff, cell, periodic))
    assert (np.diff(pairs.first) >= 0).all()
    assert pairs.vectors == pytest.approx(positions[pairs.second] + pairs.shifts @ cell - positions[pairs.first])
    assert pairs.distances == pytest.approx(np.linalg.norm(pairs.vectors, axis=1))
    half = rows(find_neighbours(positions, cutoff, cell, periodic, half=True))
    assert sorted(half + [(j, i, -a, -b, -c) for i, j, a, b, c in half]) == sorted(rows(pairs))


def test_a_crystal_has_its_shells_on_any_number_of_threads():
    sites = np.array([site for site in itertools.product(range(24), repeat=3) if sum(site) % 2 == 0], float)
    for threads in (1, 3):
        pairs = find_neighbours(sites, 2.5, [24, 24, 24], threads=threads)
        assert (np.bincount(pairs.first) == 12 + 6 + 24).all()


def test_vacuum_costs_nothing():
    positions = [[0, 0, 0], [0, 0.5, 0], [0, 1e12, -1e12], [1e12, 0, 0], [1e12, 0, 0.5]]
    assert [row[:2] for row in rows(find_neighbours(positions, 1))] == [(0, 1), (1, 0), (3, 4), (4, 3)]
    assert len(find_neighbours(np.empty((0, 3)), 1).first) == 0


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        (([1, 2, 3], 1), ValueError, r"shape \(atoms, 3\)"),
        (([["a"] * 3], 1), TypeError, "real numbers"),
        (([[1j] * 3], 1), TypeError, "real numbers"),
        (([[0, 0, 0], [0, np.nan, 0]], 1), Error, "row 1"),
        (([[0] * 3], np.nan), Error, "cut-off"),
        (([[0] * 3], 1, np.ones((3, 3))), Error, "parallel"),
        (([[0] * 3], 1, None, True), Error, "zero"),
        (([[0] * 3], 1, np.eye(2)), ValueError, "three lengths"),
        (([[0] * 3], 1e9, [1, 1, 1]), Error, "images"),
        (([[1e15] * 3], 1, [1, 1, 1]), Error, "cells away"),
    ],
)
def test_bad_arguments_are_named(arguments, kind, message):
    with pytest.raises(kind, match=message):
        find_neighbours(*arguments)
