import csv
import io
import itertools
import json
import math
import re
from pathlib import Path

import pytest

GROMACS = Path(__file__).parent / "gromacs"
ON_CPU = ("--backend", "cpu", "--threads", "1")
MELT = """\
velocity all create 1.44 5
fix 1 all nve
dump 1 all atom 1 melt.dump
run 0
run 100
"""


def succeed(brisk, *arguments):
    result = brisk.call("bench", *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def thermo(text):
    """By step: temperature, ideal pressure and true pressure."""
    rows = [line.split() for line in text.splitlines() if re.match(r"\d+\t", line)]
    return {int(step): [float(value) for value in values] for step, *values in rows}


@pytest.fixture
def melt(brisk, crystal):
    (brisk.folder / "in.melt").write_text(crystal + MELT)
    return "in.melt"


def test_each_cpu_scheme_is_measured_and_no_file_is_written(brisk, melt):
    report = json.loads(succeed(brisk, melt, *ON_CPU, "--steps", "8", "--json"))
    rows = {(row["kernel"], row["lists"]): row for row in report["rows"]}
    assert report["atoms"] == 108
    assert set(rows) == {("auto", "auto"), *itertools.product(("atom", "cluster"), ("full", "half"))}
    for (_, lists), row in rows.items():
        assert row["steps"] == 8
        assert sum(row["stage_us"][name] or 0 for name in row["stage_us"]) == pytest.approx(
            row["us_per_step"], rel=0.05
        )
        assert row["pairs_in_cutoff"] / 108 == pytest.approx(27.5, abs=1)
        assert row["pairs_computed"] >= (2 if lists == "full" else 1) * row["pairs_in_cutoff"]
        assert row["list_bytes"] > 0
        assert 1e-9 < row["force_error"] < 1e-4
    assert [path.name for path in brisk.folder.iterdir()] == [melt]


def test_table_and_csv_name_a_scheme_that_cannot_run(brisk, melt):
    arguments = ("-in", melt, *ON_CPU, "--steps", "2", "--kernel", "auto,cell", "--precision", "double")
    assert re.search(r"cpu cell +not run: .*", succeed(brisk, *arguments))
    ran, refused = csv.DictReader(io.StringIO(succeed(brisk, *arguments, "--csv")))
    assert float(ran["force_error"]) < 1e-12
    assert (refused["kernel"], refused["us_per_step"]) == ("cell", "")
    assert brisk.call("bench", melt, *ON_CPU, "--kernel", "cell").returncode == 1


def test_gromacs_input(brisk):
    (brisk.folder / "md.mdp").write_text("dt = 0.0002\nnsteps = 10\nrvdw = 0.9\nrcoulomb = 0.9\ncoulombtype = pme\n")
    files = ("-f", "md.mdp", "-c", GROMACS / "conf.gro", "-p", GROMACS / "topol.top")
    (row,) = json.loads(succeed(brisk, *files, *ON_CPU, "--kernel", "auto", "--steps", "2", "--json"))["rows"]
    assert 0 < row["force_error"] < 1e-3


def test_default_mdbench_run_gives_the_published_temperatures(brisk):
    lines = thermo(succeed(brisk, "mdbench", "--backend", "cpu"))
    assert lines[0][:2] == pytest.approx([1.44, 1.44 * 0.8442], rel=1e-5)
    assert lines[100][0] == pytest.approx(0.8201, rel=5e-3)
    assert lines[200][0] == pytest.approx(0.7962, rel=5e-3)


def test_mdbench_reads_parameters_and_atoms(brisk):
    (brisk.folder / "two.dmp").write_text(
        "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n0 10\n0 10\n0 10\n"
        "ITEM: ATOMS id type x y z vx vy vz\n1 1 0.5 5 5 1 0 0\n2 1 8.5 5 5 -1 0 0\n"
    )
    (brisk.folder / "two.conf").write_text("input_file two.dmp # a pair\nsigma 2\nepsilon 0.5\nmass 3\nntimes 90\n")
    lines = thermo(succeed(brisk, "mdbench", "-p", "two.conf", "-n", "3", "--vtk", "out", "--xtc", "out.xtc", *ON_CPU))
    assert list(lines) == [0, 3]
    assert lines[0] == pytest.approx([2, 6 / 3000, (6 + 24 * 0.5) / 3000], rel=1e-5)
    assert "POINTS 2" in (brisk.folder / "out_3.vtk").read_text()
    assert (brisk.folder / "out.xtc").stat().st_size > 0


def test_mdbench_eam_has_the_pressure_of_the_same_script(brisk):
    radii = [0.05 * k for k in range(100)]
    tables = [[-math.sqrt(1 + 0.02 * k) for k in range(100)], [(4.95 - r) ** 3 / 150 for r in radii]]
    tables.append([(4.95 - r) ** 2 / 200 for r in radii])
    values = "\n".join(str(value) for table in tables for value in table)
    (brisk.folder / "toy.eam").write_text(f"toy\n29 63.55 3.615 FCC\n100 0.02 100 0.05 4.95\n{values}\n")
    cells = ("-nx", "3", "-ny", "3", "-nz", "3")
    lines = thermo(succeed(brisk, "mdbench", "-f", "eam", "-e", "toy.eam", "-n", "0", *cells, *ON_CPU))
    (pressure,) = brisk.printed(
        f"units metal\nlattice fcc {(4 / 0.07041125) ** (1 / 3)}\nregion box block 0 3 0 3 0 3\ncreate_box 1 box\n"
        "create_atoms 1 box\npair_style eam\npair_coeff 1 1 toy.eam\nvelocity all create 600 1\nrun 0\n"
        'print "@ $(press)"\n'
    )
    assert lines[0][::2] == pytest.approx([600, float(pressure)], rel=1e-5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "name one input"),
        (("mdbench", "-nw", "3"), 'unknown flag "-nw"'),
        (("mdbench", "--wide"), "--wide"),
        (("mdbench", "-p", "bad.conf"), "bad.conf:2"),
        (("mdbench", "-nx", "0"), "-nx takes a whole number"),
        (("mdbench", "-f", "eam"), "needs a potential file"),
        (("lavamd", "-boxes1d"), "needs a value"),
        (("lavamd", "-boxes", "2"), 'unknown flag "-boxes"'),
        (("--json", "lavamd"), "lavamd"),
    ],
)
def test_bad_input_is_refused(brisk, arguments, message):
    (brisk.folder / "bad.conf").write_text("nx 4\ncutoff 3\n")
    result = brisk.call("bench", *arguments)
    assert result.returncode != 0
    assert message in result.stderr


def test_lavamd_results_follow_the_seed(brisk):
    def results(backend, seed):
        succeed(
            brisk, "lavamd", "-boxes1d", "2", "-cores", "1", "--backend", backend, "--seed", seed, "--output", "out"
        )
        return [float(value) for line in (brisk.folder / "out").read_text().splitlines() for value in line.split(",")]

    plain = results("reference", "7")
    assert len(plain) == 800 * 4
    assert results("cpu", "7") == pytest.approx(plain, abs=1e-12 * max(plain))
    assert results("cpu", "8") != pytest.approx(plain)
