"""Checkpoints of brisk mdrun."""

import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from gromacs_cases import BATHS, INPUTS, PISTON, write_inputs
from gromacs_files import read_edr, read_trr

CHECKPOINTS = Path(__file__).parent / "checkpoints"
CPU = ["--backend", "cpu", "--threads", "1"]
COMMON = (
    "dt=0.0005, coulombtype=Reaction-Field, nstfout=0, nstcalcenergy=10, nstcomm=10, nstenergy=70, nstxout=130, "
    f"nstvout=130, nstxout-compressed=110, ld-seed=42, {BATHS}, nsttcouple=5"
)
BOX = "ref-p=1, compressibility=1e-7"
NOISY = f"{COMMON}, tcoupl=V-rescale, {PISTON}=C-rescale, {BOX}, verlet-buffer-tolerance=0.005, nstlist=10"
EXTENDED = f"{COMMON}, tcoupl=Nose-Hoover, {PISTON}=Parrinello-Rahman, {BOX}"
SUFFIXES = ("edr", "trr", "xtc", "gro")


def command(name, *arguments):
    return ["mdrun", *INPUTS, *CPU, "-deffnm", name, "-maxwarn", "9", *arguments]


def run(brisk, name, *arguments, status=0, **options):
    result = brisk.call(*command(name, *arguments), **options)
    assert result.returncode == status, result.stderr
    return result.stderr


def assert_same_outputs(folder):
    for suffix in SUFFIXES:
        assert (folder / f"broken.{suffix}").read_bytes() == (folder / f"whole.{suffix}").read_bytes(), suffix


def wait_for(path, process):
    while process.poll() is None and not path.exists():
        time.sleep(0.002)


@pytest.mark.parametrize(
    "settings",
    [
        NOISY,
        EXTENDED,
        f"{COMMON}, integrator=sd, coulombtype=PME, fourierspacing=0.3",
        f"{COMMON}, integrator=md-vv, tcoupl=Nose-Hoover, constraints=all-bonds, init-step=4871",
    ],
)
def test_restarts_at_prime_steps_give_the_bits_of_one_run(brisk, settings):
    write_inputs(brisk.folder, f"{settings}, nsteps=300")
    run(brisk, "whole")
    assert "starts from its beginning" in run(brisk, "broken", "-cpi", "-nsteps", "53")
    run(brisk, "broken", "-cpi", "-nsteps", "76")
    run(brisk, "broken", "-cpi", "-nsteps", "82")
    for _ in range(2):  # Once more does no harm.
        assert "bit for bit" in run(brisk, "broken", "-cpi")
        assert_same_outputs(brisk.folder)
    averages = [(brisk.folder / f"{name}.log").read_text().split("A V E R A G E S")[1:] for name in ("whole", "broken")]
    assert [part.split("Wrote the last")[0] for part in averages[1]] == [averages[0][0].split("Wrote the last")[0]]


def test_kills_at_random_moments_lose_and_double_nothing(brisk):
    write_inputs(brisk.folder, f"{NOISY}, init-step=3500, nsteps=3000")
    run(brisk, "whole")
    chance = random.Random(1)
    for _ in range(20):
        with brisk.start(*command("broken", "-cpi", "-cpt", "0"), stderr=subprocess.PIPE, text=True) as process:
            assert any(line.startswith("Running on") for line in process.stderr)
            time.sleep(chance.uniform(0, 0.02))
            process.kill()
    run(brisk, "broken", "-cpi")
    assert_same_outputs(brisk.folder)


def test_a_signal_leaves_a_checkpoint_and_a_second_run_is_kept_out(brisk):
    write_inputs(brisk.folder, f"{NOISY}, nsteps=-1")
    with brisk.start(*command("broken", "-maxh", "0.02"), stderr=subprocess.DEVNULL) as process:
        wait_for(brisk.folder / "broken.xtc", process)
        refusal = brisk.call(*command("other", "-e", "broken.edr")).stderr
        process.send_signal(signal.SIGUSR1)
    assert '"broken.edr" is being written already' in refusal
    assert not (brisk.folder / "other.log").exists()
    assert process.returncode == 128 + signal.SIGUSR1
    step = read_edr(brisk.folder / "broken.edr")[-1]["step"]
    run(brisk, "broken", "-cpi", "-nsteps", "9")
    run(brisk, "whole", "-nsteps", str(step + 9))
    assert_same_outputs(brisk.folder)


def test_a_damaged_checkpoint_gives_way_to_the_previous_one(brisk):
    write_inputs(brisk.folder, f"{EXTENDED}, nsteps=200")
    run(brisk, "whole")
    run(brisk, "broken", "-nsteps", "140", "-cpt", "0")
    checkpoint = brisk.folder / "broken.cpt"
    checkpoint.write_bytes(checkpoint.read_bytes()[:-9] + bytes(9))
    run(brisk, "broken", "-cpi")
    assert "The previous checkpoint is used" in (brisk.folder / "broken.log").read_text()
    assert_same_outputs(brisk.folder)
    for name in ("broken.cpt", "broken_prev.cpt"):
        (brisk.folder / name).write_bytes((brisk.folder / name).read_bytes()[:500])
    assert "cut short" in run(brisk, "broken", "-cpi", status=1)
    assert_same_outputs(brisk.folder)


def test_only_a_runs_own_outputs_are_appended_to(brisk):
    write_inputs(brisk.folder, f"{EXTENDED}, nsteps=260")
    run(brisk, "md", "-nsteps", "130")
    (brisk.folder / "md.xtc").write_bytes(bytes(99999))
    assert 'cannot append to "md.xtc"' in run(brisk, "md", "-cpi", status=1)
    assert (brisk.folder / "md.xtc").stat().st_size == 99999
    run(brisk, "md", "-cpi", "-noappend", "--precision", "double")
    assert [frame["step"] for frame in read_trr(brisk.folder / "md.part0002.trr")] == [130, 260]
    assert "cannot read it" in run(brisk, "md", "-cpi", "none", "-append", status=1)


def test_a_new_run_backs_up_an_old_checkpoint_and_may_start_from_it(brisk):
    write_inputs(brisk.folder, f"{EXTENDED}, nsteps=130, continuation=yes")
    run(brisk, "md")
    last = read_edr(brisk.folder / "md.edr")[-1]
    run(brisk, "md", "-t", "md.cpt")
    assert (brisk.folder / "#md.cpt.1#").exists()
    first = read_edr(brisk.folder / "md.edr")[0]
    assert last["Box-Vel-XX"] != 0
    for term in ("Potential", "Kinetic En.", "Box-Vel-XX"):
        assert first[term] == pytest.approx(last[term], rel=1e-3)


@pytest.mark.parametrize("limit", [4000, 30000])
def test_a_file_size_limit_fails_the_run_and_spares_its_checkpoint(brisk, limit):
    write_inputs(brisk.folder, f"{NOISY}, nsteps=1400")
    run(brisk, "whole")
    run(brisk, "broken", "-nsteps", "3")
    limited = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))}
    assert "File too large" in run(brisk, "broken", "-cpi", "-cpt", "0", status=1, **limited)
    assert not list(brisk.folder.glob("*.partial"))
    run(brisk, "broken", "-cpi")
    assert_same_outputs(brisk.folder)


@pytest.mark.parametrize("suffix", [*SUFFIXES, "log", "cpt"])
def test_a_full_disk_at_any_writer_fails_the_run(brisk, suffix):
    write_inputs(brisk.folder, f"{NOISY}, nsteps=1")
    (brisk.folder / f"md.{suffix}").symlink_to("/dev/full")
    assert f'cannot write "md.{suffix}"' in run(brisk, "md", status=1)


def test_a_fault_saves_the_last_good_frame(brisk):
    write_inputs(brisk.folder, f"{COMMON}, nsteps=1000, dt=0.01")
    message = run(brisk, "md", status=1)
    step = int(message.split("ERROR: step ")[1].split(":")[0])
    assert f"of step {step - 1}, is in md_step{step - 1}.gro" in message
    assert "nan" not in (brisk.folder / f"md_step{step - 1}.gro").read_text()
    assert not (brisk.folder / "md.gro").exists()


def test_a_checkpoint_of_version_1_still_opens_on_another_back_end(brisk):
    write_inputs(brisk.folder, f"{EXTENDED}, nsteps=30")
    run(brisk, "whole", "--precision", "double")
    for suffix in ("cpt", "edr", "log"):
        shutil.copy(CHECKPOINTS / f"version1.{suffix}", brisk.folder)
    write_inputs(brisk.folder, f"{EXTENDED}, nsteps=30, nstxout=0, nstvout=0, nstxout-compressed=0")
    result = brisk.call("mdrun", *INPUTS, "-deffnm", "version1", "-maxwarn", "9", "-cpi", "--backend", "reference")
    assert "at step 23" in result.stderr
    resumed, whole = (read_edr(brisk.folder / f"{name}.edr")[-1] for name in ("version1", "whole"))
    for term in ("step", "samples", "Potential", "Conserved En.", "Box-Vel-XX", "T-Chains"):
        assert resumed[term] == pytest.approx(whole[term], rel=1e-5)
