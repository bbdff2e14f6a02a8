"""What pair commands and potential files refuse, and what they forgive."""

import os

import pytest
from pair_inputs import SETUP, write_inputs

FIRST_LINE = SETUP.count("\n") + 1
ENERGY = 'run 0; print "@ $(pe)"'


@pytest.fixture(autouse=True)
def inputs(brisk):
    write_inputs(brisk.folder)


def script(commands, units="metal"):
    return SETUP.format(units=units) + commands.replace("; ", "\n") + "\n"


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ("pair_coeff * * 1 1", "no pair style yet"),
        ("pair_style meam", 'unsupported style "meam"'),
        ("pair_style hybrid lj/cut 5 airebo 3", 'unsupported sub-style "airebo"'),
        ("pair_style lj/charmm/coul/charmm 5 5", "beyond the inner cut-off"),
        ("pair_style buck 5; pair_coeff * * 900 0.3", "takes A rho C [cut-off]"),
        ("pair_style buck 5; pair_coeff * * 900 0 30", "rho must be above zero"),
        ("pair_style lj/cut/coul/long 5; pair_coeff * * 1 1 4 4", "too many values"),
        ("pair_style lj/charmm/coul/charmm 4 5; pair_coeff * * 1 1 1", "sigma14 is missing"),
        ("pair_style mie/cut 5; pair_coeff * * 1 1 6 6", "no finite energy"),
        ("pair_style mie/cut 5; pair_coeff * * 1 1 6 3; pair_modify tail yes; run 0", "does not converge"),
        ("pair_style lj/smooth 0 5; pair_coeff * * 1 1; run 0", "not finite at its cut-off or inner cut-off"),
        ("pair_style lj/spica 5; pair_coeff * * lj10_4 1 1", "lj9_6, lj12_4"),
        ("pair_style lj/cut 5; pair_coeff 1*2 1*2 1 1; run 0", "pair_coeff 3 3 is missing"),
        ("pair_style morse 5; pair_coeff 1 1 1 1 1; pair_coeff 2*3 2*3 1 1 1; run 0", "pair_coeff 1 2 is missing"),
        ("pair_style lj/cut 5; pair_coeff 1 1 -1 1; pair_coeff 2*3 2*3 1 1; run 0", "types 1 and 2 do not mix"),
        ("pair_style lj/cut 5; pair_coeff * * 1 1; pair_modify shift yes tail yes; run 0", "both shift and tail"),
        ("pair_style hybrid lj/cut 5 soft 3; pair_coeff * * lj/cut 1 1; run 0", "uses the sub-style soft"),
        ("pair_style hybrid lj/cut 5; pair_coeff * * soft 1", "not a sub-style"),
        ("pair_style coul/long 5; pair_coeff * *; run 0", "needs a kspace style"),
        ("pair_style coul/cut 5; pair_coeff * *; kspace_style pppm 1e-4; run 0", "ends in coul/long"),
        ("pair_style eam; pair_coeff * * absent.eam", "LAMMPS_POTENTIALS"),
        ("pair_style eam; pair_coeff 1 2 a.eam", "each type with itself"),
        ("pair_style eam/alloy; pair_coeff * * ab.eam.alloy Aa Bb", "3 atom types, but 2 element names"),
        ("pair_style eam/alloy; pair_coeff * * ab.eam.alloy Aa Bb Cc", "it has Aa Bb"),
        ("pair_style eam/alloy; pair_coeff 1 1 ab.eam.alloy Aa Aa Aa", "pair_coeff * *"),
        ("pair_style sw; pair_coeff * * ab.sw Aa Aa NULL; run 0", "pair_coeff 3 3 is missing"),
        ("pair_style sw; pair_coeff * * ab.sw Aa Aa Cc", "no entry for Aa Aa Cc"),
        ("pair_style sw; pair_coeff * * ab.sw Aa Aa Aa; special_bonds fene; run 0", "excludes atoms 1 and 2"),
        ("pair_style table linear 100; pair_coeff * * morse.table EVENS", 'no table "EVENS"'),
        ("pair_style table linear 100; pair_coeff * * morse.table EVEN 7", "runs from 1 to 6"),
    ],
)
def test_bad_command_is_named_with_its_line(brisk, commands, expected):
    message = brisk.error(script(commands))
    assert f"in.test:{FIRST_LINE + commands.count('; ')}:" in message
    assert expected in message


USES = {
    "a.eam": "pair_style eam; pair_coeff * * a.eam",
    "ab.eam.alloy": "pair_style eam/alloy; pair_coeff * * ab.eam.alloy Aa Bb Aa",
    "ab.eam.fs": "pair_style eam/fs; pair_coeff * * ab.eam.fs Aa Bb Aa",
    "ab.sw": "pair_style sw; pair_coeff * * ab.sw Aa Bb Aa",
    "ab.tersoff": "pair_style tersoff; pair_coeff * * ab.tersoff Aa Bb Aa",
    "morse.table": "pair_style table spline 200; pair_coeff * * morse.table EVEN",
}

DAMAGE = {
    "repeated line": lambda lines: lines[:9] + lines[8:],
    "lost line": lambda lines: lines[:8] + lines[9:],
    "cut short": lambda lines: lines[:8],
    "decimal comma": lambda lines: [*lines[:8], lines[8].replace(".", ","), *lines[9:]],
}


@pytest.mark.parametrize("name", USES)
@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_file_is_named_with_a_line(brisk, name, damage):
    path = brisk.folder / name
    path.write_text("\n".join(DAMAGE[damage](path.read_text().splitlines())) + "\n")
    assert brisk.error(script(USES[name])).partition(f"{name}:")[2][:1].isdigit()


@pytest.mark.parametrize("name", USES)
def test_file_from_windows_and_fortran_is_found_through_the_environment(brisk, name):
    clean = brisk.printed(script(f"{USES[name]}; {ENERGY}"))
    path = brisk.folder / name
    (brisk.folder / "library").mkdir()
    text = path.read_text().replace("e-", "D-").replace(" ", "\t").replace("\n", "\r\n").rstrip()
    (brisk.folder / "library" / name).write_text("\ufeff" + text, encoding="utf-8")
    path.unlink()
    result = brisk.attempt(script(f"{USES[name]}; {ENERGY}"), env={**os.environ, "LAMMPS_POTENTIALS": "absent:library"})
    assert f"@ {clean[0]}\n" in result.stdout


def test_file_in_units_that_do_not_convert_is_refused(brisk):
    assert "a.eam:1: this file is in metal units" in brisk.error(script(USES["a.eam"], units="lj"))


def test_alloy_file_read_as_finnis_sinclair_is_refused(brisk):
    assert "ab.eam.alloy:" in brisk.error(script("pair_style eam/fs; pair_coeff * * ab.eam.alloy Aa Bb Aa"))


def test_table_sections_may_be_taken_in_any_order(brisk):
    def energy(*order):
        lines = {1: "1 * morse.table EVEN", 2: "2 2*3 morse.table SQUARES 4", 3: "3 3 morse.table UNEVEN 5"}
        commands = "".join(f"; pair_coeff {lines[number]}" for number in order)
        return brisk.printed(script(f"pair_style table linear 300{commands}; {ENERGY}"))

    assert energy(1, 2, 3) == energy(3, 2, 2, 1)
