"""Fuzzes Brisk's parsers, starting from the tests' own inputs.

usage: fuzz.py BUILD FOLDER SECONDS [PARSER...] [-FLAG_OF_LIBFUZZER...]

BUILD is a build with sanitizers. FOLDER keeps what was learnt, and each input that failed. With 0 seconds, only the
known inputs are tried.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(TESTS / "cli"))

import gromacs_cases  # noqa: E402
import pair_inputs  # noqa: E402

METAL = """\
units metal
atom_style full
lattice fcc 4
region box block 0 1 0 1 0 1
create_box 2 box
create_atoms 1 box
mass * 20
"""
FORMULA = """\
region other sphere 1 1 1 2
group some id 1 2
pair_style lj/cut 3
pair_coeff * * 0.1 2
compute speed all property/atom vx vy
compute centre all com
variable one equal 1
variable each atom x+1
variable list vector [1,2,3]
"""
FORMULAS = [
    "(1+2*3^-4)%5>=v_one&&!PI||ramp(1,2)|^0",
    "xcm(some,x,other)+gyration(all)/count(some)*inertia(all,xy)",
    "sum(v_list)+c_centre[2]*v_list[v_one]+x[1]+pe/vol+sort(v_list)",
    "gmask(some)*rmask(other)*c_speed[1]+v_each*normal(0,1,5)+ternary(x<1,mass,atan2(y,z))",
    "logfreq(10,3,10)+stride2(1,9,2,3,6,1)+stagger(10,2)+is_defined(variable,one)+extract_setting(dimension)",
    "(1 < 2) && (abc != abd)",
]
SETTINGS = (
    "coulombtype=Reaction-Field, nsteps=1, dt=0.0005, nstxout=1, nstvout=1, nstxout-compressed=1, tcoupl=Nose-Hoover, "
    f"{gromacs_cases.BATHS}, {gromacs_cases.PISTON}=Parrinello-Rahman, ref-p=1, compressibility=1e-7, "
    "define=-DRESTRAINED, refcoord-scaling=com, freezegrps=Tail, freezedim=Y N Y, energygrps=Head Water"
)


def make_inputs(brisk, folder):
    shutil.copytree(TESTS / "cli/peer", folder, dirs_exist_ok=True)
    pair_inputs.write_inputs(folder)
    gromacs_cases.write_inputs(folder, SETTINGS)
    (folder / "metal.inc").write_text(METAL)
    (folder / "formula.inc").write_text(METAL + FORMULA)
    (folder / "made.in").write_text(METAL + "write_dump all custom made.dump id type x y z vx\n")
    (folder / "made.cmap").write_text(("0.5 " * 24 + "\n") * 24)
    commands = [["lmp", "-in", "made.in"]]
    for suffix in ("pdb", "g96"):
        commands += [["mdrun", *gromacs_cases.INPUTS, "-maxwarn", "9", "-deffnm", "made", "-co", f"made.{suffix}"]]
    for command in commands:
        subprocess.run([brisk, *command], cwd=folder, check=True, capture_output=True)


def seeds(folder):
    """For each parser, the inputs of each of its uses, in the order of parsers.cpp."""

    def read(*patterns):
        paths = [path for pattern in patterns for path in sorted(folder.glob(pattern))]
        return [path.read_bytes() for path in paths if not path.name.startswith("fuzzed")]

    def shipped(pattern):
        return [path.read_bytes() for path in sorted(TESTS.glob(pattern))]

    paragraphs = [part for script in read("*.in") for part in script.split(b"\nclear\n")]
    tables = ("a.eam", "ab.eam.alloy", "ab.eam.fs", "ab.sw", "ab.tersoff", "morse.table", "made.cmap")
    return {
        "script": [paragraphs],
        "formula": [[formula.encode() for formula in FORMULAS]] * 4,
        "data": [read("chains.data", "mixture.data"), read("clusters.data")],
        "molecule": [read("*.mol")],
        "potential": [read(name) for name in tables],
        "mdp": [read("grompp.mdp") + shipped("frontend/gromacs/zoo/*.mdp")],
        "top": [read("topol.top") + shipped("frontend/gromacs/zoo/*.itp")],
        "gro": [read("conf.gro"), read("made.g96")],
        "pdb": [read("made.pdb")],
        "ndx": [read("index.ndx")],
        "tpr": [shipped("frontend/gromacs/zoo/*.tpr")],
        "trajectory": [read("made.xtc"), read("made.trr"), read("made.dump")],
        "checkpoint": [read("made.cpt"), shipped("cli/checkpoints/*.restart")],
    }


def fuzz(fuzzer, folder, parser, uses, flags):
    corpus = folder / parser
    corpus.mkdir(exist_ok=True)
    for use, inputs in enumerate(uses):
        for number, content in enumerate(inputs):
            (corpus / f"seed-{use}-{number}").write_bytes(bytes([use]) + content)
    flags = ["-seed=1", "-timeout=20", "-malloc_limit_mb=1024", f"-artifact_prefix={folder}/failed-{parser}-", *flags]
    with open(folder / f"{parser}.log", "w") as log:
        environment = {**os.environ, "BRISK_PARSER": parser, "OMP_NUM_THREADS": "1"}
        status = subprocess.call([fuzzer, *flags, corpus], cwd=folder / "inputs", env=environment, stderr=log)
    print(parser, "passed" if status == 0 else "FAILED:\n" + Path(log.name).read_text(errors="replace")[-20000:])
    return status == 0


def main(build, folder, seconds, *more):
    build, folder = Path(build).resolve(), Path(folder).resolve()
    if not (folder / "inputs/made.g96").exists():
        make_inputs(build / "brisk", folder / "inputs")
    known = seeds(folder / "inputs")
    flags = [f"-max_total_time={seconds}" if int(seconds) > 0 else "-runs=0"]
    flags += [word for word in more if word.startswith("-")]
    parsers = [word for word in more if not word.startswith("-")] or known
    return [fuzz(build / "tests/fuzzer", folder, parser, known[parser], flags) for parser in parsers].count(False)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
