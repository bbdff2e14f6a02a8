"""Independent runs side by side in one process."""

from gromacs_cases import INPUTS, write_inputs

ONE_THREAD = ["--backend", "cpu", "--threads", "1"]


def test_each_folder_gets_the_outputs_of_a_run_of_its_own(brisk):
    for name, step in (("a", 0.0004), ("b", 0.0005), ("bad", 0.05)):
        (brisk.folder / name).mkdir()
        write_inputs(brisk.folder / name, f"coulombtype=PME, fourierspacing=0.3, nsteps=200, dt={step}")
    inputs = ["mdrun", *INPUTS, *ONE_THREAD, "-maxwarn", "9", "-deffnm", "md"]
    result = brisk.call(*inputs, "-nsteps", "120", "-multidir", "a", "bad", "b")
    assert result.returncode == 1
    assert "bad: ERROR: " in result.stderr
    assert brisk.call(*inputs, "-cpi", "-multidir", "a", "b").returncode == 0
    write_inputs(brisk.folder, "coulombtype=PME, fourierspacing=0.3, nsteps=200, dt=0.0005")
    assert brisk.call(*inputs).returncode == 0
    alone, a, b = ((brisk.folder / name / "md.trr").read_bytes() for name in (".", "a", "b"))
    assert alone == b != a
    assert "twice" in brisk.call(*inputs, "-multidir", "a", "./a/").stderr


def test_partitions_have_their_own_values_and_logs(brisk, crystal):
    script = crystal + 'fix 1 all nve\nvelocity all create $t 1\nrun 50\nprint "@ $t $(pe:%.17g)"\n'
    brisk.run(
        f"variable t world 1 2 3\n{script}partition yes 2* print '@ later'", "-partition", "2x4", "1", *ONE_THREAD
    )
    for index in range(3):
        expected = brisk.printed(script, "-var", "t", str(index + 1), *ONE_THREAD) + ["later"] * (index > 0)
        lines = (brisk.folder / f"log.lammps.{index}").read_text().splitlines()
        assert [line[2:] for line in lines if line.startswith("@")] == expected


def test_partitions_share_out_a_universe_variable(brisk):
    script = 'variable u uloop 7\nlabel again\nprint "@ $u" universe yes\nnext u\njump SELF again'
    assert sorted(brisk.printed(script, "-p", "3x1", "-plog", "none")) == list("1234567")
    assert "fewer values than the 8 partitions" in brisk.error(script, "-p", "8x1")
    assert "so 1, not 2" in brisk.error("variable w world a b")
