#!/usr/bin/env python3
"""Checks Brisk's integrators, thermostats and barostats on liquid water, against theory and against GROMACS.

The folder holds conf.gro and topol.top of a box of rigid water. The exit status is 1 if a check fails.
"""

import argparse
import math
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

BOLTZMANN = 0.0083144626  # kJ/mol/K
BAR = 1 / 16.6054  # kJ/mol/nm^3
TEMPERATURE = 300.0
BLOCKS = 16
ALLOWED_ERRORS = 4
ALLOWED_DRIFT = 1e-3  # kJ/mol/ps for each atom
SETTLING_SHARE = 0.1

Series = Sequence[float]
Settings = dict[str, str | float]
Energies = dict[str, list[float]]

COMMON: Settings = {
    "dt": 0.002,
    "coulombtype": "PME",
    "dispcorr": "EnerPres",
    "nstcalcenergy": 100,
    "nstenergy": 100,
    "nstlog": 0,
    "tc-grps": "System",
    "ref-t": TEMPERATURE,
    "tau-t": 0.2,
    "nsttcouple": 10,
    "ld-seed": 1,
}
THERMOSTATS: dict[str, Settings] = {
    "v-rescale": {"tcoupl": "v-rescale"},
    "nose-hoover": {"tcoupl": "nose-hoover", "tau-t": 0.5},
    "sd": {"integrator": "sd", "tau-t": 0.5},
}
ISOBARIC: Settings = {"tcoupl": "v-rescale", "ref-p": 1, "compressibility": 4.5e-5, "nstpcouple": 10}
BAROSTATS: dict[str, Settings] = {
    "c-rescale": ISOBARIC | {"pcoupl": "c-rescale", "tau-p": 2},
    "parrinello-rahman": ISOBARIC | {"pcoupl": "parrinello-rahman", "tau-p": 2},
}
SPLITTINGS = ("prolate", "gaussian")


@dataclass
class Run:
    name: str
    picoseconds: float
    settings: Settings
    by_gromacs: bool = False
    options: list[str] = field(default_factory=list)


@dataclass
class Check:
    name: str
    value: float
    expected: float
    allowed: float

    def passes(self) -> bool:
        return abs(self.value - self.expected) <= self.allowed

    def __str__(self) -> str:
        verdict = "ok" if self.passes() else "FAIL"
        return f"{verdict:5}{self.name:62}{self.value:12.6g}   expected {self.expected:.6g} +- {self.allowed:.2g}"


class Runner:
    def __init__(self, arguments: argparse.Namespace, work: Path) -> None:
        self.arguments = arguments
        self.work = work

    def run(self, run: Run, start: Path) -> Energies:
        folder = self.work / run.name
        folder.mkdir(parents=True)
        settings = COMMON | {"rcoulomb": self.arguments.cutoff, "rvdw": self.arguments.cutoff} | run.settings
        settings["nsteps"] = round(run.picoseconds / float(settings["dt"]))
        (folder / "md.mdp").write_text("".join(f"{key} = {value}\n" for key, value in settings.items()))
        topology = self.arguments.folder.resolve() / "topol.top"
        inputs = ["-f", "md.mdp", "-c", str(start), "-p", str(topology), "-maxwarn", "5"]
        gmx = self.arguments.gmx
        if run.by_gromacs:
            call([*gmx, "grompp", *inputs, "-o", "md.tpr"], folder)
            call([*gmx, "mdrun", "-deffnm", "md", *self.arguments.gmx_options], folder)
        else:
            call(
                [*self.arguments.brisk, "mdrun", *inputs, "-deffnm", "md", *self.arguments.options, *run.options],
                folder,
            )
        terms = "Potential\nKinetic\nTotal\nConserved\nTemperature\nVolume\nDensity\n\n"
        call([*gmx, "energy", "-f", "md.edr", "-o", "md.xvg", "-dp"], folder, terms)
        return read_columns(folder / "md.xvg")


def call(command: list[str], folder: Path, typed: str = "") -> None:
    done = subprocess.run(command, cwd=folder, input=typed, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{shlex.join(command)} failed in {folder}:\n{done.stderr[-2000:]}")


def read_columns(path: Path) -> Energies:
    """Each column by the first word of its name, without the time that the run took to settle."""
    lines = path.read_text().splitlines()
    names = ["Time"] + [line.split('"')[1].split()[0] for line in lines if line.startswith("@ s") and "legend" in line]
    rows = [[float(word) for word in line.split()] for line in lines if line[0] not in "#@"]
    rows = rows[int(SETTLING_SHARE * len(rows)) :]
    return {name: [row[column] for row in rows] for column, name in enumerate(names)}


def variance(series: Series) -> float:
    mean = statistics.fmean(series)
    return statistics.fmean((value - mean) ** 2 for value in series)


def estimate(statistic: Callable[..., float], *series: Series) -> tuple[float, float]:
    """The statistic and its standard error, by leaving out one block of time after another."""

    def without(values: Series, block: int) -> Series:
        return [*values[: block * len(values) // BLOCKS], *values[(block + 1) * len(values) // BLOCKS :]]

    partial = [statistic(*(without(values, block) for values in series)) for block in range(BLOCKS)]
    return statistic(*series), math.sqrt((BLOCKS - 1) * variance(partial))


def against_theory(name: str, expected: float, statistic: Callable[..., float], *series: Series) -> Check:
    value, error = estimate(statistic, *series)
    return Check(name, value, expected, ALLOWED_ERRORS * error)


def against_gromacs(name: str, statistic: Callable[[Series], float], ours: Series, theirs: Series) -> Check:
    (value, error), (expected, their_error) = estimate(statistic, ours), estimate(statistic, theirs)
    return Check(name, value, expected, ALLOWED_ERRORS * math.hypot(error, their_error))


def ensemble_check(name: str, low: Series, high: Series, slope: float) -> Check:
    """If the ratio of two distributions is exp(slope x), their means differ by the slope times their variance."""

    def share(first: Series, second: Series) -> float:
        return 2 * (statistics.fmean(second) - statistics.fmean(first)) / (variance(first) + variance(second)) / slope

    return against_theory(name, 1, share, low, high)


def short_fluctuation(energies: Energies) -> float:
    """The spread of the total energy about a line through each block, which leaves out slow drift."""
    times, totals = energies["Time"], energies["Total"]
    size = len(times) // BLOCKS
    residuals = []
    for start in range(0, BLOCKS * size, size):
        block = slice(start, start + size)
        slope, intercept = statistics.linear_regression(times[block], totals[block])
        residuals += [total - intercept - slope * time for time, total in zip(times[block], totals[block], strict=True)]
    return math.sqrt(variance(residuals))


class Study:
    """The runs, and the checks of their energies."""

    def __init__(self, atom_count: int, length: float) -> None:
        self.atom_count = atom_count
        self.length = length
        # These steps move the distributions by about twice their width, which tests them best.
        self.warmer = TEMPERATURE + 400 / math.sqrt(atom_count)
        self.higher = 1 + 16000 / math.sqrt(atom_count)

    def runs(self) -> Iterator[Run]:
        yield Run("gromacs", 700 * self.length, BAROSTATS["c-rescale"], by_gromacs=True)
        for name, settings in BAROSTATS.items():
            yield Run(name, 800 * self.length, settings)
            yield Run(f"{name}-higher", 400 * self.length, settings | {"ref-p": self.higher, "ld-seed": 2})
        for name, settings in THERMOSTATS.items():
            yield Run(name, 200 * self.length, settings)
            yield Run(f"{name}-warmer", 200 * self.length, settings | {"ref-t": self.warmer, "ld-seed": 2})
        for splitting in SPLITTINGS:
            yield Run(splitting, 100 * self.length, THERMOSTATS["v-rescale"], options=["--ewald", splitting])
        for name, steps_per_frame in (("long-step", 2), ("short-step", 4)):
            frames: Settings = {"nstcalcenergy": steps_per_frame, "nstenergy": steps_per_frame}
            yield Run(name, 4, frames | {"dt": 0.004 / steps_per_frame, "verlet-buffer-tolerance": 1e-5})

    def checks(self, results: dict[str, Energies]) -> Iterator[Check]:
        for name in BAROSTATS:
            yield from self.isobaric_checks(name, results[name], results[f"{name}-higher"], results["gromacs"])
        for name in THERMOSTATS:
            yield from self.canonical_checks(name, results[name], results[f"{name}-warmer"])
        ratio = short_fluctuation(results["long-step"]) / short_fluctuation(results["short-step"])
        yield Check("energy fluctuation at 2 fs over that at 1 fs", ratio, 4, 0.6)
        for name in (*SPLITTINGS, "nose-hoover"):
            slope, _ = statistics.linear_regression(results[name]["Time"], results[name]["Conserved"])
            yield Check(f"{name}: drift, kJ/mol/ps an atom", slope / self.atom_count, 0, ALLOWED_DRIFT)

    def isobaric_checks(self, name: str, ours: Energies, higher: Energies, theirs: Energies) -> Iterator[Check]:
        for term, unit in (("Density", "kg/m^3"), ("Potential", "kJ/mol")):
            label = f"{name}: mean {term.lower()} against GROMACS, {unit}"
            yield against_gromacs(label, statistics.fmean, ours[term], theirs[term])
        label = f"{name}: variance of the volume against GROMACS"
        yield against_gromacs(label, variance, ours["Volume"], theirs["Volume"])
        slope = -(self.higher - 1) * BAR / (BOLTZMANN * TEMPERATURE)
        yield ensemble_check(f"{name}: volumes at two pressures", ours["Volume"], higher["Volume"], slope)

    def canonical_checks(self, name: str, cool: Energies, warm: Energies) -> Iterator[Check]:
        temperatures = cool["Temperature"]
        degrees_of_freedom = 2 * cool["Kinetic"][0] / (BOLTZMANN * temperatures[0])
        # The mean is known so well that the time step's small effect on it would show.
        mean = against_theory(f"{name}: mean temperature", TEMPERATURE, statistics.fmean, temperatures)
        mean.allowed += 0.001 * TEMPERATURE
        yield mean
        yield against_theory(f"{name}: its variance", 2 * TEMPERATURE**2 / degrees_of_freedom, variance, temperatures)
        slope = (1 / TEMPERATURE - 1 / self.warmer) / BOLTZMANN
        yield ensemble_check(f"{name}: potentials at two temperatures", cool["Potential"], warm["Potential"], slope)


def command(text: str) -> list[str]:
    """Runs happen in other folders, so a path to the program is made absolute."""
    program, *rest = shlex.split(text)
    return [os.path.abspath(program) if os.sep in program else program, *rest]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--brisk", type=command, default="build/brisk")
    parser.add_argument("--gmx", type=command, default="gmx")
    parser.add_argument("--options", type=shlex.split, default="", help="for brisk mdrun")
    parser.add_argument("--gmx-options", type=shlex.split, default="-ntmpi 1 -ntomp 4", help="for gmx mdrun")
    parser.add_argument("--length", type=float, default=1, help="multiplies the length of the runs")
    parser.add_argument("--cutoff", type=float, default=1, help="in nm")
    parser.add_argument("--jobs", type=int, default=4, help="runs at a time")
    parser.add_argument("--keep", type=Path, help="a new folder in which the runs are kept")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    first = arguments.folder.resolve() / "conf.gro"
    study = Study(int(first.read_text().splitlines()[1]), arguments.length)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(arguments.jobs) as pool:
        runner = Runner(arguments, (arguments.keep or Path(scratch)).resolve())
        warm_up: Settings = {"gen-vel": "yes", "gen-temp": TEMPERATURE, "gen-seed": 1}
        runner.run(Run("start", 30, BAROSTATS["c-rescale"] | warm_up), first)
        pending = {run.name: pool.submit(runner.run, run, runner.work / "start" / "md.gro") for run in study.runs()}
        checks = list(study.checks({name: future.result() for name, future in pending.items()}))
    print(*checks, sep="\n")
    return 0 if all(check.passes() for check in checks) else 1


if __name__ == "__main__":
    sys.exit(main())
