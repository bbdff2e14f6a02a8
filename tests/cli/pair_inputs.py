"""A small molecular system, and made-up potential files for it."""

import itertools
import math
import random

SETUP = """\
units {units}
atom_style full
bond_style zero
read_data mixture.data
bond_coeff *
special_bonds lj 0.2 0.5 0.7 coul 0.1 0.4 0.8
"""


def mixture():
    """Sixteen charged chains of four atoms of three types, on a disordered lattice."""
    uniform = random.Random(1).random
    lines = ["mixture", "", "64 atoms", "48 bonds", "3 atom types", "1 bond types"]
    lines += [f"0 10.4 {axis}lo {axis}hi" for axis in "xyz"] + ["0.5 -0.3 0.2 xy xz yz"]
    lines += ["", "Masses", "", "1 10", "2 20", "3 30", "", "Atoms", ""]
    for atom in range(64):
        site = (atom % 2, atom // 2 % 2 + 2 * (atom // 4 % 2), atom // 16)
        site = (site[0] + 2 * (atom // 8 % 2), *site[1:])
        position = " ".join(f"{2.6 * index + 1 + 0.6 * uniform():.6f}" for index in site)
        lines.append(f"{atom + 1} {atom // 4 + 1} {1 + int(3 * uniform())} {0.4 * (-1) ** atom} {position}")
    ends = [(atom, atom + 1) for atom in range(1, 65) if atom % 4]
    lines += ["", "Bonds", ""] + [f"{number + 1} 1 {a} {b}" for number, (a, b) in enumerate(ends)]
    return lines


def samples(function, count, spacing):
    values = [f"{function(index * spacing):.12e}" for index in range(count)]
    return [" ".join(values[start : start + 5]) for start in range(0, count, 5)]


def fading(scale, cutoff=5.0):
    return lambda r: scale * max(cutoff - r, 0) ** 4 * math.exp(-0.3 * r)


def embedding(scale):
    return lambda density: scale * (0.05 * density**2 - math.sqrt(density + 0.1))


def funcfl(scale, count):
    spacing = 5 / (count - 2)
    lines = ["UNITS: metal", f"29 {60 * scale} 3.6 fcc", f"{count} {20 / count} {count} {spacing} 5.0"]
    lines += samples(embedding(scale), count, 20 / count)
    return lines + samples(fading(0.01 * scale), count, spacing) + samples(fading(0.02 / scale), count, spacing)


def setfl(densities):
    lines = ["UNITS: metal", "", "two made-up elements", "2 Aa Bb", "200 0.1 250 0.02 5.0"]
    for element in (1, 2):
        lines += [f"{element} {25 * element} 4.0 fcc", *samples(embedding(element), 200, 0.1)]
        for other in range(densities):
            lines += samples(fading(0.01 * element + 0.004 * other), 250, 0.02)
    for scale in (0.03, 0.05, 0.04):
        lines += samples(fading(scale), 250, 0.02)
    return lines


def triplets(values):
    """`values` gets 0 or 1 for each of the three elements. Each entry takes two lines."""
    lines = ["# UNITS: metal"]
    for elements in itertools.product((0, 1), repeat=3):
        numbers = [f"{value:g}" for value in values(*elements)]
        lines += [" ".join([("Aa", "Bb")[index] for index in elements] + numbers[:5]), "    " + " ".join(numbers[5:])]
    return lines


def stillinger_weber(i, j, k):
    return [
        2 + 0.1 * (2 * i + j + k),
        2.1 + 0.05 * (i + j),
        1.8,
        21 - i,
        1.2 - 0.3 * j,
        -0.3,
        7,
        0.6,
        4.2,
        0.2,
        i * j / 200,
    ]


def tersoff(i, j, k):
    angular = [1 + 2 * i, 1.1, 0.9 - 0.3 * k, 1e5 / (1 + i), 16, -0.6 + 0.1 * j]
    return [
        *angular,
        0.8 + 4 * i,
        1e-6 + 2e-5 * i,
        1.7,
        470 + 30 * j,
        2.8 + 0.1 * (i + k),
        0.3,
        2.5,
        1800 + 50 * (i + j),
    ]


def morse_tables():
    def rows(distances):
        decays = [(r, math.exp(1.2 * (2.8 - r))) for r in distances]
        return [
            f"{n + 1} {r:.12f} {0.1 * e * (e - 2):.12e} {0.24 * e * (e - 1):.12e}" for n, (r, e) in enumerate(decays)
        ]

    lines = ["# UNITS: metal", "", "EVEN", "N 201 R 1 6", "", *rows(1 + n / 40 for n in range(201))]
    lines += ["", "SQUARES", "N 351 RSQ 1 6", "", *rows(math.sqrt(1 + n / 10) for n in range(351))]
    return [*lines, "", "UNEVEN", "N 101 FPRIME -41 0.003", "", *rows(6 ** (n / 100) for n in range(101))]


def write_inputs(folder):
    files = {
        "mixture.data": mixture(),
        "a.eam": funcfl(1, 200),
        "b.eam": funcfl(1.3, 303),
        "ab.eam.alloy": setfl(1),
        "ab.eam.fs": setfl(2),
        "ab.sw": triplets(stillinger_weber),
        "ab.tersoff": triplets(tersoff),
        "morse.table": morse_tables(),
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n")
