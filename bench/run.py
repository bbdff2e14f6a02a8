#!/usr/bin/env python3
"""Time the cases of cases.toml in microseconds per step, set-up left out.

example: bench/run.py build/brisk 'lj-*k' --threads 2 --lammps lmp
"""

import argparse
import fnmatch
import re
import shlex
import subprocess
import sys
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
CPU_STEP_DIVISOR = 20
FEWEST_STEPS = 100


@dataclass(frozen=True, order=True)
class Timing:
    microseconds_per_step: float
    wall_seconds: float


def time_script(program: list[str], case: dict[str, str | float]) -> Timing:
    command = [*program, "-in", str(HERE / str(case["script"])), "-log", "none"]
    for name, value in case.items():
        command += ["-var", name, str(value)]
    start = time.perf_counter()
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    wall = time.perf_counter() - start
    if result.returncode:
        sys.exit(f"{shlex.join(command)} failed:\n{result.stdout[-600:]}{result.stderr}")
    seconds, steps = re.findall(r"Loop time of (\S+) on .* for (\d+) steps", result.stdout)[-1]
    return Timing(1e6 * float(seconds) / int(steps), wall)


def lammps_programs(lammps: str, threads: int) -> list[list[str]]:
    """LAMMPS's accelerated styles for this many threads; the fastest counts."""
    threaded = [lammps, "-sf", "omp", "-pk", "omp", str(threads)]
    return [threaded, [lammps, "-sf", "opt"]] if threads == 1 else [threaded]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("brisk")
    parser.add_argument("cases", nargs="+", help="names or patterns")
    parser.add_argument("--threads", type=int, help="time the cpu back end, on runs a twentieth as long")
    parser.add_argument("--lammps", help="with --threads, also time this LAMMPS program")
    parser.add_argument("--options", type=shlex.split, default=[], help="more options for Brisk")
    args = parser.parse_args()
    if args.lammps and not args.threads:
        parser.error("--lammps needs --threads")
    brisk = [args.brisk, "lmp", *args.options]
    if args.threads:
        brisk += ["--backend", "cpu", "--threads", str(args.threads)]

    cases = tomllib.loads((HERE / "cases.toml").read_text())
    names = [name for name in cases if any(fnmatch.fnmatch(name, pattern) for pattern in args.cases)]
    if not names:
        parser.error(f"no such case; there are {', '.join(cases)}")
    print("case\tus/step\twall s" + ("\tLAMMPS us/step\twall s\ttimes faster" if args.lammps else ""))
    for name in names:
        case = cases[name]
        if args.threads:
            case["steps"] = max(case["steps"] // CPU_STEP_DIVISOR, FEWEST_STEPS)
        ours = time_script(brisk, case)
        row = [ours.microseconds_per_step, ours.wall_seconds]
        if args.lammps:
            peer = min(time_script(program, case) for program in lammps_programs(args.lammps, args.threads))
            row += [peer.microseconds_per_step, peer.wall_seconds, peer.microseconds_per_step / row[0]]
        print(name, *(f"{value:.1f}" for value in row), sep="\t", flush=True)


if __name__ == "__main__":
    main()
