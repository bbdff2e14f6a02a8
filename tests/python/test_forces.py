import numpy as np
import pytest
from ase.build import bulk
from ase.calculators.lj import LennardJones

from briskmd import Error, ForceCalculator, Options
from briskmd.ase import Brisk

ARGON = "pair_style lj/cut 7\npair_coeff * * 0.01 3.4\npair_modify shift yes"


@pytest.mark.parametrize("periodic", [True, False, (False, True, True), (True, False, False)])
def test_ase_gets_what_its_own_calculator_gives(periodic):
    atoms = bulk("Ar", "fcc", 5.3) * (3, 2, 4)
    atoms.rotate(40, (1, 2, 3), rotate_cell=True)
    atoms.set_cell(atoms.cell[[1, 0, 2]])
    atoms.pbc = periodic
    ours, theirs = Brisk(ARGON, ["Ar"]), LennardJones(epsilon=0.01, sigma=3.4, rc=7)
    for move, strain in ((0.1, 1), (0.01, 1), (0.01, 1.01), (0.3, 0.97)):
        atoms.rattle(move, seed=int(100 * move))
        atoms.set_cell(atoms.cell * strain, scale_atoms=True)
        for name in ("energy", "forces", "stress", "energies"):
            assert ours.get_property(name, atoms) == pytest.approx(theirs.get_property(name, atoms), abs=1e-10)
    del atoms[3]
    assert ours.get_potential_energy(atoms) == pytest.approx(theirs.get_potential_energy(atoms))


def test_rock_salt_has_madelungs_energy():
    atoms = bulk("NaCl", "rocksalt", 2, cubic=True) * 3
    charges = np.where(atoms.numbers == 11, 1, -1)
    commands = "pair_style coul/long 2.9\npair_coeff * *\nkspace_style pppm 1e-7"
    calculator = ForceCalculator(commands, np.ones(len(atoms), int), charges, units="lj")
    assert calculator.compute(atoms.positions, atoms.cell).energy / len(atoms) == pytest.approx(-1.747565 / 2, rel=1e-5)


def test_a_failure_leaves_the_calculator_usable():
    calculator = ForceCalculator(ARGON, [1, 1], options=Options(backend="cpu", threads=1))
    for positions, message in (
        ([[0] * 3] * 2, "atom 1"),
        ([[0] * 3], "2 atoms, but 1"),
        ([[np.inf] * 3] * 2, "finite"),
    ):
        with pytest.raises(Error, match=message):
            calculator.compute(positions)
    result = calculator.compute(np.array([[0, 0, 0], [0, 3.4, 0]], np.float32))
    assert result.forces[1] == pytest.approx([0, 24 * 0.01 / 3.4, 0], rel=1e-6)


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        (("pair_style lj/cut 1,0", [1]), Error, "commands:1: pair_style"),
        ((ARGON, [0, 1]), Error, "count from 1"),
        ((ARGON, [1.5]), TypeError, "whole numbers"),
        ((ARGON, [2**40]), ValueError, "32 bits"),
        ((ARGON, [1], [1, 2]), Error, "2 charges"),
        ((ARGON, [1], [np.nan]), Error, "finite"),
        (("clear", [1]), Error, "only set interactions"),
    ],
)
def test_bad_arguments_are_named(arguments, kind, message):
    with pytest.raises(kind, match=message):
        ForceCalculator(*arguments)
