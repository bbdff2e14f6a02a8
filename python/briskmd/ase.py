"""Brisk's forces for ASE."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from ase import Atoms
from ase.calculators.calculator import Calculator, all_changes

from briskmd import ForceCalculator, Options

_VOIGT_ORDER = ([0, 1, 2, 1, 0, 0], [0, 1, 2, 2, 2, 1])


class Brisk(Calculator):  # type: ignore[misc]
    """`commands` are lines of a LAMMPS script in metal units, and `elements` has the symbol of each type in order.

    Charges are the atoms' initial charges.
    """

    implemented_properties = ["energy", "free_energy", "energies", "forces", "stress"]

    def __init__(self, commands: str, elements: Sequence[str], options: Options | None = None, **settings: Any) -> None:
        super().__init__(**settings)
        self._commands, self._options = commands, options
        self._types = {symbol: number for number, symbol in enumerate(elements, 1)}
        self._type_count = len(elements)
        self._calculator: ForceCalculator | None = None

    def calculate(
        self,
        atoms: Atoms | None = None,
        properties: Sequence[str] = ("energy",),
        system_changes: Sequence[str] = tuple(all_changes),
    ) -> None:
        super().calculate(atoms, properties, system_changes)
        atoms = self.atoms
        if self._calculator is None or {"numbers", "initial_charges"} & set(system_changes):
            self._calculator = None
            symbols = atoms.get_chemical_symbols()
            if unknown := set(symbols) - set(self._types):
                raise ValueError(f"{', '.join(sorted(unknown))} is not among the calculator's elements")
            self._calculator = ForceCalculator(
                self._commands,
                [self._types[symbol] for symbol in symbols],
                atoms.get_initial_charges(),
                type_count=self._type_count,
                options=self._options,
            )
        result = self._calculator.compute(
            atoms.positions, np.asarray(atoms.cell), atoms.pbc, atom_energies="energies" in properties
        )
        self.results = {"energy": result.energy, "free_energy": result.energy, "forces": result.forces}
        if result.atom_energies is not None:
            self.results["energies"] = result.atom_energies
        if atoms.cell.rank == 3:
            self.results["stress"] = -result.virial[_VOIGT_ORDER] / atoms.get_volume()
