"""Inputs that promise or ask for too much are refused at once, in little memory."""

import resource
import struct

import pytest
from gromacs_cases import INPUTS, write_inputs

BILLIONS = 2_000_000_000
LITTLE_MEMORY = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)), "timeout": 20}
CPU = ["--backend", "cpu", "--threads", "1"]
METAL = "units metal\nregion b block 0 9 0 9 0 9\ncreate_box 1 b\n"
BOX = "".join(f"0 9 {axis}lo {axis}hi\n" for axis in "xyz")
ONE_ATOM = f"1 atom types\n{BOX}\nAtoms\n\n1 1 1 0 0 0\n"


def test_a_job_that_outgrows_the_memory_says_how_much_it_needs(brisk, crystal):
    message = brisk.error(crystal + "replicate 40 40 40\nfix 1 all nve\nrun 1", *CPU, **LITTLE_MEMORY)
    assert "in.test:10" in message
    assert "out of memory: this job needs over" in message


@pytest.mark.parametrize(
    ("script", "content"),
    [
        ("atom_style bond\nread_data f", f"\n10000000 atoms\n{ONE_ATOM}"),
        ("atom_style bond\nread_data f", f"\n1 atoms\n{BILLIONS} bonds\n1 bond types\n{ONE_ATOM}\nBonds\n\n"),
        ("molecule m f", f"\n{BILLIONS} atoms\n\nCoords\n\n1 0 0 0\n"),
        (METAL + "pair_style eam\npair_coeff 1 1 f", "\n29 63 3.6 fcc\n100000000 0.1 100000000 0.1 5\n0 1 2\n"),
        (METAL + "pair_style table linear 9\npair_coeff 1 1 f T", "T\nN 100000000\n\n1 1 1 1\n"),
        (METAL + "read_dump f 0 x", f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{BILLIONS}\nITEM: ATOMS id x\n1 0\n"),
    ],
)
def test_a_header_of_lammps_is_not_believed(brisk, script, content):
    (brisk.folder / "f").write_text(content)
    message = brisk.error(script, *CPU, **LITTLE_MEMORY)
    assert "f:" in message
    assert "memory" not in message


@pytest.mark.parametrize(
    ("flag", "name", "content"),
    [
        ("-rerun", "f.gro", f"title\n{BILLIONS}\n    1SOL     OW    1   0.100   0.100   0.100\n".encode()),
        ("-rerun", "f.xtc", struct.pack(">3i10fif7i", 1995, BILLIONS, 0, *[1.0] * 10, BILLIONS, 1000, *[9] * 7)),
    ],
)
def test_a_header_of_gromacs_is_not_believed(brisk, flag, name, content):
    write_inputs(brisk.folder, "")
    (brisk.folder / name).write_bytes(content)
    result = brisk.call("mdrun", *INPUTS, *CPU, "-maxwarn", "9", flag, name, **LITTLE_MEMORY)
    assert result.returncode == 1
    assert name in result.stderr.split("ERROR")[1]
    assert "memory" not in result.stderr


def test_billions_of_molecules_are_refused_before_they_are_made(brisk):
    write_inputs(brisk.folder, "")
    topology = brisk.folder / "topol.top"
    topology.write_text(topology.read_text().replace("[ molecules ]", "[ molecules ]\nWater 200000000"))
    result = brisk.call("mdrun", *INPUTS, *CPU, **LITTLE_MEMORY)
    assert result.returncode == 1
    assert "conf.gro" in result.stderr
    assert "memory" not in result.stderr
