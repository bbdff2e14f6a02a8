#!/usr/bin/env python3
"""Time the cases of molecular.toml in microseconds per step, set-up left out.

Brisk first settles each liquid from a lattice. A case may also be a folder with grompp.mdp, conf.gro and topol.top.

example: bench/molecular.py build/brisk /tmp/bench 'spce-*k' --gromacs gmx
"""

import argparse
import fnmatch
import itertools
import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

from liquids import LIQUIDS, Liquid, Point

HERE = Path(__file__).resolve().parent
CPU_STEP_DIVISOR = 20
TEXT_INPUTS = ["-f", "grompp.mdp", "-c", "conf.gro", "-p", "topol.top"]
SHAPE_KEYS = ("liquid", "n", "vacuum")

Settings = dict[str, str | float]


def run(folder: Path, command: list[str], **environment: str) -> subprocess.CompletedProcess[str]:
    variables = {**os.environ, "GMX_MAXBACKUP": "-1", **environment}
    return subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True, check=False)


def run_or_exit(folder: Path, command: list[str]) -> str:
    result = run(folder, command)
    if result.returncode:
        sys.exit(f"{folder}: {shlex.join(command)} failed:\n{result.stderr[-900:]}")
    return result.stderr


def tile(points: list[Point], period: Point, counts: tuple[int, int, int]) -> list[Point]:
    a, b, c = period
    return [
        (x + i * a, y + j * b, z + k * c) for i, j, k in itertools.product(*map(range, counts)) for x, y, z in points
    ]


def write_case(folder: Path, liquid: Liquid, points: list[Point], box: list[float], settings: Settings) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    labels = [f"    1MOL  {name:>5}    1" for name in re.findall(r" MOL (\w+) 1 ", liquid.topology)]
    with (folder / "conf.gro").open("w") as file:
        file.write(f"A liquid\n{len(points)}\n")
        file.writelines(f"{at}{x:8.3f}{y:8.3f}{z:8.3f}\n" for at, (x, y, z) in zip(itertools.cycle(labels), points))
        file.write(" ".join(f"{edge:.5f}" for edge in box) + "\n")
    (folder / "topol.top").write_text(f"{liquid.topology} {len(points) // len(labels)}\n")
    lines = [f"{key} = {value}\n" for key, value in settings.items() if key not in SHAPE_KEYS]
    (folder / "grompp.mdp").write_text("".join(lines))


def read_configuration(path: Path) -> tuple[list[Point], list[float]]:
    _, _, *lines, box = path.read_text().splitlines()
    return [(float(s[20:28]), float(s[28:36]), float(s[36:44])) for s in lines], [float(edge) for edge in box.split()]


def settle(brisk: list[str], folder: Path, liquid: Liquid, settings: Settings) -> tuple[list[Point], list[float]]:
    """Minimises a lattice and runs it at one bar, unless that has been done."""
    if not (folder / "settled.gro").exists():
        points = tile(liquid.positions, liquid.spacing, liquid.cells)
        box = [count * spacing for count, spacing in zip(liquid.cells, liquid.spacing, strict=True)]
        isobaric: Settings = {"pcoupl": "c-rescale", "pcoupltype": "isotropic", "ref-p": 1, "compressibility": 4.5e-5}
        stages: dict[str, Settings] = {
            "minimised": {"integrator": "steep", "nsteps": 50, "tcoupl": "no", "pcoupl": "no", "gen-vel": "no"},
            "settled": {"nsteps": 10000, "tau-t": 50 * float(settings["dt"]), "tau-p": 2, **isobaric},
        }
        for name, changes in stages.items():
            write_case(folder, liquid, points, box, settings | changes)
            run_or_exit(folder, [*brisk, *TEXT_INPUTS, "-maxwarn", "2", "-deffnm", name])
            points, box = read_configuration(folder / f"{name}.gro")
    return read_configuration(folder / "settled.gro")


def make_case(brisk: list[str], work: Path, name: str, settings: Settings) -> Path:
    liquid, n = LIQUIDS[str(settings["liquid"])], int(settings["n"])
    points, (a, b, c) = settle(brisk, work / str(settings["liquid"]), liquid, settings)
    box = [n * a, n * b, n * c * float(settings.get("vacuum", 1))]
    write_case(work / name, liquid, tile(points, (a, b, c), (n, n, n)), box, settings)
    return work / name


def setting(folder: Path, key: str) -> float:
    return float(re.findall(rf"^{key}\s*=\s*(\S+)", (folder / "grompp.mdp").read_text(), re.M)[0])


def microseconds(folder: Path, output: str) -> float:
    return 86.4e6 * setting(folder, "dt") / float(re.findall(r"Performance:\s+(\S+)", output)[0])


def time_gromacs(folder: Path, gmx: str, timed: list[str], threads: int | None) -> float:
    """On a GPU, with as much there as it will take, and the better of two list intervals."""
    run_or_exit(folder, [gmx, "grompp", "-maxwarn", "2"])
    mdrun = [gmx, "mdrun", "-ntmpi", "1", "-g", "gromacs.log", *timed]
    if threads:
        return microseconds(folder, run_or_exit(folder, [*mdrun, "-ntomp", str(threads), "-nb", "cpu"]))
    times = []
    for interval in ("100", "200") if setting(folder, "dt") < 0.01 else ("25", "50"):
        for offload in (["-bonded", "gpu"], []):
            command = [*mdrun, "-pin", "on", "-notunepme", "-nstlist", interval, *offload]
            if (result := run(folder, command, GMX_CUDA_GRAPH="1")).returncode == 0:
                times.append(microseconds(folder, result.stderr))
                break
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("brisk", type=Path)
    parser.add_argument("work", type=Path, help="a scratch folder")
    parser.add_argument("cases", nargs="+", help="names, patterns or folders")
    parser.add_argument("--threads", type=int, help="time the cpu back end, on runs a twentieth as long")
    parser.add_argument("--gromacs", help="also time this GROMACS program")
    parser.add_argument("--options", type=shlex.split, default=[], help="more options for Brisk")
    args = parser.parse_args()
    brisk = [str(args.brisk.resolve()), "mdrun", *args.options]
    if args.threads:
        brisk += ["--backend", "cpu", "--threads", str(args.threads)]

    table = tomllib.loads((HERE / "molecular.toml").read_text())
    names = [name for name in table["cases"] if any(fnmatch.fnmatch(name, pattern) for pattern in args.cases)]
    given = [Path(case) for case in args.cases if (Path(case) / "grompp.mdp").exists()]
    if not names and not given:
        parser.error(f"no such case; there are {', '.join(table['cases'])}")
    print("case\tus/step" + ("\tGROMACS us/step\ttimes faster" if args.gromacs else ""))
    made = (make_case(brisk, args.work, name, table["common"] | table["cases"][name]) for name in names)
    for folder in itertools.chain(given, made):
        steps = int(setting(folder, "nsteps")) // (CPU_STEP_DIVISOR if args.threads else 1)
        timed = ["-nsteps", str(steps), "-resethway", "-noconfout"]
        row = [microseconds(folder, run_or_exit(folder, [*brisk, *TEXT_INPUTS, "-maxwarn", "2", *timed]))]
        if args.gromacs:
            peer = time_gromacs(folder, args.gromacs, timed, args.threads)
            row += [peer, peer / row[0]]
        print(folder.name, *(f"{value:.1f}" for value in row), sep="\t", flush=True)


if __name__ == "__main__":
    main()
