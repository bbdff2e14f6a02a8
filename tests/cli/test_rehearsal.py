"""What is wrong or unsupported is found before the first step, and by brisk check."""

import pytest

MOVING = "velocity all create 1 1\nfix 1 all nve\n"


def check(brisk, script, *arguments):
    (brisk.folder / "in.test").write_text(script)
    return brisk.call("check", "-in", "in.test", *arguments)


def test_keywords_and_computed_names_after_an_endless_run_are_refused_together(brisk, crystal):
    later = """\
run 1000000000000
velocity all create 1 1 dsit gaussian
variable style index temp/rescael
fix 2 all ${style} 1 1 1 0 1
if "$(atoms) > 0" then "set group all diameter 2"
"""
    result = brisk.attempt(crystal + MOVING + later)
    assert result.returncode == 1
    assert "Step" not in result.stdout
    for part in ["in.test:11:", '"dist"', "in.test:13:", '"temp/rescale"', "in.test:14:", '"diameter"']:
        assert part in result.stderr


def test_several_keywords_before_a_single_run_are_refused_together(brisk, crystal):
    message = brisk.error(crystal + "set group all diameter 2\nvelocity all create 1 1 dsit gaussian\nrun 1")
    assert '"diameter"' in message
    assert '"dsit"' in message


def test_a_mistyped_id_after_an_endless_run_is_found_at_once(brisk, crystal):
    assert 'in.test:11: unfix: there is no fix "2"' in brisk.error(crystal + MOVING + "run 1000000000000\nunfix 2")


@pytest.mark.parametrize(
    "lines",
    [
        'label heat\nrun 5\nif "$(pe) < -6.5" then "jump SELF heat"',
        "variable start equal $(pe)\nrun 5\nprint $(1/(pe-v_start))",
        'run 5\nif "$(pe) > -6.77" then "group warm id 1"\nvelocity warm set 0 0 0',
        'run 5\nprint "group late id 1" file late.in\ninclude late.in\nvelocity late set 0 0 0',
        'run 4 every 2 "group late id 1"\nvelocity late set 0 0 0',
    ],
    ids=["loop", "value", "branch", "file", "every"],
)
def test_a_script_that_depends_on_its_own_results_is_not_refused(brisk, crystal, lines):
    script = f"{crystal}velocity all create 3 1\nfix 1 all nve\n{lines}\nprint @done"
    assert check(brisk, script).returncode == 0
    assert brisk.printed(script, "--threads", "1") == ["done"]


def test_check_writes_nothing_and_the_shell_acts_once(brisk, crystal):
    lines = (
        "log other\ndump 1 all atom 1 frames\nrun 1\nshell echo once >> tally\nwrite_data data\nprint a append notes"
    )
    assert check(brisk, crystal + MOVING + lines).returncode == 0
    assert [path.name for path in brisk.folder.iterdir()] == ["in.test"]
    brisk.run(crystal + MOVING + lines, "--threads", "1")
    assert (brisk.folder / "tally").read_text() == "once\n"
    assert (brisk.folder / "notes").read_text() == "a\n"


def test_check_finds_plain_mistakes_and_takes_variables(brisk, crystal):
    script = crystal + "mass 1 ${m}\nrun 10"
    assert check(brisk, script, "-var", "m", "2").returncode == 0
    result = check(brisk, script, "-var", "m", "-2")
    assert result.returncode == 1
    assert "in.test:8: mass: the mass must be above zero" in result.stdout


def test_check_stops_at_a_data_file_that_fails_half_way(brisk):
    (brisk.folder / "data").write_text("\n1 atoms\n1 atom types\n\nMasses\n\n1 1\n\nAtoms\n\n1 1 0 1 1 0 0 0 0 0\n")
    result = check(brisk, "atom_style electron\nread_data data\nrun 0\n")
    assert result.returncode == 1
    assert "electron" in result.stdout + result.stderr
