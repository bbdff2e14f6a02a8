"""The studies in examples/, at reduced size, against published values."""

import re
import shutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def run_example(brisk, script, **variables):
    shutil.copytree((EXAMPLES / script).parent, brisk.folder, dirs_exist_ok=True)
    flags = [word for name, value in variables.items() for word in ("-var", name, str(value))]
    return brisk.run((EXAMPLES / script).read_text(), "--backend", "cpu", "--threads", "1", *flags)


def test_the_fluid_has_nists_energy_and_pressure(brisk):
    screen = run_example(brisk, "equation-of-state/in.fluid", density=0.776, steps=20000)
    energy, pressure = map(float, re.search(r"U/N = (\S+), p = (\S+)", screen).groups())
    assert (energy, pressure) == (pytest.approx(-5.5121, abs=0.01), pytest.approx(0.0068, abs=0.05))


def test_copper_is_elastic_and_then_yields(brisk):
    run_example(brisk, "tensile-test/in.copper", cells=5, rate=0.01)
    lines = (brisk.folder / "stress-strain.txt").read_text().splitlines()
    curve = [tuple(map(float, line.split()[1:])) for line in lines if not line.startswith("#")]
    strain, stress = next(point for point in curve if point[0] > 0.02)
    assert stress / strain == pytest.approx(67, rel=0.4)  # The measured modulus along [100], in GPa.
    assert curve[-1][1] < 0.7 * max(stress for _, stress in curve)


def test_the_melt_has_kremer_and_grests_sizes(brisk):
    screen = run_example(brisk, "polymer-melt/in.melt", chains=100, steps=10000)
    length, radius = map(float, re.search(r"Bond length (\S+), radius of gyration (\S+)", screen).groups())
    assert (length, radius) == (pytest.approx(0.965, abs=0.01), pytest.approx(1.48, abs=0.08))
