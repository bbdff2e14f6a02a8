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


def test_other_picture_formats_are_passed_over_with_a_warning(brisk, crystal):
    screen = brisk.run(crystal + "dump 1 all image 1 i.*.jpg type type zoom 2\ndump_modify 1 backcolor white\nrun 1")
    assert screen.count("draws only PPM pictures") == 1


def test_a_picture_shows_the_nearer_atom(brisk):
    screen = brisk.run(
        "region box block -5 5 -5 5 -5 5\ncreate_box 2 box\nmass * 1\n"
        "create_atoms 2 single 4 4 0\ncreate_atoms 1 single 0 4 0\n"
        "dump 1 all image 1 i.*.ppm type type size 30 20 view 90 0 shiny 0.5\n"
        "dump_modify 1 backcolor white adiam * 4 pad 2\nrun 1"
    )
    assert screen.count("plain pictures") == 1
    heading, pixels = (brisk.folder / "i.01.ppm").read_bytes().split(b"255\n", 1)
    assert heading == b"P6\n30 20\n"
    assert max(pixels[0::3]) == 0
    lit = [index for index, green in enumerate(pixels[1::3]) if green]
    assert {index % 30 for index in lit} == {17, 18, 19, 20}
    assert {index // 30 for index in lit} == {8, 9, 10, 11}


def test_fix_balance_reports_an_even_load(brisk, crystal):
    script = crystal + 'fix 1 all balance 10 1.1 shift xy 5 1.05\nrun 1\nprint "@ $(f_1) $(f_1[1])"'
    assert brisk.printed(script) == ["1 108"]


@pytest.mark.parametrize("change", ["displace_atoms all random 0.1 0.1 0.1 1", "pair_coeff * * 2 1"])
def test_an_energy_computed_on_demand_follows_later_changes(brisk, crystal, change):
    report = '\nprint "@ $(pe:%.9f)"\n'
    before, after, from_a_run = brisk.printed(crystal + report + change + report + "run 0" + report)
    assert before != after == from_a_run


def test_a_value_computed_on_demand_leaves_those_of_the_last_run_alone(brisk, crystal):
    script = """
        compute each all pe/atom
        compute total all reduce sum c_each
        run 0
        pair_coeff * * 2 1
        print "@ $(c_total/atoms:%.6f) $(pe:%.6f)"
    """
    assert brisk.printed(crystal + script) == ["-13.546736 -6.773368"]


def test_random_columns_are_drawn_once_and_one_after_the_other(brisk, crystal):
    script = (
        "variable r atom random(0,1,5)\nvariable n atom normal(0,1,5)\nwrite_dump all custom d id v_r v_n modify sort 2"
    )
    brisk.run(crystal + script)
    rows = dict(line.split()[:2] for line in (brisk.folder / "d").read_text().splitlines()[9:])
    assert (rows["1"], rows["2"]) == ("0.990169", "0.587215")  # As LAMMPS draws them.
    assert list(rows.values()) == sorted(rows.values(), key=float)


def test_large_files_do_not_depend_on_the_number_of_threads(brisk, crystal):
    script = """
        replicate 6 6 6
        velocity all create 1 1
        variable r atom random(0,1,5)
        write_dump all custom d id element xs yu vz v_r modify sort -5
        write_data w
    """
    written = []
    for threads in "13":
        brisk.run(crystal + script, "--threads", threads)
        written.append([(brisk.folder / name).read_text() for name in "dw"])
    assert written[0] == written[1]
    assert written[0][0].count("\n") == 9 + 108 * 6**3


def test_a_formula_that_fails_leaves_whole_frames_and_the_newest_file(brisk, crystal):
    script = "variable v atom 1/(step-2)\ndump 1 all custom 1 d.* v_v\ndump_modify 1 maxfiles 1\nrun 5"
    assert "has no value" in brisk.error(crystal + script)
    assert [path.name for path in brisk.folder.glob("d.*")] == ["d.1"]


def test_a_data_file_leaves_out_atoms_that_may_be_lost(brisk):
    brisk.run(ESCAPE + "thermo_modify lost ignore\nrun 210\nwrite_data w")
    assert brisk.printed('boundary f p p\nread_data w\nprint "@ $(atoms)"') == ["1"]


def test_thermo_style_says_when_it_undoes_settings(brisk):
    screen = brisk.run("thermo_style one\nthermo_modify norm no\nthermo_style multi\nthermo_style one")
    assert screen.count("WARNING") == screen.count("WARNING: in.test:3: thermo_style undoes") == 1
