"""write_restart, read_restart and restart."""

import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CPU = ("--backend", "cpu", "--threads", "1")
REPORT = """\
thermo_style custom step time pe ke press vol ecouple
run 0
print "@ $(step) $(time:%.17g) $(pe:%.17g) $(ke:%.17g) $(press:%.17g) $(vol:%.17g) $(ecouple:%.17g)"
"""


def numbers(lines):
    return [float(word) for line in lines for word in line.split()]


@pytest.mark.parametrize(
    "fixes",
    [
        "fix 1 all nve",
        "fix 1 all nvt temp 1 1 0.2",
        "fix 1 all npt temp 1 1 0.2 aniso 1 1 2",
        "fix 1 all nve\nfix 2 all langevin 1 1 0.5 7",
        "fix 1 all nve\nfix 2 all temp/csvr 1 1 0.1 7\nfix 3 all spring/self 5",
        "fix 1 all move wiggle 0.1 NULL NULL 0.3 units box",
    ],
)
def test_a_restart_at_a_prime_step_goes_on_bit_for_bit(brisk, crystal, fixes):
    end = "write_dump all custom {} id x y z ix vx vy vz modify format float %.17g\n" + REPORT
    start = crystal + f"velocity all create 2 1\n{fixes}\nrestart 37 save\nrun 70\n"
    unbroken = brisk.printed(start + end.format("a"), *CPU)
    resumed = brisk.printed(f"read_restart save.*\n{fixes}\nrun 70 upto\n" + end.format("b"), *CPU)
    assert resumed == unbroken
    assert (brisk.folder / "a").read_text() == (brisk.folder / "b").read_text()


def test_state_goes_only_to_a_fix_of_the_same_id(brisk, crystal):
    brisk.run(crystal + "velocity all create 2 1\nfix 1 all nvt temp 1 1 0.2\nrun 20\nwrite_restart save")
    screen = brisk.run("read_restart save\nfix 2 all nvt temp 1 1 0.2\n" + REPORT)
    assert "state of fix 1 nvt is not used" in screen
    assert numbers([screen.split("@")[1].splitlines()[0]])[-1] == 0


MOLECULES = """\
units real
atom_style full
boundary p p sm
read_data chains.data nocoeff
pair_style lj/cut/coul/cut 4 5
pair_modify mix arithmetic shift yes
pair_coeff * * 0.01 0.9 3
pair_coeff 1 1 0.02 0.8 3.5 4.5
bond_style hybrid harmonic morse
bond_coeff * harmonic 3 1.1
bond_coeff 1 morse 2 1.5 1.0
angle_style cosine/squared
angle_coeff * 2 110
special_bonds lj 0 0.25 0.5 coul 0 0 0.8 dihedral yes
group odd id 1:99:2
group none empty
timestep 0.25
reset_timestep 5000000000 time 3
"""
GROUPS = 'print "@ $(count(odd)) $(count(none)) $(xcm(odd,z):%.17g) $(dt) $(bonds)"\n'


def test_settings_groups_and_force_field_come_back(brisk):
    shutil.copy(HERE / "peer/chains.data", brisk.folder)
    first = brisk.printed(MOLECULES + "write_restart save.%\n" + REPORT + GROUPS, *CPU)
    assert brisk.printed("read_restart save.%\n" + REPORT + GROUPS, *CPU) == first


def test_a_file_of_version_1_still_opens(brisk):
    script = f"read_restart {HERE}/checkpoints/version1.restart\nfix 1 all nvt temp 300 300 10\n" + REPORT + GROUPS
    expected = (HERE / "checkpoints/version1.restart.expected").read_text().splitlines()
    assert numbers(brisk.printed(script, *CPU)) == pytest.approx(numbers(expected), rel=1e-9)


def test_two_series_and_the_latest_file(brisk, crystal):
    brisk.run(crystal + "fix 1 all nve\nrestart 4 n*.bin\nrestart 3 a b\nrun 12\nrestart 0\nrun 12")
    assert sorted(path.name for path in brisk.folder.glob("n*")) == ["n12.bin", "n4.bin", "n8.bin"]
    steps = [brisk.printed(f'read_restart {name}\nprint "@ $(step)"') for name in ("a", "b", "n*.bin")]
    assert steps == [["9"], ["12"], ["12"]]


def test_foreign_and_damaged_files_are_refused(brisk, crystal):
    (brisk.folder / "theirs").write_bytes(b"LammpS RestartT\0" + bytes(99))
    assert "lmp -restart2data theirs" in brisk.error("read_restart theirs")
    brisk.run(crystal + "write_restart save")
    (brisk.folder / "short").write_bytes((brisk.folder / "save").read_bytes()[:-1])
    assert "cut short" in brisk.error("read_restart short")
    assert "no file matches" in brisk.error("read_restart save.*")


def start_endless_run(brisk, crystal):
    script = "velocity all create 2 1\nfix 1 all nve\ndump 1 all atom 9999 dump\nrun 0\nrun 999999999"
    (brisk.folder / "in.endless").write_text(crystal + script + "\nprint never")
    process = brisk.start("lmp", "-in", "in.endless", *CPU, stdout=subprocess.PIPE, text=True)
    assert any(line.startswith("Loop time") for line in process.stdout)
    return process


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGUSR1])
def test_a_signal_stops_the_script_with_a_restart_file(brisk, crystal, number):
    process = start_endless_run(brisk, crystal)
    process.send_signal(number)
    screen = process.communicate(timeout=60)[0]
    assert process.returncode == 128 + number
    assert "never" not in screen
    [step] = brisk.printed('read_restart brisk.*.restart\nprint "@ $(step)"')
    assert f"stopped at step {step};" in screen


def test_two_runs_cannot_write_one_dump(brisk, crystal):
    process = start_endless_run(brisk, crystal)
    try:
        assert "being written already" in brisk.error(crystal + "dump 1 all atom 1 dump\nrun 0", "-log", "none")
        assert (brisk.folder / "dump").read_text().startswith("ITEM: TIMESTEP\n0\n")
    finally:
        process.kill()
        process.communicate()


def test_a_fault_saves_the_last_good_frame(brisk, crystal):
    message = brisk.error(crystal + "velocity all create 3 1\nfix 1 all nve\ntimestep 0.05\nrun 1000", *CPU)
    step = int(message.split("step ")[1].split(":")[0])
    assert f"of step {step - 1}, is in brisk.{step - 1}.data" in message
    assert brisk.printed(f'pair_style lj/cut 2.5\nread_data brisk.{step - 1}.data\nprint "@ $(atoms)"') == ["108"]


def test_a_fault_at_the_start_spares_an_old_dump(brisk, crystal):
    (brisk.folder / "dump").write_text("old")
    assert "step 0" in brisk.error(crystal + "create_atoms 1 single 0 0 0\ndump 1 all atom 1 dump\nrun 1")
    assert (brisk.folder / "dump").read_text() == "old"


def test_a_failed_write_spares_the_last_restart_file(brisk, crystal):
    brisk.run(crystal + "write_restart a")
    limited = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))}
    assert "File too large" in brisk.error(crystal + "fix 1 all nve\nrestart 2 a b\nrun 9", **limited)
    assert brisk.printed('read_restart a\nprint "@ $(step)"') == ["0"]
