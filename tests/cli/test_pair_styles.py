"""Every pair style against numbers that LAMMPS printed. To record them: python3 test_pair_styles.py PATH_OF_LMP"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest
from pair_inputs import SETUP, write_inputs

EXPECTED = Path(__file__).with_name("pair_styles.expected")

# Sums with a different weight for each atom stand in for the per-atom values.
REPORT = """
compute e all pe/atom
compute s all stress/atom NULL pair
variable f atom sin(id)*fx+cos(id)*fy+sin(2*id)*fz
variable e atom sqrt(id)*c_e
variable s atom sqrt(id)*(c_s[1]+2*c_s[4]+3*c_s[6])
compute sum all reduce sum v_f v_e v_s
thermo_style custom evdwl ecoul etail density pxx pyz c_sum[*]
thermo_modify format float %.13g
run 0
"""


class Case(NamedTuple):
    script: str
    tolerance: float = 1e-9
    units: str = "metal"
    equivalent: str = ""  # What LAMMPS runs in place of a style that it lacks.


def like_pairs(style, *more, words="{epsilon} {sigma}"):
    """The style with coefficients for the like pairs alone, so that the others are mixed."""
    coefficients = [
        f"pair_coeff {n} {n} " + words.format(epsilon=0.01 * n, sigma=2 + 0.15 * n, n=n, cutoff=4.5 + 0.5 * n)
        for n in (1, 2, 3)
    ]
    return "; ".join([f"pair_style {style}", *coefficients, *more])


def all_pairs(style, words, *more):
    return "; ".join([f"pair_style {style}", f"pair_coeff * * {words}", *more])


CUT = "{epsilon} {sigma} {cutoff}"
REAL_SPACE = "kspace_style ewald 1e-4; kspace_modify gewald 0.4 compute no"
APPROXIMATE = 2e-5  # LAMMPS approximates erfc, or interpolates in another way.

CASES = {
    "lj/cut": Case(like_pairs("lj/cut 6", "pair_coeff 3 1 0.05 2 4", "pair_modify shift yes", words=CUT)),
    "lj/cut-arithmetic": Case(like_pairs("lj/cut 6", "pair_modify mix arithmetic tail yes", words=CUT)),
    "lj/cut-sixthpower": Case(like_pairs("lj/cut 6", "pair_modify mix sixthpower", words=CUT)),
    "lj/cut-restated": Case(like_pairs("lj/cut 6", "pair_modify shift yes", "pair_style lj/cut 4", words=CUT)),
    "born": Case(all_pairs("born 6", "0.3 0.32 2.3 1.1 0.7", "pair_modify tail yes")),
    "buck": Case(all_pairs("buck 6", "900 0.29 30", "pair_coeff 1 2 700 0.3 20 5", "pair_modify shift yes")),
    "lj/class2": Case(like_pairs("lj/class2 6", "pair_modify tail yes", words=CUT)),
    "lj/expand": Case(like_pairs("lj/expand 5", "pair_modify tail yes", words="{epsilon} 1.8 0.{n}")),
    "lj/gromacs": Case(like_pairs("lj/gromacs 4 6", "pair_coeff 1 2 0.02 2 3 5")),
    "lj/smooth": Case(like_pairs("lj/smooth 4 6", "pair_modify shift yes")),
    "lj/smooth/linear": Case(like_pairs("lj/smooth/linear 5")),
    "lj96/cut": Case(like_pairs("lj96/cut 6", "pair_modify tail yes")),
    "mie/cut": Case(like_pairs("mie/cut 6", "pair_modify tail yes", words="{epsilon} {sigma} 1{n}.5 5.{n}")),
    "morse": Case(all_pairs("morse 6", "0.1 1.2 2.8", "pair_modify shift yes")),
    "morse/r6": Case(
        all_pairs("morse/r6 6", "0.1 1.2 2.8 400"),
        equivalent=all_pairs("hybrid/overlay morse 6 lj/cut 6 buck 6", "morse 0.1 1.2 2.8")
        + "; pair_coeff * * lj/cut 100 1; pair_coeff * * buck 0 1 -400",
    ),
    "lj/spica": Case(
        all_pairs("lj/spica 6", "lj9_6 0.02 2", "pair_coeff 1 * lj12_4 0.03 2.1", "pair_coeff 2 2 lj12_5 0.01 2.2"),
        equivalent=all_pairs("mie/cut 6", "0.02 2 9 6", "pair_coeff 1 * 0.03 2.1 12 4", "pair_coeff 2 2 0.01 2.2 12 5"),
    ),
    "soft": Case(like_pairs("soft 4", words="{n} {cutoff}")),
    "yukawa": Case(like_pairs("yukawa 0.7 6", "pair_modify shift yes", words="{n}")),
    "zbl": Case(like_pairs("zbl 3 5", "special_bonds lj 0 0 0.5 coul 0 0.5 0", words="1{n} 1{n}")),
    "zero": Case(all_pairs("zero 5 nocoeff", "1 2 3")),
    "coul/cut": Case(like_pairs("coul/cut 6", "dielectric 3", words="{cutoff}")),
    "coul/debye": Case(all_pairs("coul/debye 0.5 6", "")),
    "coul/dsf": Case(all_pairs("coul/dsf 0.3 6", ""), APPROXIMATE),
    "coul/wolf": Case(all_pairs("coul/wolf 0.3 6", "", "special_bonds amber")),
    "coul/long": Case(all_pairs("coul/long 6", "", REAL_SPACE, "special_bonds charmm"), APPROXIMATE),
    "coul/long-table": Case(all_pairs("coul/long 6", "", REAL_SPACE, "pair_modify table 16"), APPROXIMATE),
    "lj/cut/coul/cut": Case(like_pairs("lj/cut/coul/cut 5 6", "pair_coeff 2 2 0.01 2 4", "pair_coeff 1 3 0.01 2 4 7")),
    "born/coul/dsf": Case(all_pairs("born/coul/dsf 0.3 5 6", "0.3 0.32 2.3 1.1 0.7 4")),
    "lj/charmm/coul/charmm": Case(like_pairs("lj/charmm/coul/charmm 4 5 4.5 6", "pair_coeff 2 2 0.1 2 0.05 1.9")),
    "lj/charmm/coul/charmm/implicit": Case(like_pairs("lj/charmm/coul/charmm/implicit 4 6")),
    "lj/charmmfsw/coul/charmmfsh": Case(like_pairs("lj/charmmfsw/coul/charmmfsh 4 5 6"), units="real"),
    "lj/gromacs/coul/gromacs": Case(like_pairs("lj/gromacs/coul/gromacs 4 5 1 6")),
    "morse/coul/debye": Case(
        all_pairs("morse/coul/debye 0.5 5 6", "0.1 1.2 2.8"),
        equivalent=all_pairs(
            "hybrid/overlay morse 5 coul/debye 0.5 6", "morse 0.1 1.2 2.8", "pair_coeff * * coul/debye"
        ),
    ),
    "table-lookup": Case(all_pairs("table lookup 700", "morse.table EVEN")),
    "table-linear": Case(all_pairs("table linear 351", "morse.table SQUARES", "pair_coeff 1 2 morse.table EVEN 5")),
    "table-spline": Case(all_pairs("table spline 500", "morse.table UNEVEN 5.5"), APPROXIMATE, "real"),
    "table-bitmap": Case(all_pairs("table bitmap 14", "morse.table EVEN"), APPROXIMATE),
    "eam": Case("pair_style eam; pair_coeff 1*2 1*2 a.eam; pair_coeff 3 3 b.eam"),
    "eam-converted": Case(all_pairs("eam", "b.eam"), units="real"),
    "eam/alloy": Case(all_pairs("eam/alloy", "ab.eam.alloy Bb Aa Bb")),
    "eam/fs": Case(all_pairs("eam/fs", "ab.eam.fs Bb Aa Aa"), units="real"),
    "sw": Case(all_pairs("sw", "ab.sw Aa Bb Aa")),
    "sw-two-body": Case(all_pairs("sw threebody off", "ab.sw Aa Aa Aa"), units="real"),
    "tersoff": Case(all_pairs("tersoff", "ab.tersoff Bb Aa Aa")),
    "tersoff-shifted": Case(all_pairs("tersoff shift 0.1", "ab.tersoff Aa Bb Bb"), units="real"),
    "hybrid": Case(
        like_pairs("hybrid lj/cut 6 lj/cut 4 morse 5", words="lj/cut 1 {epsilon} {sigma}")
        + "; pair_coeff 2 * lj/cut 2 0.1 2; pair_coeff 1 2 morse 0.1 1.2 2.8; pair_coeff 2 2 none"
        + "; pair_modify pair lj/cut 1 mix arithmetic tail yes; pair_modify pair morse special lj 0.9 0.1 0.3"
    ),
    "hybrid-many-body": Case(
        all_pairs("hybrid eam/alloy tersoff sw lj/cut 5", "eam/alloy ab.eam.alloy Bb NULL NULL")
        + "; pair_coeff * * tersoff ab.tersoff NULL Aa Bb; pair_coeff * * sw ab.sw NULL NULL Aa"
        + "; pair_coeff 1 2*3 lj/cut 0.01 2"
    ),
    "hybrid/overlay": Case(
        all_pairs("hybrid/overlay eam/fs zbl 2 3 coul/wolf 0.3 6 soft 4", "eam/fs ab.eam.fs Aa Bb Aa")
        + "; pair_coeff * * zbl 13 13; pair_coeff 1*2 1*2 coul/wolf; pair_coeff * * soft 1"
        + "; pair_modify pair soft compute no"
    ),
}


def script_of(commands, units="metal"):
    return SETUP.format(units=units) + commands.replace("; ", "\n") + REPORT


def reported(output):
    lines = output.splitlines()
    return lines[next(number for number, line in enumerate(lines) if "E_vdwl" in line) + 1].split()


def results(brisk, script, *arguments):
    write_inputs(brisk.folder)
    return [float(word) for word in reported(brisk.run(script, *arguments))]


@pytest.mark.parametrize("name", CASES)
def test_style_gives_the_numbers_of_lammps(brisk, name):
    case = CASES[name]
    row = next(line.split() for line in EXPECTED.read_text().splitlines() if line.startswith(name + " "))
    expected = pytest.approx([float(word) for word in row[1:]], rel=case.tolerance)
    assert results(brisk, script_of(case.script, case.units)) == expected


@pytest.mark.parametrize("name", [name for name in CASES if name.startswith(("lj", "b", "m", "soft", "yu", "zbl"))])
def test_coefficients_survive_a_data_file(brisk, name):
    commands = CASES[name].script.split("; ")
    before = results(brisk, script_of(CASES[name].script) + "write_data saved.data pair ij\n")
    style = [command for command in commands if command.startswith("pair_style")][-1]
    others = "; ".join(command for command in commands if not command.startswith(("pair_style", "pair_coeff")))
    script = script_of(others).replace("read_data mixture.data", f"{style}\nread_data saved.data")
    assert results(brisk, script) == pytest.approx(before, rel=1e-11)


def test_data_file_keeps_explicit_pairs_unasked(brisk):
    write_inputs(brisk.folder)
    for extra, heading in (("", "Pair Coeffs"), ("pair_coeff 1 2 0.5 2", "PairIJ Coeffs")):
        brisk.run(script_of(all_pairs("lj/cut 5", "0.01 2", extra)) + "write_data saved.data\n")
        assert f"\n{heading} # lj/cut\n" in (brisk.folder / "saved.data").read_text()


def test_reaction_field_of_a_conductor(brisk):
    script = """
        atom_style charge
        region box block 0 9 0 9 0 9
        create_box 1 box
        create_atoms 1 single 1 1 1
        create_atoms 1 single 2 1 1
        mass 1 1
        set atom 1 charge 2
        set atom 2 charge -1
        pair_style coul/rf 0 2
        pair_coeff * *
        thermo_style custom ecoul
        thermo_modify norm no
        run 0
        print "@ $(ecoul)"
    """
    k, c = 1 / 16, 3 / 4
    assert float(brisk.printed(script)[0]) == pytest.approx(-2 * (1 + k - c) - (4 + 1) * c / 2)


def record(lammps):
    rows = ["# E_vdwl, E_coul, E_tail, density, pxx, pyz and three per-atom sums, as LAMMPS 22Jul2025 prints them"]
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder))
        for name, case in CASES.items():
            script = script_of(case.equivalent or case.script, case.units)
            output = subprocess.run([lammps], input=script, cwd=folder, text=True, capture_output=True, check=True)
            rows.append(" ".join([name, *reported(output.stdout)]))
    EXPECTED.write_text("\n".join(rows) + "\n")


if __name__ == "__main__":
    record(sys.argv[1])
