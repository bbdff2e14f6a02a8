import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from gromacs_cases import BATHS, INPUTS, STEPS, write_inputs
from gromacs_files import read_edr, read_gro_positions, read_trr

EXAMPLE = Path(__file__).parents[2] / "examples" / "water"
QUIET = "nstfout=0, nstcalcenergy=100, nstcomm=100"


def run(brisk, settings, *arguments, **options):
    write_inputs(brisk.folder, settings)
    return brisk.mdrun(*INPUTS, *arguments, **options)


def refusal(brisk, settings, *arguments, **options):
    write_inputs(brisk.folder, settings)
    result = brisk.call("mdrun", *INPUTS, *arguments, **options)
    assert result.returncode != 0
    assert not (brisk.folder / "md.log").exists()
    return result.stderr


def with_backups(count):
    return {"env": {**os.environ, "GMX_MAXBACKUP": str(count)}}


def test_outputs_have_the_usual_names(brisk):
    write_inputs(brisk.folder, f"{STEPS}, nstxout-compressed=5")
    before = set(os.listdir(brisk.folder))
    assert brisk.call("mdrun", "-f", "-n", "-e", "run.1", "-co", "last.pdb").returncode == 0
    written = set(os.listdir(brisk.folder)) - before
    assert written == {"md.log", "run.1.edr", "traj.trr", "traj_comp.xtc", "last.pdb", "state.cpt"}


def test_existing_files_are_backed_up(brisk):
    for name in ("out.log", "out.gro", "#out.gro.1#"):
        (brisk.folder / name).write_text(f"old {name}")
    run(brisk, STEPS)
    assert (brisk.folder / "#out.log.1#").read_text() == "old out.log"
    assert (brisk.folder / "#out.gro.1#").read_text() == "old #out.gro.1#"
    assert (brisk.folder / "#out.gro.2#").read_text() == "old out.gro"
    run(brisk, STEPS, **with_backups(-1))
    assert not (brisk.folder / "#out.log.2#").exists()


def test_an_output_that_cannot_be_written_stops_the_run_before_it_starts(brisk):
    for name in ("confout.gro", "#confout.gro.1#"):
        (brisk.folder / name).write_text("old")
    assert "GMX_MAXBACKUP" in refusal(brisk, STEPS, **with_backups(1))
    assert 'cannot write "missing/last.gro"' in refusal(brisk, STEPS, "-co", "missing/last")


def test_a_full_disk_fails_the_run(brisk):
    write_inputs(brisk.folder, STEPS)
    (brisk.folder / "traj.trr").symlink_to("/dev/full")
    result = brisk.call("mdrun", *INPUTS)
    assert result.returncode == 1
    assert 'cannot write "traj.trr"' in result.stderr


def test_each_output_keeps_its_own_interval(brisk):
    run(brisk, f"{STEPS}, nsteps=23, nstxout=7, nstvout=14, nstfout=11, nstenergy=10, nstlog=20")
    parts = {
        frame["step"]: "".join(name for name in "xvf" if frame[name]) for frame in read_trr(brisk.folder / "out.trr")
    }
    assert parts == {0: "xvf", 7: "x", 11: "f", 14: "xv", 21: "x", 22: "f"}
    assert [frame["step"] for frame in read_edr(brisk.folder / "out.edr")] == [0, 10, 20, 23]
    assert re.findall(r"Step +Time\n +(\d+)", (brisk.folder / "out.log").read_text()) == ["0", "20", "23"]


def test_sums_and_averages_cover_every_sample(brisk):
    run(brisk, f"{STEPS}, nsteps=20, nstenergy=5")
    samples = [frame["Potential"] for frame in read_edr(brisk.folder / "out.edr")]
    run(brisk, f"{STEPS}, nsteps=20, nstenergy=20")
    last = read_edr(brisk.folder / "out.edr")[-1]
    assert last["samples"] == 4
    assert last["sums"]["Potential"] == pytest.approx(sum(samples[1:]), rel=1e-5)
    averages = (brisk.folder / "out.log").read_text().split("Statistics over 21 steps using 5 frames")[1]
    assert min(abs(float(number) - sum(samples) / 5) for number in re.findall(r"\S+e[-+]\d+", averages)) < 1e-3


def test_annealing_steers_each_bath(brisk):
    points = "annealing-npoints=2 3, annealing-time=0 0.01 0 0.004 0.008, annealing-temp=100 500 200 400 200"
    baths = f"tcoupl=Berendsen, {BATHS}, tau-t=0.001 0.001, annealing=single periodic, {points}"
    run(brisk, f"{STEPS}, nsteps=20, nstenergy=2, {baths}", "-maxwarn", "9")
    frames = {frame["step"]: frame for frame in read_edr(brisk.folder / "out.edr")}
    assert frames[6]["T-Chains"] == pytest.approx(320, abs=30)
    assert frames[20]["T-Chains"] == pytest.approx(500, abs=30)
    assert [frames[step]["T-Others"] for step in (10, 14, 18)] == pytest.approx([275, 325, 275], abs=30)


def test_steps_past_32_bits(brisk):
    first = 2**32 - 6
    run(brisk, f"{STEPS}, init-step={first}, nstenergy=5, nstxout-compressed=5")
    assert [frame["step"] - first for frame in read_edr(brisk.folder / "out.edr")] == [0, 5, 10]


def test_molecules_are_whole_in_the_last_configuration(brisk):
    def longest_bond(name):
        chain = read_gro_positions(brisk.folder / name)[22:32]
        return max(
            abs(a - b)
            for first, second in zip(chain, chain[1:], strict=False)
            for a, b in zip(first, second, strict=True)
        )

    run(brisk, STEPS)
    assert longest_bond("conf.gro") > 2
    assert longest_bond("out.gro") < 0.17


def test_a_run_goes_on_from_a_trajectory(brisk):
    settings = f"{STEPS}, nstxout=10, nstvout=10, comm-mode=None"
    run(brisk, f"{settings}, nsteps=20", "--precision", "double")
    whole = read_edr(brisk.folder / "out.edr")[-1]
    (brisk.folder / "out.trr").rename(brisk.folder / "whole.trr")
    run(brisk, f"{settings}, continuation=yes", "-t", "whole", "-time", "0.01", "--precision", "double")
    rest = read_edr(brisk.folder / "out.edr")[-1]
    for term in ("Potential", "Kinetic En."):
        assert rest[term] == pytest.approx(whole[term], rel=1e-8)


def test_a_run_goes_on_from_the_velocities_of_its_last_configuration(brisk):
    run(brisk, STEPS, "-co", "first.g96")
    last = read_edr(brisk.folder / "out.edr")[-1]
    write_inputs(brisk.folder, f"{STEPS}, continuation=yes")
    brisk.mdrun("-f", "-c", "first")
    assert read_edr(brisk.folder / "out.edr")[0]["Total Energy"] == pytest.approx(last["Total Energy"], abs=0.01)


@pytest.mark.parametrize(("name", "error"), [("out.trr", 0.01), ("out.xtc", 0.1)])
def test_a_rerun_gives_the_energies_of_the_run(brisk, name, error):
    run(brisk, f"{STEPS}, nstxout=5, nstenergy=5, nstxout-compressed=5, compressed-x-precision=1e6")
    assert brisk.call("mdrun", *INPUTS, "-rerun", name, "-deffnm", "again").returncode == 0
    first, second = (read_edr(brisk.folder / path) for path in ("out.edr", "again.edr"))
    assert [frame["time"] for frame in second] == pytest.approx([0, 0.005, 0.01])
    assert [frame["Potential"] for frame in second] == pytest.approx([frame["Potential"] for frame in first], abs=error)
    assert "Kinetic En." not in second[0]


def test_a_rerun_takes_text_frames_and_names_bad_ones(brisk):
    write_inputs(brisk.folder, "nstfout=0")
    (brisk.folder / "frames.gro").write_text(2 * (brisk.folder / "conf.gro").read_text())
    brisk.mdrun(*INPUTS, "-rerun", "frames", "-rerunvsite")
    assert [frame["step"] for frame in read_edr(brisk.folder / "out.edr")] == [0, 1]
    assert (
        "has 1029 atoms, but the topology has 120"
        in brisk.call("mdrun", *INPUTS, "-rerun", EXAMPLE / "conf.gro").stderr
    )


def test_a_truncated_trajectory_is_named(brisk):
    run(brisk, f"{STEPS}, nstxout=5, nstvout=5")
    (brisk.folder / "cut.trr").write_bytes((brisk.folder / "out.trr").read_bytes()[:-100])
    assert "cut.trr: frame 3: " in refusal(brisk, STEPS, "-t", "cut.trr")


@pytest.mark.parametrize("method", ["steep", "cg", "l-bfgs"])
def test_minimisers_reach_the_tolerance(brisk, method):
    screen = run(brisk, f"integrator={method}, nsteps=3000, emtol=150, nstfout=0, coulombtype=Reaction-Field", "-v")
    assert re.search(r"converged to Fmax < 150 in \d+ steps", screen)
    assert float(re.search(r"Maximum force += +(\S+)", screen)[1]) < 150
    energies = [frame["Potential"] for frame in read_edr(brisk.folder / "out.edr")]
    assert energies == sorted(energies, reverse=True)
    assert float(re.search(r"Potential Energy += +(\S+)", screen)[1]) == pytest.approx(energies[-1], rel=1e-6)
    assert len(read_trr(brisk.folder / "out.trr")[-1]["x"]) == 360


def test_the_timing_can_leave_out_a_warm_up(brisk):
    screen = run(
        brisk, STEPS, "-nsteps", "40", "-resethway", "-noconfout", "-nb", "gpu", "-dd", "1", "1", "1", "-notunepme"
    )
    assert re.search(r"Performance: +\d", screen)
    assert "of 20 steps" in (brisk.folder / "out.log").read_text()
    assert not (brisk.folder / "out.gro").exists()


def assert_stopped_in_good_order(folder):
    step = read_edr(folder / "out.edr")[-1]["step"]
    assert (folder / f"out_step{step}.gro").exists()
    assert not (folder / "out.gro").exists()
    assert "A V E R A G E S" in (folder / "out.log").read_text()


def test_a_time_limit_ends_an_endless_run(brisk):
    run(brisk, f"{STEPS}, {QUIET}, tcoupl=V-rescale, {BATHS}", "-nsteps", "-1", "-maxh", "0.00003")
    assert_stopped_in_good_order(brisk.folder)


def test_a_signal_ends_an_endless_run(brisk):
    write_inputs(brisk.folder, f"{STEPS}, {QUIET}, tcoupl=V-rescale, {BATHS}, nsteps=-1")
    log = brisk.folder / "out.log"
    with brisk.start("mdrun", *INPUTS, "-deffnm", "out", "-maxh", "0.01", stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (log.exists() and "Energies" in log.read_text()):
            time.sleep(0.01)
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    assert_stopped_in_good_order(brisk.folder)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-multidir", "a", "b"], '"a" is not a folder'),
        (["-replex", "100"], "-replex is not supported"),
        (["-cpi"], "GROMACS wrote this checkpoint"),
        (["-t", "state.cpt"], "gmx trjconv -f state.cpt"),
        (["-s", "topol.tpr"], "-s and -f cannot both be given"),
        (["-nstep", "5"], 'did you mean "-nsteps"'),
        (["-nsteps", "many"], "-nsteps takes a whole number"),
        (["-x", "out.tng"], "-x takes .xtc"),
        (["-rerun", "missing"], 'cannot read "missing.xtc"'),
    ],
)
def test_bad_flags_are_named(brisk, arguments, message):
    (brisk.folder / "state.cpt").write_bytes((171817).to_bytes(4, "big"))
    assert message in refusal(brisk, STEPS, *arguments)


def test_warnings_stop_a_run_unless_allowed(brisk):
    assert "-maxwarn 1" in refusal(brisk, f"{STEPS}, nstfoot=1")
    assert "nstfoot" in run(brisk, f"{STEPS}, nstfoot=1", "-maxwarn", "1")


def test_check_lists_everything_in_one_go(brisk):
    write_inputs(brisk.folder, "integrator=bd, free-energy=yes, comm-mode=Angular, dt=fast")
    with open(brisk.folder / "topol.top", "a") as topology:
        topology.write("45 470 6 0.9 50\n")
    (brisk.folder / "in.test").write_text("units lj\npair_style reaxff NULL\n")
    result = brisk.call("check", "grompp.mdp", "topol.top", "conf.gro", "in.test")
    assert result.returncode == 1
    for text in ("integrator = bd", "free-energy", "comm-mode = Angular", "fast", "470", "in.test:2"):
        assert text in result.stdout
    assert "comm-mode = Angular" in brisk.call("check", "grompp.mdp").stdout


@pytest.mark.parametrize("arguments", [["."], INPUTS, ["topol.top"], ["conf.gro", "index.ndx", "grompp.mdp"]])
def test_check_passes_a_good_input_and_writes_nothing(brisk, arguments):
    write_inputs(brisk.folder, STEPS)
    before = os.listdir(brisk.folder)
    result = brisk.call("check", *arguments)
    assert result.returncode == 0, result.stdout
    assert os.listdir(brisk.folder) == before


def test_the_example_runs(brisk):
    shutil.copytree(EXAMPLE, brisk.folder, dirs_exist_ok=True)
    assert "converged to Fmax" in brisk.mdrun("-f", "em.mdp", "-co", "em.gro", "-nt", "1")
    brisk.mdrun("-f", "npt.mdp", "-c", "em.gro", "-nsteps", "500", "-nt", "1")
    last = read_edr(brisk.folder / "out.edr")[-1]
    assert 900 < last["Density"] < 1050
    assert -50 < last["Potential"] / 343 < -40
