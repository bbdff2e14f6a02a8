import runpy
from pathlib import Path

import pytest


def test_argon_diffuses_and_packs_as_it_was_measured_to(capsys):
    runpy.run_path(Path(__file__).parents[2] / "examples/library/argon.py")
    lines = dict(line.split(": ") for line in capsys.readouterr().out.splitlines())
    assert float(lines["Diffusion coefficient"].split()[0]) == pytest.approx(2.4e-5, rel=0.3)
    assert float(lines["Lattice constant"].split()[0]) == pytest.approx(5.3, rel=0.01)
