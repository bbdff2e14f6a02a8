import math
import re

import pytest
from gromacs_cases import CASES, INPUTS, expected, results, write_inputs


def is_compared(name, case):
    """GROMACS's virial is not symmetric where restraints exert a torque, and is diagonal for position restraints."""
    parts = "YX|ZX|ZY|XY|XZ|YZ" if "RESTRAINED" in CASES[case] else "YX|ZX|ZY"
    return not re.fullmatch(f"(Vir|Pres)-({parts})", name)


def allowed_error(name):
    """GROMACS's numbers are in single precision, and constraint forces come from small differences."""
    errors = {"Vir-": 1.2, "Pres-": 2.5, "Pressure": 1.5, "#Surf": 5, "forces": 1}
    errors |= dict.fromkeys(["Box", "Lamb", "Disper", "Pres. DC", "Constr", "time"], 1e-5)
    return next((error for start, error in errors.items() if name.startswith(start)), 0.01)


@pytest.mark.parametrize("backend", ["reference", "cpu"])
@pytest.mark.parametrize("case", CASES)
def test_every_term_is_that_of_gromacs(brisk, case, backend):
    write_inputs(brisk.folder, CASES[case])
    brisk.mdrun(*INPUTS, "-maxwarn", "9", "--backend", backend)
    ours, theirs = results(brisk.folder), expected(case)
    assert list(ours) == list(theirs)
    differing = {
        name: (ours[name], value)
        for name, value in theirs.items()
        if is_compared(name, case) and not math.isclose(ours[name], value, rel_tol=2e-5, abs_tol=allowed_error(name))
    }
    assert differing == {}
