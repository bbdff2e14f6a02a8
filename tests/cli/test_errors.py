"""Bad or unsupported input gets one clear message and a non-zero exit."""

import resource

import pytest


def test_a_message_shows_place_problem_and_remedy(brisk, crystal):
    message = brisk.error(crystal + "mass 1 &\n 1,5")
    assert message == (
        'ERROR: in.test:8: mass: the mass must be a number, but is "1,5"\n'
        "    mass 1  1,5\n"
        "            ^^^ write decimals with a point: 1.5\n"
    )
    assert message in (brisk.folder / "log.lammps").read_text()


def test_all_that_is_unsupported_is_named_before_anything_runs(brisk, crystal):
    (brisk.folder / "later").write_text("pair_style reaxff NULL\n")
    script = crystal + "run 1000000000\nfix 1 all qeq/fire\nthermo_styl one\ncreate_atoms 1 box mesh 1\ninclude later"
    result = brisk.attempt(script)
    assert result.returncode == 1
    assert "Created" not in result.stdout
    for part in ["in.test:9:", '"qeq/fire"', "in.test:10:", '"thermo_style"', "in.test:11:", "later:1:", '"reaxff"']:
        assert part in result.stderr


def test_a_file_that_is_no_script_gets_a_short_answer(brisk):
    assert len(brisk.error("".join(f"{n} 1 0.5 0.5 0.5\n" for n in range(100_000))).splitlines()) < 200


def test_unsupported_lines_that_are_never_reached_do_no_harm(brisk):
    script = """
        if 0 then "python a"
        if 1 then "jump SELF past"
        python b
        label past
        print @done
        quit
        python c
    """
    assert brisk.printed(script) == ["done"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("units real", "put this before create_box"),
        ("mass 3 1", "must be from 1 to 2, but is 3"),
        ("mass 1 1 1", "one word too many"),
        ("run 1e3", "write 1000"),
        ("reset_timestep 9\nrun 5 upto", "would end at step 5"),
        ("velocity all create 1 0", "the random seed must be from 1"),
        ("velocity all scale 1", "temperature of these 108 atoms is zero"),
        ("group solid empty\nvelocity soild zero linear", 'the nearest name is "solid"'),
        ("set type 1 charge 1", "atom_style atomic has no charges"),
        ("region box sphere 0 0 0 1", "in use already"),
        ("replicate 1000 1000 1000", "the limit is 2147483647"),
        ("lattice sc 1e15\ncreate_atoms 1 box", "check the lattice's scale"),
        ("lattice fcc 1 orient x 1 1 0", "right angles"),
        ("print ${absent}", 'there is no variable "absent"'),
        ("print $(sqrt(-1))", "sqrt(-1), which has no value"),
        ("print $(1/0)", "1 / 0, which has no value"),
        ("print $(2*(1+1)", "never closed"),
        ("print $(x)", "a value for each atom"),
        ("print $(x[200])", "no atom has that ID"),
        ("print $(c_thermo_temp[7])", "has 6 element(s)"),
        ("print $(" + "(" * 5000 + "1" + ")" * 5000 + ")", "nests more than 200 deep"),
        ("variable a equal v_b\nvariable b equal v_a\nprint $a", "v_a depends on itself"),
        ('variable a index "$a"\nprint $a', "does a variable hold itself"),
        ("variable a equal v_f\nvariable f format a %g\nprint $f", "v_a depends on itself"),
        ("variable a equal 1 + 2", "put it in quotes"),
        ("variable a equal 3\nthermo v_a\nrun 5", "must name a later step"),
        ("thermo_modify format float %n", "not a format for one value"),
        ("thermo_style custom step tmep", 'the nearest name is "temp"'),
        ("dump 1 all custom 1 d id c_thermo_pe\nrun 0", "per-atom values are needed"),
        ("dump 1 all atom 1 d\ndump 2 all xyz 1 d", "another dump writes this file"),
        ("jump SELF nowhere", 'no label "nowhere"'),
        ("create_atoms 1 single 0 0 0\nrun 0", "atom 109"),
        ("".join(f"group g{n} empty\n" for n in range(32)).strip(), "32 groups already"),
    ],
    ids=lambda text: text[:40],
)
def test_mistake(brisk, crystal, lines, message):
    error = brisk.error(crystal + lines)
    assert error.startswith(f"ERROR: in.test:{8 + lines.count(chr(10))}: ")
    assert message in error


def test_a_file_that_includes_itself_is_stopped(brisk):
    assert "nest more than 100 deep" in brisk.error("include in.test")


@pytest.mark.parametrize(
    "lines",
    [
        "dump 1 all atom 1 limited\nrun 5",
        "dump 1 all atom 1 limited\ndump_modify 1 flush no\nrun 0",
        "write_dump all atom limited",
        "write_data limited",
        "log limited\nthermo 1\nrun 50",
        f"print {'x' * 3000} file limited screen no",
    ],
    ids=lambda text: text[:40],
)
def test_a_failed_write_is_an_error_and_spares_the_file_it_would_replace(brisk, crystal, lines):
    (brisk.folder / "limited").write_text("precious")

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    assert 'cannot write "limited"' in brisk.error(crystal + lines, "-log", "none", preexec_fn=limit_file_size)
    assert sorted(path.name for path in brisk.folder.iterdir()) == ["in.test", "limited"]
    if lines.startswith(("write", "print")):
        assert (brisk.folder / "limited").read_text() == "precious"
