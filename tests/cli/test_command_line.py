import os
import pty
import re
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
MELT = "velocity all create 1.44 1\nfix 1 all nve\nthermo_style custom step etotal\n"


def test_version_help_and_info(brisk):
    assert re.fullmatch(r"Brisk \d+\.\d+\.\d+\n", brisk.call("--version").stdout)
    assert "Examples:" in brisk.call("--help").stdout
    assert "-var" in brisk.call("lmp", "-help").stdout
    assert re.search(r"--backend cpu\n +--device 0: ", brisk.call("info").stdout)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("", 2, "Usage"),
        ("lmp -in", 2, "-in needs a value"),
        ("lmp -partition 2x1", 2, "-partition needs -in"),
        ("lmp -partition 2x", 2, "-partition takes"),
        ("lmp -reorder nth 2", 2, '"-reorder"'),
        ("lmp -in absent", 1, 'cannot open "absent"'),
        ("lmp --backend abacus", 2, "abacus"),
        ("lmp --threads 0", 2, "--threads"),
        ("lmp -echo loud", 2, "-echo takes"),
    ],
)
def test_wrong_arguments_are_refused_and_write_nothing(brisk, arguments, status, message):
    result = brisk.call(*arguments.split(), input="")
    assert result.returncode == status
    assert message in result.stderr
    assert not list(brisk.folder.iterdir())


def test_variables_from_the_command_line_win_over_index_defaults(brisk):
    script = 'variable a index 5\nprint "@ $a $b"\nnext b\nprint "@ $b"'
    assert brisk.printed(script, "-var", "a", "-1.5", "-v", "b", "x", "y", "--threads", "1") == ["-1.5 x", "y"]


def test_accelerator_flags_and_suffixes_have_no_effect(brisk, crystal):
    report = 'run 0\nprint "@ $(pe:%.11f)"'
    script = "package kokkos neigh half\n" + crystal.replace("lj/cut", "lj/cut/kk") + "fix 1 all nve/omp\n" + report
    assert brisk.printed(script, *"-k on g 1 -sf kk -pk gpu 1 -nc".split()) == ["-6.77336805325"]


def test_a_script_on_standard_input_can_loop(brisk):
    result = brisk.call("lmp", input="variable i loop 3\nlabel top\nprint n$i\nnext i\njump SELF top\nquit 7\nprint no")
    assert result.returncode == 7
    assert result.stdout.splitlines()[1:-1] == ["n1", "n2", "n3"]


def test_a_typed_line_is_run_at_once(brisk):
    ours, theirs = pty.openpty()
    process = brisk.start("lmp", stdin=theirs)
    try:
        os.write(ours, b"quit 7\n")
        assert process.wait(timeout=60) == 7
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)


def test_a_refused_script_spares_the_last_log(brisk):
    (brisk.folder / "log.lammps").write_text("precious")
    assert '"python"' in brisk.error("python a")
    assert (brisk.folder / "log.lammps").read_text() == "precious"


def test_screen_log_and_echo(brisk):
    assert brisk.run("variable a index 1\nprint v$a\nlog second\nprint w", "-screen", "shown", "-l", "first") == ""
    assert "variable" not in (brisk.folder / "shown").read_text()
    assert (brisk.folder / "first").read_text().splitlines()[2:] == ["print v$a", "print v1", "v1", "log second"]
    assert (brisk.folder / "second").read_text().startswith("print w\nw\n")
    assert "print v\nv\n" in brisk.run("print v", "-echo", "screen", "-log", "none")
    assert not (brisk.folder / "log.lammps").exists()


def test_the_log_cannot_overwrite_the_script(brisk):
    assert "overwritten" in brisk.error("print a\n", "-log", "./in.test")
    assert (brisk.folder / "in.test").read_text() == "print a\n"


@pytest.mark.parametrize("precision", ["mixed", "double"])
def test_run_options_reach_the_engine_and_the_summary_follows(brisk, crystal, precision):
    options = ["--backend", "cpu", "--threads", "1", "--precision", precision, "--audit-pairs"]
    screen = brisk.run(crystal + MELT + "run 20", *options)
    assert re.search(rf"Back end +: cpu.*{precision} precision", screen)
    assert re.search(r"Loop time of \S+ on 1 procs for 20 steps with 108 atoms", screen)
    assert re.search(r"Performance: \S+ tau/day, \S+ timesteps/s, \S+ [kM]?atom-step/s", screen)
    assert "Timing breakdown" in screen
    assert "none missed" in screen
    assert "\r" not in screen


def test_a_terminal_gets_a_progress_line(brisk, crystal):
    ours, theirs = pty.openpty()
    (brisk.folder / "in.test").write_text(crystal + MELT + "run 1000000000")
    process = brisk.start("lmp", "-in", "in.test", stdout=theirs, stderr=theirs)
    os.close(theirs)
    try:
        shown = b""
        while b" left" not in shown:
            shown += os.read(ours, 4096)
    finally:
        process.kill()
        process.wait()
        os.close(ours)
    assert re.search(rb"\d+ of 1000000000 steps \(0%\), \S+ steps/s, \d+:\d\d:\d\d left", shown)


def test_the_argon_example_melts(brisk):
    screen = brisk.run((EXAMPLES / "argon-melt" / "in.melt").read_text(), "-v", "cells", "6", "-v", "steps", "2000")
    assert abs(float(re.search(r"fell from 1 to (\S+),", screen)[1])) < 0.2
    assert (brisk.folder / "argon.xyz").read_text().count("\nAr ") == 3 * 864
