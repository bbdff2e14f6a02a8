"""Ewald sums, TIP4P and fix cmap, against what LAMMPS 22 Jul 2025 printed for the same inputs.

Its Coulomb values are from plain Ewald sums that have converged, so they hold for any mesh.
"""

import math

import pytest

UNIT_FORCE = 332.06371  # What the accuracy of a kspace style is relative to.

REPORT = """
variable weighted atom sin(id)*(fx+2*fy+3*fz)
compute forces all reduce sum v_weighted
compute stress all pressure NULL virial
thermo_style custom step pe c_forces c_stress[*]
fix move all nve
timestep 0.5
run 4
variable scale equal vol/68568.415
print "@ $(pe) $(c_forces) $(c_stress[1]*v_scale) $(c_stress[3]*v_scale) $(c_stress[4]*v_scale)"
"""


def data_file(header, sections):
    text = "\n".join(["Made by a test", "", *header, "0 12 xlo xhi", "0 13 ylo yhi", "0 14 zlo zhi"])
    for title, rows in sections.items():
        text += f"\n\n{title}\n\n" + "\n".join(" ".join(map(str, (n, *row))) for n, row in enumerate(rows, 1))
    return text + "\n"


def water(tilt):
    """Eight molecules that point in different directions."""
    atoms, bonds, angles = [], [], []
    for m in range(8):
        x, y, z = (3 + 4 * (m >> axis & 1) + math.sin(5 * m + axis) for axis in range(3))
        atoms.append((m + 1, 1, -1.04, x, y, z))
        for side in (-0.6, 0.6):
            along = 0.78 if side > 0 else 0.75
            atoms.append((m + 1, 2, 0.52, x + along * math.cos(m), y + side, z + along * math.sin(m)))
        bonds += [(1, 3 * m + 1, 3 * m + 2), (1, 3 * m + 1, 3 * m + 3)]
        angles.append((1, 3 * m + 2, 3 * m + 1, 3 * m + 3))
    header = ["24 atoms", "16 bonds", "8 angles", "2 atom types", "1 bond types", "1 angle types"]
    return data_file(
        [*header, *["2 -1 3 xy xz yz"] * tilt],
        {"Masses": [(16,), (1,)], "Atoms": atoms, "Bonds": bonds, "Angles": angles},
    )


def water_script(pair_style, *commands, boundary="p p p"):
    return f"""
units real
atom_style full
boundary {boundary}
read_data water.data
bond_style harmonic
bond_coeff 1 450 0.9572
angle_style harmonic
angle_coeff 1 55 104.52
pair_style {pair_style}
pair_coeff * * 0 1
pair_coeff 1 1 0.15 3.15
{chr(10).join(commands)}
{REPORT}"""


POINT_CHARGES = "lj/cut/coul/long 5.5"
SITES = "1 2 1 1 0.15 5.5"
CASES = {
    "ewald": (water_script(POINT_CHARGES, "kspace_style ewald 1e-6"), "periodic"),
    "pppm": (water_script(POINT_CHARGES, "kspace_style pppm 1e-6"), "periodic"),
    "tilted": (water_script(POINT_CHARGES, "kspace_style pppm 1e-6"), "tilted"),
    "weighted": (water_script(POINT_CHARGES, "kspace_style pppm 1e-6", "special_bonds coul 0 0.5 1"), "weighted"),
    "charged": (water_script(POINT_CHARGES, "kspace_style pppm 1e-6", "set atom 1 charge 0"), "charged"),
    "slab": (water_script(POINT_CHARGES, "kspace_style pppm 1e-6", "kspace_modify slab 3", boundary="p p f"), "slab"),
    "tip4p/long": (water_script(f"lj/cut/tip4p/long {SITES}", "kspace_style pppm/tip4p 1e-6"), "sites"),
    "tip4p/cut": (water_script(f"lj/cut/tip4p/cut {SITES}"), "cut sites"),
}
# The energy, the sum over forces, and the virial's xx, zz and xy. For a net charge or a slab, LAMMPS leaves a term
# out of the diagonal.
EXPECTED = {
    "periodic": [69.7949983, 69.629349, -204.5182149, -140.6485426, 8.2589821],
    "tilted": [69.4998468, 69.4457054, -204.6426126, -141.4062694, 8.121244],
    "weighted": [337.0529689, 82.39918, -250.4220244, -176.1682052, 8.5592944],
    "charged": [62.4684555, 67.361571, 2.9658587],
    "slab": [69.8094324, 70.3149117, 8.3470719],
    "sites": [74.2676827, 70.6260871, -200.7784615, -136.2442121, 0.9521959],
    "cut sites": [72.1754391, 60.6840071, -199.4513797, -119.2919591, 18.5382784],
    "maps": [-0.6135188, 4.3128307, 0.5004588, -0.7191426, -0.2416425],
}


def reported(brisk, script):
    return [float(word) for word in brisk.printed(script, "--backend", "cpu", "--precision", "double")[0].split()]


@pytest.mark.parametrize("name", CASES)
def test_water_gives_what_lammps_gave(brisk, name):
    script, system = CASES[name]
    (brisk.folder / "water.data").write_text(water(tilt=system == "tilted"))
    ours = reported(brisk, script)
    if system in ("charged", "slab"):
        del ours[2:4]
    # The sum over forces has 72 terms with weights up to three.
    assert ours == pytest.approx(EXPECTED[system], abs=30 * 1e-6 * UNIT_FORCE)


def write_chain_with_maps(folder):
    """Six atoms, with a term of each of the first two maps."""
    atoms = [(1, 1, 2 + 1.2 * k, 5 + math.cos(2.1 * k), 5 + math.sin(1.3 * k)) for k in range(6)]
    terms = [(1, 1, 2, 3, 4, 5), (2, 2, 3, 4, 5, 6)]
    sections = {"Masses": [(12,)], "Atoms": atoms, "CMAP": terms}
    (folder / "chain.data").write_text(data_file(["6 atoms", "2 crossterms", "1 atom types"], sections))
    angles = [math.radians(15 * k - 180) for k in range(24)]
    rows = [[math.cos(a + m) * math.sin(2 * b) + math.sin(a - b) for b in angles] for m in range(6) for a in angles]
    (folder / "maps.cmap").write_text("".join(" ".join(f"{value:.6f}" for value in row) + "\n" for row in rows))


CHAIN = f"""
units real
atom_style molecular
fix maps all cmap maps.cmap
read_data chain.data fix maps crossterm CMAP
pair_style zero 8
pair_coeff * *
{REPORT}"""


def test_cmap_gives_what_lammps_gave(brisk):
    write_chain_with_maps(brisk.folder)
    assert reported(brisk, CHAIN) == pytest.approx(EXPECTED["maps"], abs=1e-6)
