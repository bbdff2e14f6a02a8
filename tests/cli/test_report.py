import json
import re
import shutil
import statistics
import subprocess

import pytest
from gromacs_cases import INPUTS, write_inputs
from gromacs_files import read_edr

MARKUP = "</script><img/src=x/onerror=document.title=1>"
MOVING = "velocity all create 1 1\nfix 1 all nve\nthermo 10\n"


def report(brisk, log, *flags):
    result = brisk.call("report", log, "-o", "page.html", *flags)
    assert result.returncode == 0, result.stderr
    return json.loads(re.search(r'application/json">(.*?)</script>', (brisk.folder / "page.html").read_text())[1])


def series(run, name):
    return next(series for series in run["series"] if series["name"] == name)


@pytest.mark.parametrize("layout", ["one", "multi", "yaml"])
def test_each_layout_of_a_script_gives_means_and_drift(brisk, crystal, layout):
    columns = "variable line equal 3*step\nthermo_style custom step v_line etotal\n"
    brisk.run(f"{crystal}{MOVING}{columns}thermo_modify line {layout}\nrun 150\nunfix 1\nrun 10")
    data = report(brisk, "log.lammps")
    first, second = data["runs"]
    line = series(first, "v_line")
    assert line["points"] == [[step, 3 * step] for step in range(0, 160, 10)]
    assert line["error"] == pytest.approx(statistics.stdev(range(15, 480, 60)) / 8**0.5)
    assert (line["mean"], second["rows"], first["finished"]) == (225, 2, True)
    assert abs(first["drift"]["slope"]) < 1e-3
    assert "Forces" in dict(first["stages"])
    assert "cpu" in dict(first["settings"])["Back end"]
    assert "no fix moves" in data["warnings"][0]
    assert series(report(brisk, "log.lammps", "--skip", "0.5")["runs"][0], "v_line")["mean"] == 345


def test_the_log_of_mdrun_gives_its_energies_while_it_is_written(brisk):
    write_inputs(brisk.folder, "nsteps=20, nstlog=5, nstenergy=5, dt=0.0005")
    brisk.mdrun(*INPUTS, "-maxwarn", "9")
    energies = [frame["Potential"] for frame in read_edr(brisk.folder / "out.edr")]
    [run] = report(brisk, "out.log")["runs"]
    assert [value for _, value in series(run, "Potential")["points"]] == pytest.approx(energies, rel=1e-5)
    assert (run["finished"], "Pairs" in dict(run["stages"]), dict(run["settings"])["nsteps"]) == (True, True, "20")
    log = (brisk.folder / "out.log").read_text()
    (brisk.folder / "out.log").write_text(log[: log.index("Energies (kJ/mol)", log.index("0.00750")) + 120])
    [run] = report(brisk, "out.log")["runs"]
    assert (run["rows"], run["finished"]) == (3, False)


def test_wrong_files_are_refused(brisk):
    (brisk.folder / "notes").write_text("nothing\n")
    assert "is not a log" in brisk.call("report", "notes").stderr
    assert "overwritten" in brisk.call("report", "notes", "-o", "notes").stderr


@pytest.mark.skipif(shutil.which("chromium") is None, reason="needs chromium")
def test_a_browser_draws_the_plots_and_keeps_names_as_text(brisk, crystal):
    brisk.run(f'{crystal}{MOVING}thermo_modify colname 2 "{MARKUP}"\nprint "WARNING: {MARKUP}"\nrun 100')
    report(brisk, "log.lammps")
    browser = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    browser += [f"--user-data-dir={brisk.folder}/profile", "--dump-dom", (brisk.folder / "page.html").as_uri()]
    page = subprocess.run(browser, capture_output=True, text=True, check=True, timeout=60).stdout
    main = page[page.index("<main>") : page.index("</main>")]
    assert (main.count("dygraph-legend"), main.count("&lt;img"), main.count("<img")) == (5, 2, 0)
    assert "<title>log.lammps - Brisk</title>" in page
