"""Runs under mpirun, against the same input on one rank."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pair_inputs
import pytest
from gromacs_cases import BATHS, INPUTS, PISTON, write_inputs
from gromacs_files import read_edr

pytestmark = pytest.mark.skipif(shutil.which("mpirun") is None, reason="needs MPI")

EXACT = ["--backend", "cpu", "--precision", "double"]
REPORT = """
compute own all pe/atom
compute place all property/atom xu yu zu
variable weighted atom (id%7)*(fx+2*fy-fz+c_own+c_place[1]-c_place[3])
compute sum all reduce sum v_weighted
thermo_style custom step pe ke press pxy vol c_sum
run {steps}
print "@ $(pe) $(ke) $(press) $(pxy) $(vol) $(c_sum)"
"""
BLOCK = (
    "region box prism 0 7 0 5 0 5 1 0 -1\ncreate_box 2 box\ncreate_atoms 1 box\nmass * {mass}\nset atom 1*300 type 2\n"
)
FLUID = (
    "lattice fcc 0.8\n" + BLOCK.format(mass=1) + "pair_style lj/cut 2\npair_coeff * * 1 1\nvelocity all create 3 1\n"
)
METAL = "units metal\nlattice fcc 4\n" + BLOCK.format(mass=5) + "velocity all create 3000 1\ntimestep 0.002\n"
SCRIPTS = {
    "fluid": FLUID + "fix 1 all npt temp 3 3 0.5 tri 5 5 2\nfix 2 all langevin 3 3 2 7",
    "droplet": FLUID + "region d sphere 2 2 2 1 side out\ndelete_atoms region d\nfix 1 all nve",
    "one atom": FLUID + "group g id 2:9999\ndelete_atoms group g\nfix 1 all nve",
    "bodies": FLUID + "group a id 1:4\ngroup b id 200:203\ngroup c subtract all a b\nfix 1 all rigid group 2 a b\n"
    "fix 2 c nve",
    "alloy": METAL + "pair_style eam/fs\npair_coeff * * ab.eam.fs Aa Bb\nfix 1 all nvt temp 3000 3000 0.1",
    "three-body": METAL + "pair_style hybrid/overlay sw morse 4\npair_coeff * * sw ab.sw Aa Bb\n"
    "pair_coeff * * morse 0.1 1 3\ntimestep 0.0007\nfix 1 all nve",
    "chains": pair_inputs.SETUP.format(units="metal").replace("bond_coeff *", "bond_style morse\nbond_coeff * 2 1 2.6")
    + "replicate 3 2 1\npair_style lj/cut/coul/long 4\npair_coeff * * 0.01 2\nkspace_style pppm 1e-4\n"
    "velocity all create 3000 1\nfix 1 all nve",
}


def mpirun(brisk, ranks, *arguments):
    command = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-np", str(ranks), brisk.program, *arguments]
    return subprocess.Popen(command, cwd=brisk.folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def finish(process, status=0):
    try:
        output, errors = process.communicate(timeout=60)
    finally:
        process.terminate()
    assert process.returncode == status, errors
    return output + errors


@pytest.mark.parametrize(
    ("name", "ranks"), [*((name, 4) for name in SCRIPTS), ("fluid", 2), ("chains", 3), ("alloy", 8)]
)
def test_a_script_gives_what_one_rank_gives(brisk, name, ranks):
    pair_inputs.write_inputs(brisk.folder)
    alone = brisk.printed(SCRIPTS[name] + REPORT.format(steps=120), *EXACT)[0].split()
    output = finish(mpirun(brisk, ranks, "lmp", "-in", "in.test", *EXACT, "--audit-pairs"))
    assert f"on each of {ranks} ranks" in output
    shared = re.search(r"^@(.*)", output, re.MULTILINE)[1].split()
    assert list(map(float, shared)) == pytest.approx(list(map(float, alone)), rel=1e-7, abs=1e-8)


def test_a_checkpoint_goes_on_with_any_number_of_ranks(brisk):
    couplings = f"tcoupl=V-rescale, {BATHS}, {PISTON}=C-rescale, ref-p=1, compressibility=1e-7, ld-seed=1, nstcomm=5"
    write_inputs(brisk.folder, f"coulombtype=PME, fourierspacing=0.2, dt=0.0005, nsteps=30, {couplings}")
    inputs = ["mdrun", *INPUTS, *EXACT, "-maxwarn", "9"]
    assert brisk.call(*inputs, "-deffnm", "whole").returncode == 0
    finish(mpirun(brisk, 3, *inputs, "-deffnm", "broken", "-nsteps", "11"))
    finish(mpirun(brisk, 8, *inputs, "-deffnm", "broken", "-cpi", "-nsteps", "8"))
    assert brisk.call(*inputs, "-deffnm", "broken", "-cpi").returncode == 0
    whole, broken = (read_edr(brisk.folder / f"{name}.edr")[-1] for name in ("whole", "broken"))
    for term in ("step", "Potential", "Conserved En.", "Pressure", "Volume"):
        assert broken[term] == pytest.approx(whole[term], rel=1e-8)


def test_a_fault_on_one_rank_ends_all_with_one_message(brisk):
    script = FLUID + "fix 1 all nve\ngroup g id 333\nvariable f equal 1e9*(step==9)\nfix 2 g addforce v_f 0 0\nrun 20"
    alone = brisk.error(script, *EXACT)
    output = finish(mpirun(brisk, 4, "lmp", "-in", "in.test", "-screen", "none", *EXACT), status=1)
    assert "atom 333" in alone
    assert (alone in output, output.count("ERROR")) == (True, 1)


def test_a_signal_to_all_ranks_leaves_a_restart_file(brisk):
    (brisk.folder / "in.test").write_text(FLUID + "fix 1 all nve\nrun 100000000")
    process = mpirun(brisk, 2, "lmp", "-in", "in.test")  # The search for a GPU must leave the handlers alone.
    assert any("Step" in line for line in process.stdout)
    for children in Path(f"/proc/{process.pid}/task").glob("*/children"):
        for rank in children.read_text().split():
            os.kill(int(rank), signal.SIGUSR1)
    finish(process, status=128 + signal.SIGUSR1)
    assert len(list(brisk.folder.glob("brisk.*.restart"))) == 1


def test_ranks_deal_out_partitions(brisk):
    (brisk.folder / "in.test").write_text('variable w world a b c\nprint "@$w"')
    finish(mpirun(brisk, 2, "lmp", "-in", "in.test", "-partition", "3x1"))
    for index, value in enumerate("abc"):
        assert f"@{value}" in Path(brisk.folder, f"screen.{index}").read_text()
