import os
import signal
import threading
from pathlib import Path

import numpy as np
import pytest

from briskmd import Dynamics, Error, Options

WATER = Path(__file__).parents[2] / "examples/water"
EXACT = Options(backend="cpu", precision="double", threads=1)
CRYSTAL = """
lattice fcc 0.8442
region box block 0 3 0 3 0 3
create_box 1 box
create_atoms 1 box
mass 1 1
pair_style lj/cut 2.5
pair_coeff * * 1 1
velocity all create $t 1
fix 1 all nvt temp 1 2 0.5
thermo 10
"""


@pytest.fixture
def crystal(tmp_path):
    (tmp_path / "in.crystal").write_text(CRYSTAL)
    return lambda: Dynamics.lammps(tmp_path / "in.crystal", variables={"t": 1.44}, options=EXACT)


def water(**options):
    return Dynamics.gromacs(
        mdp=WATER / "npt.mdp", coordinates=WATER / "conf.gro", topology=WATER / "topol.top", **options
    )


def test_a_callback_leaves_the_run_and_its_ramps_alone(crystal):
    whole, broken, steps = crystal(), crystal(), []
    whole.execute("run 50")
    broken.run(50, lambda dynamics: steps.append(dynamics.step), every=20)
    assert steps == [20, 40]
    assert list(broken.thermo["Step"]) == [0, 10, 20, 30, 40, 50]
    assert whole.thermo["E_pair"][0] == pytest.approx(-6.77336805325)
    assert broken.thermo["Temp"] == pytest.approx(whole.thermo["Temp"], rel=1e-9)
    assert broken.forces == pytest.approx(whole.forces, abs=1e-8)
    broken.run(50, lambda _: False, every=7)
    assert broken.step == 57


def test_results_follow_changes(crystal):
    dynamics = crystal()
    start = dynamics.positions
    dynamics.run(20)
    dynamics.positions = start
    assert dynamics.evaluate("pe") == pytest.approx(-6.77336805325)
    dynamics.run(0)
    dynamics.execute("pair_coeff * * 2 1")
    assert dynamics.evaluate("pe") == pytest.approx(2 * -6.77336805325)
    dynamics.velocities = np.ones((108, 3))
    assert dynamics.evaluate("ke") == pytest.approx(1.5)
    with pytest.raises(ValueError, match="read-only"):
        dynamics.positions[0] = 0


def test_errors_have_the_command_lines_words_and_the_script_goes_on(crystal):
    dynamics = crystal()
    with pytest.raises(Error, match='commands:2: .*"velocty"'):
        dynamics.execute("\nvelocty all zero linear")
    with pytest.raises(Error, match="108 atoms, but 1 positions"):
        dynamics.positions = [[0, 0, 0]]
    with pytest.raises(ZeroDivisionError):
        dynamics.run(10, lambda _: 1 / 0, every=3)
    dynamics.run(2)
    assert dynamics.step == 5
    with pytest.raises(Error, match="absent.mdp"):
        Dynamics.gromacs(mdp="absent.mdp")


def test_ctrl_c_from_another_thread_ends_a_run(crystal):
    for dynamics in (crystal(), water()):
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            dynamics.run(10**12)
        step = dynamics.step
        dynamics.run(3)
        assert dynamics.step == step + 3 > 3


def test_gromacs_steps_in_pieces_are_those_of_one_run():
    whole, broken = water(options=EXACT), water(options=EXACT)
    whole.run(30)
    for steps in (7, 0, 23):
        broken.run(steps)
    assert list(broken.thermo["Step"]) == [0, 7, 30]
    assert broken.positions == pytest.approx(whole.positions, abs=1e-9)
    assert broken.evaluate("Conserved En.") == pytest.approx(whole.thermo["Conserved En."][-1])
    assert broken.evaluate("Volume") == pytest.approx(np.linalg.det(broken.cell))
    with pytest.raises(Error, match="Potential"):
        broken.evaluate("Potental")
