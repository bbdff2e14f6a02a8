import gzip

import pytest

ESCAPE = """
boundary f p p
region box block 0 10 0 10 0 10
create_box 1 box
create_atoms 1 single 9 5 5
create_atoms 1 single 2 5 5
mass 1 1
set atom 1 vx 1
fix 1 all nve
thermo 100
"""


def dumped_steps(text):
    return [int(frame.split()[0]) for frame in text.split("ITEM: TIMESTEP\n")[1:]]


def test_an_atom_that_leaves_a_fixed_face_stops_the_run(brisk):
    error = brisk.error(ESCAPE + "run 1000")
    assert "Lost atoms: original 2 current 1. At step 300, atom 1 " in error


def test_lost_atoms_can_be_allowed(brisk):
    screen = brisk.run(ESCAPE + "thermo_modify lost warn\ndump 1 all custom 100 d id\nrun 450")
    assert screen.count("WARNING: Lost atoms: original 2 current 1") == 1
    assert "for 450 steps with 1 atoms" in screen
    dump = (brisk.folder / "d").read_text()
    assert dumped_steps(dump) == [0, 100, 200, 300, 400]
    assert dump.endswith("ITEM: ATOMS id\n2\n")


@pytest.mark.parametrize("start", [2**31 - 5, 2**32 - 5])
def test_steps_pass_the_limits_of_32_bits(brisk, crystal, start):
    script = f"reset_timestep {start}\nfix 1 all nve\nthermo 4\ndump 1 all atom 4 d.gz\nrun 5\nrun 5\nwrite_data at.*"
    screen = brisk.run(crystal + script)
    steps = [start + 1, start + 5, start + 9]
    assert dumped_steps(gzip.decompress((brisk.folder / "d.gz").read_bytes()).decode()) == steps
    assert all(f"\n{step} " in screen for step in steps)
    assert (brisk.folder / f"at.{start + 10}").exists()


def test_only_the_integrated_group_moves_until_unfix(brisk, crystal):
    script = """
        group mobile id 1
        velocity all set 1 0 0 units box
        pair_style none
        fix 1 mobile nve
        run 100
        unfix 1
        run 100
        print "@ $(x[1]:%.9f) $(x[3]-xlat/2:%.9f)"
    """
    assert brisk.printed(crystal + script) == ["0.500000000 0.000000000"]


def test_energies_that_no_run_left_are_computed_on_demand(brisk, crystal):
    script = 'compute each all pe/atom\nprint "@ $(pe:%.9f)"\nrun 0\nprint "@ $(C_each[5]:%.9f)"'
    assert brisk.printed(crystal + script) == ["-6.773368053"] * 2


def test_a_typeset_script_runs_like_a_plain_one(brisk, crystal):
    script = crystal + 'velocity all set -1 0 0\nrun 0\nprint "@ $(etotal)"'
    typeset = "\ufeff" + script.replace("-", "\u2212").replace(" ", "\u00a0").replace("\n", "\r\n")
    typeset = typeset.replace('"', "\u201c", 1).replace('"', "\u201d")
    assert brisk.printed(typeset) == brisk.printed(script) != []


def test_variables_from_files_and_the_environment(brisk, monkeypatch):
    monkeypatch.setenv("BRISK_TEST_VALUE", "4")
    (brisk.folder / "values").write_text("# remark\n1.5\n\n2.5 # last\n")
    script = """
        variable e getenv BRISK_TEST_VALUE
        variable f file values
        label top
        print "@ $(v_e*v_f)" append products
        next f
        jump SELF top
    """
    assert brisk.printed(script) == ["6", "10"]
    assert (brisk.folder / "products").read_text() == "@ 6\n@ 10\n"


def test_pictures_are_passed_over_with_a_warning(brisk, crystal):
    screen = brisk.run(crystal + "dump 1 all image 1 i.*.ppm type type zoom 2\ndump_modify 1 backcolor white\nrun 1")
    assert screen.count("draws no pictures") == 1
