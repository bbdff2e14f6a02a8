"""Melts argon, measures its diffusion through a callback, and relaxes the crystal with ASE."""

import numpy as np
from ase.build import bulk
from ase.filters import FrechetCellFilter
from ase.optimize import BFGS

from briskmd import Dynamics, find_neighbours
from briskmd.ase import Brisk

ARGON = "pair_style lj/cut 8.5\npair_coeff * * 0.0103 3.405\npair_modify shift yes\n"

melt = Dynamics.lammps()
melt.execute(f"""
    units metal
    lattice fcc 5.8
    region box block 0 5 0 5 0 5
    create_box 1 box
    create_atoms 1 box
    mass 1 39.948
    {ARGON}
    velocity all create 200 1
    timestep 0.01
    fix bath all nvt temp 90 90 1
    run 1000
""")
shell = find_neighbours(melt.positions, 5.3, melt.cell)
print(f"Nearest neighbours: {len(shell.first) / len(melt.ids):.1f}")

start = melt.unwrapped_positions
squares: list[float] = []
melt.run(2000, lambda now: squares.append(float(np.mean((now.unwrapped_positions - start) ** 2))), every=100)
per_picosecond = np.polyfit(np.arange(len(squares)), squares, 1)[0]
print(f"Diffusion coefficient: {per_picosecond / 2 * 1e-4:.1e} cm2/s")

crystal = bulk("Ar", "fcc", 5.0, cubic=True)
crystal.calc = Brisk(ARGON, ["Ar"])
BFGS(FrechetCellFilter(crystal), logfile=None).run(fmax=1e-5)
print(f"Lattice constant: {crystal.cell.lengths()[0]:.3f} A")
