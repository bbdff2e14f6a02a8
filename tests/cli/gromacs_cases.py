"""Settings for the system in gromacs/, and what is compared with GROMACS for each.

Run with the path of gmx (2026.3 was used), this prints gromacs/expected.txt.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from gromacs_files import read_edr, read_gro_positions, read_trr

FOLDER = Path(__file__).parent / "gromacs"
INPUTS = ["-f", "grompp.mdp", "-c", "conf.gro", "-r", "reference.gro", "-p", "topol.top", "-n", "index.ndx"]

COMMON = "nstfout=10, nstcalcenergy=5, verlet-buffer-tolerance=-1, rlist=1.2, nstlist=1, rcoulomb=1.2, rvdw=1.2"
MESH = "fourier-nx=60, fourier-ny=60, fourier-nz=60, pme-order=8"
PME = f"coulombtype=PME, ewald-rtol=1e-7, {MESH}"
SWITCH = "rvdw-switch=0.8, vdw-modifier"
STEPS = "nsteps=10, dt=0.001, nstcomm=5, lincs-iter=4, lincs-order=8, coulombtype=Reaction-Field"
BATHS = "tc-grps=Chains Others, ref-t=300 250, tau-t=0.5 0.7, nsttcouple=1"
PISTON = "nstpcouple=5, tau-p=2, pcoupl"

CASES = {
    "cut-off": "define=-DRESTRAINED, DispCorr=EnerPres",
    "unshifted": "coulomb-modifier=None, vdw-modifier=None, epsilon-r=2, DispCorr=AllEner",
    "reaction-field": "coulombtype=Reaction-Field, epsilon-rf=60, epsilon-r=1.5, energygrps=Head Water",
    "force-switch": f"{SWITCH}=Force-switch, DispCorr=AllEnerPres",
    "potential-switch": f"{SWITCH}=Potential-switch, DispCorr=AllEnerPres",
    "field": "electric-field-x=0.5 0 0 0, electric-field-z=-1.5 0 0 0",
    "pme": f"{PME}, rvdw=1.0, energygrps=Chains Salt, DispCorr=Ener",
    "ewald": "coulombtype=Ewald, ewald-rtol=1e-7, fourierspacing=0.2",
    "lj-pme": f"vdwtype=PME, {PME}, DispCorr=EnerPres",
    "lj-pme-lb": f"vdwtype=PME, lj-pme-comb-rule=Lorentz-Berthelot, vdw-modifier=None, {PME}, DispCorr=EnerPres",
    "leap-frog": f"{STEPS}, init-step=100, tinit=2, comm-grps=Chains Others",
    "velocity-verlet": f"{STEPS}, integrator=md-vv, constraints=all-bonds",
    "frozen": f"{STEPS}, comm-mode=None, freezegrps=Head Tail, freezedim=Y N Y Y Y Y",
    "two-baths": f"{STEPS}, tcoupl=Berendsen, {BATHS}, tau-t=50 70",
    "semi-isotropic": f"{STEPS}, {PISTON}=Berendsen, pcoupltype=semiisotropic, ref-p=1 200, "
    "compressibility=4e-5 8e-5, define=-DRESTRAINED, refcoord-scaling=com",
}


def write_inputs(folder: Path, settings: str) -> None:
    """`settings` are separated by commas, and the last of a key holds."""
    for name in ("topol.top", "conf.gro", "index.ndx"):
        shutil.copy(FOLDER / name, folder)
    values = dict(setting.split("=") for setting in f"{COMMON}, {settings}".split(", ") if setting)
    (folder / "grompp.mdp").write_text("".join(f"{key} = {value}\n" for key, value in values.items()))
    lines = (FOLDER / "conf.gro").read_text().splitlines(keepends=True)
    for atom, (x, y, z) in enumerate(read_gro_positions(FOLDER / "conf.gro")):
        lines[2 + atom] = f"{lines[2 + atom][:20]}{x + 0.03:8.3f}{y - 0.04:8.3f}{z + 0.05:8.3f}\n"
    (folder / "reference.gro").write_text("".join(lines))


def results(folder: Path) -> dict[str, float]:
    """The last frame's energy terms, and one sum over its forces for each axis."""
    frame = read_edr(folder / "out.edr")[-1]
    values = {name: value for name, value in frame.items() if name != "sums"}
    forces = read_trr(folder / "out.trr")[-1]["f"]
    for axis, name in enumerate("xyz"):
        values[f"forces-{name}"] = sum(force * (atom * 7 % 11 - 5) for atom, force in enumerate(forces[axis::3]))
    return values


def expected(case: str) -> dict[str, float]:
    lines = (FOLDER / "expected.txt").read_text().splitlines()
    terms = next(line for line in lines if line.startswith(case + " | ")).split(" | ")[1:]
    return {name: float(value) for name, value in (term.rsplit(" ", 1) for term in terms)}


def main(gmx: str) -> None:
    for case, settings in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            write_inputs(Path(folder), settings)
            for command in (["grompp", *INPUTS, "-o", "out", "-maxwarn", "9"], ["mdrun", "-deffnm", "out", "-nt", "1"]):
                subprocess.run([gmx, *command], cwd=folder, check=True, stdout=sys.stderr)
            print(case, *(f"{name} {value:.7g}" for name, value in results(Path(folder)).items()), sep=" | ")


if __name__ == "__main__":
    main(sys.argv[1])
