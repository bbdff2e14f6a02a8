"""Liquids for the molecular benchmarks, as GROMACS topologies with one molecule's coordinates."""

import itertools
import math
from dataclasses import dataclass

Point = tuple[float, float, float]


@dataclass(frozen=True)
class Liquid:
    topology: str  # All but the number of molecules.
    positions: list[Point]  # nm
    spacing: Point  # Of a lattice with about the liquid's density.
    cells: tuple[int, int, int]


def topology(types: list[str], atoms: list[tuple[str, float]], **sections: list[str]) -> str:
    """A type is its name, mass, charge, particle type, sigma and epsilon. An atom is its type and charge."""
    parts = {
        "defaults": ["1 3 yes 0.5 0.5"],
        "atomtypes": types,
        "moleculetype": ["MOL 3"],
        "atoms": [f"{i} {kind} 1 MOL {kind}{i} 1 {charge}" for i, (kind, charge) in enumerate(atoms, 1)],
        **sections,
        "system": ["A liquid"],
        "molecules": ["MOL"],
    }
    return "\n".join(f"[ {name} ]\n" + "\n".join(lines) for name, lines in parts.items())


def three_site_water() -> Liquid:
    """SPC/E."""
    text = topology(
        ["O 15.9994 0 A 0.316557 0.650194", "H 1.008 0 A 0 0"],
        [("O", -0.8476), ("H", 0.4238), ("H", 0.4238)],
        settles=["1 1 0.1 0.1633"],
        exclusions=["1 2 3", "2 3"],
    )
    return Liquid(text, [(0, 0, 0), (0.0816, 0.0577, 0), (-0.0816, 0.0577, 0)], (0.311, 0.311, 0.311), (16, 16, 16))


def four_site_water() -> Liquid:
    """TIP4P/2005."""
    text = topology(
        ["O 15.9994 0 A 0.31589 0.7749", "H 1.008 0 A 0 0", "M 0 0 V 0 0"],
        [("O", 0), ("H", 0.5564), ("H", 0.5564), ("M", -1.1128)],
        settles=["1 1 0.09572 0.15139"],
        virtual_sites3=["4 1 2 3 1 0.13194 0.13194"],
        exclusions=["1 2 3 4", "2 3 4", "3 4"],
    )
    positions = [(0.0, 0.0, 0.0), (0.0757, 0.0586, 0), (-0.0757, 0.0586, 0), (0, 0.0155, 0)]
    return Liquid(text, positions, (0.311, 0.311, 0.311), (16, 16, 16))


def alkane(carbons: int = 12) -> Liquid:
    """All-atom, with parameters in the manner of OPLS. Every atom has bonded and Lennard-Jones terms, as in a lipid."""
    positions: list[Point] = [(0.127 * i, 0.043 * (-1) ** i, 0) for i in range(carbons)]
    bonds = [(i, i + 1) for i in range(carbons - 1)]
    for carbon, (x, y, _) in enumerate(positions[:carbons]):
        side = math.copysign(0.063, y)
        ends = [(x + (0.089 if carbon else -0.089), y - side, 0.0)] if carbon in (0, carbons - 1) else []
        for hydrogen in [(x, y + side, 0.089), (x, y + side, -0.089), *ends]:
            bonds.append((carbon, len(positions)))
            positions.append(hydrogen)
    partners = {i: [a + b - i for a, b in bonds if i in (a, b)] for i in range(len(positions))}
    angles = [(a, i, b) for i in partners for a, b in itertools.combinations(partners[i], 2)]
    torsions = [(a, i, j, b) for i, j in bonds for a in partners[i] for b in partners[j] if a != j and b != i]

    def line(atoms: tuple[int, ...], of_carbons: str, other: str) -> str:
        return " ".join(str(atom + 1) for atom in atoms) + " " + (of_carbons if max(atoms) < carbons else other)

    text = topology(
        ["C 12.011 0 A 0.35 0.276144", "H 1.008 0 A 0.25 0.12552"],
        [
            ("C", round(-0.06 * sum(j >= carbons for j in partners[i]), 2)) if i < carbons else ("H", 0.06)
            for i in partners
        ],
        bonds=[line(bond, "1 0.1529 224262", "1 0.109 284512") for bond in bonds],
        pairs=[line((a, b), "1", "1") for a, _, _, b in torsions],
        angles=[line(angle, "1 112.7 488.3", "1 109.5 300") for angle in angles],
        dihedrals=[line(t, "3 2.929 -1.464 0.209 -1.674 0 0", "3 0.628 1.883 0 -2.510 0 0") for t in torsions],
    )
    return Liquid(text, positions, (0.127 * carbons + 0.3, 0.46, 0.45), (3, 11, 11))


def beads() -> Liquid:
    """Coarse-grained chains of four beads, with opposite charges on the first two."""
    text = topology(
        ["B 72 0 A 0.47 3.5"],
        [("B", 1), ("B", -1), ("B", 0), ("B", 0)],
        bonds=[f"{i} {i + 1} 1 0.47 1250" for i in (1, 2, 3)],
        angles=[f"{i} {i + 1} {i + 2} 2 180 25" for i in (1, 2)],
    ).replace("MOL 3", "MOL 1")
    return Liquid(text, [(0.47 * i, 0.03 * (i % 2), 0) for i in range(4)], (1.9, 0.5, 0.5), (6, 23, 23))


LIQUIDS = {"water": three_site_water(), "four-site": four_site_water(), "alkane": alkane(), "beads": beads()}
