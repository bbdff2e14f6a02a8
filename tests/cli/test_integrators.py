"""Thermostats, constraints and rigid bodies, where LAMMPS's own numbers cannot be the measure."""

import shutil
from pathlib import Path
from statistics import fmean, stdev

import pytest
from test_peer import numbers
from transcript import screen_lines, transcript

PEER = Path(__file__).parent / "peer"
CPU = ("--backend", "cpu", "--threads", "1")
DOUBLE = (*CPU, "--precision", "double")


@pytest.fixture
def clusters(brisk):
    """Twelve molecules of two to four atoms, two of them on a line."""
    for name in ("clusters.inc", "clusters.data"):
        shutil.copy(PEER / name, brisk.folder)
    return "include clusters.inc\n"


def columns(brisk, script, keywords, options=CPU):
    """The thermo columns of all runs, whose commands stand after a line of dashes."""
    style = f"thermo_style custom {keywords}\nthermo_modify format float %.14g"
    lines = screen_lines(brisk.run(script.replace("---", style), *options))
    rows = [numbers(line) for line in lines if line.split()[0][-1].isdigit() and "atoms" not in line]
    return list(zip(*rows, strict=True))


@pytest.mark.parametrize("name", ["integrators", "constraints"])
def test_cpu_gives_what_lammps_gave(brisk, name):
    ours = transcript([brisk.program, "lmp", *DOUBLE], PEER / f"{name}.in")
    for line, expected in zip(ours, (PEER / f"{name}.expected").read_text().splitlines(), strict=True):
        assert numbers(line) == pytest.approx(numbers(expected), rel=1e-6, abs=1e-8), expected


@pytest.mark.parametrize(
    "thermostat", ["langevin 2 2 0.1 3 tally yes zero yes", "temp/csvr 2 2 0.05 3", "temp/csld 2 2 0.1 3"]
)
def test_noise_gives_canonical_temperatures_and_counts_its_work(brisk, crystal, thermostat):
    script = f"{crystal}velocity all create 1 1\nfix 1 all nve\nfix 2 all {thermostat}\n"
    script += "timestep 0.003\nthermo 20\n---\nrun 8000"
    temperatures, energies, conserved = columns(brisk, script, "temp etotal econserve")
    assert fmean(temperatures[40:]) == pytest.approx(2, rel=0.025)
    assert stdev(temperatures[40:]) == pytest.approx(2 * (2 / 321) ** 0.5, rel=0.2)
    assert abs(conserved[-1] - conserved[0]) < 0.03 * (energies[-1] - energies[0])


def test_langevin_warms_translation_and_rotation_of_bodies(brisk, clusters):
    script = f"{clusters}fix 1 all rigid molecule langevin 500 500 10 4\nthermo 10\n---\nrun 6000"
    (temperatures,) = columns(brisk, script, "f_1")
    assert fmean(temperatures[10:]) == pytest.approx(500, rel=0.04)


def test_thermostat_of_bodies_counts_its_work(brisk, clusters):
    script = f"{clusters}fix 1 all rigid/nvt molecule temp 900 900 50\ntimestep 0.5\nthermo 100\n---\nrun 1000"
    energies, conserved = columns(brisk, script, "etotal econserve")
    assert max(conserved) - min(conserved) < 0.005 * (max(energies) - min(energies))


def test_rattle_moves_atoms_as_shake_does_and_leaves_no_speed_along_bonds(brisk, clusters):
    stretching = "+".join(f"({axis}[10]-{axis}[12])*(v{axis}[10]-v{axis}[12])" for axis in "xyz")
    script = f"{clusters}variable s equal {stretching}\nfix 1 all nve\n"
    script += "fix 2 all STYLE 1e-8 99 0 b 1 2 a 1\nthermo 5\n---\nrun 15"
    shaken, _ = columns(brisk, script.replace("STYLE", "shake"), "pe v_s", DOUBLE)
    rattled, speeds = columns(brisk, script.replace("STYLE", "rattle"), "pe v_s", DOUBLE)
    assert rattled == pytest.approx(shaken, rel=1e-8)
    assert speeds == pytest.approx([0] * 4, abs=1e-11)


def test_flips_keep_bodies_whole_and_leave_their_path_alone(brisk, clusters):
    script = (
        f"{clusters}change_box all triclinic xy final 6 remap units box\nfix 1 all rigid molecule\n"
        "fix 2 all deform 1 xy vel 0.02 units box flip CHOICE\n"
        "variable size equal gyration(all)\nthermo 30\n---\nrun 30"
    )
    *flipped, tilts = columns(brisk, script.replace("CHOICE", "yes"), "pe ke v_size xy", DOUBLE)
    *plain, _ = columns(brisk, script.replace("CHOICE", "no"), "pe ke v_size xy", DOUBLE)
    assert tilts[-1] == pytest.approx(6.6 - 12.6)
    assert [values[-1] for values in flipped] == pytest.approx([values[-1] for values in plain], rel=1e-6)


def test_bodies_go_on_from_a_restart_file(brisk, clusters):
    fix = "fix 1 all rigid/nvt molecule temp 900 900 20 reinit no\n"
    whole = columns(brisk, f"{clusters}{fix}---\nrun 20\nwrite_restart half\nrun 20", "pe ke f_1", DOUBLE)
    resumed = columns(brisk, f"read_restart half\n{fix}---\nrun 20", "pe ke f_1", DOUBLE)
    assert [values[-1] for values in resumed] == pytest.approx([values[-1] for values in whole], rel=1e-9)


def test_shrinking_faces_wait_for_a_move_of_half_the_skin(brisk):
    script = (
        "boundary s p p\nregion box block 0 9 0 9 0 9\ncreate_box 1 box\nmass 1 1\ncreate_atoms 1 single 1 1 1\n"
        "create_atoms 1 single 5 1 1\npair_style zero 1\npair_coeff * *\ngroup last id 2\n"
        "velocity last set 1 0 0\ntimestep 0.1\n"
        "fix 1 all nve\nthermo 1\n---\nrun 4"
    )
    (faces,) = columns(brisk, script, "xhi")
    assert faces == pytest.approx([5, 5, 5.2, 5.2, 5.4], abs=1e-3)


@pytest.mark.parametrize(
    ("commands", "message"),
    [
        ("variable own atom id\nfix 1 all rigid custom v_own", "atom 1 is alone in its body"),
        ("fix 1 all rigid group 2 all some", "atom 1 is in an earlier body too"),
        ("fix 1 all rigid molecule\nfix 2 some rigid single", "atom 1 is in a body of another fix"),
        ("fix 1 all rigid/nvt molecule", "needs the keyword temp"),
        ("fix 1 rest nph iso 1 1 99\nfix 2 some rigid single", "must be defined before the barostat"),
        ("fix 1 all nph iso 1 1 99\nfix 2 all deform 1 x scale 2", "both change the box's x"),
        ("fix 1 all rattle 1e-4 9 0 b 1\nfix 2 all nve", "must be defined after the integrator"),
        ("fix 1 all nvt/sllod temp 9 9 9", "needs a fix deform with remap v"),
    ],
)
def test_contradictions_are_refused(brisk, clusters, commands, message):
    assert message in brisk.error(f"{clusters}{commands}\nrun 1", *CPU)
