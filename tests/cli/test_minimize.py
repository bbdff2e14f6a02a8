"""Minimisation, walls and fix halt, where there is no LAMMPS output to compare with."""

import re

import pytest

PAIR = """\
boundary f f f
region box block -5 5 -5 5 -5 5
create_box 1 box
create_atoms 1 single 0 0 0
create_atoms 1 single {gap} 0 0
mass 1 1
pair_style lj/cut 4
pair_coeff 1 1 1 1
"""
SHAKEN = "displace_atoms all random 0.05 0.05 0.05 1\n"


@pytest.mark.parametrize("style", ["cg", "sd", "cg\nmin_modify line forcezero", "fire"])
@pytest.mark.parametrize("gap", [0.3, 1e-3, 1e-10])
def test_overlapping_pair_is_separated(brisk, style, gap):
    script = PAIR.format(gap=gap) + f'min_style {style}\nminimize 0 1e-3 1000 10000\nprint "@$(abs(x[2]-x[1]))"\n'
    assert float(brisk.printed(script)[0]) > 1.12


def test_coincident_pair_is_named(brisk):
    message = brisk.error(PAIR.format(gap=0) + "minimize 0 1e-3 1000 10000\n")
    assert "atom 1" in message
    assert "atom 2" in message


@pytest.mark.parametrize("line", ["quadratic", "forcezero"])
def test_box_relaxes_to_the_pressures(brisk, crystal, line):
    script = crystal + SHAKEN + f"min_modify line {line}\nfix r all box/relax x 1 y 2 z 1.5 vmax 0.01 nreset 5\n"
    script += "pair_style lj/smooth/linear 2.5\npair_coeff * * 1 1\n"
    script += 'minimize 0 1e-4 2000 20000\nprint "@$(pxx) $(pyy) $(pzz)"\n'
    assert [float(word) for word in brisk.printed(script)[0].split()] == pytest.approx([1, 2, 1.5], abs=2e-3)


def test_summary_has_the_energies_of_the_table(brisk, crystal):
    screen = brisk.run(crystal + SHAKEN + "thermo_style custom step pe\nthermo 1\nminimize 0 0 3 100\n")
    table = [float(energy) for energy in re.findall(r"^ +\d +(-\d\.\d+) +$", screen, re.M)]
    energies = re.search(r"next-to-last, final = \n(.*)", screen)[1].split()
    assert [float(energy) for energy in energies] == pytest.approx([table[0], table[2], table[3]])
    assert "Stopping criterion = max iterations\n" in screen
    assert "Iterations, force evaluations = 3 " in screen


def test_trial_behind_a_wall_is_shortened(brisk):
    script = PAIR.format(gap=4.5) + "fix w all wall/lj126 xlo -0.3 1 0.1 0.5\nfix f all addforce -1 0 0\n"
    script += "fix_modify w energy yes\nfix_modify f energy yes\n"
    script += 'min_modify dmax 1\nminimize 1e-12 0 5 100\nprint "@$(x[1])"\n'
    assert -0.3 < float(brisk.printed(script)[0]) < -0.1


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("fix w all wall/lj93 xlo 0 1 1 2.5\nrun 0", "fix w: atom 1 is on or behind the wall"),
        ("region r sphere 0 0 0 1\nfix w all wall/region r lj93 1 1 2.5\nrun 0", "fix w: atom 2 is on or behind"),
        (
            "fix w all wall/harmonic xhi 1.6 0.01 0 1\nvelocity all set 1 0 0\nfix m all nve\nrun 100",
            "the force on atom 2 is not finite",
        ),
        ("fix s all setforce 1 0 0\nminimize 0 0 1 1", "setforce can only set forces to zero"),
        ("variable s equal step\nfix h all halt 2 v_s > 3 error hard\nrun 10", "met on step 4 with value 4"),
        ("variable s equal 1\nfix a all adapt 1 pair lj/cut cutoff 1 1 v_s\nrun 1", "is not supported"),
        ("min_style hftn", "unsupported style"),
    ],
)
def test_mistakes_are_named(brisk, lines, message):
    assert message in brisk.error(PAIR.format(gap=1.5) + lines + "\n")


def test_damped_dynamics_refuses_to_relax_the_box(brisk, crystal):
    assert "needs min_style cg or sd" in brisk.error(
        crystal + "fix r all box/relax iso 0\nmin_style fire\nminimize 0 0 1 1\n"
    )


def test_springs_keep_their_homes_over_a_restart(brisk, crystal):
    spring = "fix s all spring/self 10\nthermo_style custom step f_s\n"
    script = (
        crystal + spring + "displace_atoms all move 0.1 0 0 units box\nwrite_restart kept\nclear\nread_restart kept\n"
    )
    script += spring + 'run 0\nprint "@$(f_s)"\n'
    assert float(brisk.printed(script)[0]) == pytest.approx(108 * 0.5 * 10 * 0.1**2)
