"""The scripts in peer/ give what LAMMPS 22 Jul 2025 gave for them, in numbers and in layout."""

import re
from pathlib import Path

import pytest
from transcript import transcript

NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]\d+)?")
SCRIPTS = sorted((Path(__file__).parent / "peer").glob("*.in"))


def numbers(line):
    return [float(word) for word in NUMBER.findall(line)]


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_script_gives_what_lammps_gave(brisk, script):
    ours = transcript([brisk.program, "lmp", "--backend", "reference"], script)
    expected = script.with_suffix(".expected").read_text().splitlines()
    for our_line, expected_line in zip(ours, expected, strict=True):
        if numbers(our_line) == numbers(expected_line):
            assert our_line == expected_line
        else:
            assert NUMBER.sub("0", our_line).split() == NUMBER.sub("0", expected_line).split()
            assert numbers(our_line) == pytest.approx(numbers(expected_line), rel=2e-7, abs=1e-9), expected_line
